//! The stretches of statements that two pieces of code share: where a block may have been pasted.
//!
//! Statements of equal shape seed a search, which grows in both directions over alike statements
//! and small gaps until it has lost too much. The work is linear in the code.

use std::ops::Range;

use rustc_hash::FxHashSet;

use super::alignment::Cell;
use super::sketch::{Sketch, Statement};

/// Shorter statements, such as `return x`, are everywhere.
const LEAST_SEED_WORDS: f32 = 5.0;
/// Of the statements with a seed's shape, no more are tried.
const MOST_SEEDS: usize = 4;
/// Statements that are less alike do not end a gap.
const LEAST_LIKENESS: f32 = 0.68;
/// A pairing this alike neither helps nor harms: that of equal shapes with no name in common.
const NEUTRAL_LIKENESS: f32 = 0.5;
/// For each word that is passed over. A word that is the same on both sides gains one.
const GAP_COST: f32 = 0.5;
/// The search ends when it has lost this much since its best point.
const MOST_LOSS: f32 = 14.0;
/// How many statements of either side a gap may pass over, in the order in which they are tried.
const GAPS: [[usize; 2]; 13] =
    [[1, 0], [0, 1], [1, 1], [2, 0], [0, 2], [2, 1], [1, 2], [2, 2], [3, 0], [0, 3], [3, 1], [1, 3], [3, 3]];
/// With this share of either side outside a stretch, and next to nothing shared there, the stretch is the copy.
const LEAST_OUTSIDE: f32 = 0.3;
const MOST_SHARED_OUTSIDE: f32 = 0.15;

/// Statements of the one side and of the other.
pub type Stretch = [Range<usize>; 2];

/// Those with `least_words` or more [`in_common`], the best first. None overlaps another on both sides.
/// Given one sketch twice, these are its repeats.
pub fn stretches(a: &Sketch, b: &Sketch, least_words: usize) -> Vec<Stretch> {
    let is_repeat = std::ptr::eq(a, b);
    if a.words().min(b.words()) < least_words * (1 + usize::from(is_repeat)) {
        return Vec::new();
    }
    // The shorter is walked, so that one long method costs little for each of many short ones.
    if a.all_statements().len() > b.all_statements().len() {
        return stretches(b, a, least_words).into_iter().map(|[of_b, of_a]| [of_a, of_b]).collect();
    }
    let (sides, seeds) = ([a.all_statements(), b.all_statements()], b.seeds.get_or_init(|| seeds(b.all_statements())));

    let mut found: Vec<(f32, Stretch)> = Vec::new();
    // The searches that have reached the current row, whether or not they found enough.
    let mut open: Vec<Stretch> = Vec::new();
    for (row, seed) in sides[0].iter().enumerate().filter(|(_, seed)| seed.words >= LEAST_SEED_WORDS) {
        open.retain(|[rows, _]| rows.end > row);
        for column in partners(seeds, seed, if is_repeat { row + 1 } else { 0 }) {
            if open.len() >= 2 * MOST_SEEDS || open.iter().any(|[_, columns]| columns.contains(&column)) {
                continue;
            }
            let (gain, mut stretch) = grow(sides, [row, column]);
            open.push(stretch.clone());
            if is_repeat {
                // Code that repeats with a short period is a table, and leaves too little here.
                let period = (column - row).min(stretch[1].start.saturating_sub(stretch[0].start));
                stretch = stretch.map(|range| range.start..range.end.min(range.start + period));
            }
            let is_large = |side: usize| words(&sides[side][stretch[side].clone()]) >= least_words as f32;
            if is_large(0)
                && is_large(1)
                && in_common(parts(sides, &stretch).map(|part| part.iter())) >= least_words as f32
            {
                found.push((gain, stretch));
            }
        }
    }
    best_apart(found)
}

/// Whether one of their stretches is all that two pieces of code share, and only a part of them.
pub fn share_only_a_stretch(a: &Sketch, b: &Sketch, least_words: usize) -> bool {
    let sides = [a.all_statements(), b.all_statements()];
    stretches(a, b, least_words).first().is_some_and(|stretch| {
        let inside = parts(sides, stretch).map(words);
        let outside =
            [0, 1].map(|side| sides[side][..stretch[side].start].iter().chain(&sides[side][stretch[side].end..]));
        let is_part = (0..2).any(|side| inside[side] <= (1.0 - LEAST_OUTSIDE) * words(sides[side]));
        is_part && in_common(outside) <= MOST_SHARED_OUTSIDE * inside[0]
    })
}

