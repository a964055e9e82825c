//! The training loop.

use std::f64::consts::PI;

use burn::module::Module;
use burn::optim::{AdamWConfig, GradientsParams};
use burn::tensor::activation::log_sigmoid;
use burn::tensor::{Device, Tensor, TensorData};
use fastrand::Rng;

use super::Recipe;
use super::examples::{Example, Source};
use crate::model::{BATCH, Batch, Image, Network};
use crate::progress::Progress;

const LEARNING_RATE: f64 = 0.003;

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

pub fn fit(examples: &[Example], recipe: &Recipe, progress: &dyn Progress) -> Network {
    let device = Device::flex().autodiff();
    device.seed(recipe.seed);
    let mut network = Network::new(&device);
    let mut optimizer = AdamWConfig::new().with_weight_decay(WEIGHT_DECAY).init();
    let mut rng = Rng::with_seed(recipe.seed);

    let draws: Vec<&Example> = (0..recipe.epochs).flat_map(|_| epoch(examples, &mut rng)).collect();
    let steps = draws.len().div_ceil(BATCH);
    progress.start("Training", steps);
    for (step, batch) in draws.chunks(BATCH).enumerate() {
        let images: Vec<Image> = batch.iter().map(|example| disturbed(&example.image, &mut rng)).collect();
        let loss = cross_entropy(network.forward(Batch::new(images.iter(), &device)), batch);
        let gradients = GradientsParams::from_grads(loss.backward(), &network);
        let cosine_decay = (1.0 + (PI * step as f64 / steps as f64).cos()) / 2.0;
        network = optimizer.step(LEARNING_RATE * cosine_decay, network, gradients);
        progress.step();
    }
    progress.finish();
    network.valid()
}

fn epoch<'a>(examples: &'a [Example], rng: &mut Rng) -> Vec<&'a Example> {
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

/// Of each example's logit for its own placement.
fn cross_entropy(logits: Tensor<2>, batch: &[&Example]) -> Tensor<1> {
    let signs = batch.iter().flat_map(|example| {
        let mut signs = [0.0f32; 2];
        signs[example.placement as usize] = if example.source.is_clone() { 1.0 } else { -1.0 };
        signs
    });
    let signs = Tensor::from_data(TensorData::new(signs.collect(), [batch.len(), 2]), &logits.device());
    log_sigmoid((logits * signs).sum_dim(1)).mean().neg()
}
