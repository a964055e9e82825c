//! `clone`: a method or a block is a copy of another.

use anyhow::Result;
use rustc_hash::FxHashSet;

use super::advice::advise;
use super::labels::labels;
use super::{Checked, Checker};
use crate::change::hash_statement;
use crate::config::Unchecked;
use crate::finding::{Detail, DropReason, Finding, Match, Rule};
use crate::lang::{Code, Fragment, Word, hash_words};
use crate::matching::{Comparison, Group, GroupMatch, Matcher, Occurrence};
use crate::site::ParsedFiles;

/// Makes a finding of each group that has a match which is not accepted.
pub(super) fn report(checker: &Checker, groups: Vec<Group>, checked: &mut Checked) -> Result<()> {
    let Matcher { head, scope, dropped, .. } = checker.matcher;
    let is_unaccepted = |leader: &Occurrence, other: &Occurrence| {
        let is_accepted = scope.pairs.is_accepted(&leader.method, &other.method);
        if is_accepted {
            dropped.pair(Rule::Clone, DropReason::Accepted, || [leader.place(), other.place()]);
        }
        !is_accepted
    };
    let all = groups.len();
    let groups: Vec<Group> = groups.into_iter().filter_map(|group| group.retain_matches(is_unaccepted)).collect();
    checked.unchecked.add(Unchecked::Accepted, all - groups.len());
    checked.findings.extend(head.files.map_with_files(
        &groups,
        |group| vec![group.leader.file(), group.matches[0].code.file()],
        |group, files| finding(checker, group, files),
    )?);
    Ok(())
}

fn finding(checker: &Checker, Group { leader, matches }: &Group, files: &ParsedFiles) -> Result<Finding> {
    let first = &matches[0];
    let copy = leader.find_in(files.get(leader.file()))?;
    let original = first.code.find_in(files.get(first.code.file()))?;
    let comparison = Comparison::new(original, copy);
    let former = checker.matcher.history.former_selves(&leader.method).next().flatten();
    let first_written = former.and_then(|former| first_new_statement(copy, &former.code));

    // A fix keeps the original, or else one of the copies that arrived together.
    let peer_tokens: usize =
        matches.iter().filter(|other| other.is_peer).map(|other| other.code.span().tokens.len()).sum();
    let own_tokens = if first.is_peer { 0 } else { leader.span().tokens.len() };
    let location = leader.place();
    let matches: Vec<Match> = matches.iter().map(as_match).collect();
    Ok(Finding {
        detail: Detail::Clone(advise(&comparison, leader.method.path(), first.code.method.path())),
        kind: comparison.kind(),
        labels: labels((&location, copy.file), (&matches[0].place, original.file)),
        location,
        line: copy.file.line_of(first_written.unwrap_or(copy.heading().start)),
        matches,
        duplicated_tokens: own_tokens + peer_tokens,
        renames: comparison.renames(),
        copy: comparison.copy_excerpt(),
        original: comparison.original_excerpt(),
        picture: checker.picture(&leader.sketch, &first.code.sketch)?,
    })
}

fn as_match(other: &GroupMatch) -> Match {
    let copied_to = other.copied_to.as_ref().map(|block| block.span().clone());
    Match { place: other.code.place(), score: other.score, is_peer: other.is_peer, copied_to }
}

/// Returns the first token of the first statement that `former` lacks.
fn first_new_statement(code: Fragment, former: &Code) -> Option<usize> {
    let old: FxHashSet<u64> = former.statements().map(|words| hash_words(words, Word::exact)).collect();
    let new = code.statements().into_iter().find(|statement| !old.contains(&hash_statement(statement, Word::exact)))?;
    Some(new[0].token)
}
