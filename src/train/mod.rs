//! Makes and measures models: pairs with known answers, the training loop, and metrics.

mod baselines;
mod confusion;
mod corpus;
mod data_set;
mod evaluate;
mod examples;
mod fit;
mod labels;
mod learner;
mod metrics;
mod mutate;
pub mod paper;
pub mod reuse;
mod split;
mod table;

use anyhow::{Result, ensure};

pub use confusion::{Confusion, Curve, share};
pub use corpus::Data;
pub use data_set::{DataSet, Unit};
pub use evaluate::{Evaluation, evaluate};
pub use examples::Source;
pub use fit::Losses;
pub use metrics::{Flagged, Validation};

use crate::model::{LeNet, Model, Processor, Relation, Weights};
use crate::progress::Progress;
use corpus::{Corpus, Method};
use examples::Example;
use fit::Schedule;
use learner::Learner;

/// Fewer examples of either answer teach nothing, and choose no threshold.
const LEAST_EXAMPLES: usize = 10;
/// Tuning takes smaller steps, so that what the weights know is not lost in the first few.
const TUNING_RATE: f64 = 0.3;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Architecture {
    /// Sees how two methods relate; the built-in model's
    #[default]
    Relation,
    /// The CNN paper's, which sees their first 66 tokens
    Lenet,
}

pub enum Start {
    Scratch(Architecture),
    Tuning(Box<Model>),
}

/// How long and how fast to learn; by default, as suits the architecture.
#[derive(Clone, Copy)]
pub struct Pace {
    pub seed: u64,
    pub epochs: Option<usize>,
    pub learning_rate: Option<f64>,
}

impl Pace {
    fn schedule<N: Learner>(self, rate_factor: f64) -> Schedule {
        Schedule {
            seed: self.seed,
            epochs: self.epochs.unwrap_or(N::EPOCHS),
            learning_rate: self.learning_rate.unwrap_or(N::LEARNING_RATE * rate_factor),
        }
    }
}

pub struct Trainer<'a> {
    pub data: Data<'a>,
    pub pace: Pace,
    pub processor: &'a Processor,
    pub progress: &'a dyn Progress,
}

pub struct Trained {
    pub model: Model,
    pub losses: Losses,
    pub validation: Validation,
}

impl Trainer<'_> {
    /// The same data and pace give the same weights.
    pub fn train(&self, start: Start) -> Result<Trained> {
        match start {
            Start::Scratch(Architecture::Relation) => self.train_anew::<Relation>(),
            Start::Scratch(Architecture::Lenet) => self.train_anew::<LeNet>(),
            Start::Tuning(model) => match model.weights {
                Weights::Relation(network) => self.teach(*network, Some(model.threshold)),
                Weights::LeNet(network) => self.teach(*network, Some(model.threshold)),
            },
        }
    }

    fn train_anew<N: Learner>(&self) -> Result<Trained> {
        self.teach(fit::seeded(self.pace.seed, N::new), None)
    }

    fn teach<N: Learner>(&self, start: N, former_threshold: Option<f32>) -> Result<Trained> {
        let Self { data, pace, processor, progress } = *self;
        let corpus = Corpus::read(data, N::READS_TOKENS, progress)?;
        // Copies made from a data set's methods keep a few labels from undoing what a copy looks like.
        // The LeNet, as in its paper, learns a data set's pairs alone.
        let is_wanted = |method: &Method| !N::READS_TOKENS || corpus.projects[method.project].is_source;
        let mut examples = examples::unlabelled::<N>(&corpus, is_wanted, pace.seed, progress)?;
        examples.extend(examples::labelled(&corpus));
        let (validation, training): (Vec<_>, Vec<_>) = examples.into_iter().partition(Example::is_held_out);
        let counts = |examples: &[Example<N>]| {
            [true, false].map(|answer| examples.iter().filter(|example| example.source.is_clone() == answer).count())
        };
        let ([clones, others], held_out) = (counts(&training), counts(&validation));
        let least_held_out = if N::THRESHOLD.or(former_threshold).is_some() { 1 } else { LEAST_EXAMPLES };
        ensure!(
            clones.min(others) >= LEAST_EXAMPLES && held_out.iter().all(|&count| count >= least_held_out),
            "too little Java to train on: its {} methods give {clones} clones and {others} other pairs, and {} and {} to hold out; \
             it takes {LEAST_EXAMPLES} and {least_held_out} of each",
            corpus.methods.len(),
            held_out[0],
            held_out[1],
        );

        let schedule = pace.schedule::<N>(if former_threshold.is_some() { TUNING_RATE } else { 1.0 });
        let (network, losses) = fit::fit(start, [&training, &validation], schedule, processor, progress)?;
        let validation = Validation::new(&network, &validation, former_threshold, processor)?;
        Ok(Trained { model: Model::new(network.into_weights(), validation.threshold), losses, validation })
    }
}
