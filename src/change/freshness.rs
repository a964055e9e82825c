//! This module finds the statements that a change added. A statement is not added if it stayed in its method, or if it
//! moved there from another method.

use rustc_hash::FxHashMap;
use similar::{Algorithm, DiffTag, capture_diff_slices};

use super::Version;
use crate::lang::{Code, Word, hash_words};

/// A statement must be new in both views. If a call in an old statement was renamed, only its shape shows that it is
/// old.
const VIEWS: [fn(Word) -> u32; 2] = [Word::api, Word::shape];

/// The count of each statement in the changed files after the change, minus its count before.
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

    /// Returns one number for each statement of `code`: its count of words if the change added it, and otherwise 0.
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
