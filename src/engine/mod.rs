//! Owns the index, the model and the parsed files of one project, and answers any number of scans.

mod coverage;
mod indexer;
mod inspect;
mod listing;
mod passed_over;
mod workspace;

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context, Result};
use bstr::{BStr, ByteSlice};
pub use indexer::Indexer;
pub use listing::list_methods;
use rustc_hash::FxHashSet;
pub use workspace::Workspace;

use crate::change::History;
use crate::config::Scope;
use crate::finding::{DropLog, Inspection, Report};
use crate::index::Reader;
use crate::lang::is_source;
use crate::matching::{Matcher, Retriever};
use crate::model::Model;
use crate::rules::Checker;
use crate::site::ParseCache;
use crate::source::git::Commit;
use crate::source::{Buffer, FileChange, Snapshot, SourceFile, Trees, compose, is_within};
use crate::support::Progress;

#[derive(Default)]
pub struct EngineOptions {
    /// This takes the place of `clonebot/` under git's own folder.
    pub index_dir: Option<PathBuf>,
    /// Whether reports say why each candidate pair was dropped.
    pub explain: bool,
    /// Whether findings hold the picture that the network saw.
    pub with_pictures: bool,
}

/// An engine keeps the settings that it was made with. A change to `clonebot.toml` or `.gitattributes` needs a new one.
pub struct Engine {
    workspace: Workspace,
    scope: Scope,
    files: Arc<ParseCache>,
    indexer: Indexer,
    model: Model,
    options: EngineOptions,
    progress: Arc<dyn Progress>,
}

/// A branch that is being pushed.
pub struct PushedBranch<'a> {
    /// The revision that is pushed.
    pub local: &'a str,
    /// The commit that the remote has for the branch, which this clone may lack.
    pub remote: &'a str,
}

/// What one scan looks at.
struct ScanJob<'a> {
    head: Snapshot,
    /// For each base, what differs from it to the head. A scan of all has no bases.
    changes: Vec<Vec<FileChange>>,
    buffers: &'a [Buffer],
}

impl Engine {
    pub fn new(workspace: Workspace, model: Model, mut options: EngineOptions, progress: Arc<dyn Progress>) -> Self {
        Self {
            scope: Scope::new(&workspace.config),
            files: workspace.parse_cache(),
            indexer: Indexer::new(&workspace, options.index_dir.take()),
            workspace,
            model,
            options,
            progress,
        }
    }

    pub fn workspace(&self) -> &Workspace {
        &self.workspace
    }

    /// Checks the work tree against `HEAD`, with the text of `buffers` in place of their files.
    pub fn scan_uncommitted(&mut self, buffers: &[Buffer]) -> Result<Report> {
        let repository = self.workspace.require_repository()?;
        let mut head = repository.uncommitted(is_source)?;
        let mut unsaved = Vec::new();
        for buffer in buffers {
            let committed =
                head.tree.map(|tree| repository.content_in(tree, &buffer.path.to_path_lossy())).transpose()?;
            unsaved.push(FileChange {
                path: buffer.path.clone(),
                old: committed.flatten(),
                new: Some(buffer.content()),
            });
        }
        head.uncommitted = compose(head.uncommitted, unsaved);
        self.scan_before_commit(head, buffers)
    }

    /// Checks what the next commit will hold.
    pub fn scan_staged(&mut self) -> Result<Report> {
        let head = self.workspace.require_repository()?.staged()?;
        self.scan_before_commit(head, &[])
    }

    /// Checks the change from the merge base of the two revisions to `head`.
    pub fn scan_since(&mut self, since: &str, head: &str) -> Result<Report> {
        let repository = self.workspace.require_repository()?;
        let (since, head) = (repository.resolve(since)?, repository.resolve(head)?);
        let bases = repository.merge_bases(&since, &head)?;
        self.scan_commits(&bases, None, &head)
    }

    /// Checks the commits that no remote has yet. A branch that has none gives no report.
    pub fn scan_pushed(&mut self, branches: &[PushedBranch]) -> Result<Vec<Report>> {
        let (mut reports, mut seen) = (Vec::new(), FxHashSet::default());
        for branch in branches.iter().filter(|branch| seen.insert(branch.local)) {
            let repository = self.workspace.require_repository()?;
            let head = repository.resolve(branch.local)?;
            if let Some(bases) = repository.unpushed_bases(&head, branch.remote)? {
                reports.push(self.scan_commits(&bases, None, &head)?);
            }
        }
        Ok(reports)
    }

