//! `--format html`: one self-contained page. An item's details stay JSON until someone opens it,
//! which keeps a page of thousands quick.

mod scan;
mod spread;

use std::borrow::Borrow;

use askama::Template;
use bstr::BString;
pub use scan::of_scan;
use serde::Serialize;
pub use spread::{Share, Spread};

use super::side_by_side::{Line, Mark, rows};
use super::visible;
use crate::finding::Excerpt;
use crate::source::Skip;

const MAX_SHOWN_FOLDERS: usize = 8;
const MAX_ROWS: usize = 500;

#[derive(Template)]
#[template(path = "page.html", config = "src/output/html/askama.toml")]
pub struct Page<'a> {
    pub title: String,
    /// This names what the spread counts, such as "lines".
    pub unit: &'a str,
    /// This ends the sentence that begins with the duplicated share.
    pub share_of: &'a str,
    pub spread: Spread,
    pub closing_line: String,
    pub skipped: &'a [(BString, Skip)],
    pub heading: String,
    pub items: Vec<Item>,
    /// There is one view for each item.
    pub views: Vec<View>,
}

impl Page<'_> {
    /// Returns each kind with its number of items.
    fn kinds(&self) -> Vec<(&'static str, usize)> {
        let mut kinds: Vec<&str> = self.items.iter().map(|item| item.kind).collect();
        kinds.sort_unstable();
        kinds.chunk_by(|a, b| a == b).map(|same| (same[0], same.len())).collect()
    }
}

/// The row that stands for a finding until the reader opens it.
pub struct Item {
    pub kind: &'static str,
    pub names: [String; 2],
    pub more: usize,
    pub place: String,
    pub figure: String,
}

/// What an item shows once it is open.
#[derive(Default, Serialize)]
pub struct View {
    /// The page's filter searches these.
    pub paths: Vec<String>,
    /// Each is a name and its location. The left side comes first, then the right side, then further copies.
    pub places: Vec<[String; 2]>,
    pub rows: Vec<[Option<ShownLine>; 2]>,
    pub omitted_rows: usize,
    /// Each is a label and a text.
    pub notes: Vec<[String; 2]>,
    pub edit: Option<String>,
    pub picture: Option<ShownPicture>,
}

impl View {
    pub fn of(excerpts: [&Excerpt; 2]) -> Self {
        let rows = rows(excerpts);
        Self {
            omitted_rows: rows.len().saturating_sub(MAX_ROWS),
            rows: rows.into_iter().take(MAX_ROWS).map(|row| row.map(|line| line.map(shown))).collect(),
            ..Self::default()
        }
    }
}

#[derive(Serialize)]
pub struct ShownPicture {
    score: f32,
    width: usize,
    /// Each is a caption, and pixels in Base64.
    channels: Vec<(&'static str, String)>,
}

/// A line's number, and its text in pieces.
pub type ShownLine = (u32, Vec<Piece>);

#[derive(Serialize)]
#[serde(untagged)]
pub enum Piece {
    Plain(String),
    /// The second field is a CSS class.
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

/// Splits a name at the places where a line may break.
fn breakable(name: &str) -> Vec<String> {
    name.split_inclusive(['.', '/']).map(visible).collect()
}

/// Writes a number with commas, as in 12,345.
fn grouped(count: impl Borrow<u64>) -> String {
    indicatif::HumanCount(*count.borrow()).to_string()
}
