//! Which code the network calls a clone of which: retrieval proposes pairs, and it judges each once.

use anyhow::Result;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::Detector;
use crate::index::{CodeId, Damaged, Index, Site};
use crate::model::Sketch;
use crate::syntax::Code;

const CANDIDATES: usize = 8;
/// Pairs that share less are not worth the network's time.
const LEAST_OVERLAP: f32 = 0.08;

/// The other code that is put before the network together with `code`.
pub fn candidates(index: &Index, code: &Code) -> Result<impl Iterator<Item = CodeId> + use<>, Damaged> {
    let similar = index.similar(code, CANDIDATES)?;
    Ok(similar.into_iter().take_while(|candidate| candidate.overlap >= LEAST_OVERLAP).map(|candidate| candidate.code))
}

/// All the methods with one code.
pub(super) struct Node {
    pub sketch: Sketch,
    pub sites: Vec<Site>,
    /// For each site, whether a finding may be about it.
    pub subjects: Vec<bool>,
    /// Nodes that are clones of this one, with their scores; itself too, if it has several sites.
    pub clones: Vec<(usize, f32)>,
}

pub(super) struct Graph {
    pub nodes: Vec<Node>,
}

impl Graph {
    pub fn build(detector: &Detector, codes: Vec<CodeId>, is_subject: impl Fn(&Site) -> bool + Sync) -> Result<Self> {
        let Detector { index, model, progress, .. } = *detector;
        progress.start("Comparing", codes.len());
        let proposals = codes.par_iter().map(|&code| {
            progress.step();
            let sites = index.sites(code)?;
            if !sites.iter().any(&is_subject) {
                return Ok(Vec::new());
            }
            let others = candidates(index, &index.code(code)?)?.chain((sites.len() > 1).then_some(code));
            Ok(others.map(|other| (code.min(other), code.max(other))).collect())
        });
        let mut pairs = proposals.collect::<Result<Vec<Vec<_>>, Damaged>>()?.concat();
        pairs.par_sort_unstable();
        pairs.dedup();

        let mut ids: Vec<CodeId> = pairs.iter().flat_map(|&(a, b)| [a, b]).collect();
        ids.par_sort_unstable();
        ids.dedup();
        let nodes = ids.par_iter().map(|&id| {
            let sites = index.sites(id)?;
            let subjects = sites.iter().map(&is_subject).collect();
            Ok(Node { sketch: Sketch::new(&index.code(id)?), sites, subjects, clones: Vec::new() })
        });
        let mut nodes = nodes.collect::<Result<Vec<_>, Damaged>>()?;

        let numbers: FxHashMap<CodeId, usize> = ids.into_iter().zip(0..).collect();
        let pairs: Vec<(usize, usize)> = pairs.iter().map(|(a, b)| (numbers[a], numbers[b])).collect();
        let sketches: Vec<_> = pairs.iter().map(|&(a, b)| (&nodes[a].sketch, &nodes[b].sketch)).collect();
        let scores = model.score(&sketches);
        for ((a, b), score) in pairs.into_iter().zip(scores).filter(|&(_, score)| model.is_clone(score)) {
            nodes[a].clones.push((b, score));
            if a != b {
                nodes[b].clones.push((a, score));
            }
        }
        progress.finish();
        Ok(Self { nodes })
    }
}
