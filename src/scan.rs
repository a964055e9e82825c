//! One scan from end to end: snapshots from git or a folder, the index, the detector.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use bstr::{BStr, BString, ByteSlice};
use rustc_hash::FxHashSet;

use crate::detect::{Detected, Detector, Finding, History, Inspection, Spot};
use crate::git::Commit;
use crate::index::{Damaged, FileFacts, Index, Reader, Statistics, Store, Trust};
use crate::model::Model;
use crate::progress::Progress;
use crate::scope::{LeftOut, Scope, UncheckedMethods, is_source};
use crate::snapshot::{FileChange, Files, Snapshot, Trees, compose};
use crate::source::Skip;
use crate::workspace::{Workspace, is_within};

/// What a scan found, and what it looked at.
#[derive(Default)]
pub struct Outcome {
    pub findings: Vec<Finding>,
    pub skipped: Vec<(BString, Skip)>,
    pub coverage: Coverage,
    /// The names and patterns in `[[accepted]]` entries that fit no checked method.
    pub unused_acceptances: Vec<String>,
}

/// What one commit would have been told.
pub struct Replayed {
    pub commit: String,
    pub subject: String,
    pub outcome: Outcome,
}

/// Counts of the files that the scan was about: the changed ones, or all.
#[derive(Default)]
pub struct Coverage {
    pub is_change: bool,
    /// Each with its number of lines.
    pub checked: Vec<(BString, u32)>,
    pub unreadable: usize,
    pub left_out: BTreeMap<LeftOut, usize>,
    /// The methods of the checked files that were left out.
    pub unchecked: UncheckedMethods,
    /// The checked files whose code holds bytes that are invalid in the configured encoding.
    pub misdecoded: Vec<BString>,
}

impl Coverage {
    pub fn has_java(&self) -> bool {
        self.checked.len() + self.unreadable > 0 || self.left_out.keys().any(|&reason| reason != LeftOut::OtherLanguage)
    }

    pub fn is_empty(&self) -> bool {
        !self.has_java() && self.left_out.is_empty()
    }
}

pub struct Scanner<'a> {
    workspace: &'a Workspace,
    scope: Scope,
    files: Box<dyn Files>,
    store: Option<Store>,
    progress: &'a dyn Progress,
}

impl<'a> Scanner<'a> {
    pub fn new(workspace: &'a Workspace, index_dir: Option<PathBuf>, progress: &'a dyn Progress) -> Self {
        let repository = workspace.repository.as_ref();
        let folder = repository.map(|repository| index_dir.unwrap_or_else(|| repository.common_dir().join("clonebot")));
        // An index without marks has a folder of its own, so that neither kind of scan throws away the other's.
        let folder =
            folder.map(|folder| if workspace.config.ignore_marks { folder.join("ignore-marks") } else { folder });
        Self {
            workspace,
            scope: Scope::new(&workspace.config),
            files: workspace.files(),
            store: folder.map(Store::new),
            progress,
        }
    }

    pub fn uncommitted(&self, model: &Model) -> Result<Outcome> {
        let head = self.workspace.require_repository()?.uncommitted(is_source)?;
        self.before_commit(head, model)
    }

    pub fn staged(&self, model: &Model) -> Result<Outcome> {
        let head = self.workspace.require_repository()?.staged()?;
        self.before_commit(head, model)
    }

    /// From the merge base of the two to `head`.
    pub fn since(&self, since: &str, head: &str, model: &Model) -> Result<Outcome> {
        let repository = self.workspace.require_repository()?;
        let (since, head) = (repository.resolve(since)?, repository.resolve(head)?);
        self.between(&repository.merge_bases(&since, &head)?, None, &head, model)
    }

