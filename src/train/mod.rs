//! Trains and measures models, on pairs with known answers. It works with any network that is a [`Learner`].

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
pub mod plot;
pub mod report;
pub mod reuse;
mod split;
mod table;

use anyhow::{Result, ensure};
pub use confusion::{Confusion, Curve, share};
// The paper's experiment draws its own samples, so it needs these parts of training.
pub(crate) use corpus::Corpus;
use corpus::CorpusMethod;
pub use corpus::Data;
pub(crate) use data_set::LabelledPair;
pub use data_set::{DataSet, Unit};
pub use evaluate::{Evaluation, Evaluations, Evaluator};
pub use examples::{Example, PairSource};
pub use fit::Losses;
use fit::Schedule;
pub(crate) use fit::{fit, seeded};
pub use learner::Learner;
pub use metrics::{Flagged, Validation};

use crate::model::{Processor, TrainedNetwork};
use crate::support::Progress;

/// With fewer clones or fewer other pairs than this, nothing can be learnt and no threshold can be chosen.
const MIN_EXAMPLES: usize = 10;
/// Tuning takes smaller steps, so that what the weights know is not lost in the first few.
const TUNING_RATE: f64 = 0.3;

/// Says how long and how fast to learn. What is `None` takes the network's default.
#[derive(Clone, Copy)]
pub struct Pace {
    pub seed: u64,
    pub epochs: Option<usize>,
    pub learning_rate: Option<f64>,
}

impl Pace {
    pub(crate) fn schedule<N: Learner>(self, rate_factor: f64) -> Schedule {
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

pub struct Trained<N> {
    pub model: TrainedNetwork<N>,
    pub losses: Losses,
    pub validation: Validation,
}

impl Trainer<'_> {
    /// Trains a network from scratch. The same data and pace give the same weights.
    pub fn train<N: Learner>(&self) -> Result<Trained<N>> {
        self.train_from(seeded(self.pace.seed, N::new), None)
    }

    /// Goes on training a network that was trained before.
    pub fn tune<N: Learner>(&self, start: TrainedNetwork<N>) -> Result<Trained<N>> {
        self.train_from(start.network, Some(start.threshold))
    }

    fn train_from<N: Learner>(&self, start: N, former_threshold: Option<f32>) -> Result<Trained<N>> {
        let Self { data, pace, processor, progress } = *self;
        let corpus = Corpus::read(data, progress)?;
        // Copies made from a data set's methods keep a few labels from undoing what a copy looks like.
        // A network that reads the source cannot see such copies, and learns a data set's pairs alone.
        let is_wanted = |method: &CorpusMethod| !N::READS_SOURCE || corpus.projects[method.project].is_source;
        let mut examples = examples::unlabelled::<N>(&corpus, is_wanted, pace.seed, progress)?;
        examples.extend(examples::labelled(&corpus)?);
        let (validation, training): (Vec<_>, Vec<_>) = examples.into_iter().partition(Example::is_held_out);
        let counts = |examples: &[Example<N>]| {
            [true, false].map(|answer| examples.iter().filter(|example| example.source.is_clone() == answer).count())
        };
        let ([clones, others], held_out) = (counts(&training), counts(&validation));
        let min_held_out = if N::THRESHOLD.or(former_threshold).is_some() { 1 } else { MIN_EXAMPLES };
        ensure!(
            clones.min(others) >= MIN_EXAMPLES && held_out.iter().all(|&count| count >= min_held_out),
            "too little Java to train on: its {} methods give {clones} clones and {others} other pairs, and {} and {} to hold out; \
             it takes {MIN_EXAMPLES} and {min_held_out} of each",
            corpus.methods.len(),
            held_out[0],
            held_out[1],
        );

        let schedule = pace.schedule::<N>(if former_threshold.is_some() { TUNING_RATE } else { 1.0 });
        let (network, losses) = fit(start, [&training, &validation], schedule, processor, progress)?;
        let validation = Validation::new(&network, &validation, former_threshold, processor)?;
        Ok(Trained { model: TrainedNetwork { network, threshold: validation.threshold }, losses, validation })
    }
}
