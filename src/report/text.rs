//! Findings in the manner of rustc. The colours are for the output stream to keep or strip.

use std::ops::Range;

use annotate_snippets::{Annotation, AnnotationKind, Level, Renderer, Snippet};
use anstyle::Style;
use rayon::prelude::*;

use super::{counted, defuse, listed, printable, shortened};
use crate::detect::{Difference, Excerpt, Finding, Rename};
use crate::git::Commit;
use crate::index::Site;
use crate::listing::{Listed, Listing};
use crate::scan::Outcome;

const SHOWN_DIFFERENCES: usize = 3;
const SHOWN_RENAMES: usize = 6;
const SHOWN_MATCHES: usize = 5;
const SHOWN_CHARACTERS: usize = 32;

pub fn findings(findings: &[Finding]) -> String {
    findings.par_iter().map(|finding| render(finding) + "\n\n").collect()
}

/// Only the commits that have findings.
pub fn replay(commits: &[(Commit, Outcome)]) -> String {
    let bold = Style::new().bold();
    let told = commits.iter().filter(|(_, outcome)| !outcome.findings.is_empty());
    told.map(|(commit, outcome)| {
        format!(
            "{bold}commit {:.10}{bold:#} {}\n\n{}",
            commit.hex(),
            printable(&commit.subject),
            findings(&outcome.findings)
        )
    })
    .collect()
}

fn render(finding: &Finding) -> String {
    let first = finding.first_match();
    let (this, other) = if first.is_peer { ("one copy", "another") } else { ("the copy", "the original") };
    let copy_label = format!("{this}, {}", lines(&finding.location));
    let original_label = format!("{other}, {}, score {:.2}", lines(&first.site), first.score);
    let group = Level::WARNING
        .primary_title(printable(finding.message()))
        .id(finding.rule.name())
        .element(snippet(&finding.location, &finding.copy, AnnotationKind::Primary, copy_label))
        .element(snippet(&first.site, &finding.original, AnnotationKind::Context, original_label))
        .elements(notes(finding).into_iter().map(|note| Level::NOTE.message(note)))
        .element(Level::HELP.message(printable(finding.remedy())))
        .element(Level::HELP.message(dismissal(finding)));
    defuse(&Renderer::styled().render(&[group]))
}

/// One line for each method.
pub fn methods(listing: &Listing) -> String {
    let line = |Listed { path, name, lines, ignored, .. }: &Listed| {
        let ignored = ignored.as_ref().map(|reason| format!(" (ignored: {reason})")).unwrap_or_default();
        printable(format!("{path}:{}-{} {name}{ignored}", lines.start(), lines.end())) + "\n"
    };
    listing.methods.iter().map(line).collect()
}

fn snippet<'a>(site: &Site, excerpt: &Excerpt, kind: AnnotationKind, label: String) -> Snippet<'a, Annotation<'a>> {
    let text = with_line_feeds(&excerpt.text);
    let differences = excerpt.differences.iter().take(SHOWN_DIFFERENCES).map(|(span, difference)| {
        let (first_line, more_lines) = first_line(&text, span);
        let what = match difference {
            Difference::OnlyHere => "only here",
            Difference::Changed => "differs",
        };
        let label = if more_lines == 0 {
            what.to_owned()
        } else {
            format!("{what}, with {}", counted(more_lines, "more line"))
        };
        AnnotationKind::Context.span(first_line).label(label)
    });
    let annotations: Vec<_> =
        std::iter::once(kind.span(excerpt.name.clone()).label(label)).chain(differences).collect();
    Snippet::source(text).path(printable(&site.path)).line_start(*site.lines.start() as usize).annotations(annotations)
}

fn notes(finding: &Finding) -> Vec<String> {
    let mut notes = Vec::new();
    let unshown = |excerpt: &Excerpt| excerpt.differences.len().saturating_sub(SHOWN_DIFFERENCES);
    let unshown = unshown(&finding.copy).max(unshown(&finding.original));
    if unshown > 0 {
        notes.push(format!("they differ in {}", counted(unshown, "more place")));
    }
    if !finding.renames.is_empty() {
        let rename = |Rename { original, copy, .. }: &Rename| {
            printable(format!(
                "`{}` for `{}`",
                shortened(copy, SHOWN_CHARACTERS),
                shortened(original, SHOWN_CHARACTERS)
            ))
        };
        notes.push(format!("it has {}", listed(finding.renames.iter().map(rename), SHOWN_RENAMES, ", ")));
    }
    if finding.matches.len() > 1 {
        let others = finding.matches[1..].iter().map(|other| {
            printable(format!("`{}` at {}:{}", other.site.qualified_name(), other.site.path, other.site.lines.start()))
        });
        notes.push(format!("also {}", listed(others, SHOWN_MATCHES, "\n     ")));
    }
    notes
}

fn dismissal(finding: &Finding) -> String {
    let comment = "if it is on purpose, put `// clonebot:ignore` on the method";
    let Some(entry) = finding.short_acceptance() else { return comment.to_owned() };
    let entry: Vec<String> = entry.lines().map(printable).collect();
    format!("{comment}, or this in clonebot.toml:\n{}", entry.join("\n"))
}

fn lines(site: &Site) -> String {
    format!("lines {}-{}", site.lines.start(), site.lines.end())
}

/// The renderer ends lines at LF alone. Each CR becomes one other byte, so spans stay right.
fn with_line_feeds(text: &str) -> String {
    text.replace("\r\n", " \n").replace('\r', "\n")
}

/// The part of `span` that is on its first line, and how many lines follow.
fn first_line(text: &str, span: &Range<usize>) -> (Range<usize>, usize) {
    let mut lines = text[span.clone()].lines();
    (span.start..span.start + lines.next().unwrap_or_default().trim_end().len(), lines.count())
}
