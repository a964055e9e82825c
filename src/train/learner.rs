//! How each architecture is taught.

use burn::optim::{AdamConfig, AdamWConfig, ModuleOptimizer};
use fastrand::Rng;

use super::examples::{Example, Source};
use crate::model::{Image, LeNet, Network, Relation, Weights};

// Labelled pairs are few and are shown many times. These keep them from being learnt by heart.
const WEIGHT_DECAY: f32 = 0.3;
const RATIO_NOISE: f32 = 0.1;
const DROPPED_PIXELS: f32 = 0.2;
const MOST_REPEATS_IN_AN_EPOCH: f32 = 30.0;

/// An epoch draws as many pairs as there are, but a small corpus needs as many steps as this gives.
const LEAST_DRAWS: usize = 16_000;

/// How many of each source an epoch draws, as a share of all the pairs, however many pairs it gave.
const SHARES: [(&[Source], f32); 10] = [
    (&[Source::LabelledClone, Source::LabelledOther], 0.43),
    (&[Source::Mutated], 0.35),
    (&[Source::Verbatim], 0.1),
    (&[Source::Block], 0.03),
    (&[Source::OtherBlock], 0.02),
    (&[Source::Neighbour], 0.08),
    (&[Source::Sibling], 0.045),
    (&[Source::Stranger], 0.035),
    (&[Source::Release], 0.008),
    (&[Source::Namesake], 0.002),
];

pub trait Learner: Network {
    const EPOCHS: usize;
    const LEARNING_RATE: f64;
    /// None where the held-out pairs choose it.
    const THRESHOLD: Option<f32>;

    fn optimizer() -> ModuleOptimizer;

    fn into_weights(self) -> Weights;

    /// What one epoch shows, in order.
    fn epoch<'a>(examples: &'a [Example<Self>], rng: &mut Rng) -> Vec<&'a Example<Self>>;

    fn disturbed(image: &Self::Image, _: &mut Rng) -> Self::Image {
        image.clone()
    }
}

impl Learner for LeNet {
    const EPOCHS: usize = 10;
    const LEARNING_RATE: f64 = 0.01;
    const THRESHOLD: Option<f32> = Some(Self::EVEN_ODDS);

    fn optimizer() -> ModuleOptimizer {
        AdamConfig::new().with_beta_1(0.9).init()
    }

    fn into_weights(self) -> Weights {
        Weights::LeNet(Box::new(self))
    }

    fn epoch<'a>(examples: &'a [Example<Self>], rng: &mut Rng) -> Vec<&'a Example<Self>> {
        let mut draws: Vec<_> = examples.iter().collect();
        rng.shuffle(&mut draws);
        draws
    }
}

impl Learner for Relation {
    const EPOCHS: usize = 2;
    const LEARNING_RATE: f64 = 0.003;
    const THRESHOLD: Option<f32> = None;

    fn optimizer() -> ModuleOptimizer {
        AdamWConfig::new().with_weight_decay(WEIGHT_DECAY).init()
    }

    fn into_weights(self) -> Weights {
        Weights::Relation(Box::new(self))
    }

    fn epoch<'a>(examples: &'a [Example<Self>], rng: &mut Rng) -> Vec<&'a Example<Self>> {
        let mut draws = Vec::new();
        for (sources, share) in SHARES {
            let pairs = examples.iter().filter(|example| sources.contains(&example.source));
            let repeats = share * examples.len().max(LEAST_DRAWS) as f32 / pairs.clone().count() as f32;
            for pair in pairs {
                draws.extend(std::iter::repeat_n(pair, (repeats.min(MOST_REPEATS_IN_AN_EPOCH) + rng.f32()) as usize));
            }
        }
        rng.shuffle(&mut draws);
        draws
    }

    /// With noise, and turned in one of the ways that keep a diagonal a diagonal.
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
        for pixel in image.pixels.as_flattened_mut().iter_mut().filter(|_| rng.f32() < DROPPED_PIXELS) {
            *pixel = Default::default();
        }
        image
    }
}
