//! Proposes the code that is worth comparing with some code. It judges nothing.

use std::sync::Arc;

use bstr::BStr;

use crate::index::{Candidate, Damaged, Index, Lookup};
use crate::lang::{Code, CodeId};
use crate::model::Sketch;
use crate::site::{CodeOrigin, MethodSite, ParseCache};

/// Pairs that share less of their features are not worth the network's time.
pub const MIN_OVERLAP: f32 = 0.08;
const MAX_METHOD_CANDIDATES: usize = 8;

/// The features of the smallest pasted block weigh two or three times this.
const MIN_SHARED_WEIGHT: f32 = 3.0;
const MIN_BLOCK_CANDIDATES: usize = 3;
/// Longer code has room for blocks from more places.
const WORDS_PER_BLOCK_CANDIDATE: usize = 100;
const MAX_BLOCK_CANDIDATES: usize = 32;

/// The checked methods of one snapshot.
#[derive(Clone, Copy)]
pub struct Retriever<'a> {
    pub index: &'a Index,
    pub files: &'a Arc<ParseCache>,
    /// This leaves out the files that `.gitattributes` marks, which the index cannot know of.
    pub is_checked: &'a (dyn Fn(&BStr) -> bool + Sync),
}

impl Retriever<'_> {
    /// Returns the checked methods that have this code.
    pub fn sites(&self, code: CodeId) -> Result<Vec<MethodSite>, Damaged> {
        let mut sites = self.index.sites(code)?;
        sites.retain(|site| (self.is_checked)(site.path()));
        Ok(sites)
    }

    pub fn origin(&self, method: &MethodSite) -> CodeOrigin {
        CodeOrigin::of_method(self.files, &method.file, method.first_token())
    }

    pub fn sketch(&self, method: &MethodSite) -> Result<Sketch, Damaged> {
        self.sketch_code(&self.index.code(method.code)?, self.origin(method))
    }

    /// This snapshot says what is rare, also for code that is no longer in it.
    pub fn sketch_code(&self, code: &Code, origin: CodeOrigin) -> Result<Sketch, Damaged> {
        Ok(Sketch::new(code, self.index.frequencies(code)?, origin))
    }
}

/// The code in an index that shares features with a query.
pub struct Candidates<'a> {
    index: &'a Index,
    query: &'a Code,
    min_overlap: f32,
    found: Lookup,
}

impl<'a> Candidates<'a> {
    /// `itself` is the code that stands for the query in the index, and is no candidate.
    pub fn look_up(index: &'a Index, query: &'a Code, itself: CodeId, min_overlap: f32) -> Result<Self, Damaged> {
        let is_close = |other: &Candidate| other.overlap >= min_overlap || other.weight >= MIN_SHARED_WEIGHT;
        Ok(Self { index, query, min_overlap, found: index.look_up(query, itself, is_close)? })
    }

    /// Returns the code in `wanted` files that may be a copy of the whole query, the likeliest first.
    pub fn for_method(&self, wanted: impl Fn(&BStr) -> bool) -> Result<Vec<CodeId>, Damaged> {
        self.best(|other| other.overlap, self.min_overlap, MAX_METHOD_CANDIDATES, wanted)
    }

    /// Returns the code in `wanted` files that may share a block with the query.
    pub fn for_blocks(&self, wanted: impl Fn(&BStr) -> bool) -> Result<Vec<CodeId>, Damaged> {
        let count = MIN_BLOCK_CANDIDATES + self.query.body().len() / WORDS_PER_BLOCK_CANDIDATE;
        self.best(|other| other.weight, MIN_SHARED_WEIGHT, count.min(MAX_BLOCK_CANDIDATES), wanted)
    }

    /// The look-up has already counted how rare the query's features are, so its sketch costs less this way.
    pub fn into_sketch(self, origin: CodeOrigin) -> Sketch {
        Sketch::new(self.query, self.found.frequencies, origin)
    }

    fn best(
        &self,
        measure: fn(&Candidate) -> f32,
        min_measure: f32,
        count: usize,
        wanted: impl Fn(&BStr) -> bool,
    ) -> Result<Vec<CodeId>, Damaged> {
        let mut ranked: Vec<&Candidate> =
            self.found.candidates.iter().filter(|other| measure(other) >= min_measure).collect();
        ranked.sort_unstable_by(|a, b| measure(b).total_cmp(&measure(a)).then(a.code.cmp(&b.code)));
        let mut best = Vec::new();
        for other in ranked {
            if best.len() == count {
                break;
            }
            if self.index.stands_in(other.code, &wanted)? {
                best.push(other.code);
            }
        }
        Ok(best)
    }
}
