//! Retrieval: the live code that shares the most and the rarest features with a query.

use rustc_hash::FxHashMap;

use super::{CodeId, Damaged, Index, Part};
use crate::syntax::{Code, Feature, Frequencies, rarity};

/// Of the code that has a feature, a query looks at no more than this: that with the lowest ids.
/// The work is then bounded however many methods are alike, and as every feature takes the same
/// sample, those methods still collect all of their shared features.
const SAMPLE: usize = 48;

pub struct Lookup {
    /// In no order.
    pub candidates: Vec<Candidate>,
    pub frequencies: Frequencies,
}

/// Its measures rank, and judge nothing.
#[derive(Clone, Copy)]
pub struct Candidate {
    pub code: CodeId,
    /// Of the shared features, by their rarity: high for a copied block, however large its method.
    pub weight: f32,
    /// That weight as a share of all features: high for a copied method.
    pub overlap: f32,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Holder {
    code: CodeId,
    features: u32,
}

impl Index {
    pub fn frequencies(&self, query: &Code) -> Result<Frequencies, Damaged> {
        self.visit_holders(query, CodeId::of(query), |_| {})
    }

    /// `itself` is the code that stands for the query in the snapshot, and is not counted as other code.
    pub fn look_up(
        &self,
        query: &Code,
        itself: CodeId,
        is_close: impl Fn(&Candidate) -> bool,
    ) -> Result<Lookup, Damaged> {
        let mut shared: FxHashMap<CodeId, (f32, u32)> = FxHashMap::default();
        shared.reserve(query.body().len().min(256) * SAMPLE / 8);
        let mut query_weight = 0.0;
        let frequencies = self.visit_holders(query, itself, |holders| {
            // A full sample stands for any number, and one or two holders are about as telling as none.
            let weight = rarity(if holders.len() == SAMPLE { 4 * SAMPLE } else { holders.len() + 2 } as u8);
            query_weight += weight;
            for holder in holders {
                shared.entry(holder.code).or_insert((0.0, holder.features)).0 += weight;
            }
        })?;

        let mean_weight = query_weight / frequencies.0.len() as f32;
        let candidates: Vec<Candidate> = shared
            .into_iter()
            .map(|(code, (weight, features))| Candidate {
                code,
                weight,
                overlap: 2.0 * weight / (query_weight + mean_weight * features as f32),
            })
            .filter(is_close)
            .collect();
        Ok(Lookup { candidates, frequencies })
    }

    /// Calls `visit` for each feature of `query`, with a sample of the other code that has it.
    fn visit_holders(
        &self,
        query: &Code,
        itself: CodeId,
        mut visit: impl FnMut(&[Holder]),
    ) -> Result<Frequencies, Damaged> {
        let mut holders = Vec::with_capacity(SAMPLE);
        let counts = Feature::all_of(query).into_iter().map(|feature| {
            self.sample_holders(feature, itself, &mut holders)?;
            visit(&holders);
            Ok((feature, holders.len() as u8))
        });
        counts.collect::<Result<_, _>>().map(Frequencies)
    }

    fn sample_holders(&self, feature: Feature, except: CodeId, holders: &mut Vec<Holder>) -> Result<(), Damaged> {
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
