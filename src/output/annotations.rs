//! `--format github`: workflow commands that the runner turns into annotations.

use super::{escape_ci_commands, printable, wording};
use crate::finding::Finding;

/// The runner shows no more warnings for one step.
const MAX_ANNOTATIONS: usize = 10;

pub fn annotations(findings: &[Finding]) -> String {
    let annotation = |finding: &Finding| {
        let path =
            escaped(&escape_ci_commands(&finding.location.path().to_string())).replace(':', "%3A").replace(',', "%2C");
        let path: String = path.chars().filter(|character| !character.is_control()).collect();
        let message = escaped(&printable(wording::plain_message(finding)));
        format!("::warning file={path},line={0},endLine={0},title=clonebot::{message}\n", finding.line)
    };
    findings.iter().take(MAX_ANNOTATIONS).map(annotation).collect()
}

fn escaped(text: &str) -> String {
    text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A")
}
