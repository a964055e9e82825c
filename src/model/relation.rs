//! This is the default CNN. Two strided convolutions read the image, and a small dense head combines their output with
//! the ratios.

use anyhow::Result;
use burn::module::Module;
use burn::nn::{Linear, LinearConfig};
use burn::tensor::activation::relu;
use burn::tensor::{Device, Tensor, TensorData};

use super::convolution::{Convolution, Grid};
use super::envelope::Architecture;
use super::image::{CAPTIONS, CHANNELS, Image, SIDE};
use super::ratios::RATIOS;
use super::{Network, Picture, Sketch};

const INPUT: Grid = Grid { height: SIDE, width: SIDE, channels: CHANNELS };
const FIRST: Convolution = Convolution { input: INPUT, kernel: 4, stride: 2, padding: 0, filters: 12 };
const SECOND: Convolution = Convolution { input: FIRST.output(), kernel: 3, stride: 2, padding: 0, filters: 16 };
const MAP_UNITS: usize = 16;
const HIDDEN_UNITS: usize = 48;

#[derive(Module, Debug)]
pub struct Relation {
    first: Linear,
    second: Linear,
    map: Linear,
    hidden: Linear,
    output: Linear,
}

impl Network for Relation {
    type Image = Image;
    const ARCHITECTURE: Architecture = Architecture::Relation;
    const CPU_SECONDS_AN_IMAGE: f64 = 5e-6;

    fn new(device: &Device) -> Self {
        Self {
            first: FIRST.weights().init(device),
            second: SECOND.weights().init(device),
            map: LinearConfig::new(SECOND.output().values(), MAP_UNITS).init(device),
            hidden: LinearConfig::new(MAP_UNITS + RATIOS, HIDDEN_UNITS).init(device),
            output: LinearConfig::new(HIDDEN_UNITS, 2).init(device),
        }
    }

    fn image(a: &Sketch, b: &Sketch) -> Result<Image> {
        Ok(Image::of(a, b))
    }

    fn picture(image: &Image) -> Picture {
        let plane = |channel: usize| image.pixels.as_flattened().iter().map(|pixel| pixel[channel]).collect();
        let channels = CAPTIONS.into_iter().enumerate().map(|(channel, caption)| (caption, plane(channel)));
        Picture { width: SIDE, channels: channels.collect() }
    }

    fn forward<'a>(&self, images: impl ExactSizeIterator<Item = &'a Image>, device: &Device) -> Tensor<2> {
        let count = images.len();
        let mut pixels = Vec::with_capacity(count * INPUT.values());
        let mut ratios = Vec::with_capacity(count * RATIOS);
        for image in images {
            pixels.extend(
                image.pixels.as_flattened().as_flattened().iter().map(|&value| f32::from(value) * (1.0 / 255.0)),
            );
            // Centred values speed up learning.
            ratios.extend(image.ratios.iter().map(|ratio| 4.0 * (ratio - 0.5)));
        }
        let pixels = Tensor::from_data(TensorData::new(pixels, [count, INPUT.values()]), device);
        let ratios = Tensor::from_data(TensorData::new(ratios, [count, RATIOS]), device);

        let map = relu(SECOND.apply(&self.second, relu(FIRST.apply(&self.first, pixels))));
        let hidden = relu(self.hidden.forward(Tensor::cat(vec![self.map.forward(map), ratios], 1)));
        // The second unit only corrects the first, so what one placement teaches serves both.
        self.output.forward(hidden).cumsum(1)
    }
}
