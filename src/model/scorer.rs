//! This module has all that a scan knows of the judge: something that scores pairs, and a threshold.

use anyhow::{Context, Result};

use super::{Picture, Sketch};
use crate::source::SourceFile;

/// The placement of a pair, in one file or in two. Methods of one file share fields, helpers and habits, so their
/// likeness proves less.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Placement {
    Apart,
    SameFile,
}

impl Placement {
    pub fn of(a: &SourceFile, b: &SourceFile) -> Self {
        if a.repository == b.repository && a.path == b.path { Self::SameFile } else { Self::Apart }
    }
}

/// The probability that a pair is a clone worth a comment, for either placement.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Scores {
    apart: f32,
    same_file: f32,
}

impl Scores {
    /// The scores are rounded, because their last bits depend on the device and on the size of the batch.
    pub fn new(probabilities: [f32; 2]) -> Self {
        let [apart, same_file] = probabilities.map(|probability| (probability * 1000.0).round() / 1000.0);
        Self { apart, same_file }
    }

    pub fn at(self, placement: Placement) -> f32 {
        match placement {
            Placement::Apart => self.apart,
            Placement::SameFile => self.same_file,
        }
    }

    pub fn worst(self) -> f32 {
        self.apart.min(self.same_file)
    }

    pub fn best(self) -> f32 {
        self.apart.max(self.same_file)
    }
}

pub trait Scorer: Send + Sync {
    /// Returns the scores of each pair, in order. The order within a pair may matter.
    fn score(&self, pairs: &[(&Sketch, &Sketch)]) -> Result<Vec<Scores>>;

    /// Returns what the scorer sees of a pair.
    fn picture(&self, a: &Sketch, b: &Sketch) -> Result<Picture>;
}

/// A scorer and its threshold. A pair that reaches the threshold is a clone.
pub struct Model {
    scorer: Box<dyn Scorer>,
    pub threshold: f32,
}

impl Model {
    pub fn new(scorer: impl Scorer + 'static, threshold: f32) -> Self {
        Self { scorer: Box::new(scorer), threshold }
    }

    /// Multiplies the odds of the threshold by `factor`, as [`Self::threshold_at`] does.
    pub fn with_odds(self, factor: f32) -> Self {
        Self { threshold: self.threshold_at(factor), ..self }
    }

    /// Returns the score whose odds are `odds_factor` times those of the threshold.
    pub fn threshold_at(&self, odds_factor: f32) -> f32 {
        let raised = odds_factor * self.threshold;
        raised / (raised + (1.0 - self.threshold))
    }

    pub fn is_clone(&self, score: f32) -> bool {
        score >= self.threshold
    }

    pub fn score(&self, pairs: &[(&Sketch, &Sketch)]) -> Result<Vec<Scores>> {
        self.scorer.score(pairs)
    }

    pub fn score_pair(&self, a: &Sketch, b: &Sketch) -> Result<Scores> {
        self.score(&[(a, b)])?.pop().context("the model gave no score")
    }

    pub fn picture(&self, a: &Sketch, b: &Sketch) -> Result<Picture> {
        self.scorer.picture(a, b)
    }
}
