//! The image of a pair. It shows how two pieces of code relate, and never which they are.
//!
//! Rows are the statements of the shorter side and columns those of the longer, each as wide as its
//! share of the words. A copy is a diagonal, and an edit a break in it.

use std::ops::Range;

use super::alignment::Alignment;
use super::rarity::shared_rarity;
use super::sketch::{BAGS, Sketch, Statement};
use crate::syntax::Feature;

pub const SIDE: usize = 16;
/// Likeness in token kinds; in called and type names; in other names and literals; shared rare
/// names; how nearly identical; how much of the pixel the alignment pairs.
pub const CHANNELS: usize = 6;
/// Three for each bag, five for each level of features, six for each side, three for the alignment,
/// and two that tell "the same" from "nearly the same".
pub const RATIOS: usize = 3 * BAGS + 5 * Feature::LEVELS + 2 * 6 + 3 + 2;

#[derive(Clone)]
pub struct Image {
    pub pixels: [[[u8; CHANNELS]; SIDE]; SIDE],
    /// Measures of the whole pair, which join the convolutions' output.
    pub ratios: [f32; RATIOS],
}

impl Image {
    pub fn of(a: &Sketch, b: &Sketch) -> Self {
        let (a, b) = if a.order <= b.order { (a, b) } else { (b, a) };
        let alignment = Alignment::new(&a.statements, &b.statements);
        Self { pixels: pixels(&a.statements, &b.statements, &alignment), ratios: ratios(a, b, &alignment) }
    }
}

/// The statements behind one row or column of pixels.
struct Band {
    statements: Range<usize>,
    words: f32,
}

/// A band takes the statements whose middles fall in it, or else the one that spans it.
fn bands(statements: &[Statement]) -> [Band; SIDE] {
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

fn pixels(rows: &[Statement], columns: &[Statement], alignment: &Alignment) -> [[[u8; CHANNELS]; SIDE]; SIDE] {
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
        let identical = a.hashes.iter().zip(b.hashes).filter(|(a, b)| *a == b).count() as f32 / 3.0;
        let paired = 2.0 * paired_mass / (row_band.words + column_band.words);
        [cell.shape, cell.api, cell.names, a.rare.shared(&b.rare) / 2.0, identical, paired]
            .map(|value| (value * 255.0) as u8)
    };

    // A long statement spans several bands, which are drawn once.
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

fn ratios(a: &Sketch, b: &Sketch, alignment: &Alignment) -> [f32; RATIOS] {
    let magnitude = |count: f32| count.ln_1p() / 4.0;
    let shared = a.shared(b);
    let bags = (0..BAGS).flat_map(|bag| {
        let count = shared.counts[bag] as f32;
        // Smoothed, so that having no literals differs from having other ones.
        let share = |side: usize| (count + 0.5) / (shared.sizes[side][bag] as f32 + 0.5);
        [share(0), share(1), magnitude(count)]
    });

    let rarities = shared_rarity(&a.frequencies, &b.frequencies).into_iter().flat_map(|shared| {
        let [share_of_a, share_of_b] = shared.sides.map(|side| (shared.weight + 0.5) / (side + 0.5));
        [
            share_of_a,
            share_of_b,
            magnitude(shared.weight),
            magnitude(shared.exclusive),
            shared.weight / (shared.count + 1.0),
        ]
    });

    let mass_of =
        |pairs: &[(usize, usize)]| pairs.iter().map(|&(row, column)| alignment.cell(row, column).mass).sum::<f32>();
    let paired = mass_of(&alignment.pairs);
    let sides = [a, b].into_iter().flat_map(|side| {
        [
            magnitude(side.words() as f32) - 1.0,
            magnitude(side.statements.len() as f32),
            magnitude(side.branches as f32),
            side.variety,
            f32::from(side.overrides),
            paired / total_words(&side.statements).max(1.0),
        ]
    });
    let runs = alignment.pairs.chunk_by(|first, second| (first.0 + 1, first.1 + 1) == *second);
    let longest_run = runs.map(mass_of).fold(0.0, f32::max);
    let path = [magnitude(paired) - 1.0, magnitude(longest_run) - 1.0, longest_run / paired.max(1.0)];

    let same = [0, 1].map(|view| 0.5 + f32::from(a.hashes[view] == b.hashes[view]));

    let mut ratios = [0.0; RATIOS];
    for (slot, ratio) in ratios.iter_mut().zip(bags.chain(rarities).chain(sides).chain(path).chain(same)) {
        *slot = ratio;
    }
    ratios
}

fn total_words(statements: &[Statement]) -> f32 {
    statements.iter().map(|statement| statement.words).sum()
}
