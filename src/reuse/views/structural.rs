//! The structural view (the paper's sections 4.2 and 4.3): how alike two files' signatures are.

use xxhash_rust::xxh3::xxh3_64;

use super::lexical::trigrams;
use crate::lang::{Signature, hash_values};
use crate::support::Merge;

/// Every function of one file is compared with every function of the other, so a file's later ones are left out.
const MAX_FUNCTIONS: usize = 1000;

/// The types and the names are multisets, kept as sorted hashes.
pub(super) struct Function {
    result: u64,
    types: Vec<u64>,
    names: Vec<u64>,
}

impl Function {
    pub fn all(signatures: &[Signature]) -> Vec<Self> {
        signatures.iter().take(MAX_FUNCTIONS).map(Self::new).collect()
    }

    fn new(Signature { result, name, parameters }: &Signature) -> Self {
        let sorted = |mut bag: Vec<u64>| {
            bag.sort_unstable();
            bag
        };
        let names = std::iter::once(name).chain(parameters.iter().map(|(_, name)| name)).map(String::as_str);
        Self {
            result: xxh3_64(result.as_bytes()),
            types: sorted(parameters.iter().map(|(written, _)| xxh3_64(written.as_bytes())).collect()),
            names: sorted(trigrams(names).into_iter().map(|trigram| hash_values(trigram.map(u32::from))).collect()),
        }
    }

    /// These are the paper's equations 2 and 3, with σ = 0.5. Two functions without parameters count as having the
    /// same ones.
    pub fn by_types(&self, other: &Self) -> f32 {
        f32::from(self.result == other.result).midpoint(jaccard(&self.types, &other.types).unwrap_or(1.0))
    }

    /// This is the paper's equation 5.
    pub fn by_names(&self, other: &Self) -> f32 {
        jaccard(&self.names, &other.names).unwrap_or(0.0)
    }
}

/// Returns the maximum and the mean over all pairs of functions (equations 4 and 6), or zeros if there is no pair.
pub(super) fn summary(a: &[Function], b: &[Function], similarity: impl Fn(&Function, &Function) -> f32) -> [f32; 2] {
    let (mut max, mut sum) = (0.0f32, 0.0f64);
    for own in a {
        for value in b.iter().map(|other| similarity(own, other)) {
            (max, sum) = (max.max(value), sum + f64::from(value));
        }
    }
    [max, (sum / (a.len() * b.len()).max(1) as f64) as f32]
}

/// Divides the sum of the lesser counts by that of the greater. Returns `None` if both multisets are empty.
fn jaccard(a: &[u64], b: &[u64]) -> Option<f32> {
    let common = Merge::new([a, b]).finish() as usize;
    let all = a.len() + b.len() - common;
    (all > 0).then(|| common as f32 / all as f32)
}
