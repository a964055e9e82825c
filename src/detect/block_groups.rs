//! Copied blocks → groups: one for each method that holds some, unless another finding tells of them.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::ops::Range;

use anyhow::Result;
use bstr::{BStr, ByteSlice};
use rustc_hash::{FxHashMap, FxHashSet};

use super::advice::distance;
use super::blocks::{self, Block, Place};
use super::graph::Graph;
use super::groups::Group;
use super::{Detector, History, Match};
use crate::model::{Placement, Scores};
use crate::scope::PairRules;
use crate::site::Site;

pub(super) fn group(graph: &Graph, of_methods: &[Group], history: &History, detector: &Detector) -> Result<Vec<Group>> {
    let mut covered = Covered::default();
    of_methods.iter().flat_map(Group::arrivals).for_each(|site| covered.add(site));
    let blocks = blocks::find(&graph.nodes, |member| !covered.holds_half_of(&member.site), history, detector)?;

    let mut by_node: FxHashMap<usize, Vec<usize>> = FxHashMap::default();
    let mut hosts: BTreeMap<(&BStr, u32), Vec<(usize, &Place)>> = BTreeMap::new();
    for (number, block) in blocks.iter().enumerate().filter(|(_, block)| !block.copies.is_empty()) {
        by_node.entry(block.node).or_default().push(number);
        for place in block.places.iter().filter(|place| place.is_subject) {
            hosts.entry(place.member.site.position()).or_default().push((number, place));
        }
    }
    let mut grouper = Grouper { blocks: &blocks, by_node, detector, covered };
    hosts.into_values().filter_map(|own| grouper.lead(own).transpose()).collect()
}

struct Grouper<'a> {
    blocks: &'a [Block<'a>],
    by_node: FxHashMap<usize, Vec<usize>>,
    detector: &'a Detector<'a>,
    covered: Covered<'a>,
}

/// A copy of one of a host's blocks.
struct Found<'a> {
    block: usize,
    place: &'a Place<'a>,
    score: f32,
    is_peer: bool,
}

impl<'a> Grouper<'a> {
    /// The largest of a method's blocks is the location, and the copies of the others follow its own.
    fn lead(&mut self, mut own: Vec<(usize, &'a Place<'a>)>) -> Result<Option<Group>> {
        own.sort_by_key(|(_, place)| (Reverse(place.site.tokens.len()), place.site.tokens.start));
        let mut group: Option<Group> = None;
        let (mut told, mut listed) = (Covered::default(), Covered::default());
        let mut leaders = Vec::new();
        for (block, place) in own {
            let mut found =
                if self.covered.holds_half_of(&place.site) { Vec::new() } else { self.copies(block, place)? };
            // A block in a nested method is in the one around it too, and overlapping blocks have the same copies.
            let is_further = !told.holds_half_of(&place.site);
            found.sort_by_key(|other| Reverse(other.place.site.tokens.len()));
            found.retain(|other| {
                (!listed.holds_half_of(&other.place.site)).then(|| listed.add(&other.place.site)).is_some()
            });
            for other in &mut found {
                other.is_peer = other.place.is_subject && !self.covered.holds_half_of(&other.place.site);
            }
            found.iter().filter(|other| other.is_peer).for_each(|other| self.covered.add(&other.place.site));
            found.sort_by(|a, b| {
                let rank = |other: &Found| (other.is_peer, distance(&place.site, &other.place.site));
                rank(a)
                    .cmp(&rank(b))
                    .then(b.score.total_cmp(&a.score))
                    .then(a.place.site.position().cmp(&b.place.site.position()))
            });
            let Some(first) = found.first() else { continue };

            let copied_to = (group.is_some() && is_further).then(|| place.site.clone());
            let picture = || self.detector.model.picture(&self.blocks[block].sketch, &self.blocks[first.block].sketch);
            let group = group.get_or_insert_with(|| Group {
                leader: place.site.clone(),
                matches: Vec::new(),
                picture: picture(),
            });
            group.matches.extend(found.iter().map(|&Found { place, score, is_peer, .. }| Match {
                site: place.site.clone(),
                score,
                is_peer,
                copied_to: copied_to.clone(),
            }));
            told.add(&place.site);
            leaders.push(&place.site);
        }
        leaders.into_iter().for_each(|site| self.covered.add(site));
        Ok(group)
    }

