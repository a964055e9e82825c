//! The page of a scan.

use std::ops::RangeInclusive;

use askama::Template;
use base64::prelude::{BASE64_STANDARD, Engine};
use bstr::BString;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::spread::{Share, Spread};
use super::{Item, Page, ShownPicture, View, grouped};
use crate::detect::{Finding, Rule, Style};
use crate::report::{diff, summary, visible};
use crate::scan::Outcome;
use crate::site::Site;

struct Plain;

impl Style for Plain {
    fn method(&self, _: &Site, name: &str) -> String {
        name.to_owned()
    }

    fn code(&self, text: &str) -> String {
        format!("‘{text}’")
    }
}

pub fn of_scan(outcome: &Outcome, title: &str) -> askama::Result<String> {
    let page = Page {
        title: format!("Duplicated code in {title}"),
        unit: "lines",
        share_of: match outcome.coverage.is_change {
            true => "the changed files' lines are in a new clone",
            false => "the checked files' lines are in a clone",
        },
        spread: spread(outcome),
        closing_line: summary::closing_line(outcome),
        skipped: &outcome.skipped,
        heading: "Findings, by the code that a fix would remove".into(),
        items: outcome.findings.iter().map(item).collect(),
        views: outcome.findings.par_iter().map(view).collect(),
    };
    Ok(page.render()? + "\n")
}

fn item(finding: &Finding) -> Item {
    let rule = finding.rule();
    Item {
        kind: if rule == Rule::Clone { finding.kind.name() } else { rule.name() },
        names: finding.labels.clone().map(|label| label.name),
        more: finding.matches.len() - 1,
        place: place(&finding.location),
        figure: if rule.is_bug() {
            String::new()
        } else {
            format!("{} tokens", grouped(finding.duplicated_tokens as u64))
        },
    }
}

fn view(finding @ Finding { picture, .. }: &Finding) -> View {
    let mut sites: Vec<&Site> = finding.matches.iter().map(|other| &other.site).collect();
    sites.insert(1, &finding.location);
    let mut paths: Vec<String> = sites.iter().map(|site| site.path.to_string()).collect();
    paths.sort();
    paths.dedup();
    let notes = [("", finding.sentence(&Plain)), ("What to do: ", finding.remedy_in(&Plain))];
    let channels = picture.channels.iter().map(|(caption, pixels)| (*caption, BASE64_STANDARD.encode(pixels)));
    let picture =
        ShownPicture { score: finding.first_match().score, width: picture.width, channels: channels.collect() };
    View {
        paths,
        places: sites.into_iter().map(|site| [visible(&site.qualified_name()), place(site)]).collect(),
        notes: notes.map(|(label, text)| [label.to_owned(), visible(&text) + "."]).into(),
        edit: finding.before().map(|before| diff::unified(before, &finding.copy.text, Some(1))),
        // The network judged a copied file's methods, and not the file.
        picture: (finding.rule() != Rule::CopiedFile).then_some(picture),
        ..View::of([&finding.original, &finding.copy])
    }
}

fn place(site: &Site) -> String {
    visible(&format!("{}:{}-{}", site.path, site.lines.start(), site.lines.end()))
}

/// A line counts once, however many findings tell of it.
fn spread(Outcome { findings, coverage, .. }: &Outcome) -> Spread {
    let mut told: FxHashMap<&BString, Vec<&RangeInclusive<u32>>> = FxHashMap::default();
    for finding in findings.iter().filter(|finding| !finding.rule().is_bug()) {
        let further = finding.matches.iter().filter_map(|other| other.copied_to.as_ref().map(|block| &block.lines));
        told.entry(&finding.location.path).or_default().extend(further.chain([&finding.location.lines]));
        for other in &finding.matches {
            told.entry(&other.site.path).or_default().push(&other.site.lines);
        }
    }
    Spread::of(coverage.checked.iter().map(|(path, lines)| {
        (path, Share { duplicated: told.remove(path).map_or(0, distinct_lines), all: u64::from(*lines) })
    }))
}

fn distinct_lines(mut ranges: Vec<&RangeInclusive<u32>>) -> u64 {
    ranges.sort_by_key(|range| range.start());
    let mut last_counted = 0;
    let uncounted = ranges.into_iter().map(|range| {
        let count = range.end().saturating_sub(last_counted.max(range.start().saturating_sub(1)));
        last_counted = last_counted.max(*range.end());
        u64::from(count)
    });
    uncounted.sum()
}
