//! Gathers copies of whole methods into groups.

use anyhow::Result;
use rustc_hash::FxHashSet;

use super::blame::Blame;
use super::family::{Family, Link, search};
use super::graph::{Member, Node};
use super::group::{Covered, rank};
use super::{Graph, Group, GroupMatch, Groups, Matcher, Occurrence};
use crate::config::{PairRules, Part};
use crate::finding::{DropReason, Place, Rule};
use crate::lang::CodeId;
use crate::model::{Placement, Sketch};
use crate::site::MethodSite;

/// Each subject that no group covers yet leads one, with all the methods that are its clones.
pub(super) fn gather(matcher: &Matcher, graph: &Graph) -> Result<Groups> {
    let mut subjects: Vec<(usize, &Member)> = Vec::new();
    for (number, node) in graph.nodes.iter().enumerate().filter(|(_, node)| !node.clones.is_empty()) {
        subjects.extend(node.subjects().map(|member| (number, member)));
    }
    // A new method leads before an edited one, and a method before those nested in it.
    subjects.sort_by_cached_key(|&(_, member)| (!matcher.history.is_new(&member.site), member.site.position()));

    let mut gatherer = Gatherer {
        matcher,
        nodes: &graph.nodes,
        blame: Blame::new(matcher),
        covered: Covered::default(),
        without_clones: FxHashSet::default(),
        mirrors: 0,
    };
    let mut groups = Vec::new();
    for (node, leader) in subjects {
        groups.extend(gatherer.group_led_by(node, leader)?);
    }
    Ok(Groups { groups, mirrors: gatherer.mirrors })
}

struct Gatherer<'a> {
    matcher: &'a Matcher<'a>,
    nodes: &'a [Node],
    blame: Blame<'a>,
    covered: Covered<'a>,
    /// A search that finds nothing finds nothing for the whole cohort. Repeating it would take quadratic time.
    without_clones: FxHashSet<Cohort>,
    mirrors: usize,
}

/// Methods that have the same code now, had the same code in every base, and are in the same part.
#[derive(PartialEq, Eq, Hash)]
struct Cohort {
    node: usize,
    former_codes: Vec<Option<CodeId>>,
    part: Part,
}

/// A method that the change made a clone of the leader in some placement.
struct Relative<'a> {
    node: &'a Node,
    member: &'a Member,
    /// This is the score for the placement that the two really have.
    score: f32,
}

impl<'a> Gatherer<'a> {
    fn group_led_by(&mut self, node: usize, member: &'a Member) -> Result<Option<Group>> {
        let Matcher { history, model, dropped, .. } = *self.matcher;
        let leader = &member.site;
        let former_codes = history.former_selves(leader).map(|former| former.map(|former| former.id)).collect();
        let cohort = Cohort { node, former_codes, part: member.part };
        if self.is_covered(leader) {
            dropped.alone(Rule::Clone, DropReason::AlreadyReported, || Place::of_method(leader));
            return Ok(None);
        }
        if self.without_clones.contains(&cohort) {
            dropped.alone(Rule::Clone, DropReason::SameAsDropped, || Place::of_method(leader));
            return Ok(None);
        }
        let links = &self.nodes[node].clones;
        let mut found = search(&mut LeadersView { gatherer: self, node, leader: member }, node, links, model)?;
        if found.is_empty() {
            self.without_clones.insert(cohort);
            return Ok(None);
        }

        // What is said of one variant of a class holds for the others, and a new variant of an old method adds nothing.
        let mirrors: Vec<_> =
            found.extract_if(.., |other| PairRules::are_mirrors(&other.member.site, leader)).collect();
        for mirror in &mirrors {
            dropped.methods(Rule::Clone, DropReason::Mirror, leader, &mirror.member.site);
        }
        if mirrors.iter().any(|mirror| !history.wrote(&mirror.member.site)) {
            for other in &found {
                dropped.methods(Rule::Clone, DropReason::HasOldMirror, leader, &other.member.site);
            }
            self.mirrors += 1;
            return Ok(None);
        }
        for mirror in mirrors {
            self.mirrors += usize::from(self.cover(&mirror.member.site));
        }

        found.retain(|other| match self.objection(leader, other) {
            Some(reason) => {
                dropped.methods(Rule::Clone, reason, leader, &other.member.site);
                false
            }
            None => true,
        });
        // Of nested methods that are all clones, only the outermost is named.
        found.sort_by_key(|other| other.member.site.position());
        found.dedup_by(|inner, outer| {
            let is_nested = outer.member.site.contains(&inner.member.site);
            if is_nested {
                dropped.methods(Rule::Clone, DropReason::AlreadyReported, leader, &inner.member.site);
            }
            is_nested
        });
        Ok(if found.is_empty() { None } else { Some(self.make_group(&self.nodes[node], leader, found)) })
    }

