//! The judge: two ranges of statements → an image of how they relate → a CNN → a probability.

mod alignment;
mod file;
mod image;
mod network;
mod sketch;

use burn::tensor::Device;
use rayon::prelude::*;
use serde::Deserialize;

pub use image::Image;
pub use network::{Batch, Network};
pub use sketch::{Bag, Sketch};

/// Larger batches are no faster, and leave the cache.
const BATCH: usize = 64;

/// How readily a pair is called a clone.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Sensitivity {
    Low,
    #[default]
    Normal,
    High,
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

    /// Moves the threshold: a step multiplies or divides the odds that it asks for by four.
    pub fn with_sensitivity(self, sensitivity: Sensitivity) -> Self {
        let factor = match sensitivity {
            Sensitivity::Low => 4.0,
            Sensitivity::Normal => return self,
            Sensitivity::High => 0.25,
        };
        let raised = factor * self.threshold;
        Self { threshold: raised / (raised + 1.0 - self.threshold), ..self }
    }

    pub fn is_clone(&self, score: f32) -> bool {
        score >= self.threshold
    }

    /// For each pair, the probability that it is a clone. The order within a pair does not matter.
    pub fn score(&self, pairs: &[(&Sketch, &Sketch)]) -> Vec<f32> {
        let score_batch = |pairs: &[(&Sketch, &Sketch)]| {
            let images: Vec<Image> = pairs.iter().map(|(a, b)| Image::of(a, b)).collect();
            let logits = self.network.logits(images.iter(), &self.device);
            // Rounded, since the last bits depend on the processor and on the size of the batch.
            logits.into_iter().map(|logit| (probability(logit) * 1000.0).round() / 1000.0)
        };
        pairs.par_chunks(BATCH).flat_map_iter(score_batch).collect()
    }
}

pub fn probability(logit: f32) -> f32 {
    1.0 / (1.0 + (-logit).exp())
}
