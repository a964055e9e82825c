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

/// For each feature of a query, a sample of the other code that has it.
struct Samples {
    frequencies: Frequencies,
    /// One sample after another.
    holders: Vec<Holder>,
}

impl Index {
    pub fn frequencies(&self, query: &Code) -> Result<Frequencies, Damaged> {
        Ok(self.sample(query, CodeId::of(query))?.frequencies)
    }

    /// `itself` is the code that stands for the query in the snapshot, and is not counted as other code.
    pub fn look_up(
        &self,
        query: &Code,
        itself: CodeId,
        is_close: impl Fn(&Candidate) -> bool,
    ) -> Result<Lookup, Damaged> {
        let Samples { frequencies, holders } = self.sample(query, itself)?;
        let mut shared: FxHashMap<CodeId, (f32, u32)> = FxHashMap::default();
        shared.reserve(holders.len());
        let (mut query_weight, mut rest) = (0.0, holders.as_slice());
        for &(_, count) in &frequencies.0 {
            // A full sample stands for any number, and one or two holders are about as telling as none.
            let weight = rarity(if usize::from(count) == SAMPLE { 4 * count } else { count + 2 });
            query_weight += weight;
            for holder in rest.split_off(..count.into()).unwrap_or_default() {
                shared.entry(holder.code).or_insert((0.0, holder.features)).0 += weight;
            }
        }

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

    fn sample(&self, query: &Code, except: CodeId) -> Result<Samples, Damaged> {
        let features = Feature::all_of(query);
        let postings = self.parts.iter().map(|part| part.segment.postings(&features));
        let mut postings = postings.collect::<Result<Vec<_>, _>>()?;
        let (mut holders, mut sample) = (Vec::with_capacity(features.len() * SAMPLE / 2), Vec::with_capacity(SAMPLE));
        let mut frequencies = Vec::with_capacity(features.len());
        for (number, &feature) in features.iter().enumerate() {
            for (part, postings) in self.parts.iter().zip(&mut postings) {
                let earlier = sample.len();
                part.add_holders(&mut postings[number], except, &mut sample)?;
                if earlier > 0 && sample.len() > earlier {
                    sample.sort();
                    sample.dedup();
                    sample.truncate(SAMPLE);
                }
            }
            frequencies.push((feature, sample.len() as u8));
            holders.append(&mut sample);
        }
        Ok(Samples { frequencies: Frequencies(frequencies), holders })
    }
}

impl Part {
    fn add_holders(
        &self,
        rows: impl Iterator<Item = usize>,
        except: CodeId,
        sample: &mut Vec<Holder>,
    ) -> Result<(), Damaged> {
        let (Self { segment, live }, full) = (self, sample.len() + SAMPLE);
        for row in rows {
            let record = segment.code(row)?;
            let code = CodeId(record.id.get());
            let is_live = live.contains(record.first_file.get() as usize)
                || segment.places(record)?.iter().any(|place| live.contains(place.file()));
            if is_live && code != except {
                sample.push(Holder { code, features: record.features.get() });
                if sample.len() == full {
                    break;
                }
            }
        }
        Ok(())
    }
}
