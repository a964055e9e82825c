//! Finds which methods and blocks are copies of which, and gathers them into groups.
//!
//! Retrieval proposes pairs, the model scores each once, and the pairs that pass make a [`Graph`].

mod blame;
mod block_groups;
mod blocks;
mod comparison;
mod family;
mod graph;
mod group;
mod marking;
mod method_groups;
mod retrieval;

use anyhow::Result;
pub use blocks::{block_threshold, shared_blocks};
pub use comparison::{Comparison, PairedToken};
pub use graph::Graph;
pub use group::{Group, GroupMatch, Occurrence};
pub use marking::Marking;
pub use retrieval::{Candidates, MIN_OVERLAP, Retriever};

use crate::change::History;
use crate::config::Scope;
use crate::finding::DropLog;
use crate::model::Model;

/// Matches the methods of the head snapshot, for one change or for all of it.
pub struct Matcher<'a> {
    pub head: Retriever<'a>,
    pub history: &'a History,
    pub model: &'a Model,
    pub scope: &'a Scope,
    pub dropped: &'a DropLog,
}

pub struct Groups {
    /// The groups of whole methods come first, and those of blocks after them.
    pub groups: Vec<Group>,
    /// How many methods were passed over because their clones are their mirrors.
    pub mirrors: usize,
}

impl Matcher<'_> {
    /// Gathers the graph's copies so that those which arrive together make one group.
    ///
    /// Accepted pairs are still in the groups. If they were left out here, accepting one finding could uncover another.
    pub fn groups(&self, graph: &Graph) -> Result<Groups> {
        let Groups { mut groups, mirrors } = method_groups::gather(self, graph)?;
        let of_blocks = block_groups::gather(self, graph, &groups)?;
        groups.extend(of_blocks);
        Ok(Groups { groups, mirrors })
    }
}