    /// One scan for each pushed commit, given with the commit that its remote branch has, of what no remote has yet.
    pub fn pushed(&self, branches: &[(&str, &str)], model: &Model) -> Result<Vec<Outcome>> {
        let repository = self.workspace.require_repository()?;
        let mut seen = FxHashSet::default();
        let scans = branches.iter().filter(|(local, _)| seen.insert(local)).map(|(local, remote)| {
            let head = repository.resolve(local)?;
            repository.unpushed_bases(&head, remote)?.map(|bases| self.between(&bases, None, &head, model)).transpose()
        });
        scans.filter_map(Result::transpose).collect()
    }

    /// With no bases, all of `head` is new. What the changed files already hold in `destination` is old too.
    pub fn between(
        &self,
        bases: &[Commit],
        destination: Option<&Commit>,
        head: &Commit,
        model: &Model,
    ) -> Result<Outcome> {
        let repository = self.workspace.require_repository()?;
        let from = |base: Option<&Commit>| repository.diff(base.map(|base| base.tree), Some(head.tree));
        let mut changes = vec![from(bases.first())?];
        for base in bases.iter().skip(1) {
            changes.push(from(Some(base))?);
        }
        if let Some(destination) =
            destination.filter(|destination| bases.iter().all(|base| base.tree != destination.tree))
        {
            let mut unlanded = from(Some(destination))?;
            unlanded.retain(|change| changes[0].binary_search_by(|own| own.path.cmp(&change.path)).is_ok());
            changes.push(unlanded);
        }
        self.change(changes, &Snapshot::committed(Some(head.tree)), model)
    }

    /// Every group of clones with a member in the workspace's paths.
    pub fn all(&self, model: &Model) -> Result<Outcome> {
        let workspace = self.workspace;
        let head = workspace.current()?;
        let paths = &workspace.paths;
        let find = |detector: &Detector| detector.in_snapshot(|site| is_within(&site.path, paths));
        self.detect(&head, &workspace.list(&head)?, false, model, find)
    }

    /// Brings the stored index to `HEAD`. Unlike a scan, this fails if it cannot be stored.
    pub fn refresh(&self) -> Result<(Statistics, Vec<(BString, Skip)>)> {
        let tree = self.workspace.require_repository()?.head()?.map(|head| head.tree);
        self.with_index(&Snapshot::committed(tree), Storing::Required, |index, _| {
            index.verify()?;
            Ok((index.statistics()?, index.skipped()?))
        })
    }

    pub fn index_folder(&self) -> Option<&std::path::Path> {
        self.store.as_ref().map(Store::folder)
    }

    /// While a merge is being made, each of its parents is a base.
    fn before_commit(&self, head: Snapshot, model: &Model) -> Result<Outcome> {
        let repository = self.workspace.require_repository()?;
        let mut changes = vec![head.uncommitted.clone()];
        for parent in repository.merge_heads()? {
            changes.push(compose(repository.diff(Some(parent.tree), head.tree)?, head.uncommitted.iter().cloned()));
        }
        self.change(changes, &head, model)
    }

    fn change(&self, changes: Vec<Vec<FileChange>>, head: &Snapshot, model: &Model) -> Result<Outcome> {
        let history = History::trace(&changes, self.files.as_ref(), &self.scope)?;
        let files = changes.first().map(Vec::as_slice).unwrap_or_default();
        self.detect(head, files, true, model, |detector| detector.in_change(&history))
    }

    /// The method at each of two lines of the workspace's two paths, as a scan of all would judge them.
    pub fn compare(&self, lines: [u32; 2], model: &Model) -> Result<Inspection> {
        let (head, paths) = (self.workspace.current()?, &self.workspace.paths);
        let files = self.workspace.list(&head)?;
        let spot = |side: usize| -> Result<Spot> {
            let path = paths[side].as_bstr();
            let content = files.iter().find(|file| file.path == path).and_then(|file| file.new);
            Ok(Spot {
                path,
                content: content.with_context(|| format!("{path} is not a Java file"))?,
                line: lines[side],
            })
        };
        let spots = [spot(0)?, spot(1)?];
        self.with_detector(&head, model, |detector, _| detector.inspect(spots))
    }

