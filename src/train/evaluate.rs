//! How a model does on pairs with known answers.

use anyhow::{Result, ensure};
use serde::Serialize;

use super::confusion::{Confusion, Curve, Scored};
use super::corpus::{Corpus, Data, Method};
use super::data_set::Pair;
use super::examples;
use crate::model::{Model, Network, Weights};
use crate::progress::Progress;

/// Of one set of pairs.
#[derive(Serialize)]
pub struct Evaluation {
    pub name: String,
    /// In the order in which each type is first met.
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

    pub(super) fn of_pairs(name: &str, model: &Model, corpus: &Corpus, pairs: &[Pair]) -> Result<Self> {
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

/// One evaluation for the pairs that are made from source folders, and one for each labelled set.
pub fn evaluate(model: &Model, data: Data, seed: u64, progress: &dyn Progress) -> Result<Vec<Evaluation>> {
    let mut corpus = Corpus::read(data, model.reads_tokens(), progress)?;
    // Nothing is trained, so no pair is lost to a split.
    corpus.projects.iter_mut().for_each(|project| project.held_out = false);
    corpus.methods.iter_mut().for_each(|method| method.held_out = false);
    let mut evaluations = vec![match &model.weights {
        Weights::Relation(network) => of_source(network.as_ref(), model, &corpus, seed, progress)?,
        Weights::LeNet(network) => of_source(network.as_ref(), model, &corpus, seed, progress)?,
    }];
    for (name, pairs) in &corpus.labelled {
        evaluations.push(Evaluation::of_pairs(name, model, &corpus, pairs)?);
    }
    evaluations.retain(|evaluation| !evaluation.types.is_empty());
    ensure!(!evaluations.is_empty(), "there is nothing to measure: give folders of Java source, or of labelled pairs");
    Ok(evaluations)
}

fn of_source<N: Network>(
    network: &N,
    model: &Model,
    corpus: &Corpus,
    seed: u64,
    progress: &dyn Progress,
) -> Result<Evaluation> {
    let is_source = |method: &Method| corpus.projects[method.project].is_source;
    let mut examples = examples::unlabelled::<N>(corpus, is_source, seed, progress)?;
    examples.sort_by_cached_key(|example| example.source);
    let scores = network.scores(&examples, |example| example.image.clone(), &model.processor)?;
    let scored = examples.iter().zip(&scores).map(|(example, scores)| {
        let scored = Scored { score: scores.at(example.placement), is_clone: example.source.is_clone() };
        (example.source.describe(), scored)
    });
    Ok(Evaluation::new("pairs made from the source", model.threshold, scored))
}
