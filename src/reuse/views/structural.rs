//! The structural view (the paper's sections 4.2 and 4.3): how alike two files' signatures are.

use xxhash_rust::xxh3::xxh3_64;

use super::lexical::trigrams;
use crate::sorted::Merge;
use crate::syntax::{Signature, gram_of};

/// Every function of one file meets every function of the other, so a file's later ones are left out.
const MOST_FUNCTIONS: usize = 1000;

/// Its bags are sorted hashes.
pub(super) struct Function {
    result: u64,
    types: Vec<u64>,
    names: Vec<u64>,
}

impl Function {
    pub fn all(signatures: &[Signature]) -> Vec<Self> {
        signatures.iter().take(MOST_FUNCTIONS).map(Self::new).collect()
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
            names: sorted(trigrams(names).into_iter().map(|trigram| gram_of(trigram.map(u32::from))).collect()),
        }
    }

    /// Equations 2 and 3, with σ = 0.5. Two functions without parameters agree in them.
    pub fn by_types(&self, other: &Self) -> f32 {
        f32::from(self.result == other.result).midpoint(jaccard(&self.types, &other.types).unwrap_or(1.0))
    }

    /// Equation 5.
    pub fn by_names(&self, other: &Self) -> f32 {
        jaccard(&self.names, &other.names).unwrap_or(0.0)
    }
}

/// Equations 4 and 6: the maximum and the mean over all pairs of functions; zero if there is none.
pub(super) fn summary(a: &[Function], b: &[Function], likeness: impl Fn(&Function, &Function) -> f32) -> [f32; 2] {
    let (mut most, mut sum) = (0.0f32, 0.0f64);
    for own in a {
        for value in b.iter().map(|other| likeness(own, other)) {
            (most, sum) = (most.max(value), sum + f64::from(value));
        }
    }
    [most, (sum / (a.len() * b.len()).max(1) as f64) as f32]
}

/// The sum of the lesser counts over that of the greater; none of two empty bags.
fn jaccard(a: &[u64], b: &[u64]) -> Option<f32> {
    let common = Merge::new([a, b]).finish() as usize;
    let all = a.len() + b.len() - common;
    (all > 0).then(|| common as f32 / all as f32)
}