    fn detect(
        &self,
        head: &Snapshot,
        about: &[FileChange],
        is_change: bool,
        model: &Model,
        find: impl Fn(&Detector) -> Result<Detected>,
    ) -> Result<Outcome> {
        self.with_detector(head, model, |detector @ Detector { index, .. }, marked| {
            let mut skipped = index.skipped()?;
            let mut coverage = Coverage { is_change, ..Coverage::default() };
            for (path, content) in about.iter().filter_map(|file| Some((file.path.as_bstr(), file.new?))) {
                let was_read = || skipped.binary_search_by(|(skipped, _)| skipped.as_bstr().cmp(path)).is_err();
                match self.scope.left_out(path).or_else(|| marked(path)) {
                    Some(reason) => *coverage.left_out.entry(reason).or_default() += 1,
                    None if !is_source(path) => {}
                    None => match index.facts(path, content)?.unwrap_or_default() {
                        FileFacts { left_out: Some(reason), .. } => *coverage.left_out.entry(reason).or_default() += 1,
                        facts if was_read() => {
                            coverage.checked.push((path.to_owned(), facts.lines));
                            coverage.unchecked += facts.unchecked;
                            coverage.misdecoded.extend(facts.is_misdecoded.then(|| path.to_owned()));
                        }
                        _ => coverage.unreadable += 1,
                    },
                }
            }
            skipped.extend(self.workspace.unentered_folders(about, &self.scope, !is_change));
            let Detected { findings, unchecked } = find(detector)?;
            coverage.unchecked += unchecked;
            let accepted = &self.scope.pairs.accepted;
            let unused_acceptances =
                if accepted.is_empty() { Vec::new() } else { accepted.unused(index.method_names()?)? };
            Ok(Outcome { findings, skipped, coverage, unused_acceptances })
        })
    }

    /// The job also gets why `.gitattributes` leaves out a file.
    fn with_detector<T>(
        &self,
        head: &Snapshot,
        model: &Model,
        job: impl Fn(&Detector, &dyn Fn(&BStr) -> Option<LeftOut>) -> Result<T>,
    ) -> Result<T> {
        let (marked, config) = (self.workspace.marks()?, &self.workspace.config);
        // The index holds only what is in scope, so marks are all that is left to ask about its files.
        let checks_file = &|path: &BStr| marked(path).is_none();
        self.with_index(head, Storing::Optional, |index, Reader { files, scope, progress }| {
            job(&Detector { index, model, files, scope, config, checks_file, progress }, &marked)
        })
    }

    /// Runs `job` on the index of `head`. Damage shows only when the damaged part is read, and then
    /// the job starts again on a new index.
    fn with_index<T>(&self, head: &Snapshot, storing: Storing, job: impl Fn(&Index, Reader) -> Result<T>) -> Result<T> {
        let reader = Reader { files: self.files.as_ref(), scope: &self.scope, progress: self.progress };
        let repository = self.workspace.repository.as_ref();
        let attempt = |trust: Trust| {
            let mut index = Index::default();
            if let (Some(store), Some(repository), Some(tree)) = (&self.store, repository, head.tree) {
                let saved;
                (index, saved) = store.index(tree, trust, storing.patience(), repository, reader)?;
                if let Err(error) = saved {
                    let folder = store.folder().display();
                    let message =
                        format!("cannot store the index in {folder} ({error}): choose a folder with `--index-dir`");
                    ensure!(storing == Storing::Optional, message);
                    reader.progress.note(&message);
                }
            }
            index.apply(&head.uncommitted, reader)?;
            job(&index, reader)
        };
        match attempt(Trust::Stored) {
            Err(error) if error.is::<Damaged>() => {
                self.progress.note("the index is damaged; building it again");
                attempt(Trust::Nothing)
            }
            result => result,
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Storing {
    Optional,
    Required,
}

impl Storing {
    /// A run that was suspended while it held the index must not hold up a commit.
    fn patience(self) -> Duration {
        match self {
            Self::Optional => Duration::from_secs(3),
            Self::Required => Duration::MAX,
        }
    }
}
