//! Records which code the model calls a clone of which. Retrieval proposes the pairs, and each is scored once.

use std::sync::Arc;

use anyhow::Result;
use bstr::BStr;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::family::Link;
use super::{Candidates, MIN_OVERLAP, Matcher};
use crate::config::Part;
use crate::finding::{DropLog, DropReason, Place, Rule};
use crate::index::Damaged;
use crate::lang::CodeId;
use crate::model::{Placement, Sketch, share_only_a_block};
use crate::site::MethodSite;
use crate::support::Progress;

pub struct Graph {
    pub(super) nodes: Vec<Node>,
}

/// All the methods that have one code.
pub(super) struct Node {
    pub sketch: Arc<Sketch>,
    /// There is always at least one.
    pub members: Vec<Member>,
    /// These nodes are clones of this one in some placement. With several members, a node is among its own.
    pub clones: Vec<Link>,
    /// These nodes may share a block with this one.
    pub block_candidates: Vec<usize>,
}

pub(super) struct Member {
    pub site: MethodSite,
    /// Whether a finding may be about the whole method.
    pub is_subject: bool,
    /// Whether a finding may be about a block in it.
    pub is_block_subject: bool,
    pub part: Part,
}

/// What retrieval proposes for one node.
struct Proposal {
    methods: Vec<CodeId>,
    blocks: Vec<CodeId>,
}

impl Node {
    fn new(sketch: Sketch, members: Vec<Member>) -> Self {
        Self { sketch: Arc::new(sketch), members, clones: Vec::new(), block_candidates: Vec::new() }
    }

    pub fn code(&self) -> CodeId {
        self.members[0].site.code
    }

    pub fn subjects(&self) -> impl Iterator<Item = &Member> {
        self.members.iter().filter(|member| member.is_subject)
    }

    /// Records that a pair of nodes was dropped, once for each member of either that a finding could have been about.
    pub fn explain_drop(&self, other: &Self, dropped: &DropLog, reason: impl Fn(Placement) -> DropReason) {
        if !dropped.is_on() {
            return;
        }
        for (own, opposite) in [(self, other), (other, self)] {
            for member in own.members.iter().filter(|member| member.is_subject || member.is_block_subject) {
                let partner = opposite.members.iter().find(|&partner| !std::ptr::eq(partner, member)).unwrap_or(member);
                let placement = Placement::of(&member.site.file, &partner.site.file);
                dropped.methods(Rule::Clone, reason(placement), &member.site, &partner.site);
            }
        }
    }
}

impl Graph {
    /// Compares the `wanted` methods that have one of `codes` with all others.
    pub fn build(
        matcher: &Matcher,
        codes: &[CodeId],
        wanted: impl Fn(&MethodSite) -> bool + Sync,
        progress: &dyn Progress,
    ) -> Result<Self> {
        let Matcher { head, history, scope, .. } = *matcher;
        let members = |code: CodeId| -> Result<Vec<Member>, Damaged> {
            let member = |site: MethodSite| Member {
                is_subject: wanted(&site) && history.wrote(&site),
                is_block_subject: scope.rules.partial_clone
                    && wanted(&site)
                    && history.may_have_added_block(&site, scope.min_block_tokens),
                part: scope.pairs.part(site.path()),
                site,
            };
            Ok(head.sites(code)?.into_iter().map(member).collect())
        };

        progress.start("Comparing", codes.len());
        let proposed =
            codes.par_iter().inspect(|_| progress.step()).map(|&code| propose(matcher, code, members(code)?));
        let proposed = proposed.filter_map(Result::transpose).collect::<Result<Vec<_>, Damaged>>()?;
        let (proposals, mut nodes): (Vec<Proposal>, Vec<Node>) = proposed.into_iter().unzip();

        // A candidate that is not a node yet gets the next free number, and its node is made below.
        let mut numbers: FxHashMap<CodeId, usize> = nodes.iter().map(Node::code).zip(0..).collect();
        let mut further_codes = Vec::new();
        let mut number_of = |code: CodeId| {
            let next = numbers.len();
            *numbers.entry(code).or_insert_with(|| {
                further_codes.push(code);
                next
            })
        };
        let mut pairs = Vec::new();
        for (node, proposal) in proposals.into_iter().enumerate() {
            for other in proposal.methods.into_iter().map(&mut number_of) {
                pairs.push((node.min(other), node.max(other)));
            }
            nodes[node].block_candidates = proposal.blocks.into_iter().map(&mut number_of).collect();
        }
        pairs.par_sort_unstable();
        pairs.dedup();
        let further_nodes = further_codes.par_iter().map(|&code| {
            let members = members(code)?;
            Ok(Node::new(head.sketch(&members.first().ok_or(Damaged)?.site)?, members))
        });
        nodes.extend(further_nodes.collect::<Result<Vec<_>, Damaged>>()?);

        let mut graph = Self { nodes };
        graph.link(matcher, &pairs)?;
        progress.finish();
        Ok(graph)
    }

