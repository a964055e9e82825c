//! Groups → findings: reads the source of each leader and its first match, to say what differs.

use anyhow::Result;
use rustc_hash::FxHashSet;

use super::advice::advise;
use super::comparison::Comparison;
use super::groups::Group;
use super::label::labels;
use super::sources::{Sources, with_sources};
use super::text::{Statement, Text, key};
use super::{Detail, Finding, History};
use crate::snapshot::Files;
use crate::syntax::{Code, Word, gram};

pub(super) fn explain(groups: &[Group], history: &History, files: &dyn Files) -> Result<Vec<Finding>> {
    with_sources(
        groups,
        |group| vec![&group.leader, &group.matches[0].site],
        files,
        |group, sources| finding(group, history, sources),
    )
}

fn finding(Group { leader, matches, picture }: &Group, history: &History, sources: &Sources) -> Result<Finding> {
    let first = &matches[0];
    let copy = sources.text(leader)?;
    let comparison = Comparison::new(sources.text(&first.site)?, copy);
    let peers = matches.iter().filter(|other| other.is_peer).map(|other| &other.site);
    let removable = peers.chain((!first.is_peer).then_some(leader));
    let written = history.former_code(&leader.path, copy.method).and_then(|former| first_written(copy, former));
    let [original, copy_excerpt] = comparison.excerpts();
    Ok(Finding {
        kind: comparison.kind,
        detail: Detail::Clone(advise(leader, &first.site, &comparison)),
        labels: labels([(leader, copy.file), (&first.site, comparison.texts[0].file)]),
        location: leader.clone(),
        line: copy.line(written.unwrap_or(copy.heading().start)),
        matches: matches.clone(),
        duplicated_tokens: removable.map(|site| site.tokens.len()).sum(),
        renames: comparison.renames,
        original,
        copy: copy_excerpt,
        picture: picture.clone(),
    })
}

/// The first token of the first statement that `former` lacks.
fn first_written(text: Text, former: &Code) -> Option<usize> {
    let old: FxHashSet<u64> = former.statements().map(|words| gram(words, Word::exact)).collect();
    let is_new = |statement: &Statement| !old.contains(&key(statement, Word::exact));
    text.statements().into_iter().find(is_new).map(|statement| statement[0].1)
}
