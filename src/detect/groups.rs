//! Clone pairs → groups, so that copies which arrive together make one finding.

use std::collections::BTreeMap;

use anyhow::Result;
use bstr::BStr;
use rustc_hash::{FxHashMap, FxHashSet};

use super::advice::distance;
use super::graph::{Graph, Member, Node};
use super::{Detector, History, Match};
use crate::model::{Picture, Placement, Scores};
use crate::scope::PairRules;
use crate::site::{CodeId, Site};

pub(super) struct Group {
    pub leader: Site,
    /// Never empty.
    pub matches: Vec<Match>,
    /// Of the leader and the first match.
    pub picture: Picture,
}

impl Group {
    /// The code that it answers for.
    pub fn arrivals(&self) -> impl Iterator<Item = &Site> {
        self.matches.iter().filter(|other| other.is_peer).map(|other| &other.site).chain([&self.leader])
    }

    /// Returns `None` if every match is accepted.
    pub fn without_accepted(mut self, rules: &PairRules) -> Option<Self> {
        self.matches.retain(|other| !rules.is_accepted(&self.leader, &other.site));
        // If only a further block of the method is left, that block leads.
        if let Some(block) = self.matches.first()?.copied_to.clone() {
            for other in &mut self.matches {
                other.copied_to.take_if(|own| *own == block);
            }
            self.leader = block;
        }
        Some(self)
    }
}

/// Each subject that no group has yet leads one, with all that the network calls a clone of it.
/// Also returns how many methods were passed over as mirrors.
pub(super) fn group(graph: &Graph, history: &History, detector: &Detector) -> Result<(Vec<Group>, usize)> {
    let linked = graph.nodes.iter().enumerate().filter(|(_, node)| !node.clones.is_empty());
    let mut subjects: Vec<(usize, &Member)> =
        linked.flat_map(|(number, node)| subjects_of(node).map(move |member| (number, member))).collect();
    // A new method leads before an edited one, and a method before those nested in it.
    subjects.sort_by_cached_key(|&(_, member)| (!history.is_new(&member.site), member.site.position()));

    let mut grouper = Grouper {
        nodes: &graph.nodes,
        numbers: &graph.numbers,
        history,
        detector,
        reported: Reported::default(),
        blameless: FxHashSet::default(),
        mirrors: 0,
    };
    let groups = subjects.into_iter().filter_map(|(node, leader)| grouper.lead(node, leader).transpose());
    Ok((groups.collect::<Result<_>>()?, grouper.mirrors))
}

fn subjects_of(node: &Node) -> impl Iterator<Item = &Member> {
    node.members.iter().filter(|member| member.is_subject)
}

struct Grouper<'a> {
    nodes: &'a [Node],
    numbers: &'a FxHashMap<CodeId, usize>,
    history: &'a History,
    detector: &'a Detector<'a>,
    reported: Reported<'a>,
    /// Identical methods with the same past are blameless alike; asking for each would be quadratic.
    blameless: FxHashSet<(usize, Option<u64>, Vec<Option<CodeId>>)>,
    mirrors: usize,
}

impl<'a> Grouper<'a> {
    fn lead(&mut self, node: usize, member: &'a Member) -> Result<Option<Group>> {
        let leader = &member.site;
        let cohort = (node, member.part, self.history.past(leader));
        if self.reported.covers(leader) || self.blameless.contains(&cohort) {
            return Ok(None);
        }
        let mut found = self.blamed_clones(node, member)?;
        if found.is_empty() {
            self.blameless.insert(cohort);
            return Ok(None);
        }

        // What is said of one variant of a class holds for the others, and a new variant adds nothing.
        let mirrors: Vec<_> = found.extract_if(.., |(other, _)| PairRules::are_variants(&other.site, leader)).collect();
        if mirrors.iter().any(|(mirror, _)| !self.history.wrote(&mirror.site)) {
            self.mirrors += 1;
            return Ok(None);
        }
        self.mirrors += mirrors.iter().filter(|(mirror, _)| !self.reported.covers(&mirror.site)).count();
        mirrors.into_iter().for_each(|(mirror, _)| self.reported.add(&mirror.site));

        found.retain(|(Member { site, .. }, score)| {
            let is_related = leader.contains(site) || site.contains(leader);
            self.detector.model.is_clone(*score) && !is_related && self.detector.scope.pairs.allows(leader, site)
        });
        found.sort_by_key(|(other, _)| other.site.position());
        found.dedup_by(|(inner, _), (outer, _)| outer.site.contains(&inner.site));
        Ok((!found.is_empty()).then(|| self.report(node, leader, found)))
    }

    fn report(&mut self, node: usize, leader: &'a Site, found: Vec<(&'a Member, f32)>) -> Group {
        let leader_is_new = self.history.is_new(leader);
        let mut matches = Vec::with_capacity(found.len());
        for (Member { site, is_subject, .. }, score) in found {
            // An old method that was merely edited is still the original of a new one.
            let arrived = *is_subject && (self.history.is_new(site) || !leader_is_new);
            let is_peer = arrived && !self.reported.covers(site);
            if is_peer {
                self.reported.add(site);
            }
            matches.push(Match { site: site.clone(), score, is_peer, copied_to: None });
        }
        self.reported.add(leader);
        matches.sort_by(|a, b| {
            let rank = |other: &Match| (other.is_peer, distance(leader, &other.site));
            let differs = |other: &Match| other.site.code != leader.code;
            rank(a).cmp(&rank(b)).then(b.score.total_cmp(&a.score)).then(differs(a).cmp(&differs(b)))
        });
        let sketches = [node, self.numbers[&matches[0].site.code]].map(|node| &self.nodes[node].sketch);
        Group { leader: leader.clone(), matches, picture: self.detector.model.picture(sketches[0], sketches[1]) }
    }

    /// The other methods that the change made clones of `leader` in some placement, each with the
    /// score for its own.
    ///
    /// Retrieval gives each method only a few candidates, so a large family is gathered by going on
    /// from member to member. Every one is still judged against the leader itself.
    fn blamed_clones(&self, node: usize, leader: &Member) -> Result<Vec<(&'a Member, f32)>> {
        let Self { nodes, history, detector, .. } = *self;
        let sketch = &nodes[node].sketch;
        let is_open = |node: usize| subjects_of(&nodes[node]).any(|member| !self.reported.covers(&member.site));
        let mut clones: Vec<(usize, Scores)> = nodes[node].clones.clone();
        let mut seen: FxHashSet<usize> = clones.iter().map(|&(node, _)| node).chain([node]).collect();
        let mut found = Vec::new();
        while !clones.is_empty() {
            let mut reached = Vec::new();
            for (other, scores) in clones {
                let (other, found_before) = (&nodes[other], found.len());
                for member in other.members.iter().filter(|member| leader.may_share_with(member.part)) {
                    if !std::ptr::eq(member, leader)
                        && history.blames((&leader.site, sketch), (&member.site, &other.sketch), detector)?
                    {
                        found.push((member, scores.at(Placement::of(&leader.site.path, &member.site.path))));
                    }
                }
                if found.len() > found_before {
                    reached.extend(
                        other.clones.iter().map(|&(node, _)| node).filter(|&node| seen.insert(node) && is_open(node)),
                    );
                }
            }
            let scores =
                detector.model.score(&reached.iter().map(|&node| (sketch, &nodes[node].sketch)).collect::<Vec<_>>())?;
            clones =
                reached.into_iter().zip(scores).filter(|(_, scores)| detector.model.is_clone(scores.best())).collect();
        }
        Ok(found)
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
