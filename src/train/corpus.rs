//! Reads the methods of some projects, as a scan with default settings would see them, and their labelled pairs.

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use bstr::BString;
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::xxh3_64;

use super::data_set::{DataSet, Item, LabelledPair, Unit};
use super::{labels, split};
use crate::config::{Config, Scope};
use crate::index::{Index, Reader};
use crate::lang::{Code, CodeId, JAVA};
use crate::matching::{Candidates, MIN_OVERLAP, Retriever};
use crate::model::{Placement, Sketch};
use crate::site::{CodeOrigin, MethodSite, ParseCache};
use crate::source::Folder;
use crate::support::Progress;

#[derive(Clone, Copy)]
pub struct Data<'a> {
    /// Each is one project's source, or a data set.
    pub folders: &'a [PathBuf],
    /// This file lists labelled pairs, as references into the source.
    pub labels: Option<&'a Path>,
}

#[derive(Default)]
pub struct Corpus {
    pub projects: Vec<Project>,
    /// These are sorted by project. Identical methods of a source folder count as one.
    pub methods: Vec<CorpusMethod>,
    /// Each list has the name of its data set or file. A pair's sides are positions in `methods`.
    pub labelled: Vec<(String, Vec<LabelledPair>)>,
}

pub struct Project {
    pub name: String,
    pub held_out: bool,
    /// Whether it is a source folder, and no part of a data set.
    pub is_source: bool,
    index: Index,
    numbers: FxHashMap<CodeId, usize>,
    pub methods: Range<usize>,
}

pub struct CorpusMethod {
    pub project: usize,
    /// There is always at least one.
    pub places: Vec<CorpusPlace>,
    pub code: Code,
    pub sketch: Sketch,
    pub held_out: bool,
}

pub struct CorpusPlace {
    pub path: BString,
    pub class: String,
    pub name: String,
    pub line: u32,
}

impl Corpus {
    pub fn read(data: Data, progress: &dyn Progress) -> Result<Self> {
        let mut roots = Vec::new();
        for folder in data.folders {
            ensure!(
                folder.is_dir(),
                "{} is not a folder: give one folder of Java source for each project, or of labelled pairs",
                folder.display()
            );
            roots.push(folder.canonicalize().with_context(|| format!("cannot open {}", folder.display()))?);
        }
        roots.sort_by(|a, b| (a.file_name(), a).cmp(&(b.file_name(), b)));
        roots.dedup();

        let (sources, sets): (Vec<_>, Vec<_>) = roots.into_iter().partition(|root| Unit::of_folder(root).is_none());
        let mut corpus = Self::default();
        let by_project = sources.len() >= split::PARTS;
        for root in sources {
            corpus.add_source(Folder { root }, by_project, progress)?;
        }
        if let Some(path) = data.labels {
            let pairs = labels::read(path, &corpus, progress)?;
            corpus.labelled.push((path.display().to_string(), pairs));
        }
        for root in sets {
            corpus.add_set(DataSet::read(&root, Unit::Methods)?)?;
        }
        Ok(corpus)
    }

    /// Holds out whole projects if `by_project` is set, and otherwise classes. That flatters the figures, since a
    /// project's classes are alike.
    fn add_source(&mut self, folder: Folder, by_project: bool, progress: &dyn Progress) -> Result<()> {
        let project = self.projects.len();
        let config = Config::default();
        let name = folder.root.file_name().unwrap_or_default().to_string_lossy().into_owned();
        let files = ParseCache::new(Box::new(Folder { root: folder.root.clone() }), config.encoding);
        let index = Index::of_folder(&folder, Reader { files: &files, scope: &Scope::new(&config), progress })?;
        for (path, skip) in index.skipped()? {
            progress.note(&format!("{name}: skipped {path}: {skip}"));
        }

        let ids = index.codes()?;
        let retriever = Retriever { index: &index, files: &files, is_checked: &|_| true };
        let methods = ids.par_iter().map(|&id| {
            let sites = index.sites(id)?;
            let code = index.code(id)?;
            let sketch = retriever.sketch_code(&code, retriever.origin(&sites[0]))?;
            let part = if by_project { project } else { xxh3_64(sites[0].name.class.as_bytes()) as usize };
            let places = sites.iter().map(CorpusPlace::of_site).collect();
            Ok(CorpusMethod { project, places, code, sketch, held_out: split::is_held_out(part) })
        });
        let methods = methods.collect::<Result<Vec<_>>>()?;
        self.add_project(name, by_project && split::is_held_out(project), true, index, methods);
        Ok(())
    }

