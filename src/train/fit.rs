//! The training loop.

use std::f64::consts::PI;

use burn::module::Module;
use burn::optim::{AdamWConfig, GradientsParams};
use burn::tensor::activation::log_sigmoid;
use burn::tensor::{Device, Tensor};
use fastrand::Rng;
use rayon::prelude::*;

use super::Recipe;
use super::examples::Example;
use super::metrics::Validation;
use crate::model::{Batch, Model, Network, probability};
use crate::progress::Progress;

const BATCH: usize = 64;
const LEARNING_RATE: f64 = 0.003;
const WEIGHT_DECAY: f32 = 0.01;

pub fn fit(
    training: &[Example],
    validation: &[Example],
    recipe: &Recipe,
    progress: &dyn Progress,
) -> (Model, Validation) {
    let device = Device::flex().autodiff();
    device.seed(recipe.seed);
    let mut network = Network::new(&device);
    let mut optimizer = AdamWConfig::new().with_weight_decay(WEIGHT_DECAY).init();
    let mut rng = Rng::with_seed(recipe.seed);
    let mut order: Vec<&Example> = training.iter().collect();

    let steps = recipe.epochs * order.len().div_ceil(BATCH);
    let mut rates = (0..steps).map(|step| LEARNING_RATE * (1.0 + (PI * step as f64 / steps as f64).cos()) / 2.0);
    progress.start("Training", steps);
    for _ in 0..recipe.epochs {
        rng.shuffle(&mut order);
        for (batch, rate) in order.chunks(BATCH).zip(&mut rates) {
            let gradients = GradientsParams::from_grads(loss(&network, batch, &device).backward(), &network);
            network = optimizer.step(rate, network, gradients);
            progress.step();
        }
    }
    progress.finish();

    let (network, device) = (network.valid(), Device::flex());
    let logits = validation
        .par_chunks(BATCH)
        .flat_map_iter(|batch| network.logits(batch.iter().map(|example| &example.image), &device));
    let scores: Vec<f32> = logits.map(probability).collect();
    let validation = Validation::new(validation.iter().map(|example| example.source).zip(scores).collect());
    (Model::new(network, device, validation.threshold), validation)
}

/// Cross-entropy.
fn loss(network: &Network, batch: &[&Example], device: &Device) -> Tensor<1> {
    let logits = network.forward(Batch::new(batch.iter().map(|example| &example.image), device));
    let signs: Vec<f32> = batch.iter().map(|example| if example.source.is_clone() { 1.0 } else { -1.0 }).collect();
    log_sigmoid(logits * Tensor::<1>::from_data(signs.as_slice(), device)).mean().neg()
}
