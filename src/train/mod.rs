//! Makes a model from folders of Java source: pairs with known answers, then the training loop.

mod baselines;
mod corpus;
mod examples;
mod fit;
mod labels;
mod metrics;
mod mutate;

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use burn::tensor::Device;

pub use examples::Source;
pub use metrics::{Flagged, Validation};

use crate::model::Model;
use crate::progress::Progress;
use corpus::Corpus;
use examples::Example;

/// Fewer examples of either answer teach nothing, and choose no threshold.
const LEAST_EXAMPLES: usize = 10;

pub struct Recipe<'a> {
    /// One folder for each project.
    pub projects: &'a [PathBuf],
    pub labels: Option<&'a Path>,
    pub seed: u64,
    pub epochs: usize,
}

/// The same recipe gives the same weights.
pub fn train(recipe: &Recipe, progress: &dyn Progress) -> Result<(Model, Validation)> {
    let corpus = Corpus::read(recipe.projects, progress)?;
    let labelled = recipe.labels.map(|path| labels::read(path, &corpus, progress)).transpose()?.unwrap_or_default();
    let examples = examples::make(&corpus, &labelled, recipe.seed, progress)?;
    let (validation, training): (Vec<_>, Vec<_>) = examples.into_iter().partition(Example::is_held_out);
    let has_enough = |examples: &[Example]| {
        [true, false].iter().all(|&answer| {
            examples.iter().filter(|example| example.source.is_clone() == answer).count() >= LEAST_EXAMPLES
        })
    };
    ensure!(
        has_enough(&training) && has_enough(&validation),
        "too little Java to train on ({} methods outside tests): give folders with some hundreds of methods or more",
        corpus.methods.len()
    );
    let (network, device) = (fit::fit(&training, recipe, progress), Device::flex());
    let validation = Validation::new(&network, &validation, &device);
    Ok((Model::new(network, device, validation.threshold), validation))
}
