//! Clone pairs → groups, so that copies which arrive together make one finding.

use std::collections::BTreeMap;

use bstr::BStr;
use rustc_hash::FxHashSet;

use super::graph::{Graph, Node};
use super::{History, Match};
use crate::index::Site;
use crate::model::Model;

pub(super) struct Group {
    pub leader: Site,
    /// Never empty.
    pub matches: Vec<Match>,
}

/// Each subject that no group has yet leads one, with all that the network calls a clone of it.
pub(super) fn group(graph: &Graph, history: &History, model: &Model) -> Vec<Group> {
    let linked = graph.nodes.iter().enumerate().filter(|(_, node)| !node.clones.is_empty());
    let mut subjects: Vec<(usize, &Site)> =
        linked.flat_map(|(number, node)| subjects_of(node).map(move |site| (number, site))).collect();
    // A new method leads before an edited one, and a method before those nested in it.
    subjects.sort_by_cached_key(|&(_, site)| (!history.is_new(site), site.position()));

    let mut grouper = Grouper { graph, history, model, reported: Reported::default() };
    let mut blameless = FxHashSet::default();
    let mut groups = Vec::new();
    for (node, leader) in subjects {
        // Identical methods with the same past have the same answer; asking for each is quadratic.
        let cohort = (node, history.past(leader));
        if grouper.reported.covers(leader) || blameless.contains(&cohort) {
            continue;
        }
        match grouper.lead(node, leader) {
            Some(group) => groups.push(group),
            None => drop(blameless.insert(cohort)),
        }
    }
    groups
}

fn subjects_of(node: &Node) -> impl Iterator<Item = &Site> {
    node.sites.iter().zip(&node.subjects).filter(|(_, is_subject)| **is_subject).map(|(site, _)| site)
}

struct Grouper<'a> {
    graph: &'a Graph,
    history: &'a History,
    model: &'a Model,
    reported: Reported<'a>,
}

impl<'a> Grouper<'a> {
    fn lead(&mut self, node: usize, leader: &'a Site) -> Option<Group> {
        let subject = (leader, &self.graph.nodes[node].sketch);
        let mut found = Vec::new();
        for (other, score) in self.clones_of(node) {
            let other = &self.graph.nodes[other];
            for (site, &is_subject) in other.sites.iter().zip(&other.subjects) {
                let related = leader.contains(site) || site.contains(leader);
                if !related && self.history.blames(subject, (site, &other.sketch), self.model) {
                    found.push((site, score, is_subject));
                }
            }
        }
        found.sort_by_key(|(site, ..)| site.position());
        found.dedup_by(|inner, outer| outer.0.contains(inner.0));
        if found.is_empty() {
            return None;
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
        matches.sort_by(|a, b| a.is_peer.cmp(&b.is_peer).then(b.score.total_cmp(&a.score)));
        Some(Group { leader: leader.clone(), matches })
    }

    /// Retrieval gives each method only a few candidates, so a large family is gathered by going
    /// on from member to member. Every one is still judged against the leader itself.
    fn clones_of(&self, leader: usize) -> Vec<(usize, f32)> {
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
                next.into_iter().zip(self.model.score(&pairs)).filter(|&(_, score)| self.model.is_clone(score)),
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
        let (path, start) = site.position();
        self.0.extract_if((path, start)..(path, site.tokens.end.max(start)), |_, _| true).for_each(drop);
        self.0.insert((path, start), site);
    }
}
