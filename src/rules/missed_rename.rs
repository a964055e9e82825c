//! `missed-rename`: a new copy renames something everywhere but in one place.

use anyhow::Result;
use rustc_hash::{FxHashMap, FxHashSet};

use super::Checker;
use super::labels::labels;
use crate::finding::{Detail, DropReason, Finding, Leftover, Match, NotLeftOver, Place, PlaceKind, Rule};
use crate::lang::{Fragment, ParsedFile, Role, Spelling, TokenKind};
use crate::matching::{Comparison, Group, GroupMatch, Marking, Occurrence, PairedToken};
use crate::site::ParsedFiles;

/// No more of a group's members are read.
const MAX_MEMBERS: usize = 8;
/// A name that was replaced less often may well stand for two things.
const MIN_RENAMED: usize = 3;
/// A longer line is not offered as a fix.
const MAX_LINE_BYTES: usize = 1000;

/// The leader of a group, or one of its matches.
struct GroupMember<'a> {
    code: &'a Occurrence,
    /// Its score against the leader, unless it is the leader.
    score: Option<f32>,
    arrived: bool,
}

/// A finding, and whether its pair is accepted.
struct MissedRename {
    finding: Finding,
    is_accepted: bool,
}

pub(super) fn find(checker: &Checker, groups: &[Group]) -> Result<Vec<Finding>> {
    let missed = checker.matcher.head.files.map_with_files(
        groups,
        |group| members(group).iter().map(|member| member.code.file()).collect(),
        |group, files| check_group(checker, group, files),
    )?;
    let (mut findings, mut methods) = (Vec::new(), FxHashSet::default());
    for MissedRename { finding, is_accepted } in missed.into_iter().flatten() {
        let is_first_in_method = methods.insert((finding.location.file.clone(), finding.location.identity()));
        if is_first_in_method && !is_accepted {
            findings.push(finding);
        } else {
            let reason = if is_accepted { DropReason::Accepted } else { DropReason::AlreadyReported };
            checker
                .matcher
                .dropped
                .pair(Rule::MissedRename, reason, || [finding.location.clone(), finding.first_match().place.clone()]);
        }
    }
    Ok(findings)
}

fn matches_of_leader(group: &Group) -> impl Iterator<Item = &GroupMatch> {
    group.matches.iter().filter(|other| other.copied_to.is_none())
}

fn members(group: &Group) -> Vec<GroupMember<'_>> {
    let mut members = vec![GroupMember { code: &group.leader, score: None, arrived: true }];
    for other in matches_of_leader(group).take(MAX_MEMBERS - 1) {
        members.push(GroupMember { code: &other.code, score: Some(other.score), arrived: other.is_peer });
    }
    members
}

/// Each copy that arrived is compared with the member that it is most like, which it was likely pasted from.
fn check_group(checker: &Checker, group: &Group, files: &ParsedFiles) -> Result<Vec<MissedRename>> {
    let members = members(group);
    for unread in matches_of_leader(group).skip(MAX_MEMBERS - 1) {
        let places = || [group.leader.place(), unread.code.place()];
        checker.matcher.dropped.pair(Rule::MissedRename, DropReason::TooManyCopies, places);
    }
    let fragments = members.iter().map(|member| member.code.find_in(files.get(member.code.file())));
    let fragments = fragments.collect::<Result<Vec<_>>>()?;
    let same_tokens = |comparison: &Comparison| comparison.paired_tokens().count() - comparison.in_copy.renamed.len();
    let mut missed = Vec::new();
    for (own, copy) in members.iter().enumerate().filter(|(_, member)| member.arrived) {
        // The order is reversed so that the earlier member wins a tie.
        let others = (0..members.len()).rev().filter(|&other| other != own);
        let compared = others.map(|other| (&members[other], Comparison::new(fragments[other], fragments[own])));
        let Some((original, comparison)) = compared.max_by_key(|(_, comparison)| same_tokens(comparison)) else {
            continue;
        };
        let Some(score) = original.score.or(copy.score) else { continue };
        match find_leftover(&comparison) {
            Ok(kept) => missed.push(MissedRename {
                finding: Finding {
                    picture: checker.picture(&copy.code.sketch, &original.code.sketch)?,
                    ..finding(copy.code, original.code, score, &comparison, kept)
                },
                is_accepted: checker.matcher.scope.pairs.is_accepted(&copy.code.method, &original.code.method),
            }),
            Err(Some(reason)) => {
                let places = || [copy.code.place(), original.code.place()];
                checker.matcher.dropped.pair(Rule::MissedRename, DropReason::NotLeftOver(reason), places);
            }
            Err(None) => {}
        }
    }
    Ok(missed)
}

