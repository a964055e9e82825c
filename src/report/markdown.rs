//! Findings as GitHub's Markdown. All text from the repository stands in a code span or a fence,
//! where it can mention, link and format nothing.

use std::collections::BTreeMap;

use bstr::ByteSlice;
use similar::{ChangeTag, TextDiff};

use super::{counted, listed, shortened, url_path, visible};
use crate::detect::{Advice, Finding, Rename};
use crate::index::Site;

const DIFF_LINES: usize = 80;
const LINE_CHARACTERS: usize = 160;
const SHOWN_RENAMES: usize = 8;
const SHOWN_MATCHES: usize = 5;
/// A longer list is grouped by folder.
const UNGROUPED_FINDINGS: usize = 10;
const HOW_TO_IGNORE: &str = "put `// clonebot:ignore` on the method";

/// Makes permalinks. Without them a text is the same from one commit to the next.
pub struct Links(Option<String>);

impl Links {
    pub fn to_commit(repository_url: &str, commit: &str) -> Self {
        Self(Some(format!("{repository_url}/blob/{commit}")))
    }

    pub fn none() -> Self {
        Self(None)
    }

    fn name(&self, site: &Site) -> String {
        let name = code(&shortened(&site.qualified_name(), LINE_CHARACTERS));
        match &self.0 {
            Some(files) => {
                format!("[{name}]({files}/{}#L{}-L{})", url_path(&site.path), site.lines.start(), site.lines.end())
            }
            None => name,
        }
    }
}

/// For the line itself. Its first line is one sentence.
pub fn comment(finding: &Finding, links: &Links) -> String {
    let original = &finding.first_match().site;
    let mut parts = vec![
        format!("{}.", finding.sentence(|site| links.name(site))),
        format!(
            "<details><summary>What differs</summary>\n\nFrom {} (-) to this (+):\n\n{}\n\n</details>",
            code(&original.path.to_string()),
            fenced("diff", &diff(&finding.original.text, &finding.copy.text))
        ),
        format!(
            "**What to do:** {}.{}",
            finding.remedy_naming(|site| Links::none().name(site)),
            differing_values(finding)
        ),
    ];
    if finding.matches.len() > 1 {
        parts.push(format!(
            "Also: {}.",
            listed(finding.matches[1..].iter().map(|other| links.name(&other.site)), SHOWN_MATCHES, ", ")
        ));
    }
    let entry = finding
        .short_acceptance()
        .map(|entry| format!(", or add this to `clonebot.toml`:\n\n{}", fenced("toml", &entry)));
    parts.push(format!(
        "<details><summary>On purpose? Resolve this thread to dismiss it</summary>\n\nTo accept it for good, {HOW_TO_IGNORE}{}\n\n</details>",
        entry.unwrap_or_else(|| ".".into())
    ));
    parts.join("\n\n")
}

/// For those of a pull request's `total` findings that have no comment on their lines.
pub fn summary_comment(findings: &[&Finding], total: usize, links: &Links, most_bytes: usize) -> String {
    let noun = if findings.len() < total { "more place" } else { "place" };
    let heading = format!("**clonebot** found duplicated code in {}.", counted(findings.len(), noun));
    let footer = format!("Call the original, or extract what they share. If a copy is on purpose, {HOW_TO_IGNORE}.");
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
        let item = format!(
            "- {}: {}\n",
            code(&format!("{}:{}", file.as_bstr(), finding.line)),
            finding.sentence(|site| links.name(site))
        );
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
    if finding.advice != Advice::Extract || values.is_empty() {
        return String::new();
    }
    let pair = |rename: &&Rename| {
        format!("{} → {}", code(&shortened(&rename.original, 40)), code(&shortened(&rename.copy, 40)))
    };
    format!(" These values differ: {}.", listed(values.iter().map(pair), SHOWN_RENAMES, ", "))
}

/// Of the lines without their indentation's common part, cut before it is fenced.
fn diff(original: &str, copy: &str) -> String {
    let [original, copy] = [original, copy].map(|text| {
        let indentation = &text[..text.len() - text.trim_start().len()];
        let lines = text.split_inclusive(['\n']).flat_map(|line| line.trim_end().split('\r')).take(20 * DIFF_LINES);
        lines
            .map(|line| {
                visible(&shortened(
                    &line.strip_prefix(indentation).unwrap_or(line).replace('\t', "    "),
                    LINE_CHARACTERS,
                ))
            })
            .collect::<Vec<_>>()
    });
    let [original, copy] = [&original, &copy].map(|lines| lines.iter().map(String::as_str).collect::<Vec<_>>());
    let diff = TextDiff::from_slices(&original, &copy);
    let whole = vec![diff.ops().to_vec()];
    let hunks =
        if diff.iter_all_changes().count() > DIFF_LINES && original != copy { diff.grouped_ops(3) } else { whole };
    let rows = hunks.iter().enumerate().flat_map(|(number, hunk)| {
        let changes = hunk.iter().flat_map(|step| diff.iter_changes(step)).map(|change| {
            let sign = match change.tag() {
                ChangeTag::Equal => ' ',
                ChangeTag::Delete => '-',
                ChangeTag::Insert => '+',
            };
            format!("{sign}{}", change.value())
        });
        (number > 0).then(|| " …".to_owned()).into_iter().chain(changes)
    });
    listed(rows.collect::<Vec<_>>().into_iter(), DIFF_LINES, "\n")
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
