//! This module lines up the statements of two pieces of code.

use std::hash::Hash;
use std::ops::Range;

use similar::{Algorithm, DiffTag, capture_diff_slices};

use crate::lang::{PlacedWord, Statement, Word, hash_values};

/// One step of a diff, which says how a run of items on one side relates to a run on the other.
pub type Step = (DiffTag, Range<usize>, Range<usize>);

/// Pairs the statements that have the same called names and type names, and then pairs the rest by shape.
pub fn align(original: &[Statement], copy: &[Statement]) -> Vec<Step> {
    let hashes = |side: &[Statement], view: fn(Word) -> u32| -> Vec<u64> {
        side.iter().map(|statement| hash_statement(statement, view)).collect()
    };
    let (original_shapes, copy_shapes) = (hashes(original, Word::shape), hashes(copy, Word::shape));
    if original_shapes == copy_shapes {
        return vec![(DiffTag::Equal, 0..original.len(), 0..copy.len())];
    }
    let shifted = |range: Range<usize>, by: usize| range.start + by..range.end + by;
    let mut steps = Vec::new();
    for (_, in_original, in_copy) in diff(&hashes(original, Word::api), &hashes(copy, Word::api)) {
        for (tag, a, b) in diff(&original_shapes[in_original.clone()], &copy_shapes[in_copy.clone()]) {
            steps.push((tag, shifted(a, in_original.start), shifted(b, in_copy.start)));
        }
    }
    steps
}

pub(super) fn diff<T: Eq + Hash>(a: &[T], b: &[T]) -> Vec<Step> {
    capture_diff_slices(Algorithm::Myers, a, b).iter().map(|step| step.as_tag_tuple()).collect()
}

/// Hashes a statement as `view` sees its words.
pub fn hash_statement(statement: &[PlacedWord], view: fn(Word) -> u32) -> u64 {
    hash_values(statement.iter().map(|placed| view(placed.word)))
}

/// Returns the tokens from the first word of some statements to the last, if there are any statements.
pub fn tokens_of(statements: &[Statement]) -> Option<Range<usize>> {
    Some(statements.first()?.first()?.token..statements.last()?.last()?.token + 1)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::lang::{Fragment, JAVA};

    fn aligned(original: &str, copy: &str) -> Vec<Step> {
        let [original, copy] = [original, copy].map(|body| {
            let file = JAVA.parse(format!("void f() {{ {body} }}"));
            Fragment::whole(&file, &file.methods()[0]).statements()
        });
        align(&original, &copy)
    }

    #[test]
    fn renamed_statements_stay_paired() {
        assert_eq!(aligned("a = open(x); a.close();", "b = load(y); b.free();"), [(DiffTag::Equal, 0..2, 0..2)]);
    }

    #[test]
    fn equal_calls_anchor_before_equal_shapes_do() {
        let steps = aligned("save(a); return a;", "check(a); save(a); return a;");
        assert_eq!(steps, [(DiffTag::Insert, 0..0, 0..1), (DiffTag::Equal, 0..2, 1..3)]);
    }
}
