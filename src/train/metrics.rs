//! How a model does on the held-out pairs, and the threshold that they choose.

use std::collections::BTreeMap;

use super::Source;

/// The share of held-out pairs that are no clones and may be called so.
const FALSE_ALARMS: f32 = 0.005;

pub struct Validation {
    pub threshold: f32,
    /// For each source, how many pairs there were, and how many were called clones.
    pub flagged: BTreeMap<Source, (usize, usize)>,
}

impl Validation {
    pub(super) fn new(scores: Vec<(Source, f32)>) -> Self {
        let mut others: Vec<f32> =
            scores.iter().filter(|(source, _)| !source.is_clone()).map(|&(_, score)| score).collect();
        others.sort_by(|a, b| b.total_cmp(a));
        let allowed = (others.len() as f32 * FALSE_ALARMS) as usize;
        let threshold = others.get(allowed).map_or(0.5, |score| ((score * 100.0).ceil() / 100.0).clamp(0.5, 0.99));
        let mut flagged: BTreeMap<Source, (usize, usize)> = BTreeMap::new();
        for (source, score) in scores {
            let (pairs, clones) = flagged.entry(source).or_default();
            *pairs += 1;
            *clones += usize::from(score >= threshold);
        }
        Self { threshold, flagged }
    }
}
