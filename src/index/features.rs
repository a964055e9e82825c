//! The n-grams under which a method is filed.
//!
//! Which n-grams are kept depends on their content alone, so a block has the same features in
//! whatever method it stands.

use crate::syntax::{Code, Role, Word, gram, gram_of};

const SHAPE_GRAM: usize = 9;
/// One shape n-gram in this many is kept.
const SHAPE_SAMPLING: u32 = 4;

/// Sorted, without repeats.
pub(super) fn features(code: &Code) -> Vec<u32> {
    let body = code.body();
    let high_bits = |hash: u64| (hash >> 32) as u32;

    // Kinds alone survive any renaming. The whole body's guarantee that a renamed copy is found.
    let shapes: Vec<u32> = body.iter().map(|word| word.shape()).collect();
    let mut features = vec![high_bits(gram(body, Word::api)), high_bits(gram_of(shapes.iter().copied()))];
    let grams = shapes.windows(SHAPE_GRAM).map(|window| high_bits(gram_of(window.iter().copied())));
    features.extend(grams.filter(|hash| (hash >> 8) % SHAPE_SAMPLING == 0));

    // Called and type names survive heavy edits: alone, after one another, and in their statement.
    let mut previous = 0;
    for word in body {
        let is_api = word.role().is_api();
        if is_api || (word.is_long() && word.role() != Role::Variable) {
            features.push(high_bits(gram_of([word.exact()])));
        }
        if is_api {
            features.push(high_bits(gram_of([previous, word.exact()])));
            previous = word.exact();
        }
    }
    features.extend(code.statements().map(|statement| high_bits(gram(statement, Word::api))));

    features.sort_unstable();
    features.dedup();
    features
}
