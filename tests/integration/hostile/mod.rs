//! These tests feed clonebot hostile input. The targets in `fuzz/` run the same checks.

mod index;
pub mod model;
pub mod source;

use fastrand::Rng;

fn changes(seed: u64) -> Vec<(u16, u8)> {
    let mut rng = Rng::with_seed(seed);
    (0..rng.usize(1..4)).map(|_| (rng.u16(..), rng.u8(..))).collect()
}

#[test]
fn a_forged_index_is_used_or_refused_and_never_panics() {
    assert!(index::survives(&[]));
    assert!((0..400).filter(|&seed| !index::survives(&changes(seed))).count() > 0);
}

#[test]
fn a_forged_model_is_used_or_refused_and_never_panics() {
    assert_eq!(model::survives(&[]), 2);
    assert!((0..400).filter(|&seed| model::survives(&changes(seed)) == 0).count() > 0);
}

#[test]
fn what_the_fuzzer_found() {
    ["p(interface J{{}}){", "p(new A(){void f(){}}){"].into_iter().for_each(source::check);
}

/// The header and the rows of files and methods come first, and they say where everything else is.
#[test]
fn no_byte_of_the_first_tables_can_cause_a_panic() {
    let refused = (0..512).filter(|&at| !index::survives(&[(at, 0)]) | !index::survives(&[(at, 119)]));
    assert!(refused.count() > 0);
}
