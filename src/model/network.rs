//! This module has what all network architectures have in common.

use anyhow::{Context, Result};
use burn::module::Module;
use burn::tensor::activation::sigmoid;
use burn::tensor::{Device, Tensor};
use rayon::prelude::*;

use super::envelope::Architecture;
use super::{Picture, Processor, Scorer, Scores, Sketch};

pub trait Network: Module + Sync + 'static {
    type Image: Clone + Send + Sync + 'static;
    /// A model file names its network by this.
    const ARCHITECTURE: Architecture;
    /// One core takes roughly this long to score one image.
    const CPU_SECONDS_AN_IMAGE: f64;

    /// Returns a network whose weights are drawn from the device's random numbers.
    fn new(device: &Device) -> Self;

    /// This can fail only for a network that reads the source files.
    fn image(a: &Sketch, b: &Sketch) -> Result<Self::Image>;

    fn picture(image: &Self::Image) -> Picture;

    /// This is called with all the pairs before their images are drawn, for work that is cheaper in bulk.
    fn prepare(_pairs: &[(&Sketch, &Sketch)]) -> Result<()> {
        Ok(())
    }

    /// Returns, for each image, the log of the odds that it shows a clone, in one column for each [`Placement`].
    ///
    /// [`Placement`]: super::Placement
    fn forward<'a>(&self, images: impl ExactSizeIterator<Item = &'a Self::Image>, device: &Device) -> Tensor<2>;

    /// Scores the image that `draw` makes of each item. The network must be on the CPU, where the images are drawn
    /// a batch at a time.
    fn scores<T: Sync>(
        &self,
        items: &[T],
        draw: impl Fn(&T) -> Result<Self::Image> + Sync,
        processor: &Processor,
    ) -> Result<Vec<Scores>> {
        let (device, batch) = processor.for_scoring(items.len(), Self::CPU_SECONDS_AN_IMAGE);
        let network = self.clone().to_device(&device);
        let score_batch = |items: &[T]| {
            let mut images = Vec::with_capacity(items.len());
            for item in items {
                images.push(draw(item)?);
            }
            let probabilities = sigmoid(network.forward(images.iter(), &device)).try_into_data();
            let probabilities: Vec<f32> = probabilities.context(Processor::FAILED)?.iter().collect();
            let (rows, _) = probabilities.as_chunks();
            Ok(rows.iter().copied().map(Scores::new).collect::<Vec<_>>())
        };
        Ok(items.par_chunks(batch).map(score_batch).collect::<Result<Vec<_>>>()?.concat())
    }
}

/// A network, and the processor that runs it.
pub(super) struct NetworkScorer<N> {
    pub network: N,
    pub processor: Processor,
}

impl<N: Network> Scorer for NetworkScorer<N> {
    fn score(&self, pairs: &[(&Sketch, &Sketch)]) -> Result<Vec<Scores>> {
        N::prepare(pairs)?;
        self.network.scores(pairs, |(a, b)| N::image(a, b), &self.processor)
    }

    fn picture(&self, a: &Sketch, b: &Sketch) -> Result<Picture> {
        Ok(N::picture(&N::image(a, b)?))
    }
}
