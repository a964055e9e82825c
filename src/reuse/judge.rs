//! Holds what `clonebot train` learns from labelled files: the default method's weights, and the paper's trees.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};

use super::margins::Margins;
use super::{ReuseLanguage, Views};
use crate::model::envelope::{self, Architecture, DAMAGED, Envelope};

/// A pair whose token kinds stand out this far is a renamed copy, in a collection of any size.
const RENAMED_MARGIN: f32 = 0.55;

#[derive(Serialize, Deserialize)]
pub struct Judge {
    /// The weights and the bias are those of a logistic regression on the margins.
    pub weights: Margins,
    pub bias: f32,
    /// Files are more often similar by chance in a larger collection. Past the size that was trained on, the log of
    /// the odds falls by `growth` for each factor of e.
    pub trained_files: usize,
    pub growth: f32,
    pub languages: BTreeMap<ReuseLanguage, OfLanguage>,
}

#[derive(Serialize, Deserialize)]
pub struct OfLanguage {
    /// This is the highest margin of written tokens that any unrelated pair had in training. A higher one counts as
    /// re-use.
    pub highest_unrelated: f32,
    /// The root comes first, and children come after their parent.
    pub tree: Vec<TreeNode>,
}

#[derive(Serialize, Deserialize)]
#[serde(untagged)]
pub enum TreeNode {
    Split { view: usize, at: f32, below: usize, above: usize },
    Leaf { is_reuse: bool },
}

impl Judge {
    pub const THRESHOLD: f32 = 0.5;

    pub fn embedded() -> Result<Self> {
        Self::from_bytes(include_bytes!("../../model/reuse.model"))
    }

    pub fn load(path: &Path) -> Result<Self> {
        envelope::load(path, Self::from_bytes)
    }

    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        Envelope { architecture: Architecture::Reuse, threshold: Self::THRESHOLD, content: &serde_json::to_vec(self)? }
            .to_bytes()
    }

    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        let Envelope { architecture, content, .. } = Envelope::open(bytes)?;
        ensure!(architecture == Architecture::Reuse, "it judges methods, and not whole files");
        let judge: Self = serde_json::from_slice(content).context(DAMAGED)?;
        ensure!(judge.languages.values().all(|language| is_valid_tree(&language.tree)), DAMAGED);
        Ok(judge)
    }

    /// Returns the log of the odds of re-use, before the size of the collection is allowed for.
    pub fn log_odds(&self, margins: Margins) -> f32 {
        self.bias + margins.iter().zip(self.weights).map(|(margin, weight)| margin * weight).sum::<f32>()
    }

    pub(super) fn score(&self, margins @ [written, kinds]: Margins, files: usize, language: ReuseLanguage) -> f32 {
        let crowding = self.growth * (files as f32 / self.trained_files as f32).ln().max(0.0);
        let highest = self.languages.get(&language).map_or(1.0, |language| language.highest_unrelated);
        // Either margin is enough alone if it is high enough, however large the collection is.
        let by_one_margin = (self.weights[0] * (written - highest)).max(self.weights[1] * (kinds - RENAMED_MARGIN));
        1.0 / (1.0 + (-by_one_margin.max(self.log_odds(margins) - crowding)).exp())
    }

    pub fn tree(&self, language: ReuseLanguage) -> Result<impl Fn(&Views) -> bool + Sync> {
        let tree = &self
            .languages
            .get(&language)
            .with_context(|| format!("the model has no tree for {}", language.name()))?
            .tree;
        Ok(move |views: &Views| {
            let mut node = 0;
            loop {
                match tree[node] {
                    TreeNode::Split { view, at, below, above } => {
                        node = if views.values()[view] <= at { below } else { above }
                    }
                    TreeNode::Leaf { is_reuse } => return is_reuse,
                }
            }
        })
    }
}

/// Whether every walk from the root ends at a leaf, and asks only for views that exist.
fn is_valid_tree(tree: &[TreeNode]) -> bool {
    let is_valid = |(position, node): (usize, &TreeNode)| match *node {
        TreeNode::Split { view, below, above, .. } => {
            view < Views::NAMES.len() && position < below.min(above) && below.max(above) < tree.len()
        }
        TreeNode::Leaf { .. } => true,
    };
    !tree.is_empty() && tree.iter().enumerate().all(is_valid)
}
