//! Gathers all the copies of one method or block, however large its family is.
//!
//! Retrieval gives each piece of code only a few candidates, so the search goes on from copy to copy.
//! Every one is still scored against the leader itself.

use anyhow::Result;
use rustc_hash::FxHashSet;

use crate::model::{Model, Scores, Sketch};

/// Leads to a piece of code that the model calls a copy in some placement.
#[derive(Clone, Copy)]
pub(super) struct Link {
    pub to: usize,
    pub scores: Scores,
}

/// Numbered pieces of code, which are the nodes of a graph or its blocks, as one leader sees them.
pub(super) trait Family {
    type Relative;

    fn sketch(&self, code: usize) -> &Sketch;

    /// Returns the code that is linked to `code`.
    fn neighbours(&self, code: usize) -> Vec<usize>;

    /// Whether `code` stands somewhere that a finding may be about, and that none covers yet.
    fn is_unreported(&self, code: usize) -> bool;

    /// Returns the places of the linked code that count as copies of the leader.
    fn relatives(&mut self, link: Link) -> Result<Vec<Self::Relative>>;
}

/// `links` are the leader's own.
pub(super) fn search<F: Family>(
    family: &mut F,
    leader: usize,
    links: &[Link],
    model: &Model,
) -> Result<Vec<F::Relative>> {
    let mut seen: FxHashSet<usize> = links.iter().map(|link| link.to).chain([leader]).collect();
    let (mut links, mut found) = (links.to_vec(), Vec::new());
    while !links.is_empty() {
        let mut reached = Vec::new();
        for link in links {
            let relatives = family.relatives(link)?;
            if !relatives.is_empty() {
                let neighbours = family.neighbours(link.to).into_iter();
                reached.extend(neighbours.filter(|&code| seen.insert(code) && family.is_unreported(code)));
            }
            found.extend(relatives);
        }
        let pairs: Vec<_> = reached.iter().map(|&code| (family.sketch(leader), family.sketch(code))).collect();
        let scores = model.score(&pairs)?;
        links = reached.into_iter().zip(scores).map(|(to, scores)| Link { to, scores }).collect();
    }
    Ok(found)
}
