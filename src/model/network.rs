//! The CNN: two strided convolutions over the image, joined by the ratios in a small dense head.

use burn::module::Module;
use burn::nn::{Linear, LinearConfig};
use burn::tensor::activation::{relu, sigmoid};
use burn::tensor::{Device, Int, Tensor, TensorData};

use super::Scores;
use super::image::{CHANNELS, Image, RATIOS, SIDE};

const FIRST: Convolution = Convolution { side: SIDE, channels: CHANNELS, kernel: 4, filters: 12 };
const SECOND: Convolution = Convolution { side: FIRST.output_side(), channels: FIRST.filters, kernel: 3, filters: 16 };
const MAP_VALUES: usize = SECOND.output_side() * SECOND.output_side() * SECOND.filters;
const MAP_UNITS: usize = 16;
const HIDDEN_UNITS: usize = 48;

/// The shape of an unpadded convolution of stride 2, channels last.
struct Convolution {
    side: usize,
    channels: usize,
    kernel: usize,
    filters: usize,
}

impl Convolution {
    const fn output_side(&self) -> usize {
        (self.side - self.kernel) / 2 + 1
    }

    fn weights(&self, device: &Device) -> Linear {
        LinearConfig::new(self.kernel * self.kernel * self.channels, self.filters).init(device)
    }

    /// Gathers each window into a row and multiplies once, which on a CPU is three times as fast
    /// as burn's `Conv2d` at this size.
    fn apply(&self, weights: &Linear, input: Tensor<2>) -> Tensor<2> {
        let &Self { side, channels, kernel, .. } = self;
        let images = input.shape().num_elements() / (side * side * channels);
        let square = |side: usize| (0..side).flat_map(move |y| (0..side).map(move |x| (y, x)));
        let pixels: Vec<i32> = square(self.output_side())
            .flat_map(|(top, left)| square(kernel).map(move |(y, x)| ((2 * top + y) * side + 2 * left + x) as i32))
            .collect();
        let pixels = Tensor::<1, Int>::from_data(pixels.as_slice(), &input.device());
        let windows = input.reshape([images, side * side, channels]).select(1, pixels);
        relu(weights.forward(windows.reshape([images * self.output_side().pow(2), kernel * kernel * channels])))
    }
}

#[derive(Module, Debug)]
pub struct Network {
    first: Linear,
    second: Linear,
    map: Linear,
    hidden: Linear,
    output: Linear,
}

/// Images as tensors.
pub struct Batch {
    pixels: Tensor<2>,
    ratios: Tensor<2>,
}

impl Batch {
    pub fn new<'a>(images: impl ExactSizeIterator<Item = &'a Image>, device: &Device) -> Self {
        let count = images.len();
        let mut pixels = Vec::with_capacity(count * SIDE * SIDE * CHANNELS);
        let mut ratios = Vec::with_capacity(count * RATIOS);
        for image in images {
            pixels.extend(
                image.pixels.as_flattened().as_flattened().iter().map(|&value| f32::from(value) * (1.0 / 255.0)),
            );
            // Centred, which speeds up learning.
            ratios.extend(image.ratios.iter().map(|ratio| 4.0 * (ratio - 0.5)));
        }
        Self {
            pixels: Tensor::from_data(TensorData::new(pixels, [count, SIDE * SIDE * CHANNELS]), device),
            ratios: Tensor::from_data(TensorData::new(ratios, [count, RATIOS]), device),
        }
    }
}

impl Network {
    /// With weights drawn from the device's random numbers.
    pub fn new(device: &Device) -> Self {
        Self {
            first: FIRST.weights(device),
            second: SECOND.weights(device),
            map: LinearConfig::new(MAP_VALUES, MAP_UNITS).init(device),
            hidden: LinearConfig::new(MAP_UNITS + RATIOS, HIDDEN_UNITS).init(device),
            output: LinearConfig::new(HIDDEN_UNITS, 2).init(device),
        }
    }

    /// For each image, the log of the odds that it shows a clone: one column for each [`Placement`].
    ///
    /// [`Placement`]: super::Placement
    pub fn forward(&self, batch: Batch) -> Tensor<2> {
        let [images, _] = batch.ratios.dims();
        let map = SECOND.apply(&self.second, FIRST.apply(&self.first, batch.pixels));
        let seen = self.map.forward(map.reshape([images, MAP_VALUES]));
        let hidden = relu(self.hidden.forward(Tensor::cat(vec![seen, batch.ratios], 1)));
        // The second unit only corrects the first, so what one placement teaches serves both.
        self.output.forward(hidden).cumsum(1)
    }

    pub fn scores<'a>(&self, images: impl ExactSizeIterator<Item = &'a Image>, device: &Device) -> Vec<Scores> {
        let probabilities = sigmoid(self.forward(Batch::new(images, device))).into_data();
        // Rounded, since the last bits depend on the processor and on the size of the batch.
        let rounded: Vec<f32> =
            probabilities.iter::<f32>().map(|probability| (probability * 1000.0).round() / 1000.0).collect();
        rounded.as_chunks().0.iter().copied().map(Scores).collect()
    }
}
