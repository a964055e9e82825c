//! `copied-file`: the clones between a new file and an old one become one finding.

use std::collections::BTreeMap;

use anyhow::{Context, Result};
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::labels::labels;
use crate::finding::{Acceptance, CloneKind, Detail, DropReason, Finding, Match, Place, Rule};
use crate::lang::{CodeId, ParsedFile};
use crate::matching::{Graph, Group, Matcher, Occurrence};
use crate::reuse::{ReuseLanguage, excerpts, judge_alone};
use crate::site::MethodSite;
use crate::source::SourceFile;

const MIN_METHODS: usize = 3;
/// Of a method's originals, no more are counted towards the file that it came from.
const MAX_ORIGINALS: usize = 64;

#[derive(Default)]
pub(super) struct CopiedFiles {
    pub findings: Vec<Finding>,
    /// How many methods stand in copied files whose clones are all accepted.
    pub accepted_methods: usize,
    /// For each copied file, the identities of the methods that its finding stands for.
    covered: FxHashMap<SourceFile, FxHashSet<u64>>,
}

/// A method or block of a new file, with one of its originals.
#[derive(Clone, Copy)]
struct CopiedCode<'a> {
    copy: &'a Occurrence,
    original: &'a Occurrence,
    group: &'a Group,
}

impl CopiedFiles {
    pub fn find(matcher: &Matcher, groups: &[Group]) -> Result<Self> {
        let mut by_new_file: BTreeMap<&SourceFile, Vec<(&Occurrence, &Group)>> = BTreeMap::new();
        for group in groups {
            for copy in group.arrivals().filter(|copy| matcher.history.adds_file(copy.method.path())) {
                by_new_file.entry(copy.file()).or_default().push((copy, group));
            }
        }
        let candidates = by_new_file.into_par_iter().filter_map(|(_, copies)| from_likeliest_source(&copies));
        let judged = candidates.map(|copied| Ok((finding(matcher, &copied)?, copied))).collect::<Result<Vec<_>>>()?;

        let mut all = Self::default();
        let mut finding_of_source: FxHashMap<&SourceFile, usize> = FxHashMap::default();
        for (finding, copied) in judged {
            let Some(finding) = finding else { continue };
            let identities = copied.iter().map(|code| code.copy.method.name.identity);
            all.covered.insert(finding.location.file.clone(), identities.collect());
            if copied.iter().all(|code| is_accepted(code.group, matcher)) {
                all.accepted_methods += copied.len();
                matcher.dropped.pair(Rule::CopiedFile, DropReason::Accepted, || {
                    [finding.location.clone(), finding.first_match().place.clone()]
                });
                continue;
            }
            let number = *finding_of_source.entry(copied[0].original.file()).or_insert(all.findings.len());
            match all.findings.get_mut(number) {
                Some(first) => join(first, finding),
                None => all.findings.push(finding),
            }
        }
        Ok(all)
    }

    pub fn is_empty(&self) -> bool {
        self.covered.is_empty()
    }

    /// Groups the clones that the copied files do not stand for. A group that one of their methods led needs another leader.
    pub fn other_groups(&self, matcher: &Matcher, graph: &mut Graph, groups: &[Group]) -> Result<Vec<Group>> {
        for Group { leader, matches } in groups {
            for other in matches.iter().filter(|other| self.covers(&leader.method) || self.covers(&other.code.method)) {
                matcher.dropped.pair(Rule::Clone, DropReason::AlreadyReported, || [leader.place(), other.code.place()]);
            }
        }
        let arrivals = groups.iter().flat_map(Group::arrivals).map(|arrival| &arrival.method);
        let remaining: FxHashSet<CodeId> =
            arrivals.filter(|method| !self.covers(method)).map(|method| method.code).collect();
        graph.retain_subjects(|method| remaining.contains(&method.code) && !self.covers(method));
        let groups = matcher.groups(graph)?.groups.into_iter();
        Ok(groups.filter_map(|group| group.retain_matches(|_, other| !self.covers(&other.method))).collect())
    }

    fn covers(&self, method: &MethodSite) -> bool {
        self.covered.get(&method.file).is_some_and(|identities| identities.contains(&method.name.identity))
    }
}

