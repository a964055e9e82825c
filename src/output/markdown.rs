//! Writes findings as GitHub's Markdown. All text from the repository goes into a code span or a fence,
//! so that it cannot mention anyone, add links or change the formatting.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use bstr::ByteSlice;

use super::diff::{MAX_LINE_CHARACTERS, unified};
use super::summary::{acceptance_note, closing_line, encoding_note};
use super::wording::{self, Style};
use super::{counted, listed, shortened, url_path, visible};
use crate::finding::{Advice, Detail, Finding, Place, Rename, Report};

const MAX_SHOWN_RENAMES: usize = 8;
const MAX_SHOWN_MATCHES: usize = 5;
const MAX_SHOWN_SKIPS: usize = 20;
const MAX_VALUE_CHARACTERS: usize = 40;
const MAX_SKIP_CHARACTERS: usize = 500;
const MAX_NOTE_CHARACTERS: usize = 2000;
/// A longer list is grouped by folder.
const MAX_UNGROUPED_FINDINGS: usize = 10;

/// Makes permalinks. Without them a text is the same from one commit to the next.
pub struct Links(Option<Box<UrlOfLines>>);

type UrlOfLines = dyn Fn(&str, RangeInclusive<u32>) -> String;

impl Links {
    /// `url` returns the code host's address for some lines of a file. It gets the path already percent-encoded.
    pub fn new(url: impl Fn(&str, RangeInclusive<u32>) -> String + 'static) -> Self {
        Self(Some(Box::new(url)))
    }

    pub fn none() -> Self {
        Self(None)
    }
}

impl Style for Links {
    fn method(&self, place: &Place, name: &str) -> String {
        let name = self.code(name);
        match &self.0 {
            Some(url) => format!("[{name}]({})", url(&url_path(place.path()), place.first_line()..=place.last_line())),
            None => name,
        }
    }

    fn code(&self, text: &str) -> String {
        code(&shortened(text, MAX_LINE_CHARACTERS))
    }
}

/// The text of a review comment.
#[derive(Default)]
pub struct CommentText {
    pub linked: String,
    /// This is the same text without permalinks, so it changes only when the finding does.
    pub unlinked: String,
}

impl CommentText {
    fn push(&mut self, text: &str) {
        self.linked += text;
        self.unlinked += text;
    }

    fn push_with_links(&mut self, links: &Links, write: impl Fn(&Links) -> String) {
        self.linked += &write(links);
        self.unlinked += &write(&Links::none());
    }
}

/// Writes the comment for a finding's line. The comment's first line is one sentence.
///
/// A suggestion replaces the line that the comment is on, so it is made only if the comment `is_on_its_line`.
pub fn comment(finding: &Finding, links: &Links, is_on_its_line: bool) -> CommentText {
    let mut text = CommentText::default();
    text.push_with_links(links, |links| format!("{}.\n\n", wording::sentence(finding, links)));
    text.push(&format!("{}\n\n", difference(finding)));
    let remedy = wording::remedy_in(finding, &Links::none());
    text.push(&format!("**What to do:** {remedy}.{}\n\n", differing_values(finding)));
    if let Some(line) = finding.fixed_line()
        && is_on_its_line
        && line.split('\t').all(|piece| visible(piece) == piece)
    {
        text.push(&format!("{}\n\n", fenced("suggestion", line)));
    }
    if finding.matches.len() > 1 {
        text.push_with_links(links, |links| {
            let others =
                finding.matches[1..].iter().map(|other| links.method(&other.place, &other.place.qualified_name()));
            format!("Also: {}.\n\n", listed(others, MAX_SHOWN_MATCHES, ", "))
        });
    }
    text.push(&dismissal(finding));
    text
}

fn difference(finding: &Finding) -> String {
    match finding.before() {
        Some(before) => format!("The edit:\n\n{}", fenced("diff", &unified(before, &finding.copy.text, Some(2)))),
        None => format!(
            "<details><summary>What differs</summary>\n\nFrom {} (-) to this (+):\n\n{}\n\n</details>",
            code(&finding.first_match().place.path().to_string()),
            fenced("diff", &unified(&finding.original.text, &finding.copy.text, None))
        ),
    }
}

fn dismissal(finding: &Finding) -> String {
    let Some(mark) = wording::how_to_ignore(finding) else {
        return "On purpose? Resolve this thread to dismiss it. It is about this change only.".to_owned();
    };
    let ending = match wording::short_acceptance(finding) {
        Some(entry) => format!(", or add this to `clonebot.toml`:\n\n{}", fenced("toml", &entry)),
        None => ".".to_owned(),
    };
    format!(
        "<details><summary>On purpose? Resolve this thread to dismiss it</summary>\n\n\
         To accept it for good, {mark}{ending}\n\n</details>"
    )
}

