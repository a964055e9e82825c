//! The closing line of a scan. It also says what was not checked, so that a clean result does not mislead.

use std::collections::{BTreeMap, BTreeSet};

use bstr::BString;

use super::{counted, listed, printable};
use crate::config::{LeftOut, Unchecked, UncheckedMethods};
use crate::finding::{Replayed, Report, Rule};
use crate::source::Skip;

const MAX_SHOWN_FILES: usize = 3;
const MAX_SHOWN_NAMES: usize = 9;

/// What one or more scans left out.
#[derive(Default)]
pub struct Omissions {
    pub files: BTreeMap<LeftOut, usize>,
    pub skipped: usize,
    pub methods: UncheckedMethods,
}

impl Omissions {
    pub fn of<'a>(reports: impl IntoIterator<Item = &'a Report>) -> Self {
        let mut all = Self::default();
        let mut skipped = BTreeSet::new();
        for report in reports {
            for (&reason, count) in &report.coverage.left_out {
                *all.files.entry(reason).or_default() += count;
            }
            all.methods += report.coverage.unchecked;
            skipped.extend(report.skipped.iter().map(|(path, _)| path));
        }
        Self { skipped: skipped.len(), ..all }
    }

    /// The sentence begins with a space, and is empty if nothing was left out.
    fn sentence(&self) -> String {
        let mut parts = Vec::new();
        for (reason, &count) in &self.files {
            let noun = match reason {
                LeftOut::OtherLanguage => "Kotlin, Scala or Groovy file",
                LeftOut::Test => "test file",
                LeftOut::Excluded => "excluded file",
                LeftOut::Generated => "generated file",
                LeftOut::Vendored => "vendored file",
            };
            parts.push(counted(count, noun));
        }
        if self.skipped > 0 {
            parts.push(counted(self.skipped, "skipped file"));
        }
        for (reason, count) in self.methods.counts() {
            parts.push(match reason {
                Unchecked::Suppressed => format!("{} hidden by a mark", counted(count, "method")),
                Unchecked::PartlySuppressed => format!("marked parts of {}", counted(count, "method")),
                Unchecked::Deprecated => counted(count, "deprecated method"),
                Unchecked::Generated => counted(count, "generated method"),
                Unchecked::Mirror => format!("{} in mirror trees", counted(count, "method")),
                Unchecked::Accepted => counted(count, "accepted clone"),
                Unchecked::Boilerplate => counted(count, "boilerplate method"),
                Unchecked::TooSmall => counted(count, "small method"),
            });
        }
        if parts.is_empty() { String::new() } else { format!(" Not checked: {}.", parts.join("; ")) }
    }
}

pub fn closing_line(report: &Report) -> String {
    let Report { findings, coverage, .. } = report;
    let (clone, file) =
        if coverage.is_change { ("new clone", "changed Java file") } else { ("clone group", "Java file") };
    let mut counts = Vec::new();
    for rule in Rule::ALL {
        let noun = match rule {
            Rule::Clone => clone,
            Rule::CopiedFile => "copied file",
            Rule::MissedEdit => "missed edit",
            Rule::MissedRename => "missed rename",
        };
        let count = findings.iter().filter(|finding| finding.rule() == rule).count();
        if count > 0 {
            counts.push(counted(count, noun));
        }
    }
    let files = counted(coverage.checked.len(), file);
    let found = match counts.as_slice() {
        // After `git commit --amend`, "no new clones" would read as if the last commit's had been fixed.
        [] if coverage.is_change => {
            format!("This change adds no clones to {files}; clones from earlier commits are not listed.")
        }
        [] => format!("No clones in {files}."),
        [only] => format!("{only} in {files}."),
        [others @ .., last] => format!("{} and {last} in {files}.", others.join(", ")),
    };
    found + &Omissions::of([report]).sentence()
}

/// Returns notes on what the user should fix: skipped files, the encoding, and unused `[[accepted]]` entries.
pub fn notes(report: &Report) -> Vec<String> {
    let mut notes: Vec<String> = skipped_lines(&report.skipped).collect();
    notes.extend(encoding_note(&report.coverage.misdecoded));
    notes.extend(acceptance_note(&report.unused_acceptances));
    notes
}

pub fn encoding_note(misdecoded: &[BString]) -> Option<String> {
    if misdecoded.is_empty() {
        return None;
    }
    Some(format!(
        "some strings or names could not be decoded, so findings may be missing or wrong in {}: set `encoding` in \
             clonebot.toml to the encoding of the source files, as for javac",
        listed(misdecoded.iter().map(printable), MAX_SHOWN_FILES, ", ")
    ))
}

pub fn acceptance_note(unused: &[String]) -> Option<String> {
    if unused.is_empty() {
        return None;
    }
    Some(format!(
        "an [[accepted]] entry in clonebot.toml names no checked method: {}. Write `Class.method`, without the \
             package, or remove the name",
        listed(unused.iter().map(printable), MAX_SHOWN_NAMES, ", ")
    ))
}

pub fn replay_line(commits: &[Replayed]) -> String {
    let findings = commits.iter().map(|commit| commit.report.findings.len());
    let commented = findings.clone().filter(|&count| count > 0).count();
    let share = 100.0 * commented as f64 / commits.len().max(1) as f64;
    let checked = commits.iter().map(|commit| commit.report.coverage.checked.len()).sum();
    format!(
        "{commented} of {} ({share:.0}%) would have had a comment, with {} in {}.{}",
        counted(commits.len(), "commit"),
        counted(findings.sum(), "finding"),
        counted(checked, "changed Java file"),
        Omissions::of(commits.iter().map(|commit| &commit.report)).sentence()
    )
}

pub fn skipped_lines(skipped: &[(BString, Skip)]) -> impl Iterator<Item = String> {
    skipped.iter().map(|(path, skip)| format!("skipped {}: {}", printable(path), printable(skip)))
}
