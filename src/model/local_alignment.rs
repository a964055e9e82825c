//! This module finds the runs of statements that two pieces of code share, where a block may have been pasted.
//!
//! Two statements of equal shape seed a search. It grows in both directions, over similar statements and small gaps,
//! until it has lost too much. The work is linear in the size of the code.

use std::ops::Range;

use rustc_hash::FxHashSet;

use super::alignment::Cell;
use super::sketch::{Sketch, StatementSketch, total_words};
use crate::support::overlap;

/// Statements with fewer words, such as `return x`, are too common to be seeds.
const MIN_SEED_WORDS: f32 = 5.0;
/// No more than this many statements of a seed's shape are tried.
const MAX_SEEDS: usize = 4;
/// Two statements that are less alike than this do not end a gap.
const MIN_LIKENESS: f32 = 0.68;
/// A pairing with this likeness neither gains nor loses. It is the likeness of equal shapes with no name in common.
const NEUTRAL_LIKENESS: f32 = 0.5;
/// Each word that is passed over costs this much. A word that is the same on both sides gains one.
const GAP_COST: f32 = 0.5;
/// The search ends when it has lost this much since its best point.
const MAX_LOSS: f32 = 14.0;
/// These are the positions of the two sides in an array that has a value for each.
const SIDE_A: usize = 0;
const SIDE_B: usize = 1;
const NO_GAP: [usize; 2] = [0, 0];
/// Each gap says how many statements it skips on each side. The gaps are tried in this order.
const GAPS: [[usize; 2]; 13] =
    [[1, 0], [0, 1], [1, 1], [2, 0], [0, 2], [2, 1], [1, 2], [2, 2], [3, 0], [0, 3], [3, 1], [1, 3], [3, 3]];
/// Only a block was copied if this share of either side is outside an alignment, and almost nothing is shared there.
const MIN_OUTSIDE: f32 = 0.3;
const MAX_SHARED_OUTSIDE: f32 = 0.15;

/// Code that repeats on both sides has an alignment for each two repeats, so their number needs a limit.
const MAX_ALIGNMENTS: usize = 16;

/// A run of statements on the one side, and the run that matches it on the other.
pub type LocalAlignment = [Range<usize>; 2];

/// Returns the alignments that have at least `min_words` [`in_common`], with the best first. No two of them overlap on
/// both sides. If `a` and `b` are the same sketch, the result is the repeats within it.
pub fn local_alignments(a: &Sketch, b: &Sketch, min_words: usize) -> Vec<LocalAlignment> {
    let is_repeat = std::ptr::eq(a, b);
    if a.words().min(b.words()) < min_words * (1 + usize::from(is_repeat)) {
        return Vec::new();
    }
    // The search walks the shorter side, so that it is cheap to compare one long method with many short ones.
    if a.all_statements().len() > b.all_statements().len() {
        return local_alignments(b, a, min_words).into_iter().map(|[of_b, of_a]| [of_a, of_b]).collect();
    }
    // The statements of `a` are called rows, and those of `b` are called columns.
    let sides = [a.all_statements(), b.all_statements()];
    let seeds = b.seeds.get_or_init(|| seeds(b.all_statements()));

    let mut found: Vec<(f32, LocalAlignment)> = Vec::new();
    // This holds the searches that have reached the current row, whether or not they found enough.
    let mut open: Vec<LocalAlignment> = Vec::new();
    for (row, seed) in a.all_statements().iter().enumerate().filter(|(_, seed)| seed.words >= MIN_SEED_WORDS) {
        open.retain(|[rows, _]| rows.end > row);
        for column in partners(seeds, seed, if is_repeat { row + 1 } else { 0 }) {
            if open.len() >= 2 * MAX_SEEDS || open.iter().any(|[_, columns]| columns.contains(&column)) {
                continue;
            }
            let (gain, mut aligned) = grow(sides, [row, column]);
            open.push(aligned.clone());
            if is_repeat {
                // Code that repeats with a short period is a table. Once it is cut to one period, it is too small to
                // count.
                let [rows, columns] = &aligned;
                let period = (column - row).min(columns.start.saturating_sub(rows.start));
                aligned = aligned.map(|range| range.start..range.end.min(range.start + period));
            }
            let [in_a, in_b] = parts(sides, &aligned);
            let is_large = |part| total_words(part) >= min_words as f32;
            if is_large(in_a) && is_large(in_b) && in_common(in_a.iter(), in_b.iter()) >= min_words as f32 {
                found.push((gain, aligned));
            }
        }
    }
    best_apart(found)
}

/// Returns whether one local alignment is all that two pieces of code share, and only a part of them.
pub fn share_only_a_block(a: &Sketch, b: &Sketch, min_words: usize) -> bool {
    let alignments = local_alignments(a, b, min_words);
    let Some([rows, columns]) = alignments.first() else { return false };
    let (a, b) = (a.all_statements(), b.all_statements());
    let (words_in_a, words_in_b) = (total_words(&a[rows.clone()]), total_words(&b[columns.clone()]));
    let is_part_of = |side, words: f32| words <= (1.0 - MIN_OUTSIDE) * total_words(side);
    let outside_a = a[..rows.start].iter().chain(&a[rows.end..]);
    let outside_b = b[..columns.start].iter().chain(&b[columns.end..]);
    (is_part_of(a, words_in_a) || is_part_of(b, words_in_b))
        && in_common(outside_a, outside_b) <= MAX_SHARED_OUTSIDE * words_in_a
}

