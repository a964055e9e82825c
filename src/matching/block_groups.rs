//! Gathers copied blocks into groups: one for each method that holds some, unless another finding covers them.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use anyhow::Result;
use rustc_hash::FxHashMap;

use super::blocks::{self, Block, BlockId, BlockSite};
use super::family::{Family, Link, search};
use super::group::{Covered, rank};
use super::{Graph, Group, GroupMatch, Matcher, Occurrence, block_threshold};
use crate::config::PairRules;
use crate::finding::{DropReason, Rule};
use crate::model::{Placement, Sketch};
use crate::support::overlap;

pub(super) fn gather(matcher: &Matcher, graph: &Graph, method_groups: &[Group]) -> Result<Vec<Group>> {
    let mut covered = Covered::default();
    for arrival in method_groups.iter().flat_map(Group::arrivals) {
        covered.add(arrival.file(), arrival.span());
    }
    let blocks =
        blocks::find(matcher, &graph.nodes, |member| !covered.has_half_of(&member.site.file, &member.site.span))?;

    let mut blocks_by_node: FxHashMap<usize, Vec<usize>> = FxHashMap::default();
    let mut subjects_by_method: BTreeMap<_, Vec<Located>> = BTreeMap::new();
    for (number, block) in blocks.iter().enumerate().filter(|(_, block)| !block.copies.is_empty()) {
        blocks_by_node.entry(block.id.node).or_default().push(number);
        for site in block.sites.iter().filter(|site| site.is_subject) {
            subjects_by_method.entry(site.member.site.position()).or_default().push(Located { block: number, site });
        }
    }
    let mut gatherer = Gatherer { matcher, blocks: &blocks, blocks_by_node, covered };
    let mut groups = Vec::new();
    for subjects in subjects_by_method.into_values() {
        groups.extend(gatherer.group_of_method(subjects)?);
    }
    Ok(groups)
}

struct Gatherer<'a> {
    matcher: &'a Matcher<'a>,
    blocks: &'a [Block<'a>],
    blocks_by_node: FxHashMap<usize, Vec<usize>>,
    covered: Covered<'a>,
}

/// A block's number, and one of its sites.
#[derive(Clone, Copy)]
struct Located<'a> {
    block: usize,
    site: &'a BlockSite<'a>,
}

impl<'a> Gatherer<'a> {
    /// The largest of a method's blocks leads, and the copies of the other blocks follow its own.
    fn group_of_method(&mut self, mut subjects: Vec<Located<'a>>) -> Result<Option<Group>> {
        subjects.sort_by_key(|own| (Reverse(own.site.span.tokens.len()), own.site.span.tokens.start));
        let mut group: Option<Group> = None;
        // These hold the method's blocks that are in the group so far, and the copies that the group lists for them.
        let (mut own_blocks, mut listed_copies) = (Covered::default(), Covered::default());
        let mut reported = Vec::new();
        for own in subjects {
            if self.is_covered(own.site) {
                self.matcher.dropped.alone(Rule::Clone, DropReason::AlreadyReported, || own.site.place());
                continue;
            }
            let mut matches = self.matches_of(own, &mut listed_copies)?;
            if matches.is_empty() {
                continue;
            }
            let occurrence = self.occurrence(own);
            rank(&occurrence, &mut matches);
            if group.is_some() && !own_blocks.has_half_of(own.site.file(), &own.site.span) {
                for other in &mut matches {
                    other.copied_to = Some(Box::new(occurrence.clone()));
                }
            }
            group.get_or_insert(Group { leader: occurrence, matches: Vec::new() }).matches.extend(matches);
            own_blocks.add(own.site.file(), &own.site.span);
            reported.push(own.site);
        }
        for site in reported {
            self.covered.add(site.file(), &site.span);
        }
        Ok(group)
    }

    /// Returns the copies of one block, and adds them to those that its group has `listed`.
    ///
    /// A copy that is half listed already is left out. Blocks overlap, and one in a nested method is in the method
    /// around it too, so the same code is found several times.
    ///
    /// A copy that the change also wrote becomes a peer. It then counts as covered, and gets no finding of its own.
    fn matches_of(&mut self, own: Located<'a>, listed: &mut Covered<'a>) -> Result<Vec<GroupMatch>> {
        if let Some(mirror) = self.old_mirror(own) {
            self.matcher.dropped.pair(Rule::Clone, DropReason::Mirror, || [own.site.place(), mirror.place()]);
            return Ok(Vec::new());
        }
        let mut view = LeadersView { gatherer: self, leader: own.site };
        let mut copies = search(&mut view, own.block, &self.blocks[own.block].copies, self.matcher.model)?;
        copies.sort_by_key(|(copy, _)| Reverse(copy.site.span.tokens.len()));

        let (mut matches, mut peers) = (Vec::new(), Vec::new());
        for (copy, score) in copies {
            if listed.has_half_of(copy.site.file(), &copy.site.span) {
                let places = || [own.site.place(), copy.site.place()];
                self.matcher.dropped.pair(Rule::Clone, DropReason::AlreadyReported, places);
                continue;
            }
            listed.add(copy.site.file(), &copy.site.span);
            let is_peer = self.is_unreported(copy.site);
            if is_peer {
                peers.push(copy.site);
            }
            matches.push(GroupMatch { code: self.occurrence(copy), score, is_peer, copied_to: None });
        }
        for peer in peers {
            self.covered.add(peer.file(), &peer.span);
        }
        Ok(matches)
    }

