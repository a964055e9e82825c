//! `--format github`: workflow commands that the runner turns into annotations.

use super::{defuse, printable};
use crate::detect::Finding;

/// The runner shows no more warnings for one step.
const SHOWN: usize = 10;

pub fn annotations(findings: &[Finding]) -> String {
    let annotation = |finding: &Finding| {
        let path = escaped(&defuse(&finding.location.path.to_string())).replace(':', "%3A").replace(',', "%2C");
        let path: String = path.chars().filter(|character| !character.is_control()).collect();
        let message = escaped(&printable(finding.plain_message()));
        format!("::warning file={path},line={0},endLine={0},title=clonebot::{message}\n", finding.line)
    };
    findings.iter().take(SHOWN).map(annotation).collect()
}

fn escaped(text: &str) -> String {
    text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A")
}
