//! The methods of some projects, as a scan with default settings would see them, and their labelled pairs.

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use bstr::BString;
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::xxh3_64;

use super::data_set::{DataSet, Item, Pair, Unit};
use super::{labels, split};
use crate::config::Config;
use crate::detect::{candidates, openings, sketch};
use crate::folder::Folder;
use crate::index::{Index, Reader};
use crate::model::{Opening, Placement, Sketch};
use crate::progress::Progress;
use crate::scope::Scope;
use crate::site::{CodeId, Site};
use crate::syntax::{Code, JavaFile};
use crate::workspace::sources_in;

#[derive(Clone, Copy)]
pub struct Data<'a> {
    /// Each is one project's source, or a data set.
    pub folders: &'a [PathBuf],
    /// References into the source.
    pub labels: Option<&'a Path>,
}

#[derive(Default)]
pub struct Corpus {
    pub projects: Vec<Project>,
    /// By project; identical methods of a source folder are one.
    pub methods: Vec<Method>,
    /// By the name of their set or file. Sides are positions among the methods.
    pub labelled: Vec<(String, Vec<Pair>)>,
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

pub struct Method {
    pub project: usize,
    /// Never empty.
    pub places: Vec<Place>,
    pub code: Code,
    pub sketch: Sketch,
    pub held_out: bool,
}

pub struct Place {
    pub path: BString,
    pub class: String,
    pub name: String,
    pub line: u32,
}

impl Corpus {
    pub fn read(data: Data, with_openings: bool, progress: &dyn Progress) -> Result<Self> {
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
            corpus.add_source(Folder { root }, by_project, with_openings, progress)?;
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

    /// Holding out classes in place of projects flatters the figures, since a project's classes are alike.
    fn add_source(
        &mut self,
        folder: Folder,
        by_project: bool,
        with_openings: bool,
        progress: &dyn Progress,
    ) -> Result<()> {
        let (project, scope) = (self.projects.len(), Scope::new(&Config::default()));
        let name = folder.root.file_name().unwrap_or_default().to_string_lossy().into_owned();
        let mut index = Index::default();
        index.apply(
            &sources_in(&folder, &[BString::default()])?.uncommitted,
            Reader { files: &folder, scope: &scope, progress },
        )?;
        index.skipped()?.iter().for_each(|(path, skip)| progress.note(&format!("{name}: skipped {path}: {skip}")));

        let ids = index.codes()?;
        let sites = ids.par_iter().map(|&id| index.sites(id)).collect::<Result<Vec<_>, _>>()?;
        let methods = ids.par_iter().zip(&sites).map(|(&id, sites)| {
            let code = index.code(id)?;
            let part = if by_project { project } else { xxh3_64(sites[0].class.as_bytes()) as usize };
            let places = sites.iter().map(Place::of_site).collect();
            Ok(Method { project, places, sketch: sketch(&index, &code)?, code, held_out: split::is_held_out(part) })
        });
        let mut methods = methods.collect::<Result<Vec<_>>>()?;
        if with_openings {
            let firsts: Vec<&Site> = sites.iter().map(|sites| &sites[0]).collect();
            for (method, opening) in methods.iter_mut().zip(openings(&firsts, &folder)?) {
                method.sketch.opening = opening;
            }
        }
        self.add_project(name, by_project && split::is_held_out(project), true, index, methods);
        Ok(())
    }

    /// How rare some code is is counted among the entries of its project, or else of the whole set.
    fn add_set(&mut self, DataSet { name, items, mut pairs }: DataSet) -> Result<()> {
        let mut projects: BTreeMap<&str, Vec<usize>> = BTreeMap::new();
        for (number, item) in items.iter().enumerate() {
            projects.entry(&item.project).or_default().push(number);
        }
        let linked = (projects.len() < split::PARTS).then(|| split::linked_parts(items.len(), &pairs));
        let mut positions = vec![0; items.len()];
        for (part, (own_name, members)) in projects.into_iter().enumerate() {
            let read: Vec<_> = members.par_iter().map(|&number| fragment(&items[number])).collect();
            let (project, index) = (self.projects.len(), Index::of_codes(read.iter().map(|(code, ..)| code))?);
            let methods = read.into_par_iter().zip(&members).map(|((code, opening, place), &number)| {
                let mut sketch = sketch(&index, &code)?;
                sketch.opening = opening;
                let held_out = split::is_held_out(linked.as_ref().map_or(part, |parts| parts[number]));
                Ok(Method { project, places: vec![place], code, sketch, held_out })
            });
            let methods = methods.collect::<Result<Vec<_>>>()?;
            members.iter().zip(self.methods.len()..).for_each(|(&number, position)| positions[number] = position);
            self.add_project(own_name.into(), linked.is_none() && split::is_held_out(part), false, index, methods);
        }
        for pair in &mut pairs {
            pair.sides = pair.sides.map(|side| positions[side]);
        }
        self.labelled.push((name, pairs));
        Ok(())
    }

    fn add_project(&mut self, name: String, held_out: bool, is_source: bool, index: Index, methods: Vec<Method>) {
        let positions = self.methods.len()..self.methods.len() + methods.len();
        let numbers = methods.iter().map(|method| CodeId::of(&method.code)).zip(positions.clone()).collect();
        self.projects.push(Project { name, held_out, is_source, index, numbers, methods: positions });
        self.methods.extend(methods);
    }

    /// What a scan of `project` would put before the network together with `code`, best first.
    pub fn retrieve(&self, project: usize, code: &Code) -> Result<Vec<&Method>> {
        let Project { index, numbers, .. } = &self.projects[project];
        Ok(candidates(index, code)?.0.iter().map(|id| &self.methods[numbers[id]]).collect())
    }

    /// As if `code` were added to `project`.
    pub fn sketch(&self, project: usize, code: &Code) -> Result<Sketch> {
        Ok(sketch(&self.projects[project].index, code)?)
    }

    pub fn sides(&self, pair: &Pair) -> [&Method; 2] {
        pair.sides.map(|side| &self.methods[side])
    }
}

impl Method {
    pub fn place(&self) -> &Place {
        &self.places[0]
    }

    pub fn placement(&self, other: &Self) -> Placement {
        let is_shared =
            |place: &Place| !place.path.is_empty() && other.places.iter().any(|other| place.path == other.path);
        if self.project == other.project && self.places.iter().any(is_shared) {
            Placement::SameFile
        } else {
            Placement::Apart
        }
    }
}

impl Place {
    fn of_site(site: &Site) -> Self {
        Self { path: site.path.clone(), class: site.class.clone(), name: site.name.clone(), line: *site.lines.start() }
    }
}

/// An entry is one whole method, or else any stretch of statements.
fn fragment(item: &Item) -> (Code, Opening, Place) {
    let file = JavaFile::parse(item.code.clone());
    let all = 0..file.tokens().len();
    let (code, name) = match file.methods().first().filter(|method| method.tokens == all) {
        Some(method) => (Code::of(&file, method), file.name(method.name).into_owned()),
        None => (Code::of_tokens(&file, all), item.id.clone()),
    };
    (code, Opening::of(file.tokens()), Place { path: item.path.as_str().into(), class: item.id.clone(), name, line: 0 })
}
