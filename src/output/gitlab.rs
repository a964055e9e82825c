//! `--format gitlab`: a Code Quality report.

use serde_json::{Value, json};

use super::wording;
use crate::finding::{Finding, unique_ids};

pub fn report(findings: &[Finding]) -> Value {
    let issue = |(finding, fingerprint): (&Finding, String)| {
        json!({
            "description": wording::plain_message(finding),
            "check_name": format!("clonebot/{}", finding.rule().name()),
            "fingerprint": fingerprint,
            "severity": if finding.rule().is_bug() { "major" } else { "minor" },
            "location": {"path": finding.location.path().to_string(), "lines": {"begin": finding.line, "end": finding.location.last_line()}},
        })
    };
    findings.iter().zip(unique_ids(findings)).map(issue).collect()
}
