//! An inverted index from 32-bit features to the rows that have them.

use rayon::prelude::*;

/// Packs a 32-bit feature and a row into one sorted `u32`. As many of the feature's high
/// bits as a row needs choose the bucket, and the row takes the room that this frees.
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
    /// Where each bucket starts, and where the last one ends.
    pub starts: Vec<usize>,
    pub postings: Vec<u32>,
}

impl Postings {
    /// A counting sort into buckets, then a sort of each small bucket. No row may repeat a feature.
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

    /// For each feature, its postings.
    pub fn by_feature(&self) -> impl Iterator<Item = &[u32]> {
        let buckets = self.starts.windows(2).map(|bounds| &self.postings[bounds[0]..bounds[1]]);
        buckets.flat_map(|bucket| bucket.chunk_by(|a, b| (a ^ b) >> self.layout.row_bits == 0))
    }
}
