//! Finds the pairs of files that the default method looks at, with their margins.

use bstr::BString;
use rayon::prelude::*;

use super::Document;
use super::fingerprint::{Fingerprint, Template};
use super::margins::{Margins, margins};
use super::twins::gather;
use crate::source::Skip;
use crate::support::Progress;

/// Further twins are paired only with the first, because the number of all pairs grows as the square.
const MAX_TWINS: usize = 32;

pub struct FileCandidates {
    /// Each entry holds the positions of files that are nearly identical.
    twins: Vec<Vec<usize>>,
    /// Each pair names two groups of twins.
    pub pairs: Vec<([usize; 2], Margins)>,
    pub skipped: Vec<(BString, Skip)>,
    /// How many files have too little code, or none but the template's.
    pub too_small: usize,
}

impl FileCandidates {
    pub fn find(documents: &[&Document], template: &Template, progress: &dyn Progress) -> Self {
        progress.start("Reading", documents.len());
        let read = documents.par_iter().inspect(|_| progress.step());
        let read: Vec<_> =
            read.map(|file| file.text().map(|text| Fingerprint::new(&text, file.language, template))).collect();
        let (mut skipped, mut too_small) = (Vec::new(), 0);
        let mut fingerprints = Vec::with_capacity(documents.len());
        for (position, fingerprint) in read.into_iter().enumerate() {
            match fingerprint {
                Err(skip) => skipped.push((documents[position].name.clone(), skip)),
                Ok(fingerprint) if fingerprint.is_too_small() => too_small += 1,
                Ok(fingerprint) => fingerprints.push((position, fingerprint)),
            }
        }
        let (fingerprints, twins) = gather(fingerprints).into_iter().unzip();
        Self { twins, pairs: margins(fingerprints), skipped, too_small }
    }

    /// Counts the files, with each group of twins as one.
    pub fn distinct(&self) -> usize {
        self.twins.len()
    }

    /// Returns the pairs of files that one of [`Self::pairs`] stands for.
    pub fn files(&self, [a, b]: [usize; 2]) -> impl Iterator<Item = [usize; 2]> {
        let [a, b] = [a, b].map(|side| self.twins[side].iter().take(MAX_TWINS));
        a.flat_map(move |&a| b.clone().map(move |&b| [a.min(b), a.max(b)]))
    }

    /// Returns the pairs within each group of twins.
    pub fn twin_pairs(&self) -> impl Iterator<Item = [usize; 2]> {
        self.twins.iter().flat_map(|twins| {
            let earlier = |later: usize| &twins[..if later < MAX_TWINS { later } else { 1 }];
            (0..twins.len()).flat_map(move |later| earlier(later).iter().map(move |&earlier| [earlier, twins[later]]))
        })
    }
}
