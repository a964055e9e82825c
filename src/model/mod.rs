//! The judge: two ranges of statements → an image of how they relate → a CNN → a probability.

mod alignment;
mod convolution;
pub mod envelope;
mod file;
mod image;
mod lenet;
mod network;
mod picture;
mod processor;
mod rarity;
mod relation;
mod sketch;
mod stretches;

use anyhow::Result;

pub use image::Image;
pub use lenet::{LeNet, Opening, Variant};
pub use network::Network;
pub use picture::Picture;
pub use processor::{BATCH, DeviceChoice, Processor};
pub use relation::Relation;
pub use sketch::{Bag, Sketch};
pub use stretches::{Stretch, share_only_a_stretch, stretches};

/// Methods of one file share fields, helpers and habits, so their likeness proves less.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Placement {
    Apart,
    SameFile,
}

impl Placement {
    pub fn of(path: &[u8], other: &[u8]) -> Self {
        if path == other { Self::SameFile } else { Self::Apart }
    }
}

/// The probability that a pair is a clone worth a comment, for either placement.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Scores([f32; 2]);

impl Scores {
    /// The last bits depend on the device and on the size of the batch.
    fn rounded(probabilities: [f32; 2]) -> Self {
        Self(probabilities.map(|probability| (probability * 1000.0).round() / 1000.0))
    }

    pub fn at(self, placement: Placement) -> f32 {
        self.0[placement as usize]
    }

    pub fn worst(self) -> f32 {
        self.0[0].min(self.0[1])
    }

    pub fn best(self) -> f32 {
        self.0[0].max(self.0[1])
    }
}

/// A network of either architecture, on the CPU.
#[derive(Clone, Debug)]
pub enum Weights {
    Relation(Box<Relation>),
    LeNet(Box<LeNet>),
}

/// A trained network, and the score from which its training calls a pair a clone.
pub struct Model {
    pub weights: Weights,
    pub threshold: f32,
    pub processor: Processor,
}

impl Model {
    pub fn new(weights: Weights, threshold: f32) -> Self {
        Self { weights, threshold, processor: Processor::Cpu }
    }

    pub fn on(self, processor: Processor) -> Self {
        Self { processor, ..self }
    }

    /// See [`Self::threshold_at`].
    pub fn with_odds(self, factor: f32) -> Self {
        Self { threshold: self.threshold_at(factor), ..self }
    }

    /// For a rule that asks for more than the threshold's odds, or less.
    pub fn threshold_at(&self, odds_factor: f32) -> f32 {
        let raised = odds_factor * self.threshold;
        raised / (raised + (1.0 - self.threshold))
    }

    pub fn is_clone(&self, score: f32) -> bool {
        score >= self.threshold
    }

    /// See [`Network::READS_TOKENS`].
    pub fn reads_tokens(&self) -> bool {
        match self.weights {
            Weights::Relation(_) => Relation::READS_TOKENS,
            Weights::LeNet(_) => LeNet::READS_TOKENS,
        }
    }

    /// What the network sees of a pair.
    pub fn picture(&self, a: &Sketch, b: &Sketch) -> Picture {
        match self.weights {
            Weights::Relation(_) => Picture::of_relation(&Relation::image(a, b)),
            Weights::LeNet(_) => Picture::of_tokens(&LeNet::image(a, b)),
        }
    }

    /// The order within a pair matters only to the LeNet.
    pub fn score(&self, pairs: &[(&Sketch, &Sketch)]) -> Result<Vec<Scores>> {
        match &self.weights {
            Weights::Relation(network) => network.scores(pairs, |(a, b)| Relation::image(a, b), &self.processor),
            Weights::LeNet(network) => network.scores(pairs, |(a, b)| LeNet::image(a, b), &self.processor),
        }
    }
}
