//! Draws the paper's training and test sets (its tables 3 to 5), cut down to the pairs at hand.

use anyhow::{Result, ensure};
use fastrand::Rng;
use serde::Serialize;

use crate::train::LabelledPair;

/// These are spelled as in BigCloneBench's `type` column.
pub const TYPES: [&str; 7] = ["T1", "T2", "VST3", "ST3", "MT3", "WT3/4", "false"];
pub type Counts = [usize; TYPES.len()];

const TEST_DRAWS: usize = 5;
const TEST: Counts = [25, 6, 3, 15, 85, 9463, 403];
/// Training takes at most this share of any type, and leaves the rest to the tests.
const MAX_IN_TRAINING: f64 = 0.75;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, clap::ValueEnum)]
#[serde(rename_all = "kebab-case")]
pub enum Sampling {
    /// Each type in its share of the benchmark
    Real,
    /// As many of each type
    Micro,
    /// The paper's random draw, of which half are false pairs
    Random,
}

impl Sampling {
    fn counts(self) -> Counts {
        match self {
            Self::Real => [124, 29, 16, 77, 423, 47_314, 2016],
            Self::Micro => [2000; TYPES.len()],
            Self::Random => [3063, 737, 419, 1858, 6915, 12_642, 24_366],
        }
    }
}

/// Holds the pairs of each type, in random order.
pub struct Pool([Vec<LabelledPair>; TYPES.len()]);

pub struct Sample {
    pub training: Vec<LabelledPair>,
    /// Each test is drawn independently from what training left.
    pub tests: Vec<Vec<LabelledPair>>,
}

impl Pool {
    pub fn new<'a>(pairs: impl Iterator<Item = &'a LabelledPair> + Clone, rng: &mut Rng) -> Result<Self> {
        let mut types = TYPES.map(|kind| pairs.clone().filter(|pair| pair.kind == kind).cloned().collect::<Vec<_>>());
        for (pairs, kind) in types.iter_mut().zip(TYPES) {
            ensure!(pairs.len() >= 2, "the benchmark has too few pairs whose `type` is {kind}");
            rng.shuffle(pairs);
        }
        Ok(Self(types))
    }

    pub fn sample(mut self, sampling: Sampling, rng: &mut Rng) -> Sample {
        let training = self.take(sampling, MAX_IN_TRAINING);
        Sample { training, tests: self.tests(rng) }
    }

    /// Draws a training set without leaving any pairs, for when the tests come from another pool.
    pub fn take_all(mut self, sampling: Sampling) -> Vec<LabelledPair> {
        self.take(sampling, 1.0)
    }

    pub fn tests(&self, rng: &mut Rng) -> Vec<Vec<LabelledPair>> {
        let counts = self.scaled(TEST, 1.0);
        let mut draw = || {
            self.0.iter().zip(counts).flat_map(|(pairs, count)| rng.choose_multiple(pairs, count)).cloned().collect()
        };
        (0..TEST_DRAWS).map(|_| draw()).collect()
    }

    fn take(&mut self, sampling: Sampling, max_share: f64) -> Vec<LabelledPair> {
        let counts = self.scaled(sampling.counts(), max_share);
        self.0.iter_mut().zip(counts).flat_map(|(pairs, count)| pairs.drain(..count)).collect()
    }

    /// Scales the counts down so that they take at most `max_share` of any type, but at least one pair. Their ratios
    /// stay the same.
    fn scaled(&self, wanted: Counts, max_share: f64) -> Counts {
        let room =
            self.0.iter().zip(wanted).map(|(pairs, wanted)| (max_share * pairs.len() as f64).floor() / wanted as f64);
        let scale = room.fold(1.0, f64::min);
        wanted.map(|wanted| ((wanted as f64 * scale).round() as usize).max(1))
    }
}

pub fn counts(pairs: &[LabelledPair]) -> Counts {
    TYPES.map(|kind| pairs.iter().filter(|pair| pair.kind == kind).count())
}
