//! Retrieval: the live code that shares the most and the rarest features with a query.

use rustc_hash::FxHashMap;

use super::features::features;
use super::{CodeId, Damaged, Index, Part};
use crate::syntax::Code;

/// Of the code that has a feature, a query looks at no more than this: that with the lowest ids.
/// The work is then bounded however many methods are alike, and as every feature takes the same
/// sample, those methods still collect all of their shared features.
const SAMPLE: usize = 48;

#[derive(Clone, Copy, Debug)]
pub struct Candidate {
    pub code: CodeId,
    /// The shared features' weight as a share of all features: it ranks, and judges nothing.
    pub overlap: f32,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Holder {
    code: CodeId,
    features: u32,
}

impl Index {
    /// The `limit` best candidates, best first. Code identical to the query is not among them.
    pub fn similar(&self, query: &Code, limit: usize) -> Result<Vec<Candidate>, Damaged> {
        let itself = CodeId::of(query);
        let features = features(query);
        let mut shared: FxHashMap<CodeId, (f32, u32)> = FxHashMap::default();
        shared.reserve(features.len().min(128) * SAMPLE / 4);
        let mut holders = Vec::with_capacity(SAMPLE);
        let mut query_weight = 0.0;
        for &feature in &features {
            self.sample_holders(feature, itself, &mut holders)?;
            let weight = rarity(holders.len());
            query_weight += weight;
            for holder in &holders {
                shared.entry(holder.code).or_insert((0.0, holder.features)).0 += weight;
            }
        }

        let mean_weight = query_weight / features.len() as f32;
        let mut candidates: Vec<Candidate> = shared
            .into_iter()
            .map(|(code, (weight, features))| Candidate {
                code,
                overlap: 2.0 * weight / (query_weight + mean_weight * features as f32),
            })
            .collect();
        let best_first = |a: &Candidate, b: &Candidate| b.overlap.total_cmp(&a.overlap).then(a.code.cmp(&b.code));
        if candidates.len() > limit {
            candidates.select_nth_unstable_by(limit, best_first);
            candidates.truncate(limit);
        }
        candidates.sort_unstable_by(best_first);
        Ok(candidates)
    }

    fn sample_holders(&self, feature: u32, except: CodeId, holders: &mut Vec<Holder>) -> Result<(), Damaged> {
        holders.clear();
        for Part { segment, live } in &self.parts {
            let earlier = holders.len();
            for row in segment.postings(feature)? {
                let record = segment.code(row)?;
                let code = CodeId(record.id.get());
                if code != except && segment.places(record)?.iter().any(|place| live.contains(place.file())) {
                    holders.push(Holder { code, features: record.features.get() });
                    if holders.len() == earlier + SAMPLE {
                        break;
                    }
                }
            }
            if earlier > 0 && holders.len() > earlier {
                holders.sort();
                holders.dedup();
                holders.truncate(SAMPLE);
            }
        }
        Ok(())
    }
}

/// A feature's weight, from how much other code has it.
fn rarity(holders: usize) -> f32 {
    // A full sample stands for any number.
    let holders = if holders == SAMPLE { 4 * SAMPLE } else { holders };
    1.0 / (holders as f32 + 3.0).sqrt()
}
