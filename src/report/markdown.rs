//! Findings as GitHub's Markdown. All text from the repository stands in a code span or a fence,
//! where it can mention, link and format nothing.

use std::collections::BTreeMap;

use bstr::ByteSlice;

use super::diff::{LINE_CHARACTERS, unified};
use super::summary::{acceptance_note, closing_line, encoding_note};
use super::{counted, listed, shortened, url_path, visible};
use crate::detect::{Advice, Detail, Finding, Rename, Style};
use crate::scan::Outcome;
use crate::site::Site;

const SHOWN_RENAMES: usize = 8;
const SHOWN_MATCHES: usize = 5;
/// A longer list is grouped by folder.
const UNGROUPED_FINDINGS: usize = 10;

/// Makes permalinks. Without them a text is the same from one commit to the next.
pub struct Links(Option<String>);

impl Links {
    pub fn to_commit(repository_url: &str, commit: &str) -> Self {
        Self(Some(format!("{repository_url}/blob/{commit}")))
    }

    pub fn none() -> Self {
        Self(None)
    }
}

impl Style for Links {
    fn method(&self, site: &Site, name: &str) -> String {
        let name = self.code(name);
        match &self.0 {
            Some(files) => {
                format!("[{name}]({files}/{}#L{}-L{})", url_path(&site.path), site.lines.start(), site.lines.end())
            }
            None => name,
        }
    }

    fn code(&self, text: &str) -> String {
        code(&shortened(text, LINE_CHARACTERS))
    }
}

/// For the line itself. Its first line is one sentence. A suggestion replaces the line that the
/// comment stands on, and so is made only if that `is_on_its_line`.
pub fn comment(finding: &Finding, links: &Links, is_on_its_line: bool) -> String {
    let mut parts = vec![format!("{}.", finding.sentence(links))];
    parts.push(match finding.before() {
        Some(before) => format!("The edit:\n\n{}", fenced("diff", &unified(before, &finding.copy.text, Some(2)))),
        None => format!(
            "<details><summary>What differs</summary>\n\nFrom {} (-) to this (+):\n\n{}\n\n</details>",
            code(&finding.first_match().site.path.to_string()),
            fenced("diff", &unified(&finding.original.text, &finding.copy.text, None))
        ),
    });
    parts.push(format!("**What to do:** {}.{}", finding.remedy_in(&Links::none()), differing_values(finding)));
    let is_plain = |line: &&str| line.split('\t').all(|piece| visible(piece) == piece);
    parts.extend(
        finding.fixed_line().filter(|line| is_on_its_line && is_plain(line)).map(|line| fenced("suggestion", line)),
    );
    if finding.matches.len() > 1 {
        let others = finding.matches[1..].iter().map(|other| links.method(&other.site, &other.site.qualified_name()));
        parts.push(format!("Also: {}.", listed(others, SHOWN_MATCHES, ", ")));
    }
    let entry = finding
        .short_acceptance()
        .map(|entry| format!(", or add this to `clonebot.toml`:\n\n{}", fenced("toml", &entry)));
    parts.push(match finding.how_to_ignore() {
        Some(mark) => format!(
            "<details><summary>On purpose? Resolve this thread to dismiss it</summary>\n\nTo accept it for good, {mark}{}\n\n</details>",
            entry.unwrap_or_else(|| ".".into())
        ),
        None => "On purpose? Resolve this thread to dismiss it. It is about this change only.".to_owned(),
    });
    parts.join("\n\n")
}

/// For those of a pull request's `total` findings that have no comment on their lines.
pub fn summary_comment(findings: &[&Finding], total: usize, links: &Links, most_bytes: usize) -> String {
    let noun = if findings.len() < total { "more place" } else { "place" };
    let (found, remedy) = match findings.iter().any(|finding| finding.rule().is_bug()) {
        true => ("trouble with copied code", "Bring the copies in line, or let them call one method"),
        false => ("duplicated code", "Call the original, or extract what they share"),
    };
    let heading = format!("**clonebot** found {found} in {}.", counted(findings.len(), noun));
    let footer = match findings.iter().any(|finding| finding.how_to_ignore().is_some()) {
        true => format!("{remedy}. If a new copy is on purpose, put `// clonebot:ignore` on the method."),
        false => format!("{remedy}. If they are meant to differ, there is nothing to do."),
    };
    format!(
        "{heading}\n\n{}\n{footer}",
        list(findings, links, most_bytes.saturating_sub(heading.len() + footer.len() + 3))
    )
}

/// As many of `findings` as fit in `most_bytes`, taken in order.
pub fn list(findings: &[&Finding], links: &Links, most_bytes: usize) -> String {
    const ROOM_FOR_THE_REST: usize = 100;
    let mut room = most_bytes.saturating_sub(ROOM_FOR_THE_REST);
    let mut groups: BTreeMap<String, String> = BTreeMap::new();
    let mut shown = 0;
    for finding in findings {
        let path = &finding.location.path;
        let (heading, file) = match path.rsplit_once_str("/") {
            Some((folder, file)) if findings.len() > UNGROUPED_FINDINGS => {
                (format!("\n**{}**\n\n", code(&folder.to_str_lossy())), file)
            }
            _ => (String::new(), path.as_bytes()),
        };
        let item =
            format!("- {}: {}\n", code(&format!("{}:{}", file.as_bstr(), finding.line)), finding.sentence(links));
        let Some(left) = room.checked_sub(item.len() + if groups.contains_key(&heading) { 0 } else { heading.len() })
        else {
            break;
        };
        (room, shown) = (left, shown + 1);
        *groups.entry(heading).or_default() += &item;
    }
    let rest = (shown < findings.len())
        .then(|| format!("\nThe job's log has {}.\n", counted(findings.len() - shown, "more finding")));
    groups.into_iter().flat_map(<[String; 2]>::from).chain(rest).collect()
}

fn differing_values(finding: &Finding) -> String {
    let values: Vec<&Rename> = finding.renames.iter().filter(|rename| !rename.is_local).collect();
    if !matches!(finding.detail, Detail::Clone(Advice::Extract(_) | Advice::ExtractBlock)) || values.is_empty() {
        return String::new();
    }
    let pair = |rename: &&Rename| {
        format!("{} → {}", code(&shortened(&rename.original, 40)), code(&shortened(&rename.copy, 40)))
    };
    format!(" These values differ: {}.", listed(values.iter().map(pair), SHOWN_RENAMES, ", "))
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

/// Markdown of at most about `most_bytes`.
pub fn step_summary(outcome: &Outcome, dismissed: usize, links: &Links, most_bytes: usize) -> String {
    const SHOWN_SKIPS: usize = 20;
    let mut parts = vec![closing_line(outcome)];
    parts.extend((dismissed > 0).then(|| format!("Dismissed by resolving: {}.", counted(dismissed, "finding"))));
    let notes = [encoding_note(&outcome.coverage.misdecoded), acceptance_note(&outcome.unused_acceptances)];
    parts.extend(notes.into_iter().flatten().map(|note| fenced("", &shortened(&note, 2000))));
    parts.push(list(&outcome.findings.iter().collect::<Vec<_>>(), links, most_bytes));
    let skipped = outcome.skipped.iter().map(|(path, skip)| code(&shortened(&format!("{path}: {skip}"), 500)));
    parts.extend((!outcome.skipped.is_empty()).then(|| format!("Skipped: {}.", listed(skipped, SHOWN_SKIPS, ", "))));
    parts.join("\n\n")
}
