//! Finds the live code that shares the most features, and the rarest ones, with a query.

use rustc_hash::FxHashMap;

use super::{Damaged, Index, LiveSegment};
use crate::lang::{Code, CodeId, Feature, Frequencies, rarity};

/// A query reads at most this many entries of a feature's posting list, and takes those with the lowest code ids. That
/// bounds the work however many methods are alike. Every feature samples by the same rule, so the sampled methods are
/// still credited with all of their shared features.
const MAX_SAMPLE: usize = 48;

pub struct Lookup {
    /// The candidates are in no particular order.
    pub candidates: Vec<Candidate>,
    pub frequencies: Frequencies,
}

/// A candidate's measures only rank it. They do not decide whether it is a clone.
#[derive(Clone, Copy)]
pub struct Candidate {
    pub code: CodeId,
    /// This sums the shared features, weighted by their rarity. It is high for a copied block, however large its method
    /// is.
    pub weight: f32,
    /// This is `weight` as a share of the weight of all features. It is high for a copied method.
    pub overlap: f32,
}

/// A posting names one piece of code that has a feature.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Posting {
    code: CodeId,
    /// This counts all the features of the code.
    feature_count: u32,
}

/// Adds up what one piece of code shares with a query.
struct Tally {
    weight: f32,
    feature_count: u32,
}

/// Holds, for each feature of a query, a sample of the other code that has the feature.
struct Samples {
    frequencies: Frequencies,
    /// The samples are stored one after another, and `frequencies` gives their lengths.
    postings: Vec<Posting>,
}

impl Index {
    pub fn frequencies(&self, query: &Code) -> Result<Frequencies, Damaged> {
        Ok(self.sample(query, CodeId::of(query))?.frequencies)
    }

    /// Returns the candidates that pass `is_close`. `itself` is the code that stands for the query in the snapshot, and
    /// is not counted as other code.
    pub fn look_up(
        &self,
        query: &Code,
        itself: CodeId,
        is_close: impl Fn(&Candidate) -> bool,
    ) -> Result<Lookup, Damaged> {
        let Samples { frequencies, postings } = self.sample(query, itself)?;
        let mut shared: FxHashMap<CodeId, Tally> = FxHashMap::default();
        shared.reserve(postings.len());
        let mut query_weight = 0.0;
        let mut rest = postings.as_slice();
        for &(_, count) in &frequencies.0 {
            // A full sample may stand for any larger number, so its count is raised. A feature that one or two other
            // methods have is about as telling as a unique one, so small counts are smoothed.
            let weight = rarity(if usize::from(count) == MAX_SAMPLE { 4 * count } else { count + 2 });
            query_weight += weight;
            for posting in rest.split_off(..count.into()).unwrap_or_default() {
                let tally =
                    shared.entry(posting.code).or_insert(Tally { weight: 0.0, feature_count: posting.feature_count });
                tally.weight += weight;
            }
        }

        let mean_weight = query_weight / frequencies.0.len() as f32;
        let candidates: Vec<Candidate> = shared
            .into_iter()
            .map(|(code, Tally { weight, feature_count })| Candidate {
                code,
                weight,
                overlap: 2.0 * weight / (query_weight + mean_weight * feature_count as f32),
            })
            .filter(is_close)
            .collect();
        Ok(Lookup { candidates, frequencies })
    }

    fn sample(&self, query: &Code, except: CodeId) -> Result<Samples, Damaged> {
        let features = Feature::all_of(query);
        let lists = self.parts.iter().map(|part| part.segment.postings(&features));
        let mut lists_by_part = lists.collect::<Result<Vec<_>, _>>()?;
        let mut postings = Vec::with_capacity(features.len() * MAX_SAMPLE / 2);
        let mut sample = Vec::with_capacity(MAX_SAMPLE);
        let mut frequencies = Vec::with_capacity(features.len());
        for (number, &feature) in features.iter().enumerate() {
            for (part, lists) in self.parts.iter().zip(&mut lists_by_part) {
                let earlier = sample.len();
                part.add_postings(&mut lists[number], except, &mut sample)?;
                if earlier > 0 && sample.len() > earlier {
                    sample.sort();
                    sample.dedup();
                    sample.truncate(MAX_SAMPLE);
                }
            }
            frequencies.push((feature, sample.len() as u8));
            postings.append(&mut sample);
        }
        Ok(Samples { frequencies: Frequencies(frequencies), postings })
    }
}

impl LiveSegment {
    /// Adds the first live code among `rows` to `sample`, up to [`MAX_SAMPLE`] entries.
    fn add_postings(
        &self,
        rows: impl Iterator<Item = usize>,
        except: CodeId,
        sample: &mut Vec<Posting>,
    ) -> Result<(), Damaged> {
        let Self { segment, live } = self;
        let full = sample.len() + MAX_SAMPLE;
        for row in rows {
            let record = segment.code(row)?;
            let code = CodeId(record.id.get());
            let is_live = live.contains(record.first_file.get() as usize)
                || segment.places(record)?.iter().any(|place| live.contains(place.file()));
            if is_live && code != except {
                sample.push(Posting { code, feature_count: record.features.get() });
                if sample.len() == full {
                    break;
                }
            }
        }
        Ok(())
    }
}