/// Takes the copies in one new file, and returns those whose original is in the old file that has the most.
fn from_likeliest_source<'a>(copies: &[(&'a Occurrence, &'a Group)]) -> Option<Vec<CopiedCode<'a>>> {
    let mut by_source: BTreeMap<&SourceFile, Vec<CopiedCode>> = BTreeMap::new();
    for &(copy, group) in copies {
        for other in
            group.matches.iter().take(MAX_ORIGINALS).filter(|other| !other.is_peer && other.code.file() != copy.file())
        {
            let listed = by_source.entry(other.code.file()).or_default();
            if listed.last().is_none_or(|last| !std::ptr::eq(last.copy, copy)) {
                listed.push(CopiedCode { copy, original: &other.code, group });
            }
        }
    }
    let identical =
        |copied: &[CopiedCode]| copied.iter().filter(|code| code.copy.method.code == code.original.method.code).count();
    // The order is reversed so that the first path wins a tie.
    by_source.into_values().rev().max_by_key(|copied| (copied_methods(copied), identical(copied)))
}

/// Counts the old file's methods, since three copies of one method do not make a copied file.
fn copied_methods(copied: &[CopiedCode]) -> usize {
    let whole = copied.iter().filter(|code| code.copy.block.is_none());
    whole.map(|code| code.original.method.name.identity).collect::<FxHashSet<_>>().len()
}

fn is_accepted(group: &Group, matcher: &Matcher) -> bool {
    group.matches.iter().all(|other| matcher.scope.pairs.is_accepted(&group.leader.method, &other.code.method))
}

fn finding(matcher: &Matcher, copied: &[CopiedCode]) -> Result<Option<Finding>> {
    let CopiedCode { copy, original, .. } = copied[0];
    let methods = copied_methods(copied);
    if methods < MIN_METHODS {
        // With one method in common, nobody would ask why the file is not called a copy.
        if methods > 1 {
            matcher.dropped.methods(Rule::CopiedFile, DropReason::TooFewMethods, &copy.method, &original.method);
        }
        return Ok(None);
    }
    let (new_file, old_file) =
        (matcher.head.files.parse_known(copy.file())?, matcher.head.files.parse_known(original.file())?);
    let (location, source) = (Place::of_file(copy.file(), &new_file), Place::of_file(original.file(), &old_file));
    let texts = [old_file.text(), new_file.text()];
    let language =
        ReuseLanguage::of_file(copy.method.path()).context("whole files of this language cannot be compared")?;
    let Some(score) = judge_alone(texts, language)? else {
        matcher.dropped.pair(Rule::CopiedFile, DropReason::FilesDiffer, || [location, source]);
        return Ok(None);
    };

    let [mut in_original, mut in_copy] = excerpts(texts, language);
    let class_name = |file: &ParsedFile| file.classes().first().map_or(0..0, |class| file.tokens()[class.name].span());
    (in_original.focus, in_copy.focus) = (class_name(&old_file), class_name(&new_file));
    let mut acceptances: Vec<Acceptance> = copied.iter().map(|code| acceptance(code.group)).collect();
    acceptances.sort();
    acceptances.dedup();
    Ok(Some(Finding {
        detail: Detail::CopiedFile { methods, acceptances },
        kind: CloneKind::of_files(&in_original, &in_copy),
        labels: labels((&location, &new_file), (&source, &old_file)),
        location,
        line: new_file.line_at(in_copy.focus.start),
        matches: vec![Match::original(source, score)],
        duplicated_tokens: copied.iter().map(|code| code.copy.span().tokens.len()).sum(),
        renames: Vec::new(),
        copy: in_copy,
        original: in_original,
        // The network judged the file's methods, and not the file.
        picture: None,
    }))
}

fn acceptance(group: &Group) -> Acceptance {
    let others = group.matches.iter().map(|other| other.code.method.name.qualified());
    Acceptance::new(group.leader.method.name.qualified(), others.collect())
}

/// Copies of one file that arrive together make one finding.
fn join(first: &mut Finding, further: Finding) {
    if let Detail::CopiedFile { acceptances, .. } = &mut first.detail {
        acceptances.extend(further.acceptances());
    }
    first.duplicated_tokens += further.duplicated_tokens;
    first.matches.push(Match {
        score: further.first_match().score,
        place: further.location,
        is_peer: true,
        copied_to: None,
    });
}
