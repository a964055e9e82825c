//! The classifier of Dişli and Tosun's paper. `docs/cnn-paper.md` gives the choices that it leaves open.

use anyhow::Result;
use burn::module::Module;
use burn::nn::{Initializer, Linear, LinearConfig};
use burn::optim::{AdamConfig, ModuleOptimizer};
use burn::tensor::activation::relu;
use burn::tensor::{Device, Tensor, TensorData};
use fastrand::Rng;

use super::token_ids::token_id;
use crate::lang::TokenKind;
use crate::model::convolution::{Convolution, Grid};
use crate::model::envelope::Architecture;
use crate::model::{Network, Picture, Sketch};
use crate::train::{Example, Learner};

const TOKENS: usize = 66;
/// Each of the two methods fills six rows.
const INPUT: Grid = Grid { height: 12, width: 11, channels: 1 };
const FILTERS: [usize; 3] = [20, 50, 50];
const HIDDEN_UNITS: usize = 500;

/// Holds the ids of a method's first tokens, padded with zeros.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TokenPrefix(pub [u8; TOKENS]);

impl TokenPrefix {
    pub fn of(kinds: &[TokenKind]) -> Self {
        Self(std::array::from_fn(|at| kinds.get(at).map_or(0, |&kind| token_id(kind))))
    }
}

/// The paper's network, and the five others that it tried.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Variant {
    Standard,
    LargerKernel,
    SmallerKernel,
    OneLayerMore,
    OneLayerLess,
    LongerStride,
}

impl Variant {
    fn convolutions(self) -> impl Iterator<Item = Convolution> {
        let (layers, kernel, stride) = match self {
            Self::Standard => (2, 5, 1),
            Self::LargerKernel => (2, 7, 1),
            Self::SmallerKernel => (2, 3, 1),
            Self::OneLayerMore => (3, 5, 1),
            Self::OneLayerLess => (1, 5, 1),
            Self::LongerStride => (2, 5, 2),
        };
        FILTERS.into_iter().take(layers).scan(INPUT, move |input, filters| {
            let convolution = Convolution { input: *input, kernel, stride, padding: kernel / 2, filters };
            *input = convolution.pooled();
            Some(convolution)
        })
    }
}

#[derive(Module, Debug)]
pub struct LeNet {
    convolutions: Vec<Linear>,
    hidden: Linear,
    output: Linear,
    #[module(skip)]
    variant: Variant,
}

impl LeNet {
    /// The paper takes whichever of its two outputs is larger.
    pub const EVEN_ODDS: f32 = 0.5;

    pub fn of_variant(variant: Variant, device: &Device) -> Self {
        let xavier =
            |layer: LinearConfig| layer.with_initializer(Initializer::XavierUniform { gain: 1.0 }).init(device);
        let map = variant.convolutions().last().map_or(INPUT, Convolution::pooled);
        Self {
            convolutions: variant.convolutions().map(|convolution| xavier(convolution.weights())).collect(),
            hidden: xavier(LinearConfig::new(map.values(), HIDDEN_UNITS)),
            output: xavier(LinearConfig::new(HIDDEN_UNITS, 2)),
            variant,
        }
    }
}

impl Network for LeNet {
    type Image = [TokenPrefix; 2];
    const ARCHITECTURE: Architecture = Architecture::LeNet;
    const CPU_SECONDS_AN_IMAGE: f64 = 50e-6;

    fn new(device: &Device) -> Self {
        Self::of_variant(Variant::Standard, device)
    }

    fn prepare(pairs: &[(&Sketch, &Sketch)]) -> Result<()> {
        Sketch::read_token_kinds(pairs.iter().flat_map(|&(a, b)| [a, b]))
    }

    fn image(a: &Sketch, b: &Sketch) -> Result<Self::Image> {
        Ok([TokenPrefix::of(a.token_kinds()?), TokenPrefix::of(b.token_kinds()?)])
    }

    fn picture(image: &Self::Image) -> Picture {
        let pixels = image.iter().flat_map(|prefix| prefix.0).map(|id| id.saturating_mul(2));
        Picture { width: INPUT.width, channels: vec![("token ids", pixels.collect())] }
    }

    fn forward<'a>(&self, images: impl ExactSizeIterator<Item = &'a Self::Image>, device: &Device) -> Tensor<2> {
        let count = images.len();
        let pixels: Vec<f32> = images.flatten().flat_map(|prefix| prefix.0).map(brightness).collect();
        let pixels = Tensor::from_data(TensorData::new(pixels, [count, INPUT.values()]), device);
        let layers = self.variant.convolutions().zip(&self.convolutions);
        let map = layers.fold(pixels, |map, (convolution, weights)| convolution.apply_and_pool(weights, map));
        let units = self.output.forward(relu(self.hidden.forward(map)));
        // The softmax of two units is the sigmoid of their difference. Placement plays no part.
        (units.clone().narrow(1, 1, 1) - units.narrow(1, 0, 1)).repeat_dim(1, 2)
    }
}

impl Learner for LeNet {
    const READS_SOURCE: bool = true;
    const EPOCHS: usize = 10;
    const LEARNING_RATE: f64 = 0.01;
    const THRESHOLD: Option<f32> = Some(Self::EVEN_ODDS);

    fn optimizer() -> ModuleOptimizer {
        AdamConfig::new().with_beta_1(0.9).init()
    }

    fn epoch<'a>(examples: &'a [Example<Self>], rng: &mut Rng) -> Vec<&'a Example<Self>> {
        let mut draws: Vec<_> = examples.iter().collect();
        rng.shuffle(&mut draws);
        draws
    }
}

/// Scales an id so that the commonest ones are near zero, and the spread is about one.
fn brightness(id: u8) -> f32 {
    (f32::from(id) - 64.0) / 32.0
}
