//! This module measures a pair as a whole. The network reads these measures beside the image.

use super::alignment::Alignment;
use super::rarity::{SharedRarity, shared_rarity};
use super::sketch::{BAGS, Sketch, total_words};
use crate::lang::Feature;

/// The number of values in [`Ratios`].
pub const RATIOS: usize = 3 * BAGS + 5 * Feature::LEVELS + 2 * 6 + 3 + 2;

/// The measures of one pair, in which side `a` is the shorter. Trained weights depend on the order that
/// [`Self::to_array`] gives.
pub(super) struct Ratios {
    bags: [BagOverlap; BAGS],
    rarities: [RarityOverlap; Feature::LEVELS],
    a: SideMeasures,
    b: SideMeasures,
    aligned_words: f32,
    /// A run is a series of aligned statements without a gap.
    longest_run: f32,
    longest_run_share: f32,
    /// These two tell "the same" from "nearly the same".
    same_shape: f32,
    same_but_for_variables: f32,
}

struct BagOverlap {
    share_of_a: f32,
    share_of_b: f32,
    size: f32,
}

/// The overlap of one level of features, in which a rare feature weighs more.
struct RarityOverlap {
    share_of_a: f32,
    share_of_b: f32,
    weight: f32,
    /// This counts the features that no third method has.
    exclusive: f32,
    mean_weight: f32,
}

struct SideMeasures {
    words: f32,
    statements: f32,
    branches: f32,
    variety: f32,
    overrides: f32,
    aligned_share: f32,
}

impl Ratios {
    pub fn of(a: &Sketch, b: &Sketch, alignment: &Alignment) -> Self {
        let mass_of = |pairs: &[(usize, usize)]| -> f32 {
            pairs.iter().map(|&(row, column)| alignment.cell(row, column).mass).sum()
        };
        let aligned = mass_of(&alignment.pairs);
        let runs = alignment.pairs.chunk_by(|&(row, column), &next| (row + 1, column + 1) == next);
        let longest_run = runs.map(mass_of).fold(0.0, f32::max);
        let shared = a.shared(b);
        Self {
            bags: std::array::from_fn(|bag| BagOverlap::new(shared.counts[bag], a.bag_sizes[bag], b.bag_sizes[bag])),
            rarities: shared_rarity(&a.frequencies, &b.frequencies).map(RarityOverlap::new),
            a: SideMeasures::new(a, aligned),
            b: SideMeasures::new(b, aligned),
            aligned_words: magnitude(aligned) - 1.0,
            longest_run: magnitude(longest_run) - 1.0,
            longest_run_share: longest_run / aligned.max(1.0),
            same_shape: 0.5 + f32::from(a.shape_hash == b.shape_hash),
            same_but_for_variables: 0.5 + f32::from(a.anonymized_hash == b.anonymized_hash),
        }
    }

    pub fn to_array(&self) -> [f32; RATIOS] {
        let mut values = [0.0; RATIOS];
        let mut filled = 0;
        let mut append = |group: &[f32]| {
            values[filled..][..group.len()].copy_from_slice(group);
            filled += group.len();
        };
        for bag in &self.bags {
            append(&[bag.share_of_a, bag.share_of_b, bag.size]);
        }
        for level in &self.rarities {
            append(&[level.share_of_a, level.share_of_b, level.weight, level.exclusive, level.mean_weight]);
        }
        for side in [&self.a, &self.b] {
            append(&[side.words, side.statements, side.branches, side.variety, side.overrides, side.aligned_share]);
        }
        append(&[self.aligned_words, self.longest_run, self.longest_run_share]);
        append(&[self.same_shape, self.same_but_for_variables]);
        values
    }
}

impl BagOverlap {
    fn new(shared: u32, size_of_a: u32, size_of_b: u32) -> Self {
        let shared = shared as f32;
        Self {
            share_of_a: smoothed_share(shared, size_of_a as f32),
            share_of_b: smoothed_share(shared, size_of_b as f32),
            size: magnitude(shared),
        }
    }
}

impl RarityOverlap {
    fn new(shared: SharedRarity) -> Self {
        Self {
            share_of_a: smoothed_share(shared.weight, shared.weight_of_a),
            share_of_b: smoothed_share(shared.weight, shared.weight_of_b),
            weight: magnitude(shared.weight),
            exclusive: magnitude(shared.exclusive),
            mean_weight: shared.weight / (shared.count + 1.0),
        }
    }
}

impl SideMeasures {
    fn new(side: &Sketch, aligned_words: f32) -> Self {
        Self {
            words: magnitude(side.words() as f32) - 1.0,
            statements: magnitude(side.statements.len() as f32),
            branches: magnitude(side.branches as f32),
            variety: side.variety,
            overrides: f32::from(side.overrides),
            aligned_share: aligned_words / total_words(&side.statements).max(1.0),
        }
    }
}

/// Brings a count into the range of the shares.
fn magnitude(count: f32) -> f32 {
    count.ln_1p() / 4.0
}

/// Returns `part / whole`, smoothed so that code with no literals scores differently from code with other literals.
fn smoothed_share(part: f32, whole: f32) -> f32 {
    (part + 0.5) / (whole + 0.5)
}
