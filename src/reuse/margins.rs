//! How far two files' likeness stands out from that of their other neighbours.

use rayon::prelude::*;

use super::fingerprint::{FAMILIES, Fingerprint};
use crate::index::Postings;

/// What this many files have is a template, and weighs nothing. That keeps the work linear, too.
const COMMON: usize = 32;
const NEIGHBOURS: usize = 8;
/// A file's background is its likeness to the neighbour of this rank, so three others may be copies of it.
const BACKGROUND_RANK: usize = 4;
/// More is not excused as background, or no large group of copies could be found.
const MOST_BACKGROUND: f32 = 0.35;
/// Where there are too few files to show one. Solutions to one task have about this much in common.
const ASSUMED_BACKGROUND: f32 = 0.15;
/// Added to the weight that two files have between them, since short files have the same shapes by chance.
const SMOOTHING: [f32; FAMILIES] = [0.0, 300.0];

/// For each family of n-grams: weighted Jaccard likeness, less the two files' mean background.
pub type Margins = [f32; FAMILIES];

/// One family's n-grams that some files share, and that are not common.
struct Shared<'a> {
    postings: &'a Postings,
    /// For each file, the postings of each such n-gram that it has.
    of_file: Vec<Vec<&'a [u32]>>,
    /// For each file, the weight of all its n-grams.
    totals: Vec<f32>,
}

/// Each file with its nearest few, in order.
pub fn margins(fingerprints: Vec<Fingerprint>) -> Vec<([usize; 2], Margins)> {
    let files = fingerprints.len();
    let mut families: [Vec<Vec<u32>>; FAMILIES] = Default::default();
    for Fingerprint(sets) in fingerprints {
        families.iter_mut().zip(sets).for_each(|(family, set)| family.push(set));
    }
    let postings = families.map(|sets| Postings::new(&sets, |gram| gram));
    let weights: [f32; COMMON] = std::array::from_fn(|holders| (COMMON as f32 / holders.max(1) as f32).ln());
    let shared = postings.each_ref().map(|postings| Shared::new(postings, files, &weights));
    let neighbours: Vec<Vec<(usize, Margins)>> = (0..files)
        .into_par_iter()
        .with_min_len(files / 64)
        .map_init(|| vec![[0.0; FAMILIES]; files], |sums, file| nearest(file, &shared, &weights, sums))
        .collect();

    let backgrounds: Vec<Margins> =
        neighbours.iter().map(|nearest| std::array::from_fn(|family| background(nearest, family, files))).collect();
    let mut pairs = Vec::with_capacity(files * NEIGHBOURS);
    for (file, nearest) in neighbours.iter().enumerate() {
        pairs.extend(nearest.iter().map(|&(other, likeness)| {
            let usual =
                |family: usize| backgrounds[file][family].midpoint(backgrounds[other][family]).min(MOST_BACKGROUND);
            ([file.min(other), file.max(other)], std::array::from_fn(|family| likeness[family] - usual(family)))
        }));
    }
    pairs.sort_by_key(|&(pair, _)| pair);
    pairs.dedup_by_key(|&mut (pair, _)| pair);
    pairs
}

impl<'a> Shared<'a> {
    fn new(postings: &'a Postings, files: usize, weights: &[f32; COMMON]) -> Self {
        let mut shared = Self { postings, of_file: vec![Vec::new(); files], totals: vec![0.0; files] };
        for holders in postings.by_feature().filter(|holders| holders.len() < COMMON) {
            for file in holders.iter().map(|&posting| postings.layout.row(posting)) {
                shared.totals[file] += weights[holders.len()];
                shared.of_file[file].extend((holders.len() > 1).then_some(holders));
            }
        }
        shared
    }
}

/// With their likeness in each family. `sums` has a zero for every file, before and after.
fn nearest(
    file: usize,
    shared: &[Shared; FAMILIES],
    weights: &[f32; COMMON],
    sums: &mut [Margins],
) -> Vec<(usize, Margins)> {
    let mut met = Vec::new();
    for (family, Shared { postings, of_file, .. }) in shared.iter().enumerate() {
        for holders in &of_file[file] {
            for other in holders.iter().map(|&posting| postings.layout.row(posting)) {
                met.extend((sums[other] == [0.0; FAMILIES]).then_some(other));
                sums[other][family] += weights[holders.len()];
            }
        }
    }
    let likeness = met.into_iter().map(|other| {
        let common = std::mem::take(&mut sums[other]);
        let all = |family: usize| {
            shared[family].totals[file] + shared[family].totals[other] - common[family] + SMOOTHING[family]
        };
        (other, std::array::from_fn(|family| common[family] / all(family).max(f32::EPSILON)))
    });
    let mut nearest: Vec<(usize, Margins)> = likeness.filter(|&(other, _)| other != file).collect();
    if nearest.len() > NEIGHBOURS {
        let total = |likeness: &Margins| likeness.iter().sum::<f32>();
        nearest.select_nth_unstable_by(NEIGHBOURS, |a, b| total(&b.1).total_cmp(&total(&a.1)).then(a.0.cmp(&b.0)));
    }
    nearest[..nearest.len().min(NEIGHBOURS)].to_vec()
}

fn background(nearest: &[(usize, Margins)], family: usize, files: usize) -> f32 {
    let mut likeness: Vec<f32> = nearest.iter().map(|(_, likeness)| likeness[family]).collect();
    likeness.sort_by(|a, b| b.total_cmp(a));
    likeness.get(BACKGROUND_RANK - 1).copied().unwrap_or(if files > BACKGROUND_RANK { 0.0 } else { ASSUMED_BACKGROUND })
}
