//! This module draws the image of a pair. The image shows how two pieces of code relate, and never what code they are.
//!
//! Rows are the statements of the shorter side, and columns are those of the longer. Each statement is as wide as its
//! share of the words. A copy shows as a diagonal, and an edit shows as a break in it.

use std::ops::Range;

use super::alignment::Alignment;
use super::ratios::{RATIOS, Ratios};
use super::sketch::{Sketch, StatementSketch, total_words};

pub const SIDE: usize = 16;
/// A pixel has one channel for each of these captions.
pub(super) const CAPTIONS: [&str; CHANNELS] =
    ["token kinds", "calls and types", "other names", "rare names", "identical", "aligned"];
pub const CHANNELS: usize = 6;

#[derive(Clone)]
pub struct Image {
    pub pixels: [[[u8; CHANNELS]; SIDE]; SIDE],
    /// These measures of the whole pair join the convolutions' output. `Ratios` names them.
    pub ratios: [f32; RATIOS],
}

impl Image {
    pub fn of(a: &Sketch, b: &Sketch) -> Self {
        let (a, b) = if a.sort_key() <= b.sort_key() { (a, b) } else { (b, a) };
        let alignment = Alignment::new(&a.statements, &b.statements);
        let ratios = Ratios::of(a, b, &alignment).to_array();
        Self { pixels: pixels(&a.statements, &b.statements, &alignment), ratios }
    }
}

/// A band holds the statements behind one row or column of pixels.
struct Band {
    statements: Range<usize>,
    words: f32,
}

/// A band takes the statements whose middles fall in it, or else the one that spans it.
fn bands(statements: &[StatementSketch]) -> [Band; SIDE] {
    let width = total_words(statements) / SIDE as f32;
    let (mut next, mut passed) = (0, 0.0);
    std::array::from_fn(|band| {
        let first = next;
        while statements.get(next).is_some_and(|statement| passed + statement.words / 2.0 < (band + 1) as f32 * width) {
            passed += statements[next].words;
            next += 1;
        }
        let range = if next > first || statements.is_empty() {
            first..next
        } else if next == statements.len() || (band as f32 + 0.5) * width < passed {
            next - 1..next
        } else {
            next..next + 1
        };
        Band { words: total_words(&statements[range.clone()]), statements: range }
    })
}

fn pixels(
    rows: &[StatementSketch],
    columns: &[StatementSketch],
    alignment: &Alignment,
) -> [[[u8; CHANNELS]; SIDE]; SIDE] {
    let mut partners = vec![usize::MAX; rows.len()];
    for &(row, column) in &alignment.pairs {
        partners[row] = column;
    }
    let pixel = |row_band: &Band, column_band: &Band| {
        let mut heaviest = None;
        let (mut most_mass, mut paired_mass) = (-1.0, 0.0);
        for row in row_band.statements.clone() {
            for column in column_band.statements.clone() {
                let mass = alignment.cell(row, column).mass;
                if mass > most_mass {
                    (most_mass, heaviest) = (mass, Some((row, column)));
                }
            }
            if column_band.statements.contains(&partners[row]) {
                paired_mass += alignment.cell(row, partners[row]).mass;
            }
        }
        let Some((row, column)) = heaviest else { return [0; CHANNELS] };
        let (cell, a, b) = (alignment.cell(row, column), &rows[row], &columns[column]);
        let equal_hashes = [a.shape_hash == b.shape_hash, a.api_hash == b.api_hash, a.exact_hash == b.exact_hash];
        let identical = equal_hashes.into_iter().map(f32::from).sum::<f32>() / 3.0;
        let paired = 2.0 * paired_mass / (row_band.words + column_band.words);
        [cell.shape, cell.api, cell.names, a.rare.shared(&b.rare) / 2.0, identical, paired]
            .map(|value| (value * 255.0) as u8)
    };

    // A long statement spans several bands, and its pixels are computed only once.
    let (row_bands, column_bands) = (bands(rows), bands(columns));
    let repeats = |bands: &[Band], at: usize| at > 0 && bands[at].statements == bands[at - 1].statements;
    let mut pixels = [[[0; CHANNELS]; SIDE]; SIDE];
    for y in 0..SIDE {
        if repeats(&row_bands, y) {
            pixels[y] = pixels[y - 1];
            continue;
        }
        for x in 0..SIDE {
            pixels[y][x] =
                if repeats(&column_bands, x) { pixels[y][x - 1] } else { pixel(&row_bands[y], &column_bands[x]) };
        }
    }
    pixels
}
