//! The rules, each in a file of its own. They turn what matching found into findings.

mod advice;
mod clone;
mod copied_file;
mod labels;
mod missed_edit;
mod missed_rename;
#[cfg(test)]
mod tests;

use std::cmp::Reverse;

use anyhow::Result;
use copied_file::CopiedFiles;
use rayon::prelude::*;

use crate::config::{Rules, Unchecked, UncheckedMethods};
use crate::finding::Finding;
use crate::matching::{Graph, Groups, Matcher};
use crate::model::{Picture, Sketch};
use crate::site::MethodSite;
use crate::support::Progress;

/// Runs the rules that the configuration has switched on.
pub struct Checker<'a> {
    pub matcher: Matcher<'a>,
    /// Whether each finding gets the picture that the network saw, which only the HTML report shows.
    pub with_pictures: bool,
    pub progress: &'a dyn Progress,
}

#[derive(Default)]
pub struct Checked {
    pub findings: Vec<Finding>,
    /// The clones that were found, and not reported because they are mirrors or accepted.
    pub unchecked: UncheckedMethods,
}

impl Checker<'_> {
    /// Finds the duplication that the head has and no base had, and what the change forgot in copies.
    pub fn check_change(&self) -> Result<Checked> {
        // Every switch is named here, so that a new rule cannot be forgotten.
        let Rules { clone, missed_rename, copied_file, missed_edit, partial_clone: _ } = self.matcher.scope.rules;
        let mut checked = Checked::default();
        if clone || missed_rename || copied_file {
            self.check_new_code(&mut checked)?;
        }
        if missed_edit {
            checked.findings.extend(missed_edit::find(self)?);
        }
        sort(&mut checked.findings);
        Ok(checked)
    }

    /// Finds every group of clones with a member that is `wanted`.
    pub fn check_snapshot(&self, wanted: impl Fn(&MethodSite) -> bool + Sync) -> Result<Checked> {
        let matcher = &self.matcher;
        let mut checked = Checked::default();
        if matcher.scope.rules.clone {
            let graph = Graph::build(matcher, &matcher.head.index.codes()?, wanted, self.progress)?;
            let Groups { groups, mirrors } = matcher.groups(&graph)?;
            drop(graph);
            checked.unchecked.add(Unchecked::Mirror, mirrors);
            clone::report(self, groups, &mut checked)?;
        }
        sort(&mut checked.findings);
        Ok(checked)
    }

    /// Runs the rules that read groups of new copies.
    ///
    /// The order matters. `missed-rename` sees every group, also those inside a copied file. `clone` comes last, and
    /// gets only the groups that no `copied-file` finding stands for.
    fn check_new_code(&self, checked: &mut Checked) -> Result<()> {
        let matcher @ Matcher { history, scope, .. } = &self.matcher;
        let mut graph = Graph::build(matcher, &history.written_code(scope.min_block_tokens), |_| true, self.progress)?;
        let Groups { mut groups, mirrors } = matcher.groups(&graph)?;
        checked.unchecked.add(Unchecked::Mirror, mirrors);
        if scope.rules.missed_rename {
            checked.findings.extend(missed_rename::find(self, &groups)?);
        }
        let copied =
            if scope.rules.copied_file { CopiedFiles::find(matcher, &groups)? } else { CopiedFiles::default() };
        if scope.rules.clone {
            if !copied.is_empty() {
                groups = copied.other_groups(matcher, &mut graph, &groups)?;
            }
            clone::report(self, groups, checked)?;
        }
        checked.unchecked.add(Unchecked::Accepted, copied.accepted_methods);
        checked.findings.extend(copied.findings);
        Ok(())
    }

    fn picture(&self, a: &Sketch, b: &Sketch) -> Result<Option<Picture>> {
        if self.with_pictures { self.matcher.model.picture(a, b).map(Some) } else { Ok(None) }
    }
}

/// Likely bugs come first, and then the findings whose fix would remove the most code.
fn sort(findings: &mut [Finding]) {
    let rank = |finding: &Finding| (!finding.rule().is_bug(), Reverse(finding.duplicated_tokens));
    findings.par_sort_by(|a, b| rank(a).cmp(&rank(b)).then_with(|| a.location.position().cmp(&b.location.position())));
}
