//! Groups → findings: reads the source of each leader and its first match, to say what differs.

use std::ops::Range;

use anyhow::Result;
use bstr::{BStr, ByteSlice};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::advice::advise;
use super::comparison::{Difference, Text, compare};
use super::groups::Group;
use super::sources::{parse, stale};
use super::{Excerpt, Finding, History, Rule};
use crate::index::{CodeId, Site};
use crate::snapshot::Files;
use crate::syntax::{Code, JavaFile};

/// Groups are explained a few at a time, so that a file is seldom parsed twice and few are held at once.
const GROUPS_AT_ONCE: usize = 256;

pub(super) fn explain(groups: Vec<Group>, history: &History, files: &dyn Files) -> Result<Vec<Finding>> {
    let mut findings = Vec::with_capacity(groups.len());
    let mut parsed: FxHashMap<&BStr, JavaFile> = FxHashMap::default();
    for groups in groups.chunks(GROUPS_AT_ONCE) {
        let sites = groups.iter().flat_map(|group| [&group.leader, &group.matches[0].site]);
        let needed: FxHashMap<&BStr, &Site> = sites.map(|site| (site.path.as_bstr(), site)).collect();
        parsed.retain(|path, _| needed.contains_key(path));
        let missing = needed.into_par_iter().filter(|(path, _)| !parsed.contains_key(path));
        let missing = missing.map(|(path, site)| Ok((path, parse(site, files)?)));
        parsed.extend(missing.collect::<Result<Vec<_>>>()?);
        findings.extend(groups.par_iter().map(|group| finding(group, history, &parsed)).collect::<Result<Vec<_>>>()?);
    }
    Ok(findings)
}

fn finding(group: &Group, history: &History, parsed: &FxHashMap<&BStr, JavaFile>) -> Result<Finding> {
    let Group { leader, matches } = group;
    let first = &matches[0];
    let (original, copy) = (text(&first.site, parsed)?, text(leader, parsed)?);
    let comparison = compare(original, copy);
    let peers = matches.iter().filter(|other| other.is_peer).map(|other| &other.site);
    let removable = peers.chain((!first.is_peer).then_some(leader));
    Ok(Finding {
        rule: Rule::Clone,
        kind: comparison.kind,
        advice: advise(leader, &first.site, &comparison),
        location: leader.clone(),
        line: copy.first_written_line(history.former_code(leader)),
        matches: matches.clone(),
        duplicated_tokens: removable.map(|site| site.tokens.len()).sum(),
        renames: comparison.renames,
        original: excerpt(original, &comparison.differences[0]),
        copy: excerpt(copy, &comparison.differences[1]),
    })
}

/// The method at `site`, which must be what the index said.
fn text<'a>(site: &Site, parsed: &'a FxHashMap<&BStr, JavaFile>) -> Result<Text<'a>> {
    let file = &parsed[site.path.as_bstr()];
    let number = file.methods().binary_search_by_key(&(site.tokens.start as usize), |method| method.tokens.start);
    let method = number.ok().map(|number| &file.methods()[number]);
    let method = method.filter(|method| CodeId::of(&Code::of(file, method)) == site.code);
    Ok(Text { file, method: method.ok_or_else(|| stale(site))? })
}

fn excerpt(Text { file, method }: Text, differences: &[(Range<usize>, Difference)]) -> Excerpt {
    let bytes =
        |tokens: &Range<usize>| file.tokens()[tokens.start].span().start..file.tokens()[tokens.end - 1].span().end;
    let whole = bytes(&method.tokens);
    let start = file.text()[..whole.start].trim_end_matches([' ', '\t']).len();
    let span = |tokens: &Range<usize>| bytes(tokens).start - start..bytes(tokens).end - start;
    Excerpt {
        text: file.text()[start..whole.end].to_owned(),
        name: span(&(method.name..method.name + 1)),
        differences: differences.iter().map(|(tokens, difference)| (span(tokens), *difference)).collect(),
    }
}
