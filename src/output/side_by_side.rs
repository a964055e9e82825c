//! Lays out two excerpts as rows, with paired statements across from each other.

use std::ops::Range;

use super::visible;
use crate::finding::{Difference, Excerpt};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Mark {
    Same,
    Renamed,
    Changed,
    OnlyHere,
}

pub struct Line {
    pub number: u32,
    /// The pieces hold no tabs and no control characters, and the excerpt's indentation is removed.
    pub pieces: Vec<(Mark, String)>,
}

pub fn rows(excerpts: [&Excerpt; 2]) -> Vec<[Option<Line>; 2]> {
    let mut sides = excerpts.map(|excerpt| lines(excerpt).into_iter().peekable());
    let anchors = excerpts[0].anchors.iter().zip(&excerpts[1].anchors).map(|(&left, &right)| [left, right]);
    let mut rows = Vec::new();
    for before in anchors.chain([[u32::MAX; 2]]) {
        loop {
            let row = [0, 1].map(|side| sides[side].next_if(|line| line.number < before[side]));
            if row.iter().all(Option::is_none) {
                break;
            }
            rows.push(row);
        }
    }
    rows
}

fn lines(excerpt: &Excerpt) -> Vec<Line> {
    let text = excerpt.text_with_line_feeds();
    let differences = excerpt.differences.iter().map(|(span, difference)| match difference {
        Difference::OnlyHere => (span, Mark::OnlyHere),
        Difference::Changed => (span, Mark::Changed),
    });
    let mut marks = vec![Mark::Same; text.len()];
    for (span, mark) in excerpt.renamed.iter().map(|span| (span, Mark::Renamed)).chain(differences) {
        marks[span.clone()].fill(mark);
    }

    let indentation = &text[..text.len() - text.trim_start().len()];
    let mut next = 0;
    let lines = text.split('\n').zip(excerpt.first_line..).map(|(line, number)| {
        let start = next + if line.starts_with(indentation) { indentation.len() } else { 0 };
        let shown = start..(next + line.trim_end().len()).max(start);
        let code_start = (next + line.len() - line.trim_start().len()).clamp(start, shown.end);
        marks[start..code_start].fill(Mark::Same);
        next += line.len() + 1;
        Line { number, pieces: pieces(&text, &marks, shown) }
    });
    lines.collect()
}

fn pieces(text: &str, marks: &[Mark], bytes: Range<usize>) -> Vec<(Mark, String)> {
    let mut rest = &text[bytes.clone()];
    let runs = marks[bytes].chunk_by(Mark::eq).map(|run| {
        let piece;
        (piece, rest) = rest.split_at(run.len());
        (run[0], visible(&piece.replace('\t', "    ")))
    });
    runs.collect()
}
