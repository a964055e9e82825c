//! Measures how far the similarity of two files stands out from that of their other neighbours.

use rayon::prelude::*;

use super::fingerprint::{Fingerprint, LEVELS};
use crate::index::Postings;

/// An n-gram that this many files have counts as a template, and weighs nothing. That also keeps the work linear.
const MIN_TEMPLATE_FILES: usize = 32;
const NEIGHBOURS: usize = 8;
/// A file's background is its similarity to the neighbour of this rank, so three others may be copies of it.
const BACKGROUND_RANK: usize = 4;
/// The background is capped, or else no large group of copies could be found.
const MAX_BACKGROUND: f32 = 0.35;
/// This is used when there are too few files to show a background. Solutions to one task have about this much in
/// common.
const ASSUMED_BACKGROUND: f32 = 0.15;
/// This is added to the weight that two files have between them, since short files have the same shapes by chance.
const SMOOTHING: [f32; LEVELS] = [0.0, 300.0];

/// A margin is the weighted Jaccard similarity of two files, less their mean background. Each level of n-grams has
/// one.
pub type Margins = [f32; LEVELS];

/// Holds one level's n-grams that some files share, and that are no template.
struct SharedGrams<'a> {
    postings: &'a Postings,
    /// Each file has the postings of every such n-gram in it.
    of_file: Vec<Vec<&'a [u32]>>,
    /// Each file has the total weight of its n-grams.
    totals: Vec<f32>,
}

/// Pairs each file with its nearest neighbours. The pairs are sorted.
pub fn margins(fingerprints: Vec<Fingerprint>) -> Vec<([usize; 2], Margins)> {
    let files = fingerprints.len();
    let mut levels: [Vec<Vec<u32>>; LEVELS] = Default::default();
    for Fingerprint(sets) in fingerprints {
        for (level, set) in levels.iter_mut().zip(sets) {
            level.push(set);
        }
    }
    let postings = levels.map(|sets| Postings::new(&sets, |gram| gram));
    let weights: [f32; MIN_TEMPLATE_FILES] =
        std::array::from_fn(|count| (MIN_TEMPLATE_FILES as f32 / count.max(1) as f32).ln());
    let shared = postings.each_ref().map(|postings| SharedGrams::new(postings, files, &weights));
    let neighbours: Vec<Vec<(usize, Margins)>> = (0..files)
        .into_par_iter()
        .with_min_len(files / 64)
        .map_init(|| vec![[0.0; LEVELS]; files], |sums, file| nearest(file, &shared, &weights, sums))
        .collect();

    let backgrounds: Vec<Margins> =
        neighbours.iter().map(|nearest| std::array::from_fn(|level| background(nearest, level, files))).collect();
    let mut pairs = Vec::with_capacity(files * NEIGHBOURS);
    for (file, nearest) in neighbours.iter().enumerate() {
        pairs.extend(nearest.iter().map(|&(other, similarity)| {
            let usual = |level: usize| backgrounds[file][level].midpoint(backgrounds[other][level]).min(MAX_BACKGROUND);
            ([file.min(other), file.max(other)], std::array::from_fn(|level| similarity[level] - usual(level)))
        }));
    }
    pairs.sort_by_key(|&(pair, _)| pair);
    pairs.dedup_by_key(|&mut (pair, _)| pair);
    pairs
}

impl<'a> SharedGrams<'a> {
    fn new(postings: &'a Postings, files: usize, weights: &[f32; MIN_TEMPLATE_FILES]) -> Self {
        let mut shared = Self { postings, of_file: vec![Vec::new(); files], totals: vec![0.0; files] };
        for sharing in postings.by_feature().filter(|sharing| sharing.len() < MIN_TEMPLATE_FILES) {
            for file in sharing.iter().map(|&posting| postings.layout.row(posting)) {
                shared.totals[file] += weights[sharing.len()];
                if sharing.len() > 1 {
                    shared.of_file[file].push(sharing);
                }
            }
        }
        shared
    }
}

/// Returns a file's nearest neighbours, with their similarity in each level. `sums` is scratch space, which has a
/// zero for every file before and after the call.
fn nearest(
    file: usize,
    shared: &[SharedGrams; LEVELS],
    weights: &[f32; MIN_TEMPLATE_FILES],
    sums: &mut [Margins],
) -> Vec<(usize, Margins)> {
    let mut met = Vec::new();
    for (level, SharedGrams { postings, of_file, .. }) in shared.iter().enumerate() {
        for sharing in &of_file[file] {
            for other in sharing.iter().map(|&posting| postings.layout.row(posting)) {
                if sums[other] == [0.0; LEVELS] {
                    met.push(other);
                }
                sums[other][level] += weights[sharing.len()];
            }
        }
    }
    let similarity = met.into_iter().map(|other| {
        let common = std::mem::take(&mut sums[other]);
        let all =
            |level: usize| shared[level].totals[file] + shared[level].totals[other] - common[level] + SMOOTHING[level];
        (other, std::array::from_fn(|level| common[level] / all(level).max(f32::EPSILON)))
    });
    let mut nearest: Vec<(usize, Margins)> = similarity.filter(|&(other, _)| other != file).collect();
    if nearest.len() > NEIGHBOURS {
        let total = |similarity: &Margins| similarity.iter().sum::<f32>();
        nearest.select_nth_unstable_by(NEIGHBOURS, |a, b| total(&b.1).total_cmp(&total(&a.1)).then(a.0.cmp(&b.0)));
    }
    nearest[..nearest.len().min(NEIGHBOURS)].to_vec()
}

fn background(nearest: &[(usize, Margins)], level: usize, files: usize) -> f32 {
    let mut similarity: Vec<f32> = nearest.iter().map(|(_, similarity)| similarity[level]).collect();
    similarity.sort_by(|a, b| b.total_cmp(a));
    similarity.get(BACKGROUND_RANK - 1).copied().unwrap_or(if files > BACKGROUND_RANK {
        0.0
    } else {
        ASSUMED_BACKGROUND
    })
}
