//! The closing line, which keeps "clean" from being a false comfort.

use bstr::BString;

use super::{counted, printable};
use crate::detect::Rule;
use crate::scan::{Outcome, Replayed};
use crate::scope::LeftOut;
use crate::source::Skip;

pub fn closing_line(outcome: &Outcome) -> String {
    let Outcome { findings, skipped, coverage } = outcome;
    let (clone, file) =
        if coverage.is_change { ("new clone", "changed Java file") } else { ("clone group", "Java file") };
    let counts = Rule::ALL.into_iter().filter_map(|rule| {
        let noun = match rule {
            Rule::Clone => clone,
            Rule::CopiedFile => "copied file",
            Rule::MissedEdit => "missed edit",
            Rule::MissedRename => "missed rename",
        };
        let count = findings.iter().filter(|finding| finding.rule() == rule).count();
        (count > 0).then(|| counted(count, noun))
    });
    let found = match counts.collect::<Vec<_>>().as_slice() {
        [] if coverage.is_change => "No new clones".to_owned(),
        [] => "No clones".to_owned(),
        [only] => only.clone(),
        [others @ .., last] => format!("{} and {last}", others.join(", ")),
    };
    let left_out = coverage.left_out.iter().map(|(reason, &count)| {
        let noun = match reason {
            LeftOut::OtherLanguage => "Kotlin, Scala or Groovy file",
            LeftOut::Test => "test file",
            LeftOut::Excluded => "excluded file",
            LeftOut::Generated => "generated file",
            LeftOut::Vendored => "vendored file",
        };
        counted(count, noun)
    });
    let unchecked: Vec<String> =
        left_out.chain((!skipped.is_empty()).then(|| counted(skipped.len(), "skipped file"))).collect();
    let unchecked =
        if unchecked.is_empty() { String::new() } else { format!(" Not checked: {}.", unchecked.join("; ")) };
    format!("{found} in {}.{unchecked}", counted(coverage.checked.len(), file))
}

pub fn replay_line(commits: &[Replayed]) -> String {
    let findings = commits.iter().map(|commit| commit.outcome.findings.len());
    let told = findings.clone().filter(|&count| count > 0).count();
    let share = 100.0 * told as f64 / commits.len().max(1) as f64;
    format!(
        "{told} of {} ({share:.0}%) would have had a comment, with {} in all.",
        counted(commits.len(), "commit"),
        counted(findings.sum(), "finding")
    )
}

pub fn skipped_lines(skipped: &[(BString, Skip)]) -> impl Iterator<Item = String> {
    skipped.iter().map(|(path, skip)| format!("skipped {}: {}", printable(path), printable(skip)))
}