/// The words of the distinct statements that both sides have, whatever their variables are called. A
/// statement with other literals or constants counts half. Of the measures tried on labelled blocks,
/// this told best which are worth a comment; their length told nothing.
fn in_common<'a>([a, b]: [impl Iterator<Item = &'a Statement> + Clone; 2]) -> f32 {
    let views: [fn(&Statement) -> u32; 2] = [|statement| statement.hashes[1], |statement| statement.meaning];
    let in_view = |view: fn(&Statement) -> u32| {
        let mut unmatched: FxHashSet<u32> = b.clone().map(view).collect();
        a.clone().filter(|statement| unmatched.remove(&view(statement))).map(|statement| statement.words).sum::<f32>()
    };
    views.map(in_view).iter().sum::<f32>() / 2.0
}

fn parts<'a>(sides: [&'a [Statement]; 2], stretch: &Stretch) -> [&'a [Statement]; 2] {
    [0, 1].map(|side| &sides[side][stretch[side].clone()])
}

/// The hashes of a statement's shape and of all of it, and its position.
pub(super) type Seed = (u32, u32, usize);

fn seeds(statements: &[Statement]) -> Vec<Seed> {
    let large = statements.iter().zip(0..).filter(|(statement, _)| statement.words >= LEAST_SEED_WORDS);
    let mut seeds: Vec<Seed> = large.map(|(statement, at)| (statement.hashes[0], statement.hashes[2], at)).collect();
    seeds.sort_unstable();
    seeds
}

/// From the column `first` on: the statements that are the same as `seed`, then others of its shape.
fn partners<'a>(seeds: &'a [Seed], seed: &Statement, first: usize) -> impl Iterator<Item = usize> + 'a {
    let [shape, _, exact] = seed.hashes;
    let from = |key| &seeds[seeds.partition_point(|&other| other < key)..];
    let same = from((shape, exact, first)).iter().take_while(move |other| (other.0, other.1) == (shape, exact));
    let alike = from((shape, 0, 0)).iter().take_while(move |other| other.0 == shape).take(8 * MOST_SEEDS);
    let alike = alike.filter(move |other| other.1 != exact && other.2 >= first);
    same.take(MOST_SEEDS).chain(alike.take(MOST_SEEDS)).map(|other| other.2)
}

fn grow(sides: [&[Statement]; 2], seed: [usize; 2]) -> (f32, Stretch) {
    let (before, lengths_before) = extend(|side, step| sides[side].get(seed[side].checked_sub(step + 1)?));
    let (after, lengths_after) = extend(|side, step| sides[side].get(seed[side] + step));
    (before + after, [0, 1].map(|side| seed[side] - lengths_before[side]..seed[side] + lengths_after[side]))
}

/// The best gain, and how many statements of each side it takes. `at` gives a side's statements in the order of the walk.
fn extend<'a>(at: impl Fn(usize, usize) -> Option<&'a Statement>) -> (f32, [usize; 2]) {
    let (mut here, mut best) = ((0.0, [0, 0]), (0.0, [0, 0]));
    while here.0 > best.0 - MOST_LOSS {
        let (gain, steps) = here;
        let pairing = |gap: [usize; 2]| {
            let (a, b) = (at(0, steps[0] + gap[0])?, at(1, steps[1] + gap[1])?);
            let likeness = Cell::new(a, b).likeness();
            let is_next = gap == [0, 0] && a.hashes[0] == b.hashes[0];
            (is_next || likeness >= LEAST_LIKENESS)
                .then(|| (gap, a.words.min(b.words) * (likeness - NEUTRAL_LIKENESS) / (1.0 - NEUTRAL_LIKENESS)))
        };
        let Some((gap, gained)) = pairing([0, 0]).or_else(|| GAPS.into_iter().find_map(pairing)) else { break };
        let passed =
            |side: usize| (0..gap[side]).filter_map(|step| at(side, steps[side] + step)).map(|s| s.words).sum::<f32>();
        here = (gain + gained - GAP_COST * passed(0).max(passed(1)), [0, 1].map(|side| steps[side] + gap[side] + 1));
        if here.0 > best.0 {
            best = here;
        }
    }
    best
}

fn words(statements: &[Statement]) -> f32 {
    statements.iter().map(|statement| statement.words).sum()
}

/// Bounded, since code that repeats in both has a stretch for each two repeats.
fn best_apart(mut found: Vec<(f32, Stretch)>) -> Vec<Stretch> {
    const MOST_STRETCHES: usize = 16;
    found.sort_by(|a, b| b.0.total_cmp(&a.0));
    let overlap = |a: &Range<usize>, b: &Range<usize>| a.start < b.end && b.start < a.end;
    let mut kept: Vec<Stretch> = Vec::new();
    for (_, stretch) in found {
        if kept.len() < MOST_STRETCHES && !kept.iter().any(|[a, b]| overlap(a, &stretch[0]) && overlap(b, &stretch[1]))
        {
            kept.push(stretch);
        }
    }
    kept
}
