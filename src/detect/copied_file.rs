//! `copied-file`: the clones between a new file and an old one become one finding.

use std::collections::BTreeMap;

use anyhow::Result;
use bstr::BString;
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::sources::parse;
use super::{CloneKind, Detail, Finding, History, Match};
use crate::index::Site;
use crate::reuse::{Language, excerpts, judge_alone};
use crate::snapshot::Files;
use crate::syntax::JavaFile;

const LEAST_METHODS: usize = 3;

/// Takes out of `clones` those that its findings tell of.
pub(super) fn gather(clones: &mut Vec<Finding>, history: &History, files: &dyn Files) -> Result<Vec<Finding>> {
    let mut by_file: BTreeMap<&BString, Vec<&Finding>> = BTreeMap::new();
    for clone in clones.iter().filter(|clone| history.adds_file(&clone.location.path)) {
        by_file.entry(&clone.location.path).or_default().push(clone);
    }
    let found = by_file.into_par_iter().filter_map(|(_, own)| finding(&own, files).transpose());
    let found = found.collect::<Result<Vec<_>>>()?;
    let told: FxHashSet<_> = found.iter().map(|file| (&file.location.path, &file.first_match().site.path)).collect();
    clones
        .retain(|clone| !originals(clone).any(|original| told.contains(&(&clone.location.path, &original.site.path))));
    Ok(found)
}

fn originals(clone: &Finding) -> impl Iterator<Item = &Match> {
    clone.matches.iter().filter(|other| !other.is_peer && other.site.path != clone.location.path)
}

/// The source is the file that most of the methods have an original in.
fn finding(own: &[&Finding], files: &dyn Files) -> Result<Option<Finding>> {
    let mut by_source: BTreeMap<&BString, Vec<(&Finding, &Match)>> = BTreeMap::new();
    for &clone in own {
        for original in originals(clone) {
            let listed = by_source.entry(&original.site.path).or_default();
            if listed.last().is_none_or(|&(last, _)| !std::ptr::eq(last, clone)) {
                listed.push((clone, original));
            }
        }
    }
    let methods =
        |pairs: &[(&Finding, &Match)]| pairs.iter().filter(|(clone, _)| clone.kind != CloneKind::Partial).count();
    let same = |pairs: &[(&Finding, &Match)]| {
        pairs.iter().filter(|(clone, other)| clone.location.code == other.site.code).count()
    };
    let best = by_source.into_values().rev().max_by_key(|pairs| (methods(pairs), same(pairs)));
    let Some(pairs) = best.filter(|pairs| methods(pairs) >= LEAST_METHODS) else { return Ok(None) };

    let (first, Match { site: source, .. }) = pairs[0];
    let (original, copy) = (parse(source, files)?, parse(&first.location, files)?);
    let Some(score) = judge_alone([original.text(), copy.text()])? else { return Ok(None) };
    let [mut in_original, mut in_copy] = excerpts([original.text(), copy.text()], Language::Java);
    let name = |file: &JavaFile| file.owners().first().map_or(0..0, |class| file.tokens()[class.name].span());
    (in_original.focus, in_copy.focus) = (name(&original), name(&copy));

    let mut peer_files = FxHashSet::default();
    let peers = pairs.iter().flat_map(|(clone, _)| &clone.matches).filter(|other| other.is_peer);
    let peers =
        peers.filter(|peer| peer.site.path != first.location.path && peer_files.insert(&peer.site.path)).cloned();
    let is_named = |span: &std::ops::Range<usize>| in_copy.text[span.clone()] == in_copy.text[in_copy.focus.clone()];
    let kind = match (in_original.differences.len() + in_copy.differences.len(), in_copy.renamed.iter().all(is_named)) {
        (0, true) => CloneKind::Exact,
        (0, false) => CloneKind::Renamed,
        _ => CloneKind::Edited,
    };
    let acceptances: Vec<String> = pairs.iter().filter_map(|(clone, _)| clone.acceptance()).collect();
    Ok(Some(Finding {
        detail: Detail::CopiedFile { methods: methods(&pairs), acceptance: acceptances.join("\n") },
        kind,
        location: whole(&first.location, &copy),
        line: copy.line_at(in_copy.focus.start),
        matches: [Match { site: whole(source, &original), score, is_peer: false, copied_to: None }]
            .into_iter()
            .chain(peers)
            .collect(),
        duplicated_tokens: pairs.iter().map(|(clone, _)| clone.duplicated_tokens).sum(),
        renames: Vec::new(),
        copy: in_copy,
        original: in_original,
        picture: first.picture.clone(),
    }))
}

/// The file of a method, named as its first class.
fn whole(method: &Site, file: &JavaFile) -> Site {
    let name =
        file.owners().first().map_or_else(|| method.path.to_string(), |class| file.name(class.name).into_owned());
    let all = Site::unnamed(method.path.clone(), method.content, 0..file.tokens().len(), method.code);
    Site { name, identity: file.identity(), lines: 1..=file.line_count(), ..all }
}
