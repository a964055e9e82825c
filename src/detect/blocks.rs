//! The blocks that the network calls copies of each other, and where each stands.

use std::collections::hash_map::Entry;
use std::ops::Range;

use anyhow::Result;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::graph::{Member, Node};
use super::sources::{read_each, stale};
use super::text::Text;
use super::{Detector, History};
use crate::index::Damaged;
use crate::model::{Model, Opening, Scores, Sketch, Stretch, stretches};

use crate::site::Site;

/// Two methods that share more than this of both are judged whole, signatures and differences included.
const MOST_OF_A_METHOD: f32 = 0.85;

/// The search has already picked the likest stretch of two methods, which flatters its score.
pub(super) fn threshold(model: &Model) -> f32 {
    model.threshold_at(2.0)
}

/// Some statements of a node.
pub(super) struct Block<'a> {
    pub node: usize,
    pub statements: Range<usize>,
    pub sketch: Sketch,
    /// The blocks that are copies of this one in some placement.
    pub copies: Vec<(usize, Scores)>,
    /// In each member of the node, unless it is ignored there.
    pub places: Vec<Place<'a>>,
}

pub(super) struct Place<'a> {
    pub member: &'a Member,
    /// Narrowed to the block.
    pub site: Site,
    /// Whether a finding may be about it.
    pub is_subject: bool,
}

/// Of each two that are copies, one at least may be a subject in a member that `is_open`.
pub(super) fn find<'a>(
    nodes: &'a [Node],
    is_open: impl Fn(&Member) -> bool + Sync,
    history: &History,
    detector: &Detector,
) -> Result<Vec<Block<'a>>> {
    let Detector { index, model, config, .. } = *detector;
    let is_subject = |member: &Member, node: usize, statements: &Range<usize>| {
        let words = nodes[node].sketch.words_in(statements).sum();
        member.is_host && history.wrote_block(&member.site, statements, words, config.min_block_tokens)
    };
    let open: Vec<Vec<&Member>> = nodes
        .iter()
        .map(|node| node.members.iter().filter(|member| member.is_host && is_open(member)).collect())
        .collect();
    let mut pairs: Vec<[usize; 2]> = (0..nodes.len())
        .filter(|&node| !open[node].is_empty())
        .flat_map(|node| {
            nodes[node].sharers.iter().copied().chain([node]).map(move |other| [node.min(other), node.max(other)])
        })
        .collect();
    pairs.par_sort_unstable();
    pairs.dedup();
    let shared = pairs.par_iter().flat_map_iter(|&pair| {
        let matters = |stretch: &Stretch, side: usize| {
            open[pair[side]].iter().any(|member| is_subject(member, pair[side], &stretch[side]))
        };
        let mut found = parts_in_common(nodes, pair, detector);
        found.retain(|stretch| matters(stretch, 0) || matters(stretch, 1));
        found.into_iter().map(move |[a, b]| [(pair[0], a), (pair[1], b)])
    });

    let (mut numbers, mut parts) = (FxHashMap::default(), Vec::new());
    let mut number = |part: (usize, Range<usize>)| {
        *numbers.entry(part.clone()).or_insert_with(|| {
            parts.push(part);
            parts.len() - 1
        })
    };
    let links: Vec<[usize; 2]> = shared.collect::<Vec<_>>().into_iter().map(|sides| sides.map(&mut number)).collect();
    let hosts: FxHashSet<usize> = parts.iter().map(|&(node, _)| node).collect();
    let codes = hosts.into_par_iter().map(|node| Ok((node, index.code(nodes[node].code())?)));
    let codes = codes.collect::<Result<FxHashMap<_, _>, Damaged>>()?;
    let blocks = parts.into_par_iter().map(|(node, statements)| {
        let sketch = nodes[node].sketch.part(&codes[&node], &statements);
        Block { node, statements, sketch, copies: Vec::new(), places: Vec::new() }
    });
    let mut blocks: Vec<Block> = blocks.collect();

    // Reading the files is the larger cost, so it waits for the verdict unless the verdict needs it.
    if model.reads_tokens() {
        locate(blocks.iter_mut().collect(), nodes, is_subject, detector)?;
    }
    let sketches: Vec<_> = links.iter().map(|link| link.map(|block| &blocks[block].sketch).into()).collect();
    let scores = model.score(&sketches)?;
    for ([a, b], scores) in links.into_iter().zip(scores).filter(|(_, scores)| scores.best() >= threshold(model)) {
        blocks[a].copies.push((b, scores));
        blocks[b].copies.push((a, scores));
    }
    if !model.reads_tokens() {
        locate(blocks.iter_mut().filter(|block| !block.copies.is_empty()).collect(), nodes, is_subject, detector)?;
    }
    Ok(blocks)
}

fn parts_in_common(nodes: &[Node], [a, b]: [usize; 2], detector: &Detector) -> Vec<Stretch> {
    let are_clones = |&(other, scores): &(usize, Scores)| other == b && detector.model.is_clone(scores.worst());
    if a != b && nodes[a].clones.iter().any(are_clones) {
        return Vec::new();
    }
    parts(&nodes[a].sketch, &nodes[b].sketch, detector.config.min_block_tokens)
}

/// The stretches that are no more than a part of one side at least.
pub(super) fn parts(a: &Sketch, b: &Sketch, least_words: usize) -> Vec<Stretch> {
    let is_most = |whole: &Sketch, part: &Range<usize>| {
        whole.words_in(part).sum::<usize>() as f32 > MOST_OF_A_METHOD * whole.words() as f32
    };
    stretches(a, b, least_words).into_iter().filter(|[of_a, of_b]| !(is_most(a, of_a) && is_most(b, of_b))).collect()
}

/// Fills in the places and the opening of each block.
fn locate<'a>(
    mut blocks: Vec<&mut Block<'a>>,
    nodes: &'a [Node],
    is_subject: impl Fn(&Member, usize, &Range<usize>) -> bool,
    detector: &Detector,
) -> Result<()> {
    let wanted: Vec<(usize, &Member)> = (0..blocks.len())
        .flat_map(|block| nodes[blocks[block].node].members.iter().map(move |member| (block, member)))
        .collect();
    let sites: Vec<&Site> = wanted.iter().map(|(_, member)| &member.site).collect();
    let located = read_each(&sites, detector.files, |file, numbers| {
        let verdict = detector.scope.methods.block_verdicts(file);
        let mut methods = FxHashMap::default();
        let locate = |&number: &usize| {
            let (site, wanted) = (sites[number], blocks[wanted[number].0].statements.clone());
            let (method, statements) = match methods.entry(site.tokens.start) {
                Entry::Occupied(known) => known.into_mut(),
                Entry::Vacant(new) => {
                    let method = Text::at(site, file)?.method;
                    new.insert((method, Vec::from_iter(file.statements(method.body()))))
                }
            };
            let tokens = statements.get(wanted).and_then(|own| file.block(method, own)).ok_or_else(|| stale(site))?;
            let opening = Opening::of(&file.tokens()[tokens.clone()]);
            Ok(verdict(tokens.clone()).is_none().then(|| (site.narrowed(file, &tokens), opening)))
        };
        numbers.iter().map(locate).collect()
    })?;
    for ((block, member), located) in wanted.into_iter().zip(located) {
        if let Some((site, opening)) = located {
            let block = &mut *blocks[block];
            block.sketch.opening = opening;
            block.places.push(Place { member, site, is_subject: is_subject(member, block.node, &block.statements) });
        }
    }
    Ok(())
}
