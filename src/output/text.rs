//! `--format text` shows findings as rustc shows warnings. The output stream keeps or strips the colours.

use std::ops::Range;

use annotate_snippets::{Annotation, AnnotationKind, Level, Renderer, Snippet};
use anstyle::Style;
use rayon::prelude::*;

use super::diff::unified;
use super::{counted, escape_ci_commands, listed, printable, shortened, wording};
use crate::finding::{Detail, Difference, Dropped, Excerpt, Finding, ListedMethod, Listing, Place, Rename, Replayed};

const MAX_SHOWN_DIFFERENCES: usize = 3;
const MAX_SHOWN_RENAMES: usize = 6;
const MAX_SHOWN_MATCHES: usize = 5;
const MAX_SHOWN_CHARACTERS: usize = 32;

pub fn findings(findings: &[Finding]) -> String {
    findings.par_iter().map(|finding| render(finding) + "\n\n").collect()
}

/// Shows only the commits that have findings.
pub fn replay(commits: &[Replayed]) -> String {
    let bold = Style::new().bold();
    let mut text = String::new();
    for Replayed { commit, subject, report } in commits {
        if !report.findings.is_empty() {
            text += &format!("{bold}commit {commit:.10}{bold:#} {}\n\n", printable(subject));
            text += &findings(&report.findings);
        }
    }
    text
}

/// Writes one line for each pair that `scan --explain` saw dropped.
pub fn dropped(dropped: &[Dropped]) -> String {
    let located = |place: &Place| {
        format!("`{}` at {}:{}-{}", place.qualified_name(), place.path(), place.first_line(), place.last_line())
    };
    let mut text = String::new();
    for Dropped { rule, a, b, reason } in dropped {
        let places = match b {
            Some(b) => format!("{} and {}", located(a), located(b)),
            None => located(a),
        };
        text += &printable(format!("dropped[{}]: {places}: {}", rule.name(), wording::drop_reason(reason)));
        text.push('\n');
    }
    text
}

fn render(finding: &Finding) -> String {
    let first = finding.first_match();
    let score = format!("score {:.2}", first.score);
    let (copy_label, original_label) = match &finding.detail {
        Detail::MissedEdit { .. } => ("changed here".to_owned(), format!("still the old code, {score}")),
        Detail::MissedRename(leftover) => {
            (printable(format!("`{}`?", leftover.expected)), format!("the original, {score}"))
        }
        Detail::Clone(_) | Detail::CopiedFile { .. } => {
            let (this, other) = if first.is_peer { ("one copy", "another") } else { ("the copy", "the original") };
            (format!("{this}, {}", lines(&finding.location)), format!("{other}, {}, {score}", lines(&first.place)))
        }
    };
    let group = Level::WARNING
        .primary_title(printable(wording::message(finding)))
        .id(finding.rule().name())
        .element(snippet(&finding.location, &finding.copy, AnnotationKind::Primary, copy_label))
        .element(snippet(&first.place, &finding.original, AnnotationKind::Context, original_label))
        .elements(notes(finding).into_iter().map(|note| Level::NOTE.message(note)))
        .element(Level::HELP.message(printable(wording::remedy(finding))))
        .element(Level::HELP.message(dismissal(finding)));
    escape_ci_commands(&Renderer::styled().render(&[group]))
}

/// Writes one line for each method.
pub fn methods(listing: &Listing) -> String {
    let line = |ListedMethod { path, name, lines, exclusion }: &ListedMethod| {
        let ignored = match exclusion {
            Some(exclusion) => format!(" (ignored: {})", wording::exclusion(exclusion)),
            None => String::new(),
        };
        printable(format!("{path}:{}-{} {}{ignored}", lines.start(), lines.end(), name.name)) + "\n"
    };
    listing.methods.iter().map(line).collect()
}

fn snippet<'a>(place: &Place, excerpt: &Excerpt, kind: AnnotationKind, label: String) -> Snippet<'a, Annotation<'a>> {
    let text = without_controls(&excerpt.text_with_line_feeds());
    let others = excerpt.differences.iter().filter(|(span, _)| *span != excerpt.focus);
    let differences = others.take(MAX_SHOWN_DIFFERENCES).map(|(span, difference)| {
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
        std::iter::once(kind.span(first_line(&text, &excerpt.focus).0).label(label)).chain(differences).collect();
    Snippet::source(text).path(printable(place.path())).line_start(excerpt.first_line as usize).annotations(annotations)
}

/// Replaces the characters that a terminal would obey, where the renderer does not. Spans keep their bytes.
fn without_controls(text: &str) -> String {
    let harmless = |character| match character {
        '\u{80}'..='\u{9F}' => '¿',
        '\u{2028}' | '\u{2029}' => char::REPLACEMENT_CHARACTER,
        _ => character,
    };
    text.chars().map(harmless).collect()
}

fn notes(finding: &Finding) -> Vec<String> {
    let mut notes = Vec::new();
    if let Some(before) = finding.before() {
        notes.push(format!("the edit:\n{}", unified(before, &finding.copy.text, Some(0))));
    }
    let unshown = |excerpt: &Excerpt| excerpt.differences.len().saturating_sub(MAX_SHOWN_DIFFERENCES);
    let unshown = unshown(&finding.copy).max(unshown(&finding.original));
    if unshown > 0 {
        notes.push(format!("they differ in {}", counted(unshown, "more place")));
    }
    if !finding.renames.is_empty() {
        let rename = |Rename { original, copy, .. }: &Rename| {
            printable(format!(
                "`{}` for `{}`",
                shortened(copy, MAX_SHOWN_CHARACTERS),
                shortened(original, MAX_SHOWN_CHARACTERS)
            ))
        };
        notes.push(format!("it has {}", listed(finding.renames.iter().map(rename), MAX_SHOWN_RENAMES, ", ")));
    }
    if finding.matches.len() > 1 {
        let others = finding.matches[1..].iter().map(|other| {
            let place = &other.place;
            let mut text = format!("`{}` at {}:{}", place.qualified_name(), place.path(), place.first_line());
            if let Some(block) = &other.copied_to {
                text += &format!(", for lines {}-{}", block.lines.start(), block.lines.end());
            }
            printable(text)
        });
        notes.push(format!("also {}", listed(others, MAX_SHOWN_MATCHES, "\n     ")));
    }
    notes
}

fn dismissal(finding: &Finding) -> String {
    let Some(mark) = wording::how_to_ignore(finding) else {
        return "if they are meant to differ, leave it: this is reported for this change only".to_owned();
    };
    let comment = format!("if it is on purpose, {mark}");
    let Some(entry) = wording::short_acceptance(finding) else { return comment };
    let entry: Vec<String> = entry.lines().map(printable).collect();
    format!("{comment}, or this in clonebot.toml:\n{}", entry.join("\n"))
}

fn lines(place: &Place) -> String {
    format!("lines {}-{}", place.first_line(), place.last_line())
}

/// Returns the part of `span` that is on its first line, and how many lines follow.
fn first_line(text: &str, span: &Range<usize>) -> (Range<usize>, usize) {
    let mut lines = text[span.clone()].lines();
    (span.start..span.start + lines.next().unwrap_or_default().trim_end().len(), lines.count())
}
