//! The judge: two ranges of statements → an image of how they relate → a CNN → a probability.

mod alignment;
mod file;
mod image;
mod network;
mod rarity;
mod sketch;

use burn::tensor::Device;
use rayon::prelude::*;
use serde::Deserialize;

pub use image::Image;
pub use network::{Batch, Network};
pub use sketch::{Bag, Sketch};

/// Larger batches are no faster, and leave the cache.
pub const BATCH: usize = 64;

/// How readily a pair is called a clone.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Sensitivity {
    Low,
    #[default]
    Normal,
    High,
}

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
    pub fn at(self, placement: Placement) -> f32 {
        self.0[placement as usize]
    }

    pub fn best(self) -> f32 {
        self.0[0].max(self.0[1])
    }
}

/// A trained network, and the score from which its training calls a pair a clone.
pub struct Model {
    network: Network,
    device: Device,
    threshold: f32,
}

impl Model {
    pub fn new(network: Network, device: Device, threshold: f32) -> Self {
        Self { network, device, threshold }
    }

    /// Moves the threshold by a factor on the odds that it asks for: from 0.9 to 0.95 or to 0.6.
    pub fn with_sensitivity(self, sensitivity: Sensitivity) -> Self {
        let factor = match sensitivity {
            Sensitivity::Low => 2.0,
            Sensitivity::Normal => return self,
            Sensitivity::High => 1.0 / 6.0,
        };
        let raised = factor * self.threshold;
        Self { threshold: raised / (raised + 1.0 - self.threshold), ..self }
    }

    pub fn is_clone(&self, score: f32) -> bool {
        score >= self.threshold
    }

    /// The order within a pair does not matter.
    pub fn score(&self, pairs: &[(&Sketch, &Sketch)]) -> Vec<Scores> {
        let score_batch = |pairs: &[(&Sketch, &Sketch)]| {
            let images: Vec<Image> = pairs.iter().map(|(a, b)| Image::of(a, b)).collect();
            self.network.scores(images.iter(), &self.device)
        };
        pairs.par_chunks(BATCH).flat_map_iter(score_batch).collect()
    }
}