    /// A feature's rarity is counted among the entries of its project, or of the whole set if that names no projects.
    fn add_set(&mut self, DataSet { name, items, mut pairs }: DataSet) -> Result<()> {
        let mut projects: BTreeMap<&str, Vec<usize>> = BTreeMap::new();
        for (number, item) in items.iter().enumerate() {
            projects.entry(&item.project).or_default().push(number);
        }
        // With too few projects to hold one out, the entries are split by the pairs that link them.
        let linked = if projects.len() < split::PARTS { Some(split::linked_parts(items.len(), &pairs)) } else { None };
        let mut positions = vec![0; items.len()];
        for (part, (own_name, members)) in projects.into_iter().enumerate() {
            let read: Vec<_> = members.par_iter().map(|&number| read_item(&items[number])).collect();
            let (project, index) = (self.projects.len(), Index::of_codes(read.iter().map(|(code, ..)| code))?);
            let methods = read.into_par_iter().zip(&members).map(|((code, place), &number)| {
                let origin = CodeOrigin::Text(Arc::from(items[number].code.as_str()), JAVA);
                let sketch = Sketch::new(&code, index.frequencies(&code)?, origin);
                let held_out = split::is_held_out(linked.as_ref().map_or(part, |parts| parts[number]));
                Ok(CorpusMethod { project, places: vec![place], code, sketch, held_out })
            });
            let methods = methods.collect::<Result<Vec<_>>>()?;
            for (&number, position) in members.iter().zip(self.methods.len()..) {
                positions[number] = position;
            }
            self.add_project(own_name.into(), linked.is_none() && split::is_held_out(part), false, index, methods);
        }
        for pair in &mut pairs {
            pair.sides = pair.sides.map(|side| positions[side]);
        }
        self.labelled.push((name, pairs));
        Ok(())
    }

    fn add_project(&mut self, name: String, held_out: bool, is_source: bool, index: Index, methods: Vec<CorpusMethod>) {
        let positions = self.methods.len()..self.methods.len() + methods.len();
        let numbers = methods.iter().map(|method| CodeId::of(&method.code)).zip(positions.clone()).collect();
        self.projects.push(Project { name, held_out, is_source, index, numbers, methods: positions });
        self.methods.extend(methods);
    }

    /// Returns the methods that a scan of `project` would compare with `code`, the likeliest first.
    pub fn retrieve(&self, project: usize, code: &Code) -> Result<Vec<&CorpusMethod>> {
        let Project { index, numbers, .. } = &self.projects[project];
        let candidates = Candidates::look_up(index, code, CodeId::of(code), MIN_OVERLAP)?.for_method(|_| true)?;
        Ok(candidates.iter().map(|id| &self.methods[numbers[id]]).collect())
    }

    /// Sketches code that has no source, as if it were added to `project`.
    pub fn sketch(&self, project: usize, code: &Code) -> Result<Sketch> {
        Ok(Sketch::new(code, self.projects[project].index.frequencies(code)?, CodeOrigin::Unknown))
    }

    /// Makes every sketch read its tokens now, file by file. Pairs would ask for them in an order that misses the cache.
    pub(super) fn read_tokens(&self) -> Result<()> {
        let mut methods: Vec<&CorpusMethod> = self.methods.iter().collect();
        methods.sort_by_key(|&method| (method.project, &method.place().path));
        methods.par_iter().try_for_each(|method| method.sketch.token_kinds().map(drop))
    }

    pub fn sides(&self, pair: &LabelledPair) -> [&CorpusMethod; 2] {
        pair.sides.map(|side| &self.methods[side])
    }
}

impl CorpusMethod {
    pub fn place(&self) -> &CorpusPlace {
        &self.places[0]
    }

    pub fn placement(&self, other: &Self) -> Placement {
        let is_shared =
            |place: &CorpusPlace| !place.path.is_empty() && other.places.iter().any(|other| place.path == other.path);
        if self.project == other.project && self.places.iter().any(is_shared) {
            Placement::SameFile
        } else {
            Placement::Apart
        }
    }
}

impl CorpusPlace {
    fn of_site(site: &MethodSite) -> Self {
        Self {
            path: site.file.path.clone(),
            class: site.name.class.clone(),
            name: site.name.name.clone(),
            line: *site.span.lines.start(),
        }
    }
}

/// A data set's entry is one whole method, or else any run of statements.
///
/// An entry names neither its class nor its line. Its id stands in for the class, so that two entries with the same
/// method name are not taken for two releases of one method. Lines count from 1, so line 0 means that it is unknown.
fn read_item(item: &Item) -> (Code, CorpusPlace) {
    let file = JAVA.parse(item.code.clone());
    let all = 0..file.tokens().len();
    let (code, name) = match file.methods().first().filter(|method| method.tokens == all) {
        Some(method) => (Code::of(&file, method), file.name(method.name).into_owned()),
        None => (Code::of_tokens(&file, all), item.id.clone()),
    };
    (code, CorpusPlace { path: item.path.as_str().into(), class: item.id.clone(), name, line: 0 })
}
