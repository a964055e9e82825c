//! Gathers twins. In `reuse/`, twins are two whole files that are the same but for names or a line or two. They have
//! nothing to do with the primitive twins of `config/pairs.rs`, which are methods.
//!
//! Many twins would look like a template, so they are gathered before anything is weighed by its rarity.

use rustc_hash::FxHashMap;

use super::fingerprint::{Fingerprint, LEVELS};
use crate::lang::hash_values;

/// In each level, at most this many n-grams may be in only one of two twins. That is about two lines' worth.
const MAX_DIFFERENT: [usize; LEVELS] = [40, 80];
/// Twins share at least this many n-grams for each one in which they differ.
const MIN_COMMON_PER_DIFFERENT: usize = 5;
/// Short programs have the same token kinds by chance.
const MIN_COMMON: [usize; LEVELS] = [0, 80];

/// Returns each group as its first file's fingerprint and the positions of its files.
pub(super) fn gather(files: Vec<(usize, Fingerprint)>) -> Vec<(Fingerprint, Vec<usize>)> {
    let mut groups: Vec<(Fingerprint, Vec<usize>)> = Vec::new();
    let mut by_sample: FxHashMap<(usize, u64), usize> = FxHashMap::default();
    for (position, own) in files {
        let samples: Vec<(usize, u64)> =
            (0..LEVELS).flat_map(|level| samples(&own.0[level]).map(move |hash| (level, hash))).collect();
        let mut met = samples.iter().filter_map(|sample| Some((sample.0, *by_sample.get(sample)?)));
        match met.find(|&(level, group)| are_twins(level, &own.0[level], &groups[group].0.0[level])) {
            Some((_, group)) => groups[group].1.push(position),
            None => {
                for sample in samples {
                    by_sample.entry(sample).or_insert(groups.len());
                }
                groups.push((own, vec![position]));
            }
        }
    }
    groups
}

/// Hashes the whole set, and the lowest few n-grams in each eighth of all hashes. Twins almost certainly agree in one
/// of these.
fn samples(set: &[u32]) -> impl Iterator<Item = u64> {
    let lowest = (0..8).map(|eighth| &set[set.partition_point(|&gram| gram < eighth << 29)..]);
    lowest.filter_map(|rest| rest.get(..4)).chain([set]).map(|sample| hash_values(sample.iter().copied()))
}

fn are_twins(level: usize, a: &[u32], b: &[u32]) -> bool {
    let max_different = MAX_DIFFERENT[level];
    if a.len().abs_diff(b.len()) > max_different {
        return false;
    }
    let only_in_a = a.iter().filter(|gram| b.binary_search(gram).is_err()).take(max_different + 1).count();
    let common = a.len() - only_in_a;
    let different = only_in_a + b.len().saturating_sub(common);
    different <= max_different && common >= MIN_COMMON[level].max(MIN_COMMON_PER_DIFFERENT * different)
}
