//! Whole-file re-use in Java and C: which files of a collection were copied from which. Knows nothing of GitHub.

mod candidates;
mod document;
mod fingerprint;
mod judge;
mod language;
mod lines;
mod margins;
mod method;
mod ranking;
mod twins;
mod views;

use std::borrow::Cow;

use anyhow::{Context, Result, ensure};
use bstr::BString;
use rayon::prelude::*;

pub use candidates::Candidates;
pub use document::{Document, Origin};
pub use fingerprint::Template;
pub use judge::{Judge, Node, OfLanguage};
pub use language::Language;
pub use lines::excerpts;
pub use method::Method;
pub use views::{Profiles, Viewer, Views};

use crate::excerpt::Excerpt;
use crate::progress::{Progress, Silent};
use crate::source::Skip;

/// The paper's methods compare all pairs, and would take hours for more files of one language.
pub const MOST_FILES_FOR_ALL_PAIRS: usize = 10_000;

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
    /// Each is the pairs that link some files, the highest score first; so are the groups.
    pub groups: Vec<Vec<Pair<'a>>>,
    pub skipped: Vec<(BString, Skip)>,
    /// How many files have too little code of their own to be compared.
    pub slight: usize,
    /// How many files of the folder are in no language that is compared.
    pub other_files: usize,
}

pub struct Finder<'a> {
    pub method: Method,
    pub judge: &'a Judge,
    pub template: &'a Template,
    pub progress: &'a dyn Progress,
}

impl Finder<'_> {
    /// Files are compared within their language.
    pub fn find<'a>(&self, documents: &'a [Document<'a>]) -> Result<Reuse<'a>> {
        let (mut reuse, mut pairs) = (Reuse::default(), Vec::new());
        for language in Language::ALL {
            let files: Vec<&Document> = documents.iter().filter(|file| file.language == language).collect();
            pairs.extend(match self.method {
                _ if files.is_empty() => continue,
                Method::Relative => self.among_neighbours(&files, language, &mut reuse)?,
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
        language: Language,
        reuse: &mut Reuse,
    ) -> Result<Vec<Pair<'a>>> {
        let candidates = Candidates::find(files, self.template, self.progress);
        let mut found = reused(&candidates, self.judge, language);
        reuse.skipped.extend(candidates.skipped);
        reuse.slight += candidates.slight;

        // The views cost more, so only the files in a pair are read again.
        let mut named: Vec<usize> = found.iter().flat_map(|&(pair, _)| pair).collect();
        named.sort_unstable();
        named.dedup();
        let texts = named.par_iter().map(|&file| files[file].text_again()).collect::<Result<Vec<_>>>()?;
        let (profiles, number) =
            (Profiles::new(&texts, language), |file: usize| named.partition_point(|&earlier| earlier < file));
        found.sort_by_key(|&(pair, _)| pair);
        let pairs = found.par_chunk_by(|a, b| a.0[0] == b.0[0]).flat_map_iter(|row| {
            let viewer = profiles.viewer(number(row[0].0[0]));
            row.iter().map(move |&([a, b], score)| Pair {
                files: [files[a], files[b]],
                score,
                views: viewer.views(number(b)),
            })
        });
        Ok(pairs.filter(|pair| Method::is_confirmed(pair.score, &pair.views)).collect())
    }

    fn among_all<'a>(
        &self,
        files: &[&'a Document<'a>],
        language: Language,
        reuse: &mut Reuse,
    ) -> Result<Vec<Pair<'a>>> {
        ensure!(
            files.len() <= MOST_FILES_FOR_ALL_PAIRS,
            "this method compares all pairs, and takes at most {MOST_FILES_FOR_ALL_PAIRS} files: leave out `--method`"
        );
        let read = files.iter().filter_map(|&file| {
            file.text().map(|text| (file, text)).map_err(|skip| reuse.skipped.push((file.name.clone(), skip))).ok()
        });
        let (files, texts): (Vec<&Document>, Vec<Cow<str>>) = read.unzip();
        let (profiles, files) = (Profiles::new(&texts, language), &files);
        let tree = (self.method == Method::Tree).then(|| self.judge.tree(language)).transpose()?;
        let tree = &|views: &Views| tree.as_ref().is_some_and(|tree| tree(views));
        self.progress.start("Comparing", files.len());
        let pairs = profiles.rows().inspect(|_| self.progress.step()).flat_map_iter(|(a, viewer, later)| {
            later.filter_map(move |b| {
                let views = viewer.views(b);
                self.method.verdict(&viewer, b, &views, tree).map(|score| Pair {
                    files: [files[a], files[b]],
                    score,
                    views,
                })
            })
        });
        Ok(pairs.collect())
    }
}

/// The pairs of files that stand out enough, with their scores. See also [`Method::is_confirmed`].
pub fn reused(candidates: &Candidates, judge: &Judge, language: Language) -> Vec<([usize; 2], f32)> {
    let scored =
        candidates.pairs.iter().map(|&(pair, margins)| (pair, judge.score(margins, candidates.distinct(), language)));
    let alike = scored.filter(|&(_, score)| score >= Judge::THRESHOLD);
    let alike = alike.flat_map(|(pair, score)| candidates.files(pair).map(move |files| (files, score)));
    candidates.same().map(|files| (files, 1.0)).chain(alike).collect()
}

/// The score of two Java files with no collection around them, if the default method and the
/// paper's weighted views agree that one is re-used.
pub fn judge_alone(texts: [&str; 2]) -> Result<Option<f32>> {
    let files =
        texts.map(|text| Document { name: BString::default(), language: Language::Java, origin: Origin::Memory(text) });
    let judge = Judge::embedded().context("the built-in model for whole files is broken")?;
    let finder = Finder { method: Method::Relative, judge: &judge, template: &Template::default(), progress: &Silent };
    let found = finder.among_neighbours(&files.each_ref(), Language::Java, &mut Reuse::default())?;
    Ok(found.first().filter(|pair| pair.views.weighted_sum() >= Method::WEIGHTED_THRESHOLD).map(|pair| pair.score))
}
