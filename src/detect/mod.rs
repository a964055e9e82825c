//! The rules: change + index + model → findings. Knows nothing of terminals or GitHub.

mod advice;
mod comparison;
mod explain;
mod finding;
mod graph;
mod groups;
mod history;
mod lineage;
mod sources;
mod version;

use anyhow::Result;
use bstr::BStr;
use rayon::prelude::*;

pub use comparison::{Difference, Rename};
pub use finding::{Advice, CloneKind, Excerpt, Finding, Match, Rule, keys};
pub use graph::{candidates, sketch};
pub use history::History;
pub use sources::openings;

use crate::index::{CodeId, Index, Site};
use crate::model::Model;
use crate::progress::Progress;
use crate::scope::PairRules;
use crate::snapshot::Files;
use graph::Graph;

pub struct Detector<'a> {
    /// Of the head snapshot.
    pub index: &'a Index,
    pub model: &'a Model,
    pub files: &'a dyn Files,
    pub pairs: &'a PairRules,
    /// For what only the work tree can tell, and the index therefore cannot leave out.
    pub checks_file: &'a (dyn Fn(&BStr) -> bool + Sync),
    pub progress: &'a dyn Progress,
}

impl Detector<'_> {
    /// The duplication that the head has and no base had.
    pub fn in_change(&self, history: &History) -> Result<Vec<Finding>> {
        self.find(history.written_code(), history, |site| history.wrote(site))
    }

    /// Every group of clones with a member that is `wanted`.
    pub fn in_snapshot(&self, wanted: impl Fn(&Site) -> bool + Sync) -> Result<Vec<Finding>> {
        self.find(self.index.codes()?, &History::default(), wanted)
    }

    /// Ordered by the code that a fix would remove.
    fn find(
        &self,
        codes: Vec<CodeId>,
        history: &History,
        is_subject: impl Fn(&Site) -> bool + Sync,
    ) -> Result<Vec<Finding>> {
        let graph = Graph::build(self, codes, is_subject)?;
        let groups = groups::group(&graph, history, self)?;
        let mut findings = explain::explain(groups, history, self.files)?;
        findings.par_sort_by(|a, b| {
            let by_size = b.duplicated_tokens.cmp(&a.duplicated_tokens);
            by_size.then_with(|| a.location.position().cmp(&b.location.position()))
        });
        Ok(findings)
    }
}
