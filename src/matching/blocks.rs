//! Finds the blocks that the model calls copies of each other, and where each stands.

use std::ops::Range;
use std::sync::Arc;

use anyhow::Result;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::Matcher;
use super::family::Link;
use super::graph::{Member, Node};
use crate::finding::{DropReason, Place, PlaceKind, Rule};
use crate::index::Damaged;
use crate::lang::Span;
use crate::model::{LocalAlignment, Model, Placement, Sketch, local_alignments};
use crate::site::mismatch;
use crate::source::SourceFile;

/// Two methods that share more than this of both are judged whole, signatures and differences included.
const MAX_SHARE_OF_A_METHOD: f32 = 0.85;
/// The search has already picked the most similar part of two methods, which flatters its score.
const BLOCK_ODDS_FACTOR: f32 = 2.0;

/// Returns the score from which two blocks are copies.
pub fn block_threshold(model: &Model) -> f32 {
    model.threshold_at(BLOCK_ODDS_FACTOR)
}

/// Returns the runs of statements that two methods share, where such a run is only a part of one of them.
pub fn shared_blocks(a: &Sketch, b: &Sketch, min_words: usize) -> Vec<LocalAlignment> {
    let is_nearly_all = |whole: &Sketch, part: &Range<usize>| {
        whole.words_in(part) as f32 > MAX_SHARE_OF_A_METHOD * whole.words() as f32
    };
    let mut found = local_alignments(a, b, min_words);
    found.retain(|[in_a, in_b]| !(is_nearly_all(a, in_a) && is_nearly_all(b, in_b)));
    found
}

/// A run of one node's statements.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct BlockId {
    pub node: usize,
    pub statements: Range<usize>,
}

pub(super) struct Block<'a> {
    pub id: BlockId,
    pub sketch: Arc<Sketch>,
    pub copies: Vec<Link>,
    /// A block stands in each member of its node, unless it is ignored there.
    pub sites: Vec<BlockSite<'a>>,
}

/// One block in one method.
pub(super) struct BlockSite<'a> {
    pub member: &'a Member,
    pub span: Span,
    /// Whether a finding may be about it.
    pub is_subject: bool,
}

impl BlockSite<'_> {
    pub fn file(&self) -> &SourceFile {
        &self.member.site.file
    }

    pub fn place(&self) -> Place {
        Place::in_method(&self.member.site, PlaceKind::Block, self.span.clone())
    }
}

/// Looks only for copies of the blocks that the change wrote, in members that are `unreported`.
pub(super) fn find<'a>(
    matcher: &Matcher,
    nodes: &'a [Node],
    unreported: impl Fn(&Member) -> bool,
) -> Result<Vec<Block<'a>>> {
    let hosts_of =
        |node: &'a Node| node.members.iter().filter(|member| member.is_block_subject && unreported(member)).collect();
    let hosts: Vec<Vec<&Member>> = nodes.iter().map(hosts_of).collect();
    let (mut ids, mut pairs) = (Vec::new(), Vec::new());
    let mut numbers = FxHashMap::default();
    for pair in candidate_pairs(matcher, nodes, &hosts) {
        pairs.push(pair.map(|id| {
            *numbers.entry(id.clone()).or_insert_with(|| {
                ids.push(id);
                ids.len() - 1
            })
        }));
    }

    let mut blocks = sketch_blocks(matcher, nodes, ids)?;
    let sketches: Vec<_> = pairs.iter().map(|&[a, b]| (&*blocks[a].sketch, &*blocks[b].sketch)).collect();
    let (scores, threshold) = (matcher.model.score(&sketches)?, block_threshold(matcher.model));
    let mut rejected = Vec::new();
    for ([a, b], scores) in pairs.into_iter().zip(scores) {
        if scores.best() >= threshold {
            blocks[a].copies.push(Link { to: b, scores });
            blocks[b].copies.push(Link { to: a, scores });
        } else {
            rejected.push((a, b, scores));
        }
    }

    // Reading the files is the larger cost, so a rejected block is located only to explain it.
    let wanted = (0..blocks.len()).filter(|&block| matcher.dropped.is_on() || !blocks[block].copies.is_empty());
    for (block, site) in locate(matcher, nodes, &blocks, wanted)? {
        blocks[block].sites.push(site);
    }
    for (a, b, scores) in rejected {
        for (own, other) in [(&blocks[a], &blocks[b]), (&blocks[b], &blocks[a])] {
            let Some(partner) = other.sites.first() else { continue };
            for site in own.sites.iter().filter(|site| site.is_subject) {
                let score = scores.at(Placement::of(site.file(), partner.file()));
                let reason = DropReason::BelowThreshold { score, threshold };
                matcher.dropped.pair(Rule::Clone, reason, || [site.place(), partner.place()]);
            }
        }
    }
    Ok(blocks)
}

