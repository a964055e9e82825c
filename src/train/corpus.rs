//! The methods of some projects, as a scan with default settings would see them.

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use bstr::BString;
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::xxh3_64;

use crate::config::Config;
use crate::detect::{candidates, sketch};
use crate::folder::Folder;
use crate::index::{CodeId, Index, Reader, Site};
use crate::model::Sketch;
use crate::progress::Progress;
use crate::report::summary::skipped_lines;
use crate::scope::Scope;
use crate::syntax::Code;

/// One part in this many is held out for validation.
const HOLD_OUT: usize = 5;

pub struct Corpus {
    pub projects: Vec<Project>,
    /// By project; identical methods of one project are one.
    pub methods: Vec<Method>,
}

pub struct Project {
    pub name: String,
    pub held_out: bool,
    index: Index,
    numbers: FxHashMap<CodeId, usize>,
    pub methods: std::ops::Range<usize>,
}

pub struct Method {
    pub project: usize,
    /// Never empty.
    pub sites: Vec<Site>,
    pub code: Code,
    pub sketch: Sketch,
    pub held_out: bool,
}

impl Corpus {
    /// Holds out every fifth project in the order of their names. With fewer than five it holds
    /// out classes, which flatters the figures, since a project's classes are alike.
    pub fn read(folders: &[PathBuf], progress: &dyn Progress) -> Result<Self> {
        let mut roots = Vec::new();
        for folder in folders {
            ensure!(
                folder.is_dir(),
                "{} is not a folder: give one folder of Java source for each project",
                folder.display()
            );
            roots.push(folder.canonicalize().with_context(|| format!("cannot open {}", folder.display()))?);
        }
        roots.sort_by(|a, b| (a.file_name(), a).cmp(&(b.file_name(), b)));
        roots.dedup();

        let by_project = roots.len() >= HOLD_OUT;
        let is_held_out = |part: usize| part % HOLD_OUT == HOLD_OUT - 1;
        let scope = Scope::new(&Config::default());
        let mut corpus = Self { projects: Vec::new(), methods: Vec::new() };
        for (project, root) in roots.into_iter().enumerate() {
            let name = root.file_name().unwrap_or_default().to_string_lossy().into_owned();
            let folder = Folder { root };
            let mut index = Index::default();
            index.apply(
                &folder.snapshot(&[BString::default()])?.uncommitted,
                Reader { files: &folder, scope: &scope, progress },
            )?;
            skipped_lines(&index.skipped()?).for_each(|line| progress.note(&format!("{name}: {line}")));

            let ids = index.codes()?;
            let methods = ids.par_iter().map(|&id| {
                let (sites, code) = (index.sites(id)?, index.code(id)?);
                let part = if by_project { project } else { xxh3_64(sites[0].class.as_bytes()) as usize };
                Ok(Method { project, sites, sketch: sketch(&index, &code)?, code, held_out: is_held_out(part) })
            });
            let first = corpus.methods.len();
            corpus.methods.extend(methods.collect::<Result<Vec<_>>>()?);
            let numbers = ids.into_iter().zip(first..).collect();
            corpus.projects.push(Project {
                name,
                held_out: by_project && is_held_out(project),
                index,
                numbers,
                methods: first..corpus.methods.len(),
            });
        }
        Ok(corpus)
    }

    /// What a scan of `project` would put before the network together with `code`, best first.
    pub fn retrieve(&self, project: usize, code: &Code) -> Result<Vec<&Method>> {
        let Project { index, numbers, .. } = &self.projects[project];
        Ok(candidates(index, code, |_| true)?.0.iter().map(|id| &self.methods[numbers[id]]).collect())
    }

    /// As if `code` were added to `project`.
    pub fn sketch(&self, project: usize, code: &Code) -> Result<Sketch> {
        Ok(sketch(&self.projects[project].index, code)?)
    }
}

impl Method {
    pub fn site(&self) -> &Site {
        &self.sites[0]
    }
}
