//! `--format html`: one self-contained page. An item's details stay JSON until someone opens it,
//! which keeps a page of thousands quick.

mod reuse;
mod scan;
mod spread;

use std::borrow::Borrow;

use askama::Template;
use bstr::BString;
use serde::Serialize;

pub use reuse::of_reuse;
pub use scan::of_scan;

use super::side_by_side::{Line, Mark, rows};
use super::visible;
use crate::excerpt::Excerpt;
use crate::source::Skip;
use spread::Spread;

const SHOWN_FOLDERS: usize = 8;
const MOST_ROWS: usize = 500;

#[derive(Template)]
#[template(path = "page.html", config = "src/report/html/askama.toml")]
struct Page<'a> {
    title: String,
    /// What the spread counts, and what its share means.
    unit: &'a str,
    share_of: &'a str,
    spread: Spread,
    closing_line: String,
    skipped: &'a [(BString, Skip)],
    heading: String,
    items: Vec<Item>,
    /// One for each item.
    views: Vec<View>,
}

impl Page<'_> {
    /// With how many items have each.
    fn kinds(&self) -> Vec<(&'static str, usize)> {
        let mut kinds: Vec<&str> = self.items.iter().map(|item| item.kind).collect();
        kinds.sort_unstable();
        kinds.chunk_by(|a, b| a == b).map(|same| (same[0], same.len())).collect()
    }
}

/// What shows before it is opened.
struct Item {
    kind: &'static str,
    names: [String; 2],
    more: usize,
    place: String,
    figure: String,
}

#[derive(Default, Serialize)]
struct View {
    /// For the filter.
    paths: Vec<String>,
    /// A name and where it stands: the left side's, the right side's, then those of further copies.
    places: Vec<[String; 2]>,
    rows: Vec<[Option<ShownLine>; 2]>,
    omitted_rows: usize,
    /// Each is a label and a text.
    notes: Vec<[String; 2]>,
    edit: Option<String>,
    picture: Option<ShownPicture>,
}

impl View {
    fn of(excerpts: [&Excerpt; 2]) -> Self {
        let rows = rows(excerpts);
        Self {
            omitted_rows: rows.len().saturating_sub(MOST_ROWS),
            rows: rows.into_iter().take(MOST_ROWS).map(|row| row.map(|line| line.map(shown))).collect(),
            ..Self::default()
        }
    }
}

#[derive(Serialize)]
struct ShownPicture {
    score: f32,
    width: usize,
    /// Each is a caption, and pixels in Base64.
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

fn shown(Line { number, pieces }: Line) -> ShownLine {
    let piece = |(mark, text)| match mark {
        Mark::Same => Piece::Plain(text),
        Mark::Renamed => Piece::Marked(text, "renamed"),
        Mark::Changed => Piece::Marked(text, "changed"),
        Mark::OnlyHere => Piece::Marked(text, "only"),
    };
    (number, pieces.into_iter().map(piece).collect())
}

/// Cut where a line may break.
fn breakable(name: &str) -> Vec<String> {
    name.split_inclusive(['.', '/']).map(visible).collect()
}

/// 12,345.
fn grouped(count: impl Borrow<u64>) -> String {
    indicatif::HumanCount(*count.borrow()).to_string()
}
