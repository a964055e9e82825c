//! Clone pairs → groups, so that copies which arrive together make one finding.

use std::collections::BTreeMap;

use bstr::{BStr, ByteSlice};
use rustc_hash::FxHashSet;

use super::advice::distance;
use super::graph::{Graph, Member, Node};
use super::{Detector, History, Match};
use crate::index::{CodeId, Damaged, Site};
use crate::model::{Placement, Scores};
use crate::scope::are_mirrors;

pub(super) struct Group {
    pub leader: Site,
    /// Never empty.
    pub matches: Vec<Match>,
}

/// Each subject that no group has yet leads one, with all that the network calls a clone of it.
pub(super) fn group(graph: &Graph, history: &History, detector: &Detector) -> Result<Vec<Group>, Damaged> {
    let linked = graph.nodes.iter().enumerate().filter(|(_, node)| !node.clones.is_empty());
    let mut subjects: Vec<(usize, &Site)> =
        linked.flat_map(|(number, node)| subjects_of(node).map(move |site| (number, site))).collect();
    // A new method leads before an edited one, and a method before those nested in it.
    subjects.sort_by_cached_key(|&(_, site)| (!history.is_new(site), site.position()));

    let mut grouper =
        Grouper { graph, history, detector, reported: Reported::default(), blameless: FxHashSet::default() };
    subjects.into_iter().filter_map(|(node, leader)| grouper.lead(node, leader).transpose()).collect()
}

fn subjects_of(node: &Node) -> impl Iterator<Item = &Site> {
    node.members.iter().filter(|member| member.is_subject).map(|member| &member.site)
}

struct Grouper<'a> {
    graph: &'a Graph,
    history: &'a History,
    detector: &'a Detector<'a>,
    reported: Reported<'a>,
    /// Identical methods with the same past are blameless alike; asking for each would be quadratic.
    blameless: FxHashSet<(usize, &'a BStr, Vec<Option<CodeId>>)>,
}

impl<'a> Grouper<'a> {
    fn lead(&mut self, node: usize, leader: &'a Site) -> Result<Option<Group>, Damaged> {
        let cohort = (node, leader.path.as_bstr(), self.history.past(leader));
        if self.reported.covers(leader) || self.blameless.contains(&cohort) {
            return Ok(None);
        }
        let mut found = self.blamed_clones(node, leader)?;
        if found.is_empty() {
            self.blameless.insert(cohort);
            return Ok(None);
        }
        // Whatever is said of one variant of a class holds for the others.
        let is_mirror =
            |site: &Site| site.identity == leader.identity && are_mirrors(site.path.as_bstr(), leader.path.as_bstr());
        for (mirror, ..) in found.extract_if(.., |(site, ..)| is_mirror(site)) {
            self.reported.add(mirror);
        }
        found.retain(|(site, ..)| {
            !leader.contains(site) && !site.contains(leader) && self.detector.pairs.allows(leader, site)
        });
        found.sort_by_key(|(site, ..)| site.position());
        found.dedup_by(|inner, outer| outer.0.contains(inner.0));
        if found.is_empty() {
            return Ok(None);
        }

        let leader_is_new = self.history.is_new(leader);
        let mut matches = Vec::with_capacity(found.len());
        for (site, score, is_subject) in found {
            // An old method that was merely edited is still the original of a new one.
            let arrived = is_subject && (self.history.is_new(site) || !leader_is_new);
            let is_peer = arrived && !self.reported.covers(site);
            if is_peer {
                self.reported.add(site);
            }
            matches.push(Match { site: site.clone(), score, is_peer });
        }
        self.reported.add(leader);
        matches.sort_by(|a, b| {
            let rank = |other: &Match| (other.is_peer, distance(leader, &other.site));
            let differs = |other: &Match| other.site.code != leader.code;
            rank(a).cmp(&rank(b)).then(b.score.total_cmp(&a.score)).then(differs(a).cmp(&differs(b)))
        });
        Ok(Some(Group { leader: leader.clone(), matches }))
    }

    /// The other methods that the change made clones of `leader`: site, score, and whether a subject.
    fn blamed_clones(&self, node: usize, leader: &Site) -> Result<Vec<(&'a Site, f32, bool)>, Damaged> {
        let subject = (leader, &self.graph.nodes[node].sketch);
        let mut found = Vec::new();
        for (other, scores) in self.clones_of(node) {
            let other = &self.graph.nodes[other];
            for Member { site, is_subject } in &other.members {
                let score = scores.at(Placement::of(&leader.path, &site.path));
                if self.detector.model.is_clone(score)
                    && site.position() != leader.position()
                    && self.history.blames(subject, (site, &other.sketch), self.detector)?
                {
                    found.push((site, score, *is_subject));
                }
            }
        }
        Ok(found)
    }

    /// Retrieval gives each method only a few candidates, so a large family is gathered by going
    /// on from member to member. Every one is still judged against the leader itself.
    fn clones_of(&self, leader: usize) -> Vec<(usize, Scores)> {
        let nodes = &self.graph.nodes;
        let mut clones = nodes[leader].clones.clone();
        let mut seen: FxHashSet<usize> = clones.iter().map(|&(node, _)| node).chain([leader]).collect();
        let is_open = |node: usize| subjects_of(&nodes[node]).any(|site| !self.reported.covers(site));
        let mut expanded = 0;
        while expanded < clones.len() {
            let reached = clones[expanded..].iter().flat_map(|&(node, _)| &nodes[node].clones);
            let next: Vec<usize> =
                reached.map(|&(node, _)| node).filter(|&node| seen.insert(node) && is_open(node)).collect();
            expanded = clones.len();
            let pairs: Vec<_> = next.iter().map(|&node| (&nodes[leader].sketch, &nodes[node].sketch)).collect();
            clones.extend(
                next.into_iter()
                    .zip(self.detector.model.score(&pairs))
                    .filter(|&(_, score)| self.detector.model.is_clone(score.best())),
            );
        }
        clones
    }
}

/// The methods that a finding already answers for, and with them all that is nested in them.
#[derive(Default)]
struct Reported<'a>(BTreeMap<(&'a BStr, u32), &'a Site>);

impl<'a> Reported<'a> {
    fn covers(&self, site: &'a Site) -> bool {
        self.0.range(..=site.position()).next_back().is_some_and(|(_, reported)| reported.contains(site))
    }

    /// Keeps only the outermost, so that the nearest entry before a site decides.
    fn add(&mut self, site: &'a Site) {
        if self.covers(site) {
            return;
        }
        let (path, start) = site.position();
        self.0.extract_if((path, start)..(path, site.tokens.end.max(start)), |_, _| true).for_each(drop);
        self.0.insert((path, start), site);
    }
}