    /// Checks what `head` has and none of `bases` had. With no bases, all of it is new.
    ///
    /// `destination` is the branch that the change will be merged into. What the changed files already hold there is old too.
    pub fn scan_commits(&mut self, bases: &[Commit], destination: Option<&Commit>, head: &Commit) -> Result<Report> {
        let repository = self.workspace.require_repository()?;
        let changes_from = |base: Option<&Commit>| repository.diff(base.map(|base| base.tree), Some(head.tree));
        let mut changes = vec![changes_from(bases.first())?];
        for base in bases.iter().skip(1) {
            changes.push(changes_from(Some(base))?);
        }
        if let Some(destination) =
            destination.filter(|destination| bases.iter().all(|base| base.tree != destination.tree))
        {
            let mut unmerged = changes_from(Some(destination))?;
            unmerged.retain(|change| changes[0].binary_search_by(|own| own.path.cmp(&change.path)).is_ok());
            changes.push(unmerged);
        }
        self.scan(ScanJob { head: Snapshot::committed(Some(head.tree)), changes, buffers: &[] })
    }

    /// Finds every group of clones that has a member in the workspace's paths.
    pub fn scan_all(&mut self) -> Result<Report> {
        self.scan(ScanJob { head: self.workspace.current()?, changes: Vec::new(), buffers: &[] })
    }

    /// Judges the methods at two lines, one in each of the workspace's two paths, as a scan of all would.
    pub fn compare(&mut self, lines: [u32; 2]) -> Result<Inspection> {
        self.files.start_scan(&[]);
        let Self { workspace, scope, files, indexer, model, progress, .. } = self;
        let head = workspace.current()?;
        let listed = workspace.list(&head)?;
        let spot = |side: usize| -> Result<(SourceFile, u32)> {
            let path = workspace.paths[side].as_bstr();
            let content = listed.iter().find(|file| file.path == path).and_then(|file| file.new);
            Ok((SourceFile::scanned(path, content.with_context(|| format!("{path} is not a Java file"))?), lines[side]))
        };
        let (spots, marked) = ([spot(0)?, spot(1)?], workspace.marked_files()?);
        indexer.with_index(workspace, &head, Reader { files, scope, progress: &**progress }, |index| {
            let head = Retriever { index, files, is_checked: &|_| true };
            inspect::Inspector { head, model, scope, marked: &marked }.inspect(&spots)
        })
    }

    /// While a merge is being made, each of its parents is a base.
    fn scan_before_commit(&mut self, head: Snapshot, buffers: &[Buffer]) -> Result<Report> {
        let repository = self.workspace.require_repository()?;
        let mut changes = vec![head.uncommitted.clone()];
        for parent in repository.merge_heads()? {
            changes.push(compose(repository.diff(Some(parent.tree), head.tree)?, head.uncommitted.iter().cloned()));
        }
        self.scan(ScanJob { head, changes, buffers })
    }

    fn scan(&mut self, ScanJob { head, changes, buffers }: ScanJob) -> Result<Report> {
        self.files.start_scan(buffers);
        let Self { workspace, scope, files, indexer, model, options, progress } = self;
        let is_change = !changes.is_empty();
        let history = History::trace(&changes, files, scope)?;
        let concerned = match changes.into_iter().next() {
            Some(changed) => changed,
            None => workspace.list(&head)?,
        };
        let (marked, paths) = (workspace.marked_files()?, &workspace.paths);
        // The index holds only what is in scope, so `.gitattributes` is all that is left to ask about its files.
        let is_checked = &|path: &BStr| marked(path).is_none();

        let progress = &**progress;
        let mut report = indexer.with_index(workspace, &head, Reader { files, scope, progress }, |index| {
            let dropped = DropLog::new(options.explain);
            let matcher = Matcher {
                head: Retriever { index, files, is_checked },
                history: &history,
                model,
                scope,
                dropped: &dropped,
            };
            if is_change && options.explain && scope.rules.clone {
                passed_over::explain(&matcher, &concerned)?;
            }
            let checker = Checker { matcher, with_pictures: options.with_pictures, progress };
            let checked = if is_change {
                checker.check_change()?
            } else {
                checker.check_snapshot(|site| is_within(site.path(), paths))?
            };

            let skipped = index.skipped()?;
            let mut coverage =
                coverage::count(&concerned, index, &skipped, |path| scope.left_out(path).or_else(|| marked(path)))?;
            coverage.is_change = is_change;
            coverage.unchecked += checked.unchecked;
            let accepted = &scope.pairs.accepted;
            let unused_acceptances =
                if accepted.is_empty() { Vec::new() } else { accepted.unused(index.method_names()?)? };
            let dropped = dropped.finish(&checked.findings);
            Ok(Report { findings: checked.findings, skipped, coverage, unused_acceptances, dropped })
        })?;
        report.skipped.extend(workspace.linked_folders(&concerned, scope));
        if !is_change {
            report.skipped.extend(workspace.submodules(scope));
        }
        Ok(report)
    }
}
