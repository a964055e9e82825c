//! The pairs of one language's files that the default method looks at, with their margins.

use bstr::BString;
use rayon::prelude::*;

use super::Document;
use super::fingerprint::{Fingerprint, Template};
use super::margins::{Margins, margins};
use super::twins::gather;
use crate::progress::Progress;
use crate::source::Skip;

/// Of more twins, the rest are paired only with the first. All pairs would grow as the square.
const MOST_TWINS: usize = 32;

pub struct Candidates {
    /// The positions of each group of twins.
    twins: Vec<Vec<usize>>,
    /// Between two of those.
    pub pairs: Vec<([usize; 2], Margins)>,
    pub skipped: Vec<(BString, Skip)>,
    /// How many files have too little code, or none but the template's.
    pub slight: usize,
}

impl Candidates {
    pub fn find(documents: &[&Document], template: &Template, progress: &dyn Progress) -> Self {
        progress.start("Reading", documents.len());
        let read = documents.par_iter().inspect(|_| progress.step());
        let read: Vec<_> =
            read.map(|file| file.text().map(|text| Fingerprint::new(&text, file.language, template))).collect();
        let (mut skipped, mut slight) = (Vec::new(), 0);
        let mut fingerprints = Vec::with_capacity(documents.len());
        for (position, fingerprint) in read.into_iter().enumerate() {
            match fingerprint {
                Err(skip) => skipped.push((documents[position].name.clone(), skip)),
                Ok(fingerprint) if fingerprint.is_slight() => slight += 1,
                Ok(fingerprint) => fingerprints.push((position, fingerprint)),
            }
        }
        let (fingerprints, twins) = gather(fingerprints).into_iter().unzip();
        Self { twins, pairs: margins(fingerprints), skipped, slight }
    }

    /// How many files differ from all before them.
    pub fn distinct(&self) -> usize {
        self.twins.len()
    }

    /// The pairs of files that one of [`Self::pairs`] stands for.
    pub fn files(&self, [a, b]: [usize; 2]) -> impl Iterator<Item = [usize; 2]> {
        let [a, b] = [a, b].map(|side| self.twins[side].iter().take(MOST_TWINS));
        a.flat_map(move |&a| b.clone().map(move |&b| [a.min(b), a.max(b)]))
    }

    /// The pairs of twins.
    pub fn same(&self) -> impl Iterator<Item = [usize; 2]> {
        self.twins.iter().flat_map(|twins| {
            let earlier = |later: usize| &twins[..if later < MOST_TWINS { later } else { 1 }];
            (0..twins.len()).flat_map(move |later| earlier(later).iter().map(move |&earlier| [earlier, twins[later]]))
        })
    }
}