/// Lists those of a pull request's `total` findings that have no comment on their lines.
pub fn summary_comment(findings: &[&Finding], total: usize, links: &Links, max_bytes: usize) -> String {
    let noun = if findings.len() < total { "more place" } else { "place" };
    let has_bug = findings.iter().any(|finding| finding.rule().is_bug());
    let found = if has_bug { "trouble with copied code" } else { "duplicated code" };
    let heading = format!("**clonebot** found {found} in {}.\n\n", counted(findings.len(), noun));
    let footer = format!("\n{}", wording::summary_help(findings));
    let list = list(findings, links, max_bytes.saturating_sub(heading.len() + footer.len()));
    format!("{heading}{list}{footer}")
}

/// Lists the findings in order, until the next would not fit in `max_bytes`.
pub fn list(findings: &[&Finding], links: &Links, max_bytes: usize) -> String {
    const LAST_LINE_BYTES: usize = 100;
    let mut room = max_bytes.saturating_sub(LAST_LINE_BYTES);
    let mut groups: BTreeMap<String, String> = BTreeMap::new();
    let mut shown = 0;
    for finding in findings {
        let path = finding.location.path();
        let (heading, file) = match path.rsplit_once_str("/") {
            Some((folder, file)) if findings.len() > MAX_UNGROUPED_FINDINGS => {
                (format!("\n**{}**\n\n", code(&folder.to_str_lossy())), file)
            }
            _ => (String::new(), path.as_bytes()),
        };
        let location = code(&format!("{}:{}", file.as_bstr(), finding.line));
        let item = format!("- {location}: {}\n", wording::sentence(finding, links));
        let needed = if groups.contains_key(&heading) { item.len() } else { heading.len() + item.len() };
        if needed > room {
            break;
        }
        room -= needed;
        shown += 1;
        *groups.entry(heading).or_default() += &item;
    }
    let mut text: String = groups.into_iter().map(|(heading, items)| heading + &items).collect();
    if shown < findings.len() {
        text += &format!("\nThe job's log has {}.\n", counted(findings.len() - shown, "more finding"));
    }
    text
}

fn differing_values(finding: &Finding) -> String {
    let values: Vec<&Rename> = finding.renames.iter().filter(|rename| !rename.is_local).collect();
    if !matches!(finding.detail, Detail::Clone(Advice::Extract(_) | Advice::ExtractBlock)) || values.is_empty() {
        return String::new();
    }
    let value = |text: &str| code(&shortened(text, MAX_VALUE_CHARACTERS));
    let pair = |rename: &&Rename| format!("{} → {}", value(&rename.original), value(&rename.copy));
    format!(" These values differ: {}.", listed(values.iter().map(pair), MAX_SHOWN_RENAMES, ", "))
}

pub fn code(text: &str) -> String {
    let ticks = "`".repeat(longest_run_of_ticks(text) + 1);
    let padding = if text.starts_with(['`', ' ']) || text.ends_with(['`', ' ']) || text.is_empty() { " " } else { "" };
    format!("{ticks}{padding}{}{padding}{ticks}", visible(text))
}

pub fn fenced(language: &str, text: &str) -> String {
    let ticks = "`".repeat(longest_run_of_ticks(text).max(2) + 1);
    format!("{ticks}{language}\n{text}\n{ticks}")
}

fn longest_run_of_ticks(text: &str) -> usize {
    text.split(|character| character != '`').map(str::len).max().unwrap_or(0)
}

/// Writes the summary of a workflow step. `max_bytes` limits its list of findings, and the other parts are short.
pub fn step_summary(report: &Report, dismissed: usize, links: &Links, max_bytes: usize) -> String {
    let mut parts = vec![closing_line(report)];
    if dismissed > 0 {
        parts.push(format!("Dismissed by resolving: {}.", counted(dismissed, "finding")));
    }
    let notes = [encoding_note(&report.coverage.misdecoded), acceptance_note(&report.unused_acceptances)];
    for note in notes.into_iter().flatten() {
        parts.push(fenced("", &shortened(&note, MAX_NOTE_CHARACTERS)));
    }
    parts.push(list(&report.findings.iter().collect::<Vec<_>>(), links, max_bytes));
    if !report.skipped.is_empty() {
        let skipped =
            report.skipped.iter().map(|(path, skip)| code(&shortened(&format!("{path}: {skip}"), MAX_SKIP_CHARACTERS)));
        parts.push(format!("Skipped: {}.", listed(skipped, MAX_SHOWN_SKIPS, ", ")));
    }
    parts.join("\n\n")
}
