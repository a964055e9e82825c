//! What training needs to know of a network, and how the default one is trained.

use burn::optim::{AdamWConfig, ModuleOptimizer};
use fastrand::Rng;

use super::examples::{Example, PairSource};
use crate::model::{Image, Network, Relation};

// Labelled pairs are few and are shown many times. These keep them from being learnt by heart.
const WEIGHT_DECAY: f32 = 0.3;
const RATIO_NOISE: f32 = 0.1;
const DROPPED_PIXELS: f32 = 0.2;
const MAX_REPEATS_IN_AN_EPOCH: f32 = 30.0;

/// An epoch draws as many pairs as there are, but a small corpus needs as many steps as this gives.
const MIN_DRAWS: usize = 16_000;

/// An epoch draws this share of all the pairs from each source, however many pairs the source gave.
const SHARES: [(&[PairSource], f32); 10] = [
    (&[PairSource::LabelledClone, PairSource::LabelledOther], 0.43),
    (&[PairSource::Mutated], 0.35),
    (&[PairSource::Verbatim], 0.1),
    (&[PairSource::Block], 0.03),
    (&[PairSource::OtherBlock], 0.02),
    (&[PairSource::Neighbour], 0.08),
    (&[PairSource::Sibling], 0.045),
    (&[PairSource::Stranger], 0.035),
    (&[PairSource::Release], 0.008),
    (&[PairSource::Namesake], 0.002),
];

/// A network that can be trained.
pub trait Learner: Network {
    /// Whether it draws its images from the source text. Code that training makes up has none.
    const READS_SOURCE: bool;
    const EPOCHS: usize;
    const LEARNING_RATE: f64;
    /// This is `None` if the held-out pairs choose the threshold.
    const THRESHOLD: Option<f32>;

    fn optimizer() -> ModuleOptimizer;

    /// Returns the examples that one epoch shows, in order.
    fn epoch<'a>(examples: &'a [Example<Self>], rng: &mut Rng) -> Vec<&'a Example<Self>>;

    /// Returns the image as training shows it, which may differ each time.
    fn disturbed(image: &Self::Image, _: &mut Rng) -> Self::Image {
        image.clone()
    }
}

impl Learner for Relation {
    const READS_SOURCE: bool = false;
    const EPOCHS: usize = 2;
    const LEARNING_RATE: f64 = 0.003;
    const THRESHOLD: Option<f32> = None;

    fn optimizer() -> ModuleOptimizer {
        AdamWConfig::new().with_weight_decay(WEIGHT_DECAY).init()
    }

    fn epoch<'a>(examples: &'a [Example<Self>], rng: &mut Rng) -> Vec<&'a Example<Self>> {
        let mut draws = Vec::new();
        for (sources, share) in SHARES {
            let pairs = examples.iter().filter(|example| sources.contains(&example.source));
            let repeats = share * examples.len().max(MIN_DRAWS) as f32 / pairs.clone().count() as f32;
            for pair in pairs {
                draws.extend(std::iter::repeat_n(pair, (repeats.min(MAX_REPEATS_IN_AN_EPOCH) + rng.f32()) as usize));
            }
        }
        rng.shuffle(&mut draws);
        draws
    }

    /// Adds noise, and flips the image in one of the ways that keep a diagonal a diagonal.
    fn disturbed(image: &Image, rng: &mut Rng) -> Image {
        let mut image = image.clone();
        for ratio in &mut image.ratios {
            *ratio += RATIO_NOISE * (rng.f32() - rng.f32());
        }
        if rng.bool() {
            image.pixels.as_flattened_mut().reverse();
        }
        if rng.bool() {
            image.pixels = std::array::from_fn(|y| std::array::from_fn(|x| image.pixels[x][y]));
        }
        for pixel in image.pixels.as_flattened_mut() {
            if rng.f32() < DROPPED_PIXELS {
                *pixel = Default::default();
            }
        }
        image
    }
}
