//! `copied-file`: the clones between a new file and an old one become one finding.

use std::collections::BTreeMap;

use anyhow::Result;
use bstr::BString;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::groups::Group;
use super::label::labels;
use super::sources::parse;
use super::wording::acceptance_of;
use super::{CloneKind, Detail, Detector, Finding, History, Match};
use crate::reuse::{Language, excerpts, judge_alone};
use crate::site::Site;
use crate::snapshot::Files;
use crate::syntax::JavaFile;

const LEAST_METHODS: usize = 3;
/// Of a method's originals, no more are counted towards a source.
const MOST_SOURCES: usize = 64;

#[derive(Default)]
pub(super) struct CopiedFiles {
    pub findings: Vec<Finding>,
    /// How many methods stand in copied files whose clones are all accepted.
    pub accepted_methods: usize,
    /// By file, the identities of the methods that they tell of.
    told: FxHashMap<BString, FxHashSet<u64>>,
}

/// A method or block of a new file, its original, and their group.
type Cloned<'a> = (&'a Site, &'a Site, &'a Group);

impl CopiedFiles {
    pub fn find(groups: &[Group], history: &History, detector: &Detector) -> Result<Self> {
        let Detector { files, scope, .. } = *detector;
        let mut by_file: BTreeMap<&BString, Vec<(&Site, &Group)>> = BTreeMap::new();
        for group in groups {
            for copy in group.arrivals().filter(|copy| history.adds_file(&copy.path)) {
                by_file.entry(&copy.path).or_default().push((copy, group));
            }
        }
        let sourced = by_file.into_par_iter().filter_map(|(_, copies)| from_one_source(&copies));
        let found = sourced.map(|cloned| Ok(finding(&cloned, files)?.map(|finding| (finding, cloned))));

        let mut copied = Self::default();
        let mut by_source: FxHashMap<&BString, usize> = FxHashMap::default();
        for (finding, cloned) in found.filter_map(Result::transpose).collect::<Result<Vec<_>>>()? {
            copied.told.insert(finding.location.path.clone(), cloned.iter().map(|(copy, ..)| copy.identity).collect());
            let is_accepted =
                |group: &Group| group.matches.iter().all(|other| scope.pairs.is_accepted(&group.leader, &other.site));
            if cloned.iter().all(|(.., group)| is_accepted(group)) {
                copied.accepted_methods += cloned.len();
                continue;
            }
            let number = *by_source.entry(&cloned[0].1.path).or_insert(copied.findings.len());
            match copied.findings.get_mut(number) {
                Some(first) => join(first, finding),
                None => copied.findings.push(finding),
            }
        }
        Ok(copied)
    }

    pub fn is_empty(&self) -> bool {
        self.told.is_empty()
    }

    pub fn tells_of(&self, site: &Site) -> bool {
        self.told.get(&site.path).is_some_and(|methods| methods.contains(&site.identity))
    }
}

/// Those that have an original in the file where most have one, if that is enough.
fn from_one_source<'a>(copies: &[(&'a Site, &'a Group)]) -> Option<Vec<Cloned<'a>>> {
    let mut by_source: BTreeMap<&BString, Vec<Cloned>> = BTreeMap::new();
    for &(copy, group) in copies {
        let originals =
            group.matches.iter().take(MOST_SOURCES).filter(|other| !other.is_peer && other.site.path != copy.path);
        for Match { site: original, .. } in originals {
            let listed = by_source.entry(&original.path).or_default();
            if listed.last().is_none_or(|&(last, ..)| !std::ptr::eq(last, copy)) {
                listed.push((copy, original, group));
            }
        }
    }
    let same = |cloned: &[Cloned]| cloned.iter().filter(|(copy, original, _)| copy.code == original.code).count();
    let best = by_source.into_values().rev().max_by_key(|cloned| (methods(cloned), same(cloned)));
    best.filter(|cloned| methods(cloned) >= LEAST_METHODS)
}

/// Of the source: three copies of one method are no copied file.
fn methods(cloned: &[Cloned]) -> usize {
    let whole = cloned.iter().filter(|(copy, ..)| copy.is_whole());
    whole.map(|(_, original, _)| original.identity).collect::<FxHashSet<_>>().len()
}

fn finding(cloned: &[Cloned], files: &dyn Files) -> Result<Option<Finding>> {
    let (location, source, group) = cloned[0];
    let (original, copy) = (parse(source, files)?, parse(location, files)?);
    let Some(score) = judge_alone([original.text(), copy.text()])? else { return Ok(None) };
    let [mut in_original, mut in_copy] = excerpts([original.text(), copy.text()], Language::Java);
    let name = |file: &JavaFile| file.owners().first().map_or(0..0, |class| file.tokens()[class.name].span());
    (in_original.focus, in_copy.focus) = (name(&original), name(&copy));
    let of_group = |group: &Group| acceptance_of(&group.leader, group.matches.iter().map(|other| &other.site));
    let mut acceptances: Vec<String> = cloned.iter().map(|(.., group)| of_group(group)).collect();
    acceptances.sort();
    acceptances.dedup();
    Ok(Some(Finding {
        detail: Detail::CopiedFile { methods: methods(cloned), acceptance: acceptances.join("\n") },
        kind: CloneKind::of_files(&in_original, &in_copy),
        labels: labels([(&whole(location, &copy), &copy), (&whole(source, &original), &original)]),
        location: whole(location, &copy),
        line: copy.line_at(in_copy.focus.start),
        matches: vec![Match { site: whole(source, &original), score, is_peer: false, copied_to: None }],
        duplicated_tokens: cloned.iter().map(|(copy, ..)| copy.tokens.len()).sum(),
        renames: Vec::new(),
        copy: in_copy,
        original: in_original,
        picture: group.picture.clone(),
    }))
}

/// Copies of one file that arrive together make one finding.
fn join(first: &mut Finding, further: Finding) {
    if let (Detail::CopiedFile { acceptance, .. }, Some(more)) = (&mut first.detail, further.acceptance()) {
        *acceptance += &format!("\n{more}");
    }
    first.duplicated_tokens += further.duplicated_tokens;
    first.matches.push(Match {
        score: further.first_match().score,
        site: further.location,
        is_peer: true,
        copied_to: None,
    });
}

/// The file of a method, named as its first class.
fn whole(method: &Site, file: &JavaFile) -> Site {
    let name =
        file.owners().first().map_or_else(|| method.path.to_string(), |class| file.name(class.name).into_owned());
    let all = Site::unnamed(method.path.clone(), method.content, 0..file.tokens().len(), method.code);
    Site { name, identity: file.identity(), lines: 1..=file.line_count(), ..all }
}
