//! Findings in the manner of rustc. The colours are for the output stream to keep or strip.

use std::ops::Range;

use annotate_snippets::{Annotation, AnnotationKind, Level, Renderer, Snippet};
use anstyle::Style;
use rayon::prelude::*;

use super::diff::unified;
use super::{counted, defuse, listed, printable, shortened};
use crate::detect::{Detail, Finding, Rename};
use crate::excerpt::{Difference, Excerpt};
use crate::listing::{Listed, Listing};
use crate::scan::Replayed;
use crate::site::Site;

const SHOWN_DIFFERENCES: usize = 3;
const SHOWN_RENAMES: usize = 6;
const SHOWN_MATCHES: usize = 5;
const SHOWN_CHARACTERS: usize = 32;

pub fn findings(findings: &[Finding]) -> String {
    findings.par_iter().map(|finding| render(finding) + "\n\n").collect()
}

/// Only the commits that have findings.
pub fn replay(commits: &[Replayed]) -> String {
    let bold = Style::new().bold();
    let told = commits.iter().filter(|commit| !commit.outcome.findings.is_empty());
    told.map(|Replayed { commit, subject, outcome }| {
        format!("{bold}commit {commit:.10}{bold:#} {}\n\n{}", printable(subject), findings(&outcome.findings))
    })
    .collect()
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
            (format!("{this}, {}", lines(&finding.location)), format!("{other}, {}, {score}", lines(&first.site)))
        }
    };
    let group = Level::WARNING
        .primary_title(printable(finding.message()))
        .id(finding.rule().name())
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
    let text = without_controls(&excerpt.text_with_line_feeds());
    let others = excerpt.differences.iter().filter(|(span, _)| *span != excerpt.focus);
    let differences = others.take(SHOWN_DIFFERENCES).map(|(span, difference)| {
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
    Snippet::source(text).path(printable(&site.path)).line_start(excerpt.first_line as usize).annotations(annotations)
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
    let edit = finding.before().map(|before| format!("the edit:\n{}", unified(before, &finding.copy.text, Some(0))));
    let mut notes = Vec::from_iter(edit);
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
            let Site { path, lines, .. } = &other.site;
            let own =
                other.copied_to.as_ref().map(|own| format!(", for lines {}-{}", own.lines.start(), own.lines.end()));
            printable(format!(
                "`{}` at {path}:{}{}",
                other.site.qualified_name(),
                lines.start(),
                own.unwrap_or_default()
            ))
        });
        notes.push(format!("also {}", listed(others, SHOWN_MATCHES, "\n     ")));
    }
    notes
}

fn dismissal(finding: &Finding) -> String {
    let Some(mark) = finding.how_to_ignore() else {
        return "if they are meant to differ, leave it: this is reported for this change only".to_owned();
    };
    let comment = format!("if it is on purpose, {mark}");
    let Some(entry) = finding.short_acceptance() else { return comment };
    let entry: Vec<String> = entry.lines().map(printable).collect();
    format!("{comment}, or this in clonebot.toml:\n{}", entry.join("\n"))
}

fn lines(site: &Site) -> String {
    format!("lines {}-{}", site.lines.start(), site.lines.end())
}

/// The part of `span` that is on its first line, and how many lines follow.
fn first_line(text: &str, span: &Range<usize>) -> (Range<usize>, usize) {
    let mut lines = text[span.clone()].lines();
    (span.start..span.start + lines.next().unwrap_or_default().trim_end().len(), lines.count())
}
