//! The rules: change + index + model → findings. Knows nothing of terminals or GitHub.

mod advice;
mod block_groups;
mod blocks;
mod comparison;
mod copied_file;
mod edit;
mod essence;
mod explain;
mod finding;
mod freshness;
mod graph;
mod groups;
mod history;
mod inspect;
mod label;
mod lineage;
mod missed_edit;
mod missed_rename;
mod retrieval;
mod significance;
mod sources;
mod text;
mod version;
mod wording;

use std::cmp::Reverse;
use std::collections::BTreeSet;

use anyhow::Result;
use bstr::{BStr, ByteSlice};
use rayon::prelude::*;

pub use comparison::Rename;
pub use finding::{Advice, Detail, Finding, Leftover, Match, Rule, keys};
pub use history::History;
pub use inspect::{Inspection, Judged, Spot};
pub use label::Label;
pub use retrieval::{candidates, sketch};
pub use sources::openings;
pub use wording::Style;

use crate::config::Config;
use crate::excerpt::{CloneKind, Difference, Excerpt};
use crate::index::{Damaged, Index};
use crate::model::Model;
use crate::progress::Progress;
use crate::scope::{Scope, Unchecked, UncheckedMethods};
use crate::site::{CodeId, Site};
use crate::snapshot::Files;
use copied_file::CopiedFiles;
use graph::Graph;
use groups::Group;

pub struct Detector<'a> {
    /// Of the head snapshot.
    pub index: &'a Index,
    pub model: &'a Model,
    pub files: &'a dyn Files,
    pub scope: &'a Scope,
    pub config: &'a Config,
    /// For what only the work tree can tell, and the index therefore cannot leave out.
    pub checks_file: &'a (dyn Fn(&BStr) -> bool + Sync),
    pub progress: &'a dyn Progress,
}

#[derive(Default)]
pub struct Detected {
    pub findings: Vec<Finding>,
    /// The clones that were found, and not reported because they are mirrors or accepted.
    pub unchecked: UncheckedMethods,
}

impl Detector<'_> {
    /// The duplication that the head has and no base had, and what the change forgot in copies.
    pub fn in_change(&self, history: &History) -> Result<Detected> {
        let rules = self.config.rules;
        let mut detected = Detected::default();
        if rules.clone || rules.missed_rename || rules.copied_file {
            detected = self.in_new_code(history)?;
        }
        if rules.missed_edit {
            detected.findings.extend(missed_edit::find(history, self)?);
        }
        Ok(Detected { findings: ordered(detected.findings), ..detected })
    }

    fn in_new_code(&self, history: &History) -> Result<Detected> {
        let (rules, written) = (self.config.rules, history.written_code(self.config.min_block_tokens));
        let mut unchecked = UncheckedMethods::default();
        let mut groups = self.groups(written, history, |_| true, &mut unchecked)?;
        let mut findings = if rules.missed_rename { missed_rename::find(&groups, self.files)? } else { Vec::new() };
        findings.retain(|finding| !self.scope.pairs.is_accepted(&finding.location, &finding.first_match().site));
        let copied =
            if rules.copied_file { CopiedFiles::find(&groups, history, self)? } else { CopiedFiles::default() };
        unchecked.add(Unchecked::Accepted, copied.accepted_methods);
        if rules.clone {
            if !copied.is_empty() {
                // What a copied file's method led needs another leader.
                let rest = groups.iter().flat_map(Group::arrivals).filter(|site| !copied.tells_of(site));
                let rest = BTreeSet::from_iter(rest.map(|site| site.code));
                let is_left = |site: &Site| !copied.tells_of(site);
                groups = self.groups(rest.into_iter().collect(), history, is_left, &mut UncheckedMethods::default())?;
                groups.iter_mut().for_each(|group| group.matches.retain(|other| !copied.tells_of(&other.site)));
                groups.retain(|group| !group.matches.is_empty());
            }
            findings.extend(self.clones(groups, history, &mut unchecked)?);
        }
        findings.extend(copied.findings);
        Ok(Detected { findings, unchecked })
    }

    /// Every group of clones with a member that is `wanted`.
    pub fn in_snapshot(&self, wanted: impl Fn(&Site) -> bool + Sync) -> Result<Detected> {
        if !self.config.rules.clone {
            return Ok(Detected::default());
        }
        let (history, mut unchecked) = (History::default(), UncheckedMethods::default());
        let groups = self.groups(self.index.codes()?, &history, wanted, &mut unchecked)?;
        let findings = ordered(self.clones(groups, &history, &mut unchecked)?);
        Ok(Detected { findings, unchecked })
    }

    /// Accepted pairs are taken out only now, after grouping. Accepting one finding thus cannot uncover another.
    fn clones(&self, groups: Vec<Group>, history: &History, unchecked: &mut UncheckedMethods) -> Result<Vec<Finding>> {
        let all = groups.len();
        let groups: Vec<Group> =
            groups.into_iter().filter_map(|group| group.without_accepted(&self.scope.pairs)).collect();
        unchecked.add(Unchecked::Accepted, all - groups.len());
        explain::explain(&groups, history, self.files)
    }

    fn groups(
        &self,
        codes: Vec<CodeId>,
        history: &History,
        wanted: impl Fn(&Site) -> bool + Sync,
        unchecked: &mut UncheckedMethods,
    ) -> Result<Vec<Group>> {
        let graph = Graph::build(self, codes, history, wanted)?;
        let (mut groups, mirrors) = groups::group(&graph, history, self)?;
        unchecked.add(Unchecked::Mirror, mirrors);
        let of_blocks = block_groups::group(&graph, &groups, history, self)?;
        groups.extend(of_blocks);
        Ok(groups)
    }

    /// The checked methods with this code.
    fn sites(&self, code: CodeId) -> Result<impl Iterator<Item = Site>, Damaged> {
        Ok(self.index.sites(code)?.into_iter().filter(|site| (self.checks_file)(site.path.as_bstr())))
    }
}

/// Likely bugs first, then by the code that a fix would remove.
fn ordered(mut findings: Vec<Finding>) -> Vec<Finding> {
    findings.par_sort_by(|a, b| {
        let rank = |finding: &Finding| (!finding.rule().is_bug(), Reverse(finding.duplicated_tokens));
        rank(a).cmp(&rank(b)).then_with(|| a.location.position().cmp(&b.location.position()))
    });
    findings
}
