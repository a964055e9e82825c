//! `--format gitlab`: a Code Quality report.

use serde_json::{Value, json};

use crate::detect::{Finding, keys};

pub fn report(findings: &[Finding]) -> Value {
    let issue = |(finding, fingerprint): (&Finding, String)| {
        json!({
            "description": finding.plain_message(),
            "check_name": format!("clonebot/{}", finding.rule().name()),
            "fingerprint": fingerprint,
            "severity": if finding.rule().is_bug() { "major" } else { "minor" },
            "location": {"path": finding.location.path.to_string(), "lines": {"begin": finding.line, "end": finding.location.lines.end()}},
        })
    };
    findings.iter().zip(keys(findings)).map(issue).collect()
}