    fn objection(&self, leader: &MethodSite, &Relative { member, score, .. }: &Relative) -> Option<DropReason> {
        let model = self.matcher.model;
        if !model.is_clone(score) {
            Some(DropReason::BelowThreshold { score, threshold: model.threshold })
        } else if leader.contains(&member.site) || member.site.contains(leader) {
            Some(DropReason::Overlapping)
        } else if PairRules::are_primitive_twins(leader, &member.site) {
            Some(DropReason::PrimitiveTwins)
        } else {
            None
        }
    }

    fn make_group(&mut self, node: &Node, leader: &'a MethodSite, found: Vec<Relative<'a>>) -> Group {
        let history = self.matcher.history;
        let occurrence = |node: &Node, site: &MethodSite| Occurrence {
            method: site.clone(),
            block: None,
            sketch: node.sketch.clone(),
        };
        let leader_is_new = history.is_new(leader);
        let mut matches = Vec::with_capacity(found.len());
        for Relative { node, member, score } in found {
            // An old method that was merely edited is still the original of a new one.
            let arrived = member.is_subject && (history.is_new(&member.site) || !leader_is_new);
            let is_peer = arrived && self.cover(&member.site);
            matches.push(GroupMatch { code: occurrence(node, &member.site), score, is_peer, copied_to: None });
        }
        self.cover(leader);
        let leader = occurrence(node, leader);
        rank(&leader, &mut matches);
        Group { leader, matches }
    }

    /// A finding that covers a method covers all that is nested in it too.
    fn is_covered(&self, method: &MethodSite) -> bool {
        self.covered.has_all_of(&method.file, &method.span)
    }

    /// Returns whether the method was not covered before.
    fn cover(&mut self, method: &'a MethodSite) -> bool {
        let is_new = !self.is_covered(method);
        self.covered.add(&method.file, &method.span);
        is_new
    }
}

struct LeadersView<'g, 'a> {
    gatherer: &'g mut Gatherer<'a>,
    node: usize,
    leader: &'a Member,
}

impl<'a> Family for LeadersView<'_, 'a> {
    type Relative = Relative<'a>;

    fn sketch(&self, node: usize) -> &Sketch {
        &self.gatherer.nodes[node].sketch
    }

    fn neighbours(&self, node: usize) -> Vec<usize> {
        self.gatherer.nodes[node].clones.iter().map(|link| link.to).collect()
    }

    fn is_unreported(&self, node: usize) -> bool {
        self.gatherer.nodes[node].subjects().any(|member| !self.gatherer.is_covered(&member.site))
    }

    fn relatives(&mut self, Link { to, scores }: Link) -> Result<Vec<Relative<'a>>> {
        let Matcher { model, dropped, .. } = *self.gatherer.matcher;
        let nodes = self.gatherer.nodes;
        let (leader, node) = (&self.leader.site, &nodes[to]);
        let mut relatives = Vec::new();
        if !model.is_clone(scores.best()) {
            let other = &node.members[0].site;
            let score = scores.at(Placement::of(&leader.file, &other.file));
            dropped.methods(
                Rule::Clone,
                DropReason::BelowThreshold { score, threshold: model.threshold },
                leader,
                other,
            );
            return Ok(relatives);
        }
        for member in node.members.iter().filter(|&member| !std::ptr::eq(member, self.leader)) {
            let excuse = if self.leader.part.is_compared_with(member.part) {
                self.gatherer.blame.excuse((leader, &nodes[self.node].sketch), (&member.site, &node.sketch))?
            } else {
                Some(DropReason::Isolated)
            };
            match excuse {
                Some(reason) => dropped.methods(Rule::Clone, reason, leader, &member.site),
                None => relatives.push(Relative {
                    node,
                    member,
                    score: scores.at(Placement::of(&leader.file, &member.site.file)),
                }),
            }
        }
        Ok(relatives)
    }
}
