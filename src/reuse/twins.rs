//! Files that are the same but for names or a line or two. However many they are, they are no
//! template, so they are gathered before anything is weighed by its rarity.

use rustc_hash::FxHashMap;

use super::fingerprint::{FAMILIES, Fingerprint};

/// For each family, the most n-grams that only one of two twins may have: about two lines' worth.
const MOST_DIFFERENT: [usize; FAMILIES] = [40, 80];
/// They have at least this many in common for each of those.
const COMMON_FOR_ONE: usize = 5;
/// Short programs have the same token kinds by chance.
const LEAST_COMMON: [usize; FAMILIES] = [0, 80];

/// Each group as its first file's fingerprint, and its files' positions.
pub(super) fn gather(files: Vec<(usize, Fingerprint)>) -> Vec<(Fingerprint, Vec<usize>)> {
    let mut groups: Vec<(Fingerprint, Vec<usize>)> = Vec::new();
    let mut by_sample: FxHashMap<(usize, u64), usize> = FxHashMap::default();
    for (position, own) in files {
        let samples: Vec<(usize, u64)> =
            (0..FAMILIES).flat_map(|family| samples(&own.0[family]).map(move |hash| (family, hash))).collect();
        let mut met = samples.iter().filter_map(|sample| Some((sample.0, *by_sample.get(sample)?)));
        match met.find(|&(family, group)| are_twins(family, &own.0[family], &groups[group].0.0[family])) {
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

/// The whole set, and the lowest few in each eighth of all hashes. Twins are all but sure to agree in one.
fn samples(set: &[u32]) -> impl Iterator<Item = u64> {
    let lowest = (0..8).map(|eighth| &set[set.partition_point(|&gram| gram < eighth << 29)..]);
    lowest.filter_map(|rest| rest.get(..4)).chain([set]).map(|sample| crate::syntax::gram_of(sample.iter().copied()))
}

fn are_twins(family: usize, a: &[u32], b: &[u32]) -> bool {
    let most = MOST_DIFFERENT[family];
    if a.len().abs_diff(b.len()) > most {
        return false;
    }
    let only_in_a = a.iter().filter(|gram| b.binary_search(gram).is_err()).take(most + 1).count();
    let common = a.len() - only_in_a;
    let different = only_in_a + b.len().saturating_sub(common);
    different <= most && common >= LEAST_COMMON[family].max(COMMON_FOR_ONE * different)
}
