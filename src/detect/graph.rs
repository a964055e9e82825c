//! Which code the network calls a clone of which: retrieval proposes pairs, and it judges each once.

use anyhow::Result;
use bstr::{BStr, ByteSlice};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::{Detector, openings};
use crate::index::{CodeId, Damaged, Index, Lookup, Site};
use crate::model::{Scores, Sketch};
use crate::syntax::Code;

const CANDIDATES: usize = 8;
/// Pairs that share less are not worth the network's time.
const LEAST_OVERLAP: f32 = 0.08;

/// The other code that is put before the network together with `code`, and the sketch of `code`.
/// Only code in a `wanted` file takes one of the places.
pub fn candidates(
    index: &Index,
    code: &Code,
    wanted: impl Fn(&BStr) -> bool,
) -> Result<(Vec<CodeId>, Sketch), Damaged> {
    let Lookup { candidates, frequencies } = index.look_up(code, LEAST_OVERLAP)?;
    let admitted = candidates
        .into_iter()
        .filter_map(|other| index.stands_in(other, &wanted).map(|is_in| is_in.then_some(other)).transpose());
    Ok((admitted.take(CANDIDATES).collect::<Result<_, _>>()?, Sketch::new(code, frequencies)))
}

/// What is rare is always judged by the head snapshot, also for code that is no longer in it.
pub fn sketch(index: &Index, code: &Code) -> Result<Sketch, Damaged> {
    Ok(Sketch::new(code, index.frequencies(code)?))
}

/// All the methods with one code.
pub(super) struct Node {
    pub sketch: Sketch,
    pub members: Vec<Member>,
    /// Nodes that are clones of this one in some placement, with their scores; itself too, if it has several members.
    pub clones: Vec<(usize, Scores)>,
}

pub(super) struct Member {
    pub site: Site,
    /// Whether a finding may be about it.
    pub is_subject: bool,
    /// The isolated part that it is in.
    pub part: Option<u64>,
}

impl Member {
    pub fn may_share_with(&self, part: Option<u64>) -> bool {
        self.part.zip(part).is_none_or(|(own, other)| own == other)
    }
}

pub(super) struct Graph {
    pub nodes: Vec<Node>,
}

impl Graph {
    pub fn build(detector: &Detector, codes: Vec<CodeId>, is_subject: impl Fn(&Site) -> bool + Sync) -> Result<Self> {
        let Detector { index, model, pairs: rules, checks_file, progress, .. } = *detector;
        progress.start("Comparing", codes.len());
        let members = |id: CodeId| -> Result<Vec<Member>, Damaged> {
            let sites = index.sites(id)?.into_iter().filter(|site| checks_file(site.path.as_bstr()));
            Ok(sites
                .map(|site| Member { is_subject: is_subject(&site), part: rules.part(site.path.as_bstr()), site })
                .collect())
        };
        let subjects = codes.par_iter().map(|&id| {
            progress.step();
            let members = members(id)?;
            let subjects: Vec<&Member> = members.iter().filter(|member| member.is_subject).collect();
            if subjects.is_empty() {
                return Ok(None);
            }
            let wanted = |path: &BStr| {
                let part = rules.part(path);
                checks_file(path) && subjects.iter().any(|subject| subject.may_share_with(part))
            };
            let (mut others, sketch) = candidates(index, &index.code(id)?, wanted)?;
            others.extend((members.len() > 1).then_some(id));
            Ok(Some(((id, others), Node { sketch, members, clones: Vec::new() })))
        });
        let subjects = subjects.filter_map(Result::transpose).collect::<Result<Vec<_>, Damaged>>()?;
        let (proposals, mut nodes): (Vec<_>, Vec<_>) = subjects.into_iter().unzip();

        let mut numbers: FxHashMap<CodeId, usize> = proposals.iter().map(|&(id, _)| id).zip(0..).collect();
        let mut unsketched = Vec::new();
        let mut pairs = Vec::new();
        for (subject, (_, others)) in proposals.into_iter().enumerate() {
            for other in others {
                let other = *numbers.entry(other).or_insert_with(|| {
                    unsketched.push(other);
                    nodes.len() + unsketched.len() - 1
                });
                pairs.push((subject.min(other), subject.max(other)));
            }
        }
        pairs.par_sort_unstable();
        pairs.dedup();
        let others = unsketched.par_iter().map(|&id| {
            Ok(Node { sketch: sketch(index, &index.code(id)?)?, members: members(id)?, clones: Vec::new() })
        });
        nodes.extend(others.collect::<Result<Vec<_>, Damaged>>()?);

        if model.reads_tokens() {
            let sites: Vec<&Site> = nodes.iter().map(|node| &node.members[0].site).collect();
            for (opening, node) in openings(&sites, detector.files)?.into_iter().zip(&mut nodes) {
                node.sketch.opening = opening;
            }
        }
        let sketches: Vec<_> = pairs.iter().map(|&(a, b)| (&nodes[a].sketch, &nodes[b].sketch)).collect();
        let scores = model.score(&sketches)?;
        for ((a, b), score) in pairs.into_iter().zip(scores).filter(|&(_, score)| model.is_clone(score.best())) {
            nodes[a].clones.push((b, score));
            if a != b {
                nodes[b].clones.push((a, score));
            }
        }
        progress.finish();
        Ok(Self { nodes })
    }
}
