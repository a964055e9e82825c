//! The page of a scan.

use askama::Template;
use base64::prelude::{BASE64_STANDARD, Engine};
use bstr::{BStr, ByteSlice};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::spread::{Share, Spread};
use super::{Item, Page, ShownPicture, View, grouped};
use crate::finding::{Finding, Picture, Place, Report, Rule};
use crate::output::wording::{self, Style};
use crate::output::{diff, summary, visible};
use crate::support::IntervalSet;

struct Plain;

impl Style for Plain {
    fn method(&self, _: &Place, name: &str) -> String {
        name.to_owned()
    }

    fn code(&self, text: &str) -> String {
        format!("‘{text}’")
    }
}

pub fn of_scan(report: &Report, title: &str) -> askama::Result<String> {
    let page = Page {
        title: format!("Duplicated code in {title}"),
        unit: "lines",
        share_of: if report.coverage.is_change {
            "the changed files' lines are in a new clone"
        } else {
            "the checked files' lines are in a clone"
        },
        spread: spread(report),
        closing_line: summary::closing_line(report),
        skipped: &report.skipped,
        heading: "Findings, by the code that a fix would remove".into(),
        items: report.findings.iter().map(item).collect(),
        views: report.findings.par_iter().map(view).collect(),
    };
    Ok(page.render()? + "\n")
}

fn item(finding: &Finding) -> Item {
    let rule = finding.rule();
    Item {
        kind: if rule == Rule::Clone { finding.kind.name() } else { rule.name() },
        names: [finding.labels.copy.name.clone(), finding.labels.original.name.clone()],
        more: finding.matches.len() - 1,
        place: path_and_lines(&finding.location),
        figure: if rule.is_bug() {
            String::new()
        } else {
            format!("{} tokens", grouped(finding.duplicated_tokens as u64))
        },
    }
}

fn view(finding: &Finding) -> View {
    let mut places: Vec<&Place> = finding.matches.iter().map(|other| &other.place).collect();
    places.insert(1, &finding.location);
    let mut paths: Vec<String> = places.iter().map(|place| place.path().to_string()).collect();
    paths.sort();
    paths.dedup();
    let notes = [("", wording::sentence(finding, &Plain)), ("What to do: ", wording::remedy_in(finding, &Plain))];
    View {
        paths,
        places: places.into_iter().map(|place| [visible(&place.qualified_name()), path_and_lines(place)]).collect(),
        notes: notes.map(|(label, text)| [label.to_owned(), visible(&text) + "."]).into(),
        edit: finding.before().map(|before| diff::unified(before, &finding.copy.text, Some(1))),
        picture: finding.picture.as_ref().map(|picture| shown_picture(picture, finding.first_match().score)),
        ..View::of([&finding.original, &finding.copy])
    }
}

fn shown_picture(picture: &Picture, score: f32) -> ShownPicture {
    let channels = picture.channels.iter().map(|(caption, pixels)| (*caption, BASE64_STANDARD.encode(pixels)));
    ShownPicture { score, width: picture.width, channels: channels.collect() }
}

fn path_and_lines(place: &Place) -> String {
    visible(&format!("{}:{}-{}", place.path(), place.first_line(), place.last_line()))
}

/// A line counts once, however many findings include it.
fn spread(Report { findings, coverage, .. }: &Report) -> Spread {
    let mut duplicated: FxHashMap<&BStr, IntervalSet> = FxHashMap::default();
    for finding in findings.iter().filter(|finding| !finding.rule().is_bug()) {
        let mut spans = vec![(finding.location.path(), &finding.location.span)];
        for other in &finding.matches {
            spans.push((other.place.path(), &other.place.span));
            if let Some(block) = &other.copied_to {
                spans.push((finding.location.path(), block));
            }
        }
        for (path, span) in spans {
            duplicated.entry(path).or_default().insert(*span.lines.start()..span.lines.end() + 1);
        }
    }
    Spread::of(coverage.checked.iter().map(|(path, all)| {
        let count = duplicated.get(path.as_bstr()).map_or(0, |lines| lines.count_in(&(1..u32::MAX)));
        (path, Share { duplicated: count as u64, all: u64::from(*all) })
    }))
}
