//! Which other code is worth setting beside some code. It proposes, and judges nothing.

use bstr::BStr;

use crate::index::{Candidate, Damaged, Index, Lookup};
use crate::model::Sketch;
use crate::site::CodeId;
use crate::syntax::Code;

const CANDIDATES: usize = 8;
/// Pairs that share less are not worth the network's time.
pub(super) const LEAST_OVERLAP: f32 = 0.08;

/// A pasted block of the least size weighs two or three times this.
const LEAST_SHARED_WEIGHT: f32 = 3.0;
const SHARERS: usize = 3;
/// Longer code has room for blocks from more places.
const WORDS_FOR_A_SHARER: usize = 100;
const MOST_SHARERS: usize = 32;

pub(super) struct Retrieved {
    /// What may be a clone of all of it, best first.
    pub alike: Vec<CodeId>,
    /// What may share a block with it.
    pub sharers: Vec<CodeId>,
    pub sketch: Sketch,
}

/// Only code in a `wanted` file takes one of the places. For `itself`, see [`Index::look_up`].
pub(super) fn retrieve(
    index: &Index,
    code: &Code,
    itself: CodeId,
    least_overlap: f32,
    wanted: impl Fn(&BStr) -> bool,
) -> Result<Retrieved, Damaged> {
    let is_close = |other: &Candidate| other.overlap >= least_overlap || other.weight >= LEAST_SHARED_WEIGHT;
    let Lookup { candidates, frequencies } = index.look_up(code, itself, is_close)?;
    let best = |measure: fn(&Candidate) -> f32, least: f32, count: usize| {
        let mut ranked: Vec<&Candidate> = candidates.iter().filter(|other| measure(other) >= least).collect();
        ranked.sort_unstable_by(|a, b| measure(b).total_cmp(&measure(a)).then(a.code.cmp(&b.code)));
        let admit = |other: &Candidate| index.stands_in(other.code, &wanted).map(|is_in| is_in.then_some(other.code));
        ranked.into_iter().filter_map(|other| admit(other).transpose()).take(count).collect::<Result<_, _>>()
    };
    let sharers = MOST_SHARERS.min(SHARERS + code.body().len() / WORDS_FOR_A_SHARER);
    Ok(Retrieved {
        alike: best(|other| other.overlap, least_overlap, CANDIDATES)?,
        sharers: best(|other| other.weight, LEAST_SHARED_WEIGHT, sharers)?,
        sketch: Sketch::new(code, frequencies),
    })
}

/// The other code that a scan puts before the network together with all of `code`, and the sketch of `code`.
pub fn candidates(index: &Index, code: &Code) -> Result<(Vec<CodeId>, Sketch), Damaged> {
    retrieve(index, code, CodeId::of(code), LEAST_OVERLAP, |_| true)
        .map(|retrieved| (retrieved.alike, retrieved.sketch))
}

/// What is rare is always judged by the head snapshot, also for code that is no longer in it.
pub fn sketch(index: &Index, code: &Code) -> Result<Sketch, Damaged> {
    Ok(Sketch::new(code, index.frequencies(code)?))
}
