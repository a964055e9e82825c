//! Decides what is held out for validation.

use super::data_set::LabelledPair;

/// One part in this many is held out. With as many projects, each is a part.
pub const PARTS: usize = 5;

pub fn is_held_out(part: usize) -> bool {
    part % PARTS == PARTS - 1
}

/// Gives each method a part that it shares with those it is paired with, since a pair across the split is lost. No
/// part grows past a twentieth of all, as one would around a method that is in many pairs.
pub fn linked_parts(methods: usize, pairs: &[LabelledPair]) -> Vec<usize> {
    let largest = (methods / 20).max(2);
    let mut owners: Vec<usize> = (0..methods).collect();
    let mut parts: Vec<Vec<usize>> = (0..methods).map(|method| vec![method]).collect();
    for LabelledPair { sides, .. } in pairs {
        let mut joined = sides.map(|side| owners[side]);
        joined.sort_by_key(|&part| parts[part].len());
        let [smaller, larger] = joined;
        if smaller != larger && parts[smaller].len() + parts[larger].len() <= largest {
            for method in std::mem::take(&mut parts[smaller]) {
                owners[method] = larger;
                parts[larger].push(method);
            }
        }
    }
    // The parts are shuffled, so that a regular order of the pairs does not hold out one label alone.
    parts.retain(|part| !part.is_empty());
    fastrand::Rng::with_seed(0).shuffle(&mut parts);
    for (number, part) in parts.iter().enumerate() {
        for &method in part {
            owners[method] = number;
        }
    }
    owners
}
