//! Finds which files of a collection were copied from which, in Java and C.

mod candidates;
mod document;
mod fingerprint;
pub mod html;
mod judge;
mod language;
mod lines;
mod margins;
mod ranking;
pub mod report;
mod strategy;
mod twins;
mod views;

use anyhow::{Context, Result, ensure};
use bstr::BString;
pub use candidates::FileCandidates;
pub use document::{Document, Origin};
pub use fingerprint::Template;
pub use judge::{Judge, OfLanguage, TreeNode};
pub use language::ReuseLanguage;
pub use lines::excerpts;
use rayon::prelude::*;
pub use strategy::Strategy;
pub use views::{Profiles, Viewer, Views};

use crate::finding::Excerpt;
use crate::source::Skip;
use crate::support::{Progress, Silent};

/// The paper's methods compare all pairs, and would take hours for more files of one language.
pub const MAX_FILES_FOR_ALL_PAIRS: usize = 10_000;

pub struct Pair<'a> {
    pub files: [&'a Document<'a>; 2],
    pub score: f32,
    pub views: Views,
}

impl Pair<'_> {
    pub fn excerpts(&self) -> Result<[Excerpt; 2]> {
        let [a, b] = self.files;
        Ok(excerpts([&a.text_again()?, &b.text_again()?], a.language))
    }
}

#[derive(Default)]
pub struct Reuse<'a> {
    /// Each group holds the pairs that link some files. Pairs and groups are sorted by score, the highest first.
    pub groups: Vec<Vec<Pair<'a>>>,
    pub skipped: Vec<(BString, Skip)>,
    /// How many files have too little code of their own to be compared.
    pub too_small: usize,
    /// How many files of the folder are in no language that is compared.
    pub other_files: usize,
}

pub struct Finder<'a> {
    pub strategy: Strategy,
    pub judge: &'a Judge,
    pub template: &'a Template,
    pub progress: &'a dyn Progress,
}

impl Finder<'_> {
    /// Files are compared within their language.
    pub fn find<'a>(&self, documents: &'a [Document<'a>]) -> Result<Reuse<'a>> {
        let (mut reuse, mut pairs) = (Reuse::default(), Vec::new());
        for language in ReuseLanguage::ALL {
            let files: Vec<&Document> = documents.iter().filter(|file| file.language == language).collect();
            if files.is_empty() {
                continue;
            }
            pairs.extend(match self.strategy {
                Strategy::Relative => self.among_neighbours(&files, language, &mut reuse)?,
                _ => self.among_all(&files, language, &mut reuse)?,
            });
        }
        self.progress.finish();
        reuse.skipped.sort_by(|a, b| a.0.cmp(&b.0));
        Ok(Reuse { groups: ranking::groups(pairs), ..reuse })
    }

    fn among_neighbours<'a>(
        &self,
        files: &[&'a Document<'a>],
        language: ReuseLanguage,
        reuse: &mut Reuse,
    ) -> Result<Vec<Pair<'a>>> {
        let candidates = FileCandidates::find(files, self.template, self.progress);
        let mut found = reused(&candidates, self.judge, language);
        reuse.skipped.extend(candidates.skipped);
        reuse.too_small += candidates.too_small;

        // The views cost more, so only the files in a pair are read again.
        let mut named: Vec<usize> = found.iter().flat_map(|&(pair, _)| pair).collect();
        named.sort_unstable();
        named.dedup();
        let texts = named.par_iter().map(|&file| files[file].text_again()).collect::<Result<Vec<_>>>()?;
        let profiles = Profiles::new(&texts, language);
        let number = |file: usize| named.partition_point(|&earlier| earlier < file);
        found.sort_by_key(|&(pair, _)| pair);
        let pairs = found.par_chunk_by(|a, b| a.0[0] == b.0[0]).flat_map_iter(|row| {
            let viewer = profiles.viewer(number(row[0].0[0]));
            row.iter().map(move |&([a, b], score)| Pair {
                files: [files[a], files[b]],
                score,
                views: viewer.views(number(b)),
            })
        });
        Ok(pairs.filter(|pair| Strategy::is_confirmed(pair.score, &pair.views)).collect())
    }

    fn among_all<'a>(
        &self,
        files: &[&'a Document<'a>],
        language: ReuseLanguage,
        reuse: &mut Reuse,
    ) -> Result<Vec<Pair<'a>>> {
        ensure!(
            files.len() <= MAX_FILES_FOR_ALL_PAIRS,
            "this method compares all pairs, and takes at most {MAX_FILES_FOR_ALL_PAIRS} files: leave out `--method`"
        );
        let (mut readable, mut texts) = (Vec::new(), Vec::new());
        for &file in files {
            match file.text() {
                Ok(text) => {
                    readable.push(file);
                    texts.push(text);
                }
                Err(skip) => reuse.skipped.push((file.name.clone(), skip)),
            }
        }
        let files = &readable;
        let profiles = Profiles::new(&texts, language);
        let tree = if self.strategy == Strategy::Tree { Some(self.judge.tree(language)?) } else { None };
        let tree = &|views: &Views| tree.as_ref().is_some_and(|tree| tree(views));
        self.progress.start("Comparing", files.len());
        let pairs = profiles.rows().inspect(|_| self.progress.step()).flat_map_iter(|(a, viewer, later)| {
            later.filter_map(move |b| {
                let views = viewer.views(b);
                self.strategy.verdict(&viewer, b, &views, tree).map(|score| Pair {
                    files: [files[a], files[b]],
                    score,
                    views,
                })
            })
        });
        Ok(pairs.collect())
    }
}

/// Returns the pairs of files that stand out enough, with their scores. The caller still has to ask
/// [`Strategy::is_confirmed`].
pub fn reused(candidates: &FileCandidates, judge: &Judge, language: ReuseLanguage) -> Vec<([usize; 2], f32)> {
    let mut found: Vec<_> = candidates.twin_pairs().map(|files| (files, 1.0)).collect();
    for &(pair, margins) in &candidates.pairs {
        let score = judge.score(margins, candidates.distinct(), language);
        if score >= Judge::THRESHOLD {
            found.extend(candidates.files(pair).map(|files| (files, score)));
        }
    }
    found
}

/// Judges two files that have no collection around them. Returns their score if the default method and the paper's
/// weighted views agree that one is re-used.
pub fn judge_alone(texts: [&str; 2], language: ReuseLanguage) -> Result<Option<f32>> {
    let files = texts.map(|text| Document { name: BString::default(), language, origin: Origin::Memory(text) });
    let judge = Judge::embedded().context("the built-in model for whole files is broken")?;
    let finder =
        Finder { strategy: Strategy::Relative, judge: &judge, template: &Template::default(), progress: &Silent };
    let found = finder.among_neighbours(&files.each_ref(), language, &mut Reuse::default())?;
    Ok(found.first().filter(|pair| pair.views.weighted_sum() >= Strategy::WEIGHTED_THRESHOLD).map(|pair| pair.score))
}
