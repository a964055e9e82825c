//! The methods by which `clonebot reuse` can tell re-use.

use serde::Serialize;

use super::{Viewer, Views};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, clap::ValueEnum)]
#[serde(rename_all = "kebab-case")]
pub enum Strategy {
    /// Rare token n-grams, measured against each file's other neighbours
    #[default]
    Relative,
    /// The paper's run 1: the lexical view, from 0.5
    Lexical,
    /// Its run 2: the weighted sum of the lexical and structural views, from 0.5
    Weighted,
    /// Its run 3: a decision tree over all views
    Tree,
    /// The track's baseline: character 3-grams, above 0.95
    Baseline,
}

impl Strategy {
    const LEXICAL_THRESHOLD: f32 = 0.5;
    const BASELINE_THRESHOLD: f32 = 0.95;
    /// A relative score this high needs no second opinion.
    const MIN_CERTAIN_SCORE: f32 = 0.99;
    pub(super) const WEIGHTED_THRESHOLD: f32 = 0.5;
    pub const ALL: [Self; 5] = [Self::Relative, Self::Lexical, Self::Weighted, Self::Tree, Self::Baseline];

    /// Files that use one rare library for different work stand out too. They do not read alike, so the lexical view
    /// has to agree.
    pub fn is_confirmed(relative_score: f32, views: &Views) -> bool {
        relative_score >= Self::MIN_CERTAIN_SCORE || views.lexical >= Self::LEXICAL_THRESHOLD
    }

    /// Returns a score if one of the paper's methods calls the pair re-use. A tree gives no score, so the weighted
    /// sum ranks its pairs.
    pub fn verdict(self, viewer: &Viewer, other: usize, views: &Views, tree: &impl Fn(&Views) -> bool) -> Option<f32> {
        match self {
            Self::Relative => None,
            Self::Lexical => Some(views.lexical).filter(|&score| score >= Self::LEXICAL_THRESHOLD),
            Self::Weighted => Some(views.weighted_sum()).filter(|&score| score >= Self::WEIGHTED_THRESHOLD),
            Self::Tree => tree(views).then(|| views.weighted_sum()),
            Self::Baseline => Some(viewer.baseline(other)).filter(|&score| score > Self::BASELINE_THRESHOLD),
        }
    }
}
