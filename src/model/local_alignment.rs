//! Finds the runs of statements that two pieces of code share, which is where a block may have been pasted.
//!
//! Statements of equal shape seed a search, which grows in both directions over alike statements
//! and small gaps until it has lost too much. The work is linear in the code.

use std::ops::Range;

use rustc_hash::FxHashSet;

use super::alignment::Cell;
use super::sketch::{Sketch, StatementSketch, total_words};

/// Shorter statements, such as `return x`, are everywhere.
const MIN_SEED_WORDS: f32 = 5.0;
/// No more than this many statements of a seed's shape are tried.
const MAX_SEEDS: usize = 4;
/// Statements that are less alike do not end a gap.
const MIN_LIKENESS: f32 = 0.68;
/// A pairing this alike neither helps nor harms: that of equal shapes with no name in common.
const NEUTRAL_LIKENESS: f32 = 0.5;
/// Each word that is passed over costs this much. A word that is the same on both sides gains one.
const GAP_COST: f32 = 0.5;
/// The search ends when it has lost this much since its best point.
const MAX_LOSS: f32 = 14.0;
/// A gap passes over this many statements of either side. The gaps are tried in this order.
const GAPS: [[usize; 2]; 13] =
    [[1, 0], [0, 1], [1, 1], [2, 0], [0, 2], [2, 1], [1, 2], [2, 2], [3, 0], [0, 3], [3, 1], [1, 3], [3, 3]];
/// If this share of either side is outside an alignment, and next to nothing is shared there, only a block was copied.
const MIN_OUTSIDE: f32 = 0.3;
const MAX_SHARED_OUTSIDE: f32 = 0.15;

/// Code that repeats on both sides has an alignment for each two repeats, so their number needs a limit.
const MAX_ALIGNMENTS: usize = 16;

/// A run of statements on the one side, and the run that matches it on the other.
pub type LocalAlignment = [Range<usize>; 2];

/// Returns the alignments with `min_words` or more [`in_common`], the best first. None overlaps another on both sides.
/// Given one sketch twice, these are its repeats.
pub fn local_alignments(a: &Sketch, b: &Sketch, min_words: usize) -> Vec<LocalAlignment> {
    let is_repeat = std::ptr::eq(a, b);
    if a.words().min(b.words()) < min_words * (1 + usize::from(is_repeat)) {
        return Vec::new();
    }
    // The shorter is walked, so that one long method costs little for each of many short ones.
    if a.all_statements().len() > b.all_statements().len() {
        return local_alignments(b, a, min_words).into_iter().map(|[of_b, of_a]| [of_a, of_b]).collect();
    }
    let (sides, seeds) = ([a.all_statements(), b.all_statements()], b.seeds.get_or_init(|| seeds(b.all_statements())));

    let mut found: Vec<(f32, LocalAlignment)> = Vec::new();
    // The searches that have reached the current row, whether or not they found enough.
    let mut open: Vec<LocalAlignment> = Vec::new();
    for (row, seed) in sides[0].iter().enumerate().filter(|(_, seed)| seed.words >= MIN_SEED_WORDS) {
        open.retain(|[rows, _]| rows.end > row);
        for column in partners(seeds, seed, if is_repeat { row + 1 } else { 0 }) {
            if open.len() >= 2 * MAX_SEEDS || open.iter().any(|[_, columns]| columns.contains(&column)) {
                continue;
            }
            let (gain, mut aligned) = grow(sides, [row, column]);
            open.push(aligned.clone());
            if is_repeat {
                // Code that repeats with a short period is a table, and leaves too little here.
                let period = (column - row).min(aligned[1].start.saturating_sub(aligned[0].start));
                aligned = aligned.map(|range| range.start..range.end.min(range.start + period));
            }
            let is_large = |side: usize| total_words(&sides[side][aligned[side].clone()]) >= min_words as f32;
            if is_large(0)
                && is_large(1)
                && in_common(parts(sides, &aligned).map(|part| part.iter())) >= min_words as f32
            {
                found.push((gain, aligned));
            }
        }
    }
    best_apart(found)
}