/// `hosts` holds, for each node, the members in which a finding may be about a block.
fn candidate_pairs(matcher: &Matcher, nodes: &[Node], hosts: &[Vec<&Member>]) -> Vec<[BlockId; 2]> {
    let mut node_pairs = Vec::new();
    for (number, node) in nodes.iter().enumerate().filter(|&(number, _)| !hosts[number].is_empty()) {
        // A method is paired with itself too, since it may hold one block twice.
        for other in node.block_candidates.iter().copied().chain([number]) {
            node_pairs.push((number.min(other), number.max(other)));
        }
    }
    node_pairs.par_sort_unstable();
    node_pairs.dedup();

    let is_new =
        |id: &BlockId| hosts[id.node].iter().any(|member| is_written(matcher, &nodes[id.node], member, &id.statements));
    let pairs = node_pairs.into_par_iter().flat_map_iter(|(a, b)| {
        let are_clones =
            a != b && nodes[a].clones.iter().any(|link| link.to == b && matcher.model.is_clone(link.scores.worst()));
        let shared = if are_clones {
            Vec::new()
        } else {
            shared_blocks(&nodes[a].sketch, &nodes[b].sketch, matcher.scope.min_block_tokens)
        };
        shared
            .into_iter()
            .map(move |[in_a, in_b]| [BlockId { node: a, statements: in_a }, BlockId { node: b, statements: in_b }])
    });
    let new_pairs = pairs.filter(|[a, b]| {
        let is_kept = is_new(a) || is_new(b);
        if !is_kept {
            nodes[a.node].explain_drop(&nodes[b.node], matcher.dropped, |_| DropReason::OldBlock);
        }
        is_kept
    });
    new_pairs.collect()
}

fn is_written(matcher: &Matcher, node: &Node, member: &Member, statements: &Range<usize>) -> bool {
    let words = node.sketch.words_in(statements);
    member.is_block_subject
        && matcher.history.wrote_block(&member.site, statements, words, matcher.scope.min_block_tokens)
}

fn sketch_blocks<'a>(matcher: &Matcher, nodes: &[Node], ids: Vec<BlockId>) -> Result<Vec<Block<'a>>, Damaged> {
    let needed: FxHashSet<usize> = ids.iter().map(|id| id.node).collect();
    let codes = needed.into_par_iter().map(|node| Ok((node, matcher.head.index.code(nodes[node].code())?)));
    let codes = codes.collect::<Result<FxHashMap<_, _>, Damaged>>()?;
    let blocks = ids.into_par_iter().map(|id| {
        let sketch = Arc::new(nodes[id.node].sketch.part(&codes[&id.node], &id.statements));
        Block { id, sketch, copies: Vec::new(), sites: Vec::new() }
    });
    Ok(blocks.collect())
}

/// Finds the `wanted` blocks in each member of their nodes, in the order of the files. Each file is read once.
fn locate<'a>(
    matcher: &Matcher,
    nodes: &'a [Node],
    blocks: &[Block],
    wanted: impl Iterator<Item = usize>,
) -> Result<Vec<(usize, BlockSite<'a>)>> {
    let mut sought: Vec<(&Member, usize)> = Vec::new();
    for block in wanted {
        sought.extend(nodes[blocks[block].id.node].members.iter().map(|member| (member, block)));
    }
    sought.sort_by_key(|(member, _)| member.site.position());

    let by_file = sought.par_chunk_by(|(a, _), (b, _)| a.site.file == b.site.file).map(|in_file| {
        let file = &in_file[0].0.site.file;
        let parsed = matcher.head.files.parse_known(file)?;
        let verdict = matcher.scope.methods.block_verdicts(&parsed);
        let mut sites = Vec::new();
        for in_method in in_file.chunk_by(|(a, _), (b, _)| std::ptr::eq(*a, *b)) {
            let member = in_method[0].0;
            let whole = member.site.find_in(&parsed)?;
            let all_statements: Vec<_> = parsed.statements(whole.body()).collect();
            for &(_, block) in in_method {
                let BlockId { node, statements } = &blocks[block].id;
                let tokens = all_statements.get(statements.clone()).and_then(|own| parsed.block(whole.method, own));
                let tokens = tokens.ok_or_else(|| mismatch(file))?;
                let is_subject = is_written(matcher, &nodes[*node], member, statements);
                let site = BlockSite { member, span: parsed.span(&tokens), is_subject };
                match verdict(whole.narrowed(tokens)) {
                    Some(ignored) => matcher.dropped.alone(Rule::Clone, DropReason::Ignored(ignored), || site.place()),
                    None => sites.push((block, site)),
                }
            }
        }
        Ok(sites)
    });
    Ok(by_file.collect::<Result<Vec<_>>>()?.into_iter().flatten().collect())
}