/// Counts the words of the distinct statements that both sides have, whatever their variables are called. A
/// statement with other literals or constants counts half. Of the measures tried on labelled blocks,
/// this told best which are worth a comment; their length told nothing.
fn in_common<'a, I: Iterator<Item = &'a StatementSketch> + Clone>(a: I, b: I) -> f32 {
    let views: [fn(&StatementSketch) -> u32; 2] =
        [|statement| statement.api_hash, |statement| statement.anonymized_hash];
    let in_view = |view: fn(&StatementSketch) -> u32| {
        let mut unmatched: FxHashSet<u32> = b.clone().map(view).collect();
        a.clone().filter(|statement| unmatched.remove(&view(statement))).map(|statement| statement.words).sum::<f32>()
    };
    views.map(in_view).iter().sum::<f32>() / 2.0
}

fn parts<'a>([a, b]: [&'a [StatementSketch]; 2], [rows, columns]: &LocalAlignment) -> [&'a [StatementSketch]; 2] {
    [&a[rows.clone()], &b[columns.clone()]]
}

/// A statement from which a search may start. Seeds sort by their fields, in this order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Seed {
    shape_hash: u32,
    exact_hash: u32,
    position: usize,
}

fn seeds(statements: &[StatementSketch]) -> Vec<Seed> {
    let mut seeds = Vec::new();
    for (position, &StatementSketch { shape_hash, exact_hash, words, .. }) in statements.iter().enumerate() {
        if words >= MIN_SEED_WORDS {
            seeds.push(Seed { shape_hash, exact_hash, position });
        }
    }
    seeds.sort_unstable();
    seeds
}

/// Returns the positions of the seeds that are the same as `statement`, and then of other seeds with its shape.
/// Positions before `first` are left out.
fn partners<'a>(seeds: &'a [Seed], statement: &StatementSketch, first: usize) -> impl Iterator<Item = usize> + 'a {
    let StatementSketch { shape_hash, exact_hash, .. } = *statement;
    let of_this_shape_from = |exact_hash, position| {
        let start = seeds.partition_point(|&seed| seed < Seed { shape_hash, exact_hash, position });
        seeds[start..].iter().take_while(move |seed| seed.shape_hash == shape_hash)
    };
    let same = of_this_shape_from(exact_hash, first).take_while(move |seed| seed.exact_hash == exact_hash);
    let alike = of_this_shape_from(0, 0).take(8 * MAX_SEEDS);
    let alike = alike.filter(move |seed| seed.exact_hash != exact_hash && seed.position >= first);
    same.take(MAX_SEEDS).chain(alike.take(MAX_SEEDS)).map(|seed| seed.position)
}

/// Extends an alignment from a seed in both directions, and returns it with its gain.
fn grow(sides: [&[StatementSketch]; 2], seed: [usize; 2]) -> (f32, LocalAlignment) {
    let (before, lengths_before) = extend(|side, step| sides[side].get(seed[side].checked_sub(step + 1)?));
    let (after, lengths_after) = extend(|side, step| sides[side].get(seed[side] + step));
    (before + after, [SIDE_A, SIDE_B].map(|side| seed[side] - lengths_before[side]..seed[side] + lengths_after[side]))
}

/// Walks away from a seed, and returns the best gain and how many statements of each side it covers. `at` gives a
/// side's statements in the order of the walk.
fn extend<'a>(at: impl Fn(usize, usize) -> Option<&'a StatementSketch>) -> (f32, [usize; 2]) {
    let (mut gain, mut steps_a, mut steps_b) = (0.0, 0, 0);
    let (mut best_gain, mut best_steps) = (gain, [steps_a, steps_b]);
    while gain > best_gain - MAX_LOSS {
        let pairing = |gap: [usize; 2]| {
            let [gap_a, gap_b] = gap;
            let (a, b) = (at(SIDE_A, steps_a + gap_a)?, at(SIDE_B, steps_b + gap_b)?);
            let likeness = Cell::new(a, b).likeness();
            let is_next = gap == NO_GAP && a.shape_hash == b.shape_hash;
            if !is_next && likeness < MIN_LIKENESS {
                return None;
            }
            Some((gap, a.words.min(b.words) * (likeness - NEUTRAL_LIKENESS) / (1.0 - NEUTRAL_LIKENESS)))
        };
        let next = pairing(NO_GAP).or_else(|| GAPS.into_iter().find_map(pairing));
        let Some(([gap_a, gap_b], gained)) = next else { break };
        let skipped_words = |side: usize, first: usize, count: usize| -> f32 {
            (0..count).filter_map(|step| at(side, first + step)).map(|skipped| skipped.words).sum()
        };
        let skipped = skipped_words(SIDE_A, steps_a, gap_a).max(skipped_words(SIDE_B, steps_b, gap_b));
        gain = gain + gained - GAP_COST * skipped;
        steps_a += gap_a + 1;
        steps_b += gap_b + 1;
        if gain > best_gain {
            (best_gain, best_steps) = (gain, [steps_a, steps_b]);
        }
    }
    (best_gain, best_steps)
}

/// Keeps the alignments with the most gain that do not overlap a better one on both sides.
fn best_apart(mut found: Vec<(f32, LocalAlignment)>) -> Vec<LocalAlignment> {
    found.sort_by(|(gain, _), (other_gain, _)| other_gain.total_cmp(gain));
    let mut kept: Vec<LocalAlignment> = Vec::new();
    for (_, [rows, columns]) in found {
        if kept.len() == MAX_ALIGNMENTS {
            break;
        }
        let overlaps_it = |[other_rows, other_columns]: &LocalAlignment| {
            overlap(other_rows, &rows) > 0 && overlap(other_columns, &columns) > 0
        };
        if !kept.iter().any(overlaps_it) {
            kept.push([rows, columns]);
        }
    }
    kept
}
