//! This module does convolution and pooling on images whose last dimension is the channel.
//!
//! Each window is gathered into a row, and all rows are multiplied at once. At these sizes that is
//! up to three times as fast on a CPU as burn's `Conv2d`.

use burn::nn::{Linear, LinearConfig};
use burn::tensor::{Int, Tensor};

/// The shape of one image.
#[derive(Clone, Copy, Debug)]
pub struct Grid {
    pub height: usize,
    pub width: usize,
    pub channels: usize,
}

impl Grid {
    pub const fn values(self) -> usize {
        self.height * self.width * self.channels
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Convolution {
    pub input: Grid,
    pub kernel: usize,
    pub stride: usize,
    /// This many rows and columns of zeros surround the input.
    pub padding: usize,
    pub filters: usize,
}

impl Convolution {
    pub const fn output(self) -> Grid {
        Grid { height: self.steps(self.input.height), width: self.steps(self.input.width), channels: self.filters }
    }

    /// Returns the shape after 2×2 pooling, which drops an odd last row or column.
    pub const fn pooled(self) -> Grid {
        let Grid { height, width, channels } = self.output();
        Grid { height: height / 2, width: width / 2, channels }
    }

    const fn steps(self, length: usize) -> usize {
        (length + 2 * self.padding - self.kernel) / self.stride + 1
    }

    pub fn weights(self) -> LinearConfig {
        LinearConfig::new(self.kernel * self.kernel * self.input.channels, self.filters)
    }

    /// The input and the output have one image in each row.
    pub fn apply(self, weights: &Linear, input: Tensor<2>) -> Tensor<2> {
        let Grid { height, width, .. } = self.output();
        self.apply_at(positions(height, width), weights, input)
    }

    /// Convolves, and then takes the largest value of each 2×2 pool. Each of the four corners of the pools is computed
    /// as a plane of its own, so pooling does not have to gather values.
    pub fn apply_and_pool(self, weights: &Linear, input: Tensor<2>) -> Tensor<2> {
        let ([images, _], pooled) = (input.dims(), self.pooled());
        let planes = positions(2, 2).flat_map(|(down, right)| {
            positions(pooled.height, pooled.width).map(move |(y, x)| (2 * y + down, 2 * x + right))
        });
        self.apply_at(planes, weights, input).reshape([images, 4, pooled.values()]).max_dim(1).squeeze_dim(1)
    }

    fn apply_at(self, outputs: impl Iterator<Item = (usize, usize)>, weights: &Linear, input: Tensor<2>) -> Tensor<2> {
        let Self { input: Grid { height, width, channels }, kernel, stride, padding, filters } = self;
        let ([images, _], device) = (input.dims(), input.device());
        // All padding refers to one pixel of zeros, which is stored after the last real pixel.
        let outside = height * width;
        let pixel = |y: usize, x: usize| match (y.checked_sub(padding), x.checked_sub(padding)) {
            (Some(y), Some(x)) if y < height && x < width => y * width + x,
            _ => outside,
        };
        let pixels: Vec<i32> = outputs
            .flat_map(|(top, left)| {
                positions(kernel, kernel).map(move |(y, x)| pixel(stride * top + y, stride * left + x) as i32)
            })
            .collect();
        let input = match padding {
            0 => input.reshape([images, outside, channels]),
            _ => Tensor::cat(vec![input, Tensor::zeros([images, channels], &device)], 1).reshape([
                images,
                outside + 1,
                channels,
            ]),
        };
        let count = pixels.len() / (kernel * kernel);
        let windows = input.select(1, Tensor::<1, Int>::from_data(pixels.as_slice(), &device));
        weights
            .forward(windows.reshape([images * count, kernel * kernel * channels]))
            .reshape([images, count * filters])
    }
}

fn positions(height: usize, width: usize) -> impl Iterator<Item = (usize, usize)> {
    (0..height).flat_map(move |y| (0..width).map(move |x| (y, x)))
}

#[cfg(test)]
mod tests {
    use burn::tensor::module::{conv2d, max_pool2d};
    use burn::tensor::ops::{ConvOptions, MaxPoolOptions};
    use burn::tensor::{Device, TensorData};

    use super::*;

    const IMAGES: usize = 3;

    /// Returns what burn makes of the same input and weights. Burn puts the channels first.
    fn by_burn(convolution: Convolution, weights: &Linear, input: Tensor<2>) -> Tensor<4> {
        let Convolution { input: grid, kernel, stride, padding, filters } = convolution;
        let input = input.reshape([IMAGES, grid.height, grid.width, grid.channels]).permute([0, 3, 1, 2]);
        let kernels = weights.weight.val().reshape([kernel, kernel, grid.channels, filters]).permute([3, 2, 0, 1]);
        let bias = weights.bias.as_ref().map(|bias| bias.val());
        conv2d(input, kernels, bias, ConvOptions::new([stride; 2], [padding; 2], [1; 2], 1))
    }

    fn assert_same(ours: Tensor<2>, theirs: Tensor<4>, convolution: Convolution) {
        let theirs: Tensor<2> = theirs.permute([0, 2, 3, 1]).flatten(1, 3);
        assert_eq!(ours.dims(), theirs.dims(), "{convolution:?}");
        let differences = (ours - theirs).abs().into_data();
        assert!(differences.iter::<f32>().all(|difference| difference < 1e-4), "{convolution:?}");
    }

    #[test]
    fn convolution_and_pooling_agree_with_burn() {
        let (device, mut rng) = (Device::flex(), fastrand::Rng::with_seed(1));
        for _ in 0..40 {
            let input = Grid { height: rng.usize(8..=16), width: rng.usize(8..=16), channels: rng.usize(1..=6) };
            let (kernel, stride) = (rng.usize(1..=5), rng.usize(1..=2));
            let convolution =
                Convolution { input, kernel, stride, padding: rng.usize(0..=kernel / 2), filters: rng.usize(1..=4) };
            let weights = convolution.weights().init(&device);
            let values: Vec<f32> = (0..IMAGES * input.values()).map(|_| rng.f32() - 0.5).collect();
            let images = Tensor::<2>::from_data(TensorData::new(values, [IMAGES, input.values()]), &device);

            let expected = by_burn(convolution, &weights, images.clone());
            assert_same(convolution.apply(&weights, images.clone()), expected.clone(), convolution);
            let pooled = max_pool2d(expected, MaxPoolOptions::new([2; 2]));
            assert_same(convolution.apply_and_pool(&weights, images), pooled, convolution);
        }
    }
}
