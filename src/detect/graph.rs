//! Which code the network calls a clone of which: retrieval proposes pairs, and it judges each once.

use anyhow::Result;
use bstr::{BStr, ByteSlice};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::retrieval::{LEAST_OVERLAP, Retrieved, retrieve};
use super::{Detector, History, openings, sketch};
use crate::index::Damaged;
use crate::model::{Scores, Sketch, share_only_a_stretch};
use crate::scope::PairRules;
use crate::site::{CodeId, Site};

/// All the methods with one code.
pub(super) struct Node {
    pub sketch: Sketch,
    /// Never empty.
    pub members: Vec<Member>,
    /// Nodes that are clones of this one in some placement, with their scores; itself too, if it has several members.
    pub clones: Vec<(usize, Scores)>,
    /// Nodes that may share a block with this one, and those that the network calls clones for a block alone.
    pub sharers: Vec<usize>,
}

impl Node {
    fn new(sketch: Sketch, members: Vec<Member>) -> Self {
        Self { sketch, members, clones: Vec::new(), sharers: Vec::new() }
    }

    pub fn code(&self) -> CodeId {
        self.members[0].site.code
    }
}

pub(super) struct Member {
    pub site: Site,
    /// Whether a finding may be about all of it.
    pub is_subject: bool,
    /// Whether a finding may be about a block in it.
    pub is_host: bool,
    /// The isolated part that it is in.
    pub part: Option<u64>,
}

impl Member {
    pub fn may_share_with(&self, part: Option<u64>) -> bool {
        PairRules::may_share(self.part, part)
    }
}

pub(super) struct Graph {
    pub nodes: Vec<Node>,
    pub numbers: FxHashMap<CodeId, usize>,
}

/// A node's candidates.
struct Proposal {
    alike: Vec<CodeId>,
    sharers: Vec<CodeId>,
}

impl Graph {
    pub fn build(
        detector: &Detector,
        codes: Vec<CodeId>,
        history: &History,
        wanted: impl Fn(&Site) -> bool + Sync,
    ) -> Result<Self> {
        let Detector { index, model, scope, config, progress, .. } = *detector;
        progress.start("Comparing", codes.len());
        let member = |site: Site| Member {
            is_subject: wanted(&site) && history.wrote(&site),
            is_host: config.rules.partial_clone && wanted(&site) && history.may_host(&site, config.min_block_tokens),
            part: scope.pairs.part(site.path.as_bstr()),
            site,
        };
        let members = |id: CodeId| detector.sites(id).map(|sites| sites.map(member).collect::<Vec<_>>());
        let subjects = codes.par_iter().inspect(|_| progress.step()).map(|&id| propose(id, members(id)?, detector));
        let subjects = subjects.filter_map(Result::transpose).collect::<Result<Vec<_>, Damaged>>()?;
        let (proposals, mut nodes): (Vec<_>, Vec<Node>) = subjects.into_iter().unzip();

        let mut numbers: FxHashMap<CodeId, usize> = nodes.iter().map(Node::code).zip(0..).collect();
        let (mut unsketched, mut pairs) = (Vec::new(), Vec::new());
        for (subject, Proposal { alike, sharers }) in proposals.into_iter().enumerate() {
            let mut number = |other: CodeId| {
                let next = numbers.len();
                *numbers.entry(other).or_insert_with(|| {
                    unsketched.push(other);
                    next
                })
            };
            pairs.extend(alike.into_iter().map(&mut number).map(|other| (subject.min(other), subject.max(other))));
            nodes[subject].sharers = sharers.into_iter().map(number).collect();
        }
        pairs.par_sort_unstable();
        pairs.dedup();
        let others = unsketched.par_iter().map(|&id| Ok(Node::new(sketch(index, &index.code(id)?)?, members(id)?)));
        nodes.extend(others.collect::<Result<Vec<_>, Damaged>>()?);

        if model.reads_tokens() {
            let sites: Vec<&Site> = nodes.iter().map(|node| &node.members[0].site).collect();
            for (opening, node) in openings(&sites, detector.files)?.into_iter().zip(&mut nodes) {
                node.sketch.opening = opening;
            }
        }
        let sketches: Vec<_> = pairs.iter().map(|&(a, b)| (&nodes[a].sketch, &nodes[b].sketch)).collect();
        let scores = model.score(&sketches)?;
        let clones = pairs.into_par_iter().zip(scores).filter(|&(_, scores)| model.is_clone(scores.best()));
        let is_block = |a: usize, b: usize| {
            a != b
                && config.rules.partial_clone
                && share_only_a_stretch(&nodes[a].sketch, &nodes[b].sketch, config.min_block_tokens)
        };
        for (a, b, scores, is_block) in
            clones.map(|((a, b), scores)| (a, b, scores, is_block(a, b))).collect::<Vec<_>>()
        {
            for (own, other) in [(a, b), (b, a)].into_iter().take(if a == b { 1 } else { 2 }) {
                if is_block { nodes[own].sharers.push(other) } else { nodes[own].clones.push((other, scores)) }
            }
        }
        progress.finish();
        Ok(Self { nodes, numbers })
    }
}

/// None if no finding can be about any of the members.
fn propose(id: CodeId, members: Vec<Member>, detector: &Detector) -> Result<Option<(Proposal, Node)>, Damaged> {
    let Detector { index, scope, checks_file, .. } = *detector;
    let askers: Vec<&Member> = members.iter().filter(|member| member.is_subject || member.is_host).collect();
    if askers.is_empty() {
        return Ok(None);
    }
    let wanted = |path: &BStr| {
        let part = scope.pairs.part(path);
        checks_file(path) && askers.iter().any(|asker| asker.may_share_with(part))
    };
    let Retrieved { mut alike, mut sharers, sketch } = retrieve(index, &index.code(id)?, id, LEAST_OVERLAP, wanted)?;
    alike.extend((members.len() > 1).then_some(id));
    if !askers.iter().any(|asker| asker.is_host) {
        sharers.clear();
    }
    Ok(Some((Proposal { alike, sharers }, Node::new(sketch, members))))
}