    /// As with methods, a large family is gathered from member to member, and each is judged against the leader.
    fn copies(&self, block: usize, leader: &Place) -> Result<Vec<Found<'a>>> {
        let Self { blocks, detector, .. } = *self;
        let is_mirror =
            |other: &Place| other.site.path != leader.site.path && PairRules::are_variants(&leader.site, &other.site);
        let is_open = |other: &Place| other.is_subject && !self.covered.holds_half_of(&other.site);
        let mut copies: Vec<(usize, Scores)> = blocks[block].copies.clone();
        // What is said of one variant of a class holds for the others, and a new variant adds nothing.
        let mut near = copies.iter().map(|&(copy, _)| copy).chain([block]).flat_map(|near| &blocks[near].places);
        if near.any(|other| is_mirror(other) && !is_open(other)) {
            return Ok(Vec::new());
        }

        let mut seen: FxHashSet<usize> = copies.iter().map(|&(copy, _)| copy).chain([block]).collect();
        let mut found = Vec::new();
        while !copies.is_empty() {
            let mut reached = Vec::new();
            for (copy, scores) in copies {
                let found_before = found.len();
                for place in blocks[copy].places.iter().filter(|place| !is_mirror(place)) {
                    let (own, other) = (&leader.site, &place.site);
                    let score = scores.at(Placement::of(&own.path, &other.path));
                    let overlaps = own.path == other.path && shared(&own.token_range(), &other.token_range()) > 0;
                    let is_allowed =
                        leader.member.may_share_with(place.member.part) && detector.scope.pairs.allows(own, other);
                    if score >= blocks::threshold(detector.model) && !overlaps && is_allowed {
                        found.push(Found { block: copy, place, score, is_peer: false });
                    }
                }
                if found.len() > found_before {
                    let further =
                        self.much_the_same(copy).flat_map(|near| near.copies.iter().map(|&(further, _)| further));
                    reached.extend(
                        further.filter(|&further| seen.insert(further) && blocks[further].places.iter().any(is_open)),
                    );
                }
            }
            let pairs: Vec<_> = reached.iter().map(|&other| (&blocks[block].sketch, &blocks[other].sketch)).collect();
            copies = reached.into_iter().zip(detector.model.score(&pairs)?).collect();
        }
        Ok(found)
    }

    /// The blocks of the same code that are mostly the same statements.
    fn much_the_same(&self, block: usize) -> impl Iterator<Item = &'a Block<'a>> {
        let Block { node, statements, .. } = &self.blocks[block];
        let near = self.by_node.get(node).into_iter().flatten().map(|&near| &self.blocks[near]);
        near.filter(|near| 2 * shared(&near.statements, statements) > near.statements.len().max(statements.len()))
    }
}

fn shared(a: &Range<usize>, b: &Range<usize>) -> usize {
    a.end.min(b.end).saturating_sub(a.start.max(b.start))
}

/// Tokens of files, as the ends of stretches that do not overlap, by their starts.
#[derive(Default)]
struct Covered<'a>(BTreeMap<(&'a BStr, u32), u32>);

impl<'a> Covered<'a> {
    fn touching(&self, site: &'a Site) -> impl Iterator<Item = Range<u32>> {
        let path = site.path.as_bstr();
        let before_end = self.0.range((path, 0)..(path, site.tokens.end)).rev();
        before_end.map(|(&(_, start), &end)| start..end).take_while(|tokens| tokens.end > site.tokens.start)
    }

    fn holds_half_of(&self, site: &'a Site) -> bool {
        let held =
            self.touching(site).map(|tokens| tokens.end.min(site.tokens.end) - tokens.start.max(site.tokens.start));
        2 * held.sum::<u32>() as usize >= site.tokens.len()
    }

    fn add(&mut self, site: &'a Site) {
        let mut joined = site.tokens.clone();
        for tokens in self.touching(site).collect::<Vec<_>>() {
            self.0.remove(&(site.path.as_bstr(), tokens.start));
            joined = joined.start.min(tokens.start)..joined.end.max(tokens.end);
        }
        self.0.insert((site.path.as_bstr(), joined.start), joined.end);
    }
}