fn finding(copy: &Occurrence, original: &Occurrence, score: f32, comparison: &Comparison, kept: KeptName) -> Finding {
    let KeptName { tokens, expected, renamed } = kept;
    let (in_copy, in_original) =
        (tokens.copy.token..tokens.copy.token + 1, tokens.original.token..tokens.original.token + 1);
    let (copy_file, original_file) = (comparison.copy.file, comparison.original.file);
    let location = Place::in_method(&copy.method, PlaceKind::Token, copy_file.span(&in_copy));
    let other = Place::in_method(&original.method, PlaceKind::Token, original_file.span(&in_original));
    let only_renames = |marking: &Marking| Marking { differences: Vec::new(), ..marking.clone() };
    Finding {
        detail: Detail::MissedRename(Leftover {
            name: copy_file.written(in_copy.start).to_owned(),
            expected: expected.to_owned(),
            renamed,
            fixed_line: line_with_token_replaced(copy_file, in_copy.start, expected),
        }),
        kind: comparison.kind(),
        labels: labels((&location, copy_file), (&other, original_file)),
        line: location.first_line(),
        location,
        matches: vec![Match::original(other, score)],
        duplicated_tokens: copy.span().tokens.len(),
        renames: Vec::new(),
        copy: only_renames(&comparison.in_copy).excerpt(comparison.copy, &in_copy),
        original: only_renames(&comparison.in_original).excerpt(comparison.original, &in_original),
        picture: None,
    }
}

/// The one use of a name that a copy did not replace.
struct KeptName<'a> {
    tokens: PairedToken,
    expected: &'a str,
    /// How often the name was replaced.
    renamed: usize,
}

/// On failure, it gives the reason against the first name that was kept once and replaced elsewhere, if there is one.
fn find_leftover<'a>(comparison: &Comparison<'a>) -> Result<KeptName<'a>, Option<NotLeftOver>> {
    let Comparison { original, copy, .. } = *comparison;
    let old_name = |pair: &PairedToken| original.file.written(pair.original.token);
    let new_name = |pair: &PairedToken| copy.file.written(pair.copy.token);
    // Types do not count. One type is replaced by several often enough, and the compiler finds the slips.
    let is_name = |pair: &PairedToken| {
        matches!(pair.original.word.role(), Role::Variable | Role::Call | Role::Member)
            && copy.file.kind(pair.copy.token) == Some(TokenKind::Identifier)
    };
    let uses: Vec<PairedToken> = comparison.paired_tokens().filter(is_name).collect();
    let mut uses_by_old_name: FxHashMap<&str, Vec<PairedToken>> = FxHashMap::default();
    for pair in &uses {
        uses_by_old_name.entry(old_name(pair)).or_default().push(*pair);
    }
    let (in_original, in_copy) = (count_tokens(original), count_tokens(copy));

    let mut first_objection = None;
    for kept in &uses {
        let name = old_name(kept);
        if new_name(kept) != name || in_copy.get(name) != Some(&1) || copy.file.declares(kept.copy.token) {
            continue;
        }
        let others: Vec<&PairedToken> =
            uses_by_old_name[name].iter().filter(|other| other.copy.token != kept.copy.token).collect();
        let Some(expected) = others.first().map(|other| new_name(other)) else { continue };
        let setting = |pair: &PairedToken| (pair.original.word.role(), qualifier(original.file, pair.original.token));
        let keeps_role = |pair: &&PairedToken| pair.original.word.role() == pair.copy.word.role();
        let objection = if others.len() < MIN_RENAMED {
            NotLeftOver::RenamedTooSeldom
        } else if others.iter().any(|other| new_name(other) != expected) {
            NotLeftOver::RenamedInSeveralWays
        } else if others.iter().all(|other| setting(other) != setting(kept)) || !others.iter().all(keeps_role) {
            NotLeftOver::OtherThing
        } else if in_original.contains_key(expected) {
            NotLeftOver::NewNameInOriginal
        } else if in_copy.get(expected) >= in_original.get(name) {
            NotLeftOver::Repeated
        } else {
            return Ok(KeptName { tokens: *kept, expected, renamed: others.len() });
        };
        first_objection.get_or_insert(objection);
    }
    Err(first_objection)
}

/// Counts how often each token is written, in a block or in a method's parameters and body.
fn count_tokens<'a>(code: Fragment<'a>) -> FxHashMap<&'a str, usize> {
    let start = if code.is_whole() { code.method.parameters.start } else { code.tokens().start };
    let mut counts = FxHashMap::default();
    for at in start..code.tokens().end {
        *counts.entry(code.file.written(at)).or_default() += 1;
    }
    counts
}

/// Returns what stands before the dot, if there is one.
fn qualifier(file: &ParsedFile, token: usize) -> Option<Spelling<'_>> {
    let is_qualified = matches!(file.kind_before(token, 1), Some(TokenKind::Dot | TokenKind::ColonColon));
    if is_qualified { Some(file.spelling(token.checked_sub(2)?)) } else { None }
}

/// Returns `None` where writing the line back could change more than the token.
fn line_with_token_replaced(file: &ParsedFile, token: usize, name: &str) -> Option<String> {
    let span = file.tokens()[token].span();
    let before = file.text()[..span.start].rsplit('\n').next()?;
    let after = file.text()[span.end..].split('\n').next()?;
    let line = format!("{before}{name}{}", after.strip_suffix('\r').unwrap_or(after));
    (line.len() <= MAX_LINE_BYTES && !line.contains(char::REPLACEMENT_CHARACTER)).then_some(line)
}
