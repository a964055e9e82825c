//! Input that nobody meant well by. The targets in `fuzz/` run the same checks.

mod index;
mod model;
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
    assert!(!index::survives(&[(30623, 119), (32, 0)]));
}
