//! `missed-rename`: a new copy renames something everywhere but in one place.

use anyhow::Result;
use rustc_hash::{FxHashMap, FxHashSet};

use super::comparison::Comparison;
use super::groups::Group;
use super::label::labels;
use super::sources::{Sources, with_sources};
use super::text::{Marking, Text};
use super::{Detail, Finding, Leftover, Match};
use crate::site::Site;
use crate::snapshot::Files;
use crate::syntax::{Kind, Role, Spelling, Word};

/// No more of a group's members are read.
const MOST_MEMBERS: usize = 8;
/// A name that was replaced less often may well stand for two things.
const LEAST_RENAMED: usize = 3;
/// A longer line is not offered as a fix.
const LONGEST_LINE: usize = 1000;

pub(super) fn find(groups: &[Group], files: &dyn Files) -> Result<Vec<Finding>> {
    let found = with_sources(groups, |group| members(group).map(|(site, _)| site).collect(), files, in_group)?;
    let mut findings: Vec<Finding> = found.into_iter().flatten().collect();
    let mut methods = FxHashSet::default();
    findings.retain(|finding| methods.insert((finding.location.path.clone(), finding.location.identity)));
    Ok(findings)
}

/// Each with the match that it is; the leader with none.
fn members(group: &Group) -> impl Iterator<Item = (&Site, Option<&Match>)> {
    let matches =
        group.matches.iter().filter(|other| other.copied_to.is_none()).map(|other| (&other.site, Some(other)));
    std::iter::once((&group.leader, None)).chain(matches).take(MOST_MEMBERS)
}

/// Each copy that arrived is held against the member that it is most like, which it was likely pasted from.
fn in_group(group: &Group, sources: &Sources) -> Result<Vec<Finding>> {
    let members =
        members(group).map(|(site, other)| Ok((site, other, sources.text(site)?))).collect::<Result<Vec<_>>>()?;
    let arrivals = members.iter().filter(|(_, other, _)| other.is_none_or(|other| other.is_peer));
    let findings = arrivals.filter_map(|&(site, own, copy)| {
        let others = members.iter().rev().filter(|(other, ..)| !std::ptr::eq(*other, site));
        let compared = others.map(|&(site, other, original)| (site, other, Comparison::new(original, copy)));
        let likeness = |comparison: &Comparison| comparison.paired.len() - comparison.markings[0].renamed.len();
        let (original, other, comparison) = compared.max_by_key(|(.., comparison)| likeness(comparison))?;
        let score = other.or(own)?.score;
        finding(site, Match { site: original.clone(), score, is_peer: false, copied_to: None }, comparison, group)
    });
    Ok(findings.collect())
}

fn finding(site: &Site, mut other: Match, comparison: Comparison, group: &Group) -> Option<Finding> {
    let [original, copy] = comparison.texts;
    let ([from, to], expected, renamed) = leftover(&comparison)?;
    let marking = |side: usize| Marking { differences: Vec::new(), ..comparison.markings[side].clone() };
    other.site = other.site.narrowed(original.file, &(from..from + 1));
    Some(Finding {
        kind: comparison.kind,
        detail: Detail::MissedRename(Leftover {
            fixed_line: with_token_replaced(copy, to, &expected),
            name: copy.file.written(to).to_owned(),
            expected,
            renamed,
        }),
        labels: labels([(site, copy.file), (&other.site, original.file)]),
        location: site.narrowed(copy.file, &(to..to + 1)),
        line: copy.line(to),
        matches: vec![other],
        duplicated_tokens: site.tokens.len(),
        renames: Vec::new(),
        copy: copy.excerpt(&(to..to + 1), &marking(1)),
        original: original.excerpt(&(from..from + 1), &marking(0)),
        picture: group.picture.clone(),
    })
}

/// One name in the original, and what the copy has in its place.
struct Use<'a> {
    word: Word,
    tokens: [usize; 2],
    names: [&'a str; 2],
}

/// The name's tokens, what it should be, and how often the rest was renamed.
fn leftover(comparison: &Comparison) -> Option<([usize; 2], String, usize)> {
    let [original, copy] = comparison.texts;
    let named = comparison.paired.iter().filter(|(word, [_, to])| {
        // One type is replaced by several often enough, and the compiler finds the slips.
        matches!(word.role(), Role::Variable | Role::Call | Role::Member)
            && copy.file.kind(*to) == Some(Kind::Identifier)
    });
    let uses: Vec<Use> = named
        .map(|&(word, tokens @ [from, to])| Use {
            word,
            tokens,
            names: [original.file.written(from), copy.file.written(to)],
        })
        .collect();
    let mut by_name: FxHashMap<&str, Vec<&Use>> = FxHashMap::default();
    uses.iter().for_each(|name| by_name.entry(name.names[0]).or_default().push(name));
    let [in_original, in_copy] = [original, copy].map(|text| {
        let mut counts: FxHashMap<&str, usize> = FxHashMap::default();
        let tokens = if text.is_whole() { text.method.parameters.start..text.tokens().end } else { text.tokens() };
        tokens.for_each(|at| *counts.entry(text.file.written(at)).or_default() += 1);
        counts
    });

    let stayed = |name: &&Use| name.names[0] == name.names[1] && in_copy.get(name.names[1]) == Some(&1);
    uses.iter().filter(stayed).filter(|left| !copy.file.declares(left.tokens[1])).find_map(|left| {
        let others: Vec<&Use> =
            by_name[left.names[0]].iter().copied().filter(|other| other.tokens != left.tokens).collect();
        let expected = others.first()?.names[1];
        // `rect.width` and `this.width` are other things than `width`.
        let setting = |name: &Use| (name.word.role(), qualifier(original, name.tokens[0]));
        let is_missed = others.len() >= LEAST_RENAMED
            && others.iter().all(|other| other.names[1] == expected)
            && others.iter().any(|other| setting(other) == setting(left))
            && others.iter().all(|other| Word::at(copy.file, other.tokens[1]).map(Word::role) == Some(other.word.role()))
            && !in_original.contains_key(expected)
            // Or the statement was repeated, once under each name.
            && in_copy.get(expected) < in_original.get(left.names[0]);
        is_missed.then(|| (left.tokens, expected.to_owned(), others.len()))
    })
}

/// What stands before the dot, if there is one.
fn qualifier(text: Text, token: usize) -> Option<Spelling> {
    let is_qualified = matches!(text.file.kind_before(token, 1), Some(Kind::Dot | Kind::ColonColon));
    token.checked_sub(2).filter(|_| is_qualified).map(|at| text.meaning(at))
}

/// The token's whole line. None where writing it back could change more than the token.
fn with_token_replaced(text: Text, token: usize, name: &str) -> Option<String> {
    let (source, span) = (text.file.text(), text.file.tokens()[token].span());
    let before = source[..span.start].rsplit('\n').next()?;
    let after = source[span.end..].split('\n').next()?;
    let line = format!("{before}{name}{}", after.strip_suffix('\r').unwrap_or(after));
    (line.len() <= LONGEST_LINE && !line.contains(char::REPLACEMENT_CHARACTER)).then_some(line)
}