    /// Makes sure that no finding is about the methods for which `is_kept` is false. They stay as originals.
    pub fn retain_subjects(&mut self, is_kept: impl Fn(&MethodSite) -> bool) {
        for member in self.nodes.iter_mut().flat_map(|node| &mut node.members) {
            if !is_kept(&member.site) {
                (member.is_subject, member.is_block_subject) = (false, false);
            }
        }
    }

    /// Scores the pairs, and links those that pass. Two methods that share only a block are linked as such.
    fn link(&mut self, matcher: &Matcher, pairs: &[(usize, usize)]) -> Result<()> {
        let Matcher { model, scope, dropped, .. } = *matcher;
        let nodes = &self.nodes;
        let sketches: Vec<_> = pairs.iter().map(|&(a, b)| (&*nodes[a].sketch, &*nodes[b].sketch)).collect();
        let scored = pairs.par_iter().zip(model.score(&sketches)?);
        let passed = scored.filter_map(|(&(a, b), scores)| {
            if !model.is_clone(scores.best()) {
                nodes[a].explain_drop(&nodes[b], dropped, |placement| DropReason::BelowThreshold {
                    score: scores.at(placement),
                    threshold: model.threshold,
                });
                return None;
            }
            let is_block = a != b
                && scope.rules.partial_clone
                && share_only_a_block(&nodes[a].sketch, &nodes[b].sketch, scope.min_block_tokens);
            if is_block {
                nodes[a].explain_drop(&nodes[b], dropped, |_| DropReason::OnlyABlock);
            }
            Some((a, b, scores, is_block))
        });
        for (a, b, scores, is_block) in passed.collect::<Vec<_>>() {
            if is_block {
                self.nodes[a].block_candidates.push(b);
                self.nodes[b].block_candidates.push(a);
            } else {
                self.nodes[a].clones.push(Link { to: b, scores });
                if a != b {
                    self.nodes[b].clones.push(Link { to: a, scores });
                }
            }
        }
        Ok(())
    }
}

/// Returns `None` if no finding can be about any of the members.
fn propose(matcher: &Matcher, id: CodeId, members: Vec<Member>) -> Result<Option<(Proposal, Node)>, Damaged> {
    let Matcher { head, scope, dropped, .. } = *matcher;
    let subjects: Vec<&Member> = members.iter().filter(|member| member.is_subject || member.is_block_subject).collect();
    if subjects.is_empty() {
        return Ok(None);
    }
    // Code that could never be reported must not take one of the few places.
    let wanted = |path: &BStr| {
        let part = scope.pairs.part(path);
        (head.is_checked)(path) && subjects.iter().any(|subject| subject.part.is_compared_with(part))
    };
    let code = head.index.code(id)?;
    let candidates = Candidates::look_up(head.index, &code, id, MIN_OVERLAP)?;
    let mut proposal = Proposal { methods: candidates.for_method(wanted)?, blocks: Vec::new() };
    if members.len() > 1 {
        proposal.methods.push(id);
    }
    if subjects.iter().any(|subject| subject.is_block_subject) {
        proposal.blocks = candidates.for_blocks(wanted)?;
    }
    if proposal.methods.is_empty() {
        for subject in subjects.iter().filter(|member| member.is_subject) {
            dropped.alone(Rule::Clone, DropReason::NoCandidate, || Place::of_method(&subject.site));
        }
    }
    let sketch = candidates.into_sketch(head.origin(&members[0].site));
    Ok(Some((proposal, Node::new(sketch, members))))
}
