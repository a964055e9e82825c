//! Measures a model on pairs with known answers.

use anyhow::{Result, ensure};
use serde::Serialize;

use super::confusion::{Confusion, Curve, Scored};
use super::corpus::{Corpus, CorpusMethod, Data};
use super::data_set::LabelledPair;
use super::examples;
use super::learner::Learner;
use crate::model::{Model, Processor, TrainedNetwork};
use crate::support::Progress;

/// How a model did on one set of pairs.
#[derive(Serialize)]
pub struct Evaluation {
    pub name: String,
    /// The types are in the order in which they first appear.
    pub types: Vec<Typed>,
    pub total: Confusion,
    #[serde(skip)]
    pub curve: Curve,
}

#[derive(Serialize)]
pub struct Typed {
    #[serde(rename = "type")]
    pub kind: String,
    #[serde(flatten)]
    pub confusion: Confusion,
}

impl Evaluation {
    pub(super) fn new<'a>(name: &str, threshold: f32, pairs: impl Iterator<Item = (&'a str, Scored)> + Clone) -> Self {
        let mut numbers = rustc_hash::FxHashMap::default();
        let mut types: Vec<Typed> = Vec::new();
        for (kind, scored) in pairs.clone() {
            let number = *numbers.entry(kind).or_insert(types.len());
            if number == types.len() {
                types.push(Typed { kind: kind.to_owned(), confusion: Confusion::default() });
            }
            types[number].confusion += Confusion::of(scored.is_clone, scored.score >= threshold);
        }
        let total = types.iter().map(|typed| typed.confusion).sum();
        Self { name: name.to_owned(), types, total, curve: Curve::of(pairs.map(|(_, scored)| scored)) }
    }

    pub(crate) fn of_pairs(name: &str, model: &Model, corpus: &Corpus, pairs: &[LabelledPair]) -> Result<Self> {
        let sketches: Vec<_> = pairs.iter().map(|pair| corpus.sides(pair).map(|side| &side.sketch).into()).collect();
        let scores = model.score(&sketches)?;
        let scored = pairs.iter().zip(&scores).map(|(pair, scores)| {
            let [a, b] = corpus.sides(pair);
            (pair.kind.as_str(), Scored { score: scores.at(a.placement(b)), is_clone: pair.is_clone })
        });
        Ok(Self::new(name, model.threshold, scored))
    }

    pub fn of_type(&self, kind: &str) -> Confusion {
        self.types.iter().filter(|typed| typed.kind == kind).map(|typed| typed.confusion).sum()
    }
}

pub struct Evaluator<'a> {
    pub data: Data<'a>,
    /// This decides which pairs are made from source folders.
    pub seed: u64,
    /// This moves the network's threshold, as the sensitivity does in a scan. See [`Model::threshold_at`].
    pub odds_factor: f32,
    pub processor: &'a Processor,
    pub progress: &'a dyn Progress,
}

pub struct Evaluations {
    pub threshold: f32,
    /// The pairs that are made from source folders count as one set, and come first.
    pub sets: Vec<Evaluation>,
}

impl Evaluator<'_> {
    pub fn evaluate<N: Learner>(&self, trained: TrainedNetwork<N>) -> Result<Evaluations> {
        let mut corpus = Corpus::read(self.data, self.progress)?;
        // Nothing is trained, so no pair needs to be lost to a split.
        for project in &mut corpus.projects {
            project.held_out = false;
        }
        for method in &mut corpus.methods {
            method.held_out = false;
        }

        let network = trained.network.clone();
        let model = trained.into_model(self.processor.clone()).with_odds(self.odds_factor);
        let mut sets = vec![self.on_source(&network, model.threshold, &corpus)?];
        for (name, pairs) in &corpus.labelled {
            sets.push(Evaluation::of_pairs(name, &model, &corpus, pairs)?);
        }
        sets.retain(|set| !set.types.is_empty());
        ensure!(!sets.is_empty(), "there is nothing to measure: give folders of Java source, or of labelled pairs");
        Ok(Evaluations { threshold: model.threshold, sets })
    }

    fn on_source<N: Learner>(&self, network: &N, threshold: f32, corpus: &Corpus) -> Result<Evaluation> {
        let is_source = |method: &CorpusMethod| corpus.projects[method.project].is_source;
        let mut examples = examples::unlabelled::<N>(corpus, is_source, self.seed, self.progress)?;
        examples.sort_by_cached_key(|example| example.source);
        let scores = network.scores(&examples, |example| Ok(example.image.clone()), self.processor)?;
        let scored = examples.iter().zip(&scores).map(|(example, scores)| {
            let scored = Scored { score: scores.at(example.placement), is_clone: example.source.is_clone() };
            (example.source.describe(), scored)
        });
        Ok(Evaluation::new("pairs made from the source", threshold, scored))
    }
}
