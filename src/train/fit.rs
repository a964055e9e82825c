//! The training loop.

use std::f64::consts::PI;
use std::sync::Mutex;

use anyhow::{Context, Result, ensure};
use burn::optim::GradientsParams;
use burn::tensor::activation::log_sigmoid;
use burn::tensor::{Device, Tensor, TensorData};
use fastrand::Rng;

use super::examples::Example;
use super::learner::Learner;
use crate::model::{BATCH, Processor};
use crate::support::Progress;

#[derive(Clone, Copy)]
pub struct Schedule {
    pub seed: u64,
    pub epochs: usize,
    /// This is the rate at the start. It falls to zero along a cosine.
    pub learning_rate: f64,
}

/// Holds the mean cross-entropy of each epoch's training, and that of the held-out pairs before the first epoch and
/// after each.
#[derive(Default)]
pub struct Losses {
    pub training: Vec<f64>,
    pub validation: Vec<f64>,
    /// The weights of this epoch were kept. Zero stands for those at the start.
    pub kept: usize,
}

/// Makes a network with new weights. They are drawn on the CPU, so that a seed means the same on every device.
pub fn seeded<N: Learner>(seed: u64, new: impl FnOnce(&Device) -> N) -> N {
    // burn draws each weight when it is first read, from a generator that all threads share.
    static GENERATOR: Mutex<()> = Mutex::new(());
    let _ours = GENERATOR.lock();
    let device = Device::flex();
    device.seed(seed);
    let network = new(&device);
    drop(network.clone().into_record());
    network
}

/// Keeps the weights of the epoch that does best on `validation`, or of the last if that is empty.
pub fn fit<N: Learner>(
    start: N,
    [training, validation]: [&[Example<N>]; 2],
    schedule: Schedule,
    processor: &Processor,
    progress: &dyn Progress,
) -> Result<(N, Losses)> {
    let mut rng = Rng::with_seed(schedule.seed);
    let (mut draws, mut epoch_ends) = (Vec::new(), Vec::new());
    for _ in 0..schedule.epochs {
        draws.extend(N::epoch(training, &mut rng));
        epoch_ends.push(draws.len().div_ceil(BATCH));
    }
    let validation = N::epoch(validation, &mut Rng::with_seed(schedule.seed));
    let device = processor.for_training(draws.len(), N::CPU_SECONDS_AN_IMAGE);
    let learning_device = device.clone().autodiff();

    let mut best = start.to_device(&device);
    let mut losses =
        Losses { validation: mean_loss(&best, &validation, &device)?.into_iter().collect(), ..Losses::default() };
    let (mut network, mut optimizer) = (best.clone().train(), N::optimizer());
    let steps = draws.len().div_ceil(BATCH);
    let mut batches = draws.chunks(BATCH).enumerate();
    progress.start("Training", steps);
    for (epoch, end) in (1..).zip(epoch_ends) {
        let length = end - (steps - batches.len());
        let mut total = Tensor::<1>::zeros([1], &device);
        for (step, batch) in batches.by_ref().take(length) {
            let images: Vec<N::Image> = batch.iter().map(|example| N::disturbed(&example.image, &mut rng)).collect();
            let loss = cross_entropy(network.forward(images.iter(), &learning_device), batch);
            let gradients = GradientsParams::from_grads(loss.backward(), &network);
            let cosine_decay = (1.0 + (PI * step as f64 / steps as f64).cos()) / 2.0;
            network = optimizer.step(schedule.learning_rate * cosine_decay, network, gradients);
            total = total + loss.inner();
            progress.step();
        }
        losses.training.push(read(total)? / length.max(1) as f64);
        let loss = mean_loss(&network.valid(), &validation, &device)?;
        losses.validation.extend(loss);
        if loss.is_none_or(|loss| loss < losses.validation[losses.kept]) {
            (best, losses.kept) = (network.valid(), epoch);
        }
    }
    progress.finish();
    Ok((best.to_device(&Device::flex()), losses))
}

fn mean_loss<N: Learner>(network: &N, examples: &[&Example<N>], device: &Device) -> Result<Option<f64>> {
    let losses = examples.chunks(BATCH).map(|batch| {
        let logits = network.forward(batch.iter().map(|example| &example.image), device);
        cross_entropy(logits, batch) * batch.len() as f32
    });
    losses.reduce(|sum, loss| sum + loss).map(|sum| Ok(read(sum)? / examples.len() as f64)).transpose()
}

fn read(loss: Tensor<1>) -> Result<f64> {
    let loss: f32 = loss.try_into_scalar().context(Processor::FAILED)?;
    ensure!(loss.is_finite(), "the training diverged: lower `--learning-rate`");
    Ok(loss.into())
}

/// Returns the mean loss. Of an example's two logits, only the one for its own placement counts.
fn cross_entropy<N: Learner>(logits: Tensor<2>, batch: &[&Example<N>]) -> Tensor<1> {
    let signs = batch.iter().flat_map(|example| {
        let mut signs = [0.0f32; 2];
        signs[example.placement as usize] = if example.source.is_clone() { 1.0 } else { -1.0 };
        signs
    });
    let signs = Tensor::from_data(TensorData::new(signs.collect(), [batch.len(), 2]), &logits.device());
    log_sigmoid((logits * signs).sum_dim(1)).mean().neg()
}