/// Returns whether one local alignment is all that two pieces of code share, and only a part of them.
pub fn share_only_a_block(a: &Sketch, b: &Sketch, min_words: usize) -> bool {
    let sides = [a.all_statements(), b.all_statements()];
    local_alignments(a, b, min_words).first().is_some_and(|aligned| {
        let inside = parts(sides, aligned).map(total_words);
        let outside =
            [0, 1].map(|side| sides[side][..aligned[side].start].iter().chain(&sides[side][aligned[side].end..]));
        let is_part = (0..2).any(|side| inside[side] <= (1.0 - MIN_OUTSIDE) * total_words(sides[side]));
        is_part && in_common(outside) <= MAX_SHARED_OUTSIDE * inside[0]
    })
}

/// Counts the words of the distinct statements that both sides have, whatever their variables are called. A
/// statement with other literals or constants counts half. Of the measures tried on labelled blocks,
/// this told best which are worth a comment; their length told nothing.
fn in_common<'a>([a, b]: [impl Iterator<Item = &'a StatementSketch> + Clone; 2]) -> f32 {
    let views: [fn(&StatementSketch) -> u32; 2] =
        [|statement| statement.api_hash, |statement| statement.anonymized_hash];
    let in_view = |view: fn(&StatementSketch) -> u32| {
        let mut unmatched: FxHashSet<u32> = b.clone().map(view).collect();
        a.clone().filter(|statement| unmatched.remove(&view(statement))).map(|statement| statement.words).sum::<f32>()
    };
    views.map(in_view).iter().sum::<f32>() / 2.0
}

fn parts<'a>(sides: [&'a [StatementSketch]; 2], aligned: &LocalAlignment) -> [&'a [StatementSketch]; 2] {
    [0, 1].map(|side| &sides[side][aligned[side].clone()])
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

/// Returns the positions from `first` on of the seeds that are the same as `statement`, and then of others of its shape.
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
    (before + after, [0, 1].map(|side| seed[side] - lengths_before[side]..seed[side] + lengths_after[side]))
}

/// Walks away from a seed. Returns the best gain, and how many statements of each side it takes.
/// `at` gives a side's statements in the order of the walk.
fn extend<'a>(at: impl Fn(usize, usize) -> Option<&'a StatementSketch>) -> (f32, [usize; 2]) {
    let (mut gain, mut steps) = (0.0, [0, 0]);
    let (mut best_gain, mut best_steps) = (gain, steps);
    while gain > best_gain - MAX_LOSS {
        let pairing = |gap: [usize; 2]| {
            let (a, b) = (at(0, steps[0] + gap[0])?, at(1, steps[1] + gap[1])?);
            let likeness = Cell::new(a, b).likeness();
            let is_next = gap == [0, 0] && a.shape_hash == b.shape_hash;
            if !is_next && likeness < MIN_LIKENESS {
                return None;
            }
            Some((gap, a.words.min(b.words) * (likeness - NEUTRAL_LIKENESS) / (1.0 - NEUTRAL_LIKENESS)))
        };
        let Some((gap, gained)) = pairing([0, 0]).or_else(|| GAPS.into_iter().find_map(pairing)) else { break };
        let skipped_words = |side: usize| -> f32 {
            (0..gap[side]).filter_map(|step| at(side, steps[side] + step)).map(|skipped| skipped.words).sum()
        };
        gain = gain + gained - GAP_COST * skipped_words(0).max(skipped_words(1));
        steps = [steps[0] + gap[0] + 1, steps[1] + gap[1] + 1];
        if gain > best_gain {
            (best_gain, best_steps) = (gain, steps);
        }
    }
    (best_gain, best_steps)
}

/// Keeps the alignments with the most gain that do not overlap a better one on both sides.
fn best_apart(mut found: Vec<(f32, LocalAlignment)>) -> Vec<LocalAlignment> {
    found.sort_by(|a, b| b.0.total_cmp(&a.0));
    let overlap = |a: &Range<usize>, b: &Range<usize>| a.start < b.end && b.start < a.end;
    let mut kept: Vec<LocalAlignment> = Vec::new();
    for (_, aligned) in found {
        if kept.len() < MAX_ALIGNMENTS && !kept.iter().any(|[a, b]| overlap(a, &aligned[0]) && overlap(b, &aligned[1]))
        {
            kept.push(aligned);
        }
    }
    kept
}
