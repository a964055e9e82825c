//! Which statements a change added: those that it neither kept in their method nor moved from another.

use rustc_hash::FxHashMap;
use similar::{Algorithm, DiffTag, capture_diff_slices};

use super::Version;
use crate::lang::{Code, Word, hash_words};

/// Shape alone tells that a statement with a renamed call is an old one.
const VIEWS: [fn(Word) -> u32; 2] = [Word::api, Word::shape];

/// How many more of each statement the changed files have than they had.
pub(super) struct Surplus([FxHashMap<u64, isize>; VIEWS.len()]);

impl Surplus {
    pub fn new(old: &[Version], new: &[Version]) -> Self {
        Self(VIEWS.map(|view| {
            let mut surplus = FxHashMap::default();
            for (versions, step) in [(old, -1), (new, 1)] {
                let outermost = versions.iter().filter(|version| version.enclosing.is_none());
                for statement in outermost.flat_map(|version| version.code.statements()) {
                    *surplus.entry(hash_words(statement, view)).or_default() += step;
                }
            }
            surplus
        }))
    }

    /// For each statement of `code`, its words if the change added it, and otherwise none.
    pub fn fresh_words(&self, code: &Code, former: Option<&Code>) -> Vec<u32> {
        let is_surplus = |statement| {
            self.0.iter().zip(VIEWS).all(|(counts, view)| counts.get(&hash_words(statement, view)) > Some(&0))
        };
        let mut fresh: Vec<u32> =
            code.statements().map(|statement| if is_surplus(statement) { statement.len() as u32 } else { 0 }).collect();
        if let Some(former) = former {
            let [old, new] = [former, code]
                .map(|code| code.statements().map(|words| hash_words(words, Word::api)).collect::<Vec<_>>());
            for kept in
                capture_diff_slices(Algorithm::Myers, &old, &new).iter().filter(|step| step.tag() == DiffTag::Equal)
            {
                fresh[kept.new_range()].fill(0);
            }
        }
        fresh
    }
}
