//! `--format html`: one self-contained page. A finding's details stay JSON until someone opens it,
//! which keeps a page of thousands quick.

mod spread;

use std::borrow::Borrow;

use askama::Template;
use base64::prelude::{BASE64_STANDARD, Engine};
use rayon::prelude::*;
use serde::Serialize;

use super::side_by_side::{Line, Mark, rows};
use super::{diff, summary, visible};
use crate::detect::{Detail, Finding, Style};
use crate::index::Site;
use crate::scan::Outcome;
use spread::Spread;

const SHOWN_FOLDERS: usize = 8;
const MOST_ROWS: usize = 500;

#[derive(Template)]
#[template(path = "page.html", config = "src/report/html/askama.toml")]
struct Page<'a> {
    title: String,
    closing_line: String,
    is_change: bool,
    spread: Spread,
    kinds: Vec<(&'static str, usize)>,
    items: Vec<Item<'a>>,
    views: Vec<View>,
    skipped: Vec<String>,
}

/// What shows of a finding before it is opened.
struct Item<'a> {
    finding: &'a Finding,
    kind: &'static str,
    /// Of the location and the first match, each cut where a line may break.
    names: [Vec<String>; 2],
    place: String,
}

#[derive(Serialize)]
struct View {
    paths: Vec<String>,
    /// The original's and the copy's, then the further copies'.
    places: Vec<String>,
    rows: Vec<[Option<ShownLine>; 2]>,
    omitted_rows: usize,
    edit: Option<String>,
    sentence: String,
    remedy: String,
    score: f32,
    width: usize,
    channels: Vec<(&'static str, String)>,
}

/// The number, and the text in pieces.
type ShownLine = (u32, Vec<Piece>);

#[derive(Serialize)]
#[serde(untagged)]
enum Piece {
    Plain(String),
    /// With a CSS class.
    Marked(String, &'static str),
}

struct Plain;

impl Style for Plain {
    fn method(&self, site: &Site) -> String {
        site.qualified_name()
    }

    fn code(&self, text: &str) -> String {
        format!("‘{text}’")
    }
}

pub fn page(outcome: &Outcome, title: &str) -> askama::Result<String> {
    let items: Vec<Item> = outcome.findings.iter().map(Item::new).collect();
    let mut kinds: Vec<&str> = items.iter().map(|item| item.kind).collect();
    kinds.sort_unstable();
    let page = Page {
        title: visible(title),
        closing_line: summary::closing_line(outcome),
        is_change: outcome.coverage.is_change,
        spread: Spread::of(outcome),
        kinds: kinds.chunk_by(|a, b| a == b).map(|same| (same[0], same.len())).collect(),
        items,
        views: outcome.findings.par_iter().map(View::new).collect(),
        skipped: outcome.skipped.iter().map(|(path, skip)| visible(&format!("{path}: {skip}"))).collect(),
    };
    Ok(page.render()? + "\n")
}

impl<'a> Item<'a> {
    fn new(finding: &'a Finding) -> Self {
        let kind = if matches!(finding.detail, Detail::Clone(_)) { finding.kind.name() } else { finding.rule().name() };
        let names = [&finding.location, &finding.first_match().site]
            .map(|site| site.qualified_name().split_inclusive('.').map(visible).collect());
        Self { finding, kind, names, place: place(&finding.location) }
    }
}

impl View {
    fn new(finding: &Finding) -> Self {
        let mut sites: Vec<&Site> = finding.matches.iter().map(|other| &other.site).collect();
        sites.insert(1, &finding.location);
        let mut paths: Vec<String> = sites.iter().map(|site| site.path.to_string()).collect();
        paths.sort();
        paths.dedup();
        let rows = rows([&finding.original, &finding.copy]);
        let channels =
            finding.picture.channels.iter().map(|(caption, pixels)| (*caption, BASE64_STANDARD.encode(pixels)));
        Self {
            paths,
            places: sites
                .into_iter()
                .map(|site| format!("{}\n{}", visible(&site.qualified_name()), place(site)))
                .collect(),
            omitted_rows: rows.len().saturating_sub(MOST_ROWS),
            rows: rows.into_iter().take(MOST_ROWS).map(|row| row.map(|line| line.map(shown))).collect(),
            edit: finding.before().map(|before| diff::unified(before, &finding.copy.text, Some(1))),
            sentence: visible(&finding.sentence(&Plain)),
            remedy: visible(&finding.remedy_in(&Plain)),
            score: finding.first_match().score,
            width: finding.picture.width,
            channels: channels.collect(),
        }
    }
}

fn place(site: &Site) -> String {
    visible(&format!("{}:{}-{}", site.path, site.lines.start(), site.lines.end()))
}

fn shown(Line { number, pieces }: Line) -> ShownLine {
    let piece = |(mark, text)| match mark {
        Mark::Same => Piece::Plain(text),
        Mark::Renamed => Piece::Marked(text, "renamed"),
        Mark::Changed => Piece::Marked(text, "changed"),
        Mark::OnlyHere => Piece::Marked(text, "only"),
    };
    (number, pieces.into_iter().map(piece).collect())
}

/// 12,345.
fn grouped(count: impl Borrow<u64>) -> String {
    indicatif::HumanCount(*count.borrow()).to_string()
}