    /// Looks for the same block in a mirror of the class, where it is old or already reported. If there is one, this
    /// block only keeps the variants in step, and is not reported.
    fn old_mirror(&self, own: Located<'a>) -> Option<&'a BlockSite<'a>> {
        let blocks = self.blocks;
        let linked = blocks[own.block].copies.iter().map(|link| link.to).chain([own.block]);
        linked
            .flat_map(|block| &blocks[block].sites)
            .find(|other| are_mirrors(own.site, other) && !self.is_unreported(other))
    }

    fn is_covered(&self, site: &BlockSite) -> bool {
        self.covered.has_half_of(site.file(), &site.span)
    }

    fn is_unreported(&self, site: &BlockSite) -> bool {
        site.is_subject && !self.is_covered(site)
    }

    fn occurrence(&self, Located { block, site }: Located) -> Occurrence {
        Occurrence {
            method: site.member.site.clone(),
            block: Some(site.span.clone()),
            sketch: self.blocks[block].sketch.clone(),
        }
    }
}

/// This is the family of blocks as the search sees it from one leader.
struct LeadersView<'g, 'a> {
    gatherer: &'g Gatherer<'a>,
    leader: &'a BlockSite<'a>,
}

impl LeadersView<'_, '_> {
    fn objection(&self, other: &BlockSite, score: f32) -> Option<DropReason> {
        let (leader, threshold) = (self.leader, block_threshold(self.gatherer.matcher.model));
        if are_mirrors(leader, other) {
            Some(DropReason::Mirror)
        } else if score < threshold {
            Some(DropReason::BelowThreshold { score, threshold })
        } else if leader.file() == other.file() && overlap(&leader.span.token_range(), &other.span.token_range()) > 0 {
            Some(DropReason::Overlapping)
        } else if !leader.member.part.is_compared_with(other.member.part) {
            Some(DropReason::Isolated)
        } else if PairRules::are_primitive_twins(&leader.member.site, &other.member.site) {
            Some(DropReason::PrimitiveTwins)
        } else {
            None
        }
    }
}

impl<'a> Family for LeadersView<'_, 'a> {
    /// Each copy comes with its score.
    type Relative = (Located<'a>, f32);

    fn sketch(&self, block: usize) -> &Sketch {
        &self.gatherer.blocks[block].sketch
    }

    /// Each pair of methods cuts its blocks a little differently, so the links of all that are mostly this block count.
    fn neighbours(&self, block: usize) -> Vec<usize> {
        let Gatherer { blocks, blocks_by_node, .. } = self.gatherer;
        let BlockId { node, statements } = &blocks[block].id;
        let mut neighbours = Vec::new();
        for near in blocks_by_node.get(node).into_iter().flatten().map(|&near| &blocks[near]) {
            if 2 * overlap(&near.id.statements, statements) > near.id.statements.len().max(statements.len()) {
                neighbours.extend(near.copies.iter().map(|link| link.to));
            }
        }
        neighbours
    }

    fn is_unreported(&self, block: usize) -> bool {
        self.gatherer.blocks[block].sites.iter().any(|site| self.gatherer.is_unreported(site))
    }

    fn relatives(&mut self, Link { to: block, scores }: Link) -> Result<Vec<Self::Relative>> {
        let mut relatives = Vec::new();
        for site in &self.gatherer.blocks[block].sites {
            let score = scores.at(Placement::of(self.leader.file(), site.file()));
            match self.objection(site, score) {
                Some(reason) => {
                    self.gatherer.matcher.dropped.pair(Rule::Clone, reason, || [self.leader.place(), site.place()])
                }
                None => relatives.push((Located { block, site }, score)),
            }
        }
        Ok(relatives)
    }
}

fn are_mirrors(a: &BlockSite, b: &BlockSite) -> bool {
    PairRules::are_mirrors(&a.member.site, &b.member.site)
}
