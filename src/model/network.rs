//! What the architectures have in common.

use anyhow::{Context, Result};
use burn::module::Module;
use burn::tensor::activation::sigmoid;
use burn::tensor::{Device, Tensor};
use rayon::prelude::*;

use super::{Processor, Scores, Sketch};

pub trait Network: Module + Sync {
    type Image: Clone + Send + Sync + 'static;
    /// Whether it needs [`Sketch::opening`], which only the source file can give.
    const READS_TOKENS: bool;
    /// Roughly, on one core.
    const CPU_SECONDS_AN_IMAGE: f64;

    /// With weights drawn from the device's random numbers.
    fn new(device: &Device) -> Self;

    fn image(a: &Sketch, b: &Sketch) -> Self::Image;

    /// For each image, the log of the odds that it shows a clone: one column for each [`Placement`].
    ///
    /// [`Placement`]: super::Placement
    fn forward<'a>(&self, images: impl ExactSizeIterator<Item = &'a Self::Image>, device: &Device) -> Tensor<2>;

    /// Of a network that is on the CPU. Images are drawn there too, a batch at a time.
    fn scores<T: Sync>(
        &self,
        items: &[T],
        draw: impl Fn(&T) -> Self::Image + Sync,
        processor: &Processor,
    ) -> Result<Vec<Scores>> {
        let (device, batch) = processor.for_scoring(items.len(), Self::CPU_SECONDS_AN_IMAGE);
        let network = self.clone().to_device(&device);
        let score_batch = |items: &[T]| {
            let images: Vec<Self::Image> = items.iter().map(&draw).collect();
            let probabilities = sigmoid(network.forward(images.iter(), &device)).try_into_data();
            let probabilities: Vec<f32> = probabilities.context(Processor::FAILED)?.iter().collect();
            Ok(probabilities.as_chunks().0.iter().copied().map(Scores::rounded).collect::<Vec<_>>())
        };
        Ok(items.par_chunks(batch).map(score_batch).collect::<Result<Vec<_>>>()?.concat())
    }
}
