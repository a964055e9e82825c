//! Builds an inverted index, which maps each 32-bit feature to its posting list: the rows that have the feature.

use rayon::prelude::*;

/// Packs a 32-bit feature and a row number into one sortable `u32`. If a row number needs n bits, the feature's top n
/// bits choose the bucket and need not be stored, which leaves room for the row.
#[derive(Clone, Copy)]
pub struct PostingLayout {
    row_bits: u32,
}

impl PostingLayout {
    pub fn new(codes: usize) -> Self {
        Self { row_bits: codes.next_power_of_two().ilog2().clamp(1, 31) }
    }

    pub fn buckets(self) -> usize {
        1 << self.row_bits
    }

    pub fn bucket(self, feature: u32) -> usize {
        (feature >> (32 - self.row_bits)) as usize
    }

    pub fn posting(self, feature: u32, row: usize) -> u32 {
        feature << self.row_bits | row as u32
    }

    pub fn row(self, posting: u32) -> usize {
        posting as usize & (self.buckets() - 1)
    }
}

pub struct Postings {
    pub layout: PostingLayout,
    /// These offsets say where each bucket starts, and where the last one ends.
    pub starts: Vec<usize>,
    pub postings: Vec<u32>,
}

impl Postings {
    /// Distributes the postings into buckets with a counting sort, and then sorts each small bucket. No row may repeat
    /// a feature.
    pub fn new<F: Copy>(rows: &[Vec<F>], bits: impl Fn(F) -> u32) -> Self {
        let layout = PostingLayout::new(rows.len());
        let mut next = vec![0; layout.buckets() + 1];
        for &feature in rows.iter().flatten() {
            next[layout.bucket(bits(feature)) + 1] += 1;
        }
        for bucket in 0..layout.buckets() {
            next[bucket + 1] += next[bucket];
        }
        let starts = next.clone();
        let mut postings = vec![0; starts[layout.buckets()]];
        for (row, features) in rows.iter().enumerate() {
            for &feature in features {
                let slot = &mut next[layout.bucket(bits(feature))];
                postings[*slot] = layout.posting(bits(feature), row);
                *slot += 1;
            }
        }
        let mut rest = postings.as_mut_slice();
        let buckets: Vec<_> =
            starts.windows(2).filter_map(|bounds| rest.split_off_mut(..bounds[1] - bounds[0])).collect();
        buckets.into_par_iter().with_min_len(256).for_each(<[u32]>::sort_unstable);
        Self { layout, starts, postings }
    }

    /// Returns the posting list of each feature.
    pub fn by_feature(&self) -> impl Iterator<Item = &[u32]> {
        let buckets = self.starts.windows(2).map(|bounds| &self.postings[bounds[0]..bounds[1]]);
        buckets.flat_map(|bucket| bucket.chunk_by(|a, b| (a ^ b) >> self.layout.row_bits == 0))
    }
}
