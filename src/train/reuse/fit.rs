//! Trains a [`Judge`] on labelled files.

use std::collections::BTreeMap;

use anyhow::{Result, anyhow, ensure};
use rayon::prelude::*;
use serde::Deserialize;
use smartcore::linalg::basic::arrays::Array;
use smartcore::linalg::basic::matrix::DenseMatrix;
use smartcore::linear::logistic_regression::{LogisticRegression, LogisticRegressionParameters};
use smartcore::tree::decision_tree_classifier::{
    DecisionTreeClassifier, DecisionTreeClassifierParameters, SplitCriterion,
};

use super::{Collection, collections};
use crate::reuse::{FileCandidates, Judge, OfLanguage, Profiles, ReuseLanguage, Template, TreeNode};
use crate::support::Progress;
use crate::train::DataSet;

const REGULARISATION: f64 = 0.01;
/// How chance similarity grows with a collection is estimated from this many of the highest-scoring unrelated pairs.
const TAIL: usize = 20;
const MIN_REUSED: usize = 5;
/// Of a collection's unrelated pairs, the tree sees an even sample of about this many.
const MAX_UNRELATED: usize = 100_000;

struct TreeExample {
    margins: [f32; 2],
    is_reuse: bool,
    language: ReuseLanguage,
}

pub fn fit(sets: &[DataSet], progress: &dyn Progress) -> Result<Judge> {
    let collections: Vec<Collection> =
        sets.iter().map(collections).collect::<Result<Vec<_>>>()?.into_iter().flatten().collect();
    let mut examples = Vec::new();
    for collection @ &Collection { language, .. } in &collections {
        let candidates = FileCandidates::find(&Vec::from_iter(&collection.files), &Template::default(), progress);
        for &(pair, margins) in &candidates.pairs {
            let labels = candidates.files(pair).filter_map(|files| collection.label(files));
            examples.extend(labels.map(|is_reuse| TreeExample { margins, is_reuse, language }));
        }
    }
    let unrelated = || examples.iter().filter(|example| !example.is_reuse);
    ensure!(
        unrelated().count() > TAIL && examples.len() - unrelated().count() >= MIN_REUSED,
        "too few labelled files to train on: it takes {MIN_REUSED} edited copies, and some dozens of unrelated pairs"
    );

    let (rows, labels): (Vec<_>, Vec<_>) =
        examples.iter().map(|example| (example.margins.map(f64::from).to_vec(), u8::from(example.is_reuse))).unzip();
    let settings = LogisticRegressionParameters::default().with_alpha(REGULARISATION);
    let regression = LogisticRegression::fit(&DenseMatrix::from_2d_vec(&rows)?, &labels, settings)?;
    let mut judge = Judge {
        weights: [0, 1].map(|level| *regression.coefficients().get((0, level)) as f32),
        bias: *regression.intercept().get((0, 0)) as f32,
        trained_files: collections.iter().map(|collection| collection.files.len()).max().unwrap_or(1),
        growth: 0.0,
        languages: BTreeMap::new(),
    };
    // If the tail is exponential, its highest value rises by its mean excess for each factor of e in size.
    let mut tail: Vec<f32> = unrelated().map(|example| judge.log_odds(example.margins)).collect();
    tail.sort_by(|a, b| b.total_cmp(a));
    judge.growth = tail[..TAIL].iter().map(|odds| odds - tail[TAIL]).sum::<f32>() / TAIL as f32;

    for language in ReuseLanguage::ALL {
        let own = unrelated().filter(|example| example.language == language);
        if let Some(highest_unrelated) = own.map(|example| example.margins[0]).reduce(f32::max) {
            let tree = tree(collections.iter().filter(|collection| collection.language == language))?;
            judge.languages.insert(language, OfLanguage { highest_unrelated, tree });
        }
    }
    progress.finish();
    Ok(judge)
}

/// Fits a tree that is as near to the paper's J48 as smartcore allows. It splits by entropy, has at least two pairs
/// in a leaf, and is not pruned.
fn tree<'a>(collections: impl Iterator<Item = &'a Collection<'a>>) -> Result<Vec<TreeNode>> {
    let mut table: (Vec<Vec<f32>>, Vec<u8>) = Default::default();
    for collection in collections {
        let profiles = Profiles::new(&collection.texts, collection.language);
        let stride = (collection.files.len().pow(2) / 2).div_ceil(MAX_UNRELATED);
        let examples = profiles.rows().flat_map_iter(|(a, viewer, later)| {
            later.filter_map(move |b| {
                let is_reuse = collection.label([a, b]).filter(|&is_reuse| is_reuse || (a + b) % stride.max(1) == 0)?;
                Some((viewer.views(b).values().to_vec(), u8::from(is_reuse)))
            })
        });
        table.par_extend(examples);
    }
    let (rows, labels) = table;
    if !labels.contains(&1) || !labels.contains(&0) {
        return Ok(vec![TreeNode::Leaf { is_reuse: labels.contains(&1) }]);
    }
    let settings =
        DecisionTreeClassifierParameters::default().with_criterion(SplitCriterion::Entropy).with_min_samples_leaf(2);
    let fitted = DecisionTreeClassifier::fit(
        &DenseMatrix::from_2d_vec(&rows)?,
        &labels,
        DecisionTreeClassifierParameters { seed: Some(1), ..settings },
    )?;
    // smartcore shows its nodes only to serde. They are copied into our own type, so that a model file outlives
    // smartcore's layout.
    let Fitted { nodes } = serde_json::from_value(serde_json::to_value(fitted)?)
        .map_err(|error| anyhow!("the tree cannot be read: {error}"))?;
    let node = |node: FittedNode| match (node.split_value, node.true_child, node.false_child) {
        (Some(at), Some(below), Some(above)) => TreeNode::Split { view: node.split_feature, at, below, above },
        _ => TreeNode::Leaf { is_reuse: node.output == 1 },
    };
    Ok(nodes.into_iter().map(node).collect())
}

#[derive(Deserialize)]
struct Fitted {
    nodes: Vec<FittedNode>,
}

#[derive(Deserialize)]
struct FittedNode {
    output: usize,
    split_feature: usize,
    split_value: Option<f32>,
    true_child: Option<usize>,
    false_child: Option<usize>,
}
