//! This module brings the index to the snapshot that a scan needs, and keeps it for the next scan.

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Result, bail};
use bstr::BString;

use super::Workspace;
use crate::config::Scope;
use crate::index::{Damaged, Index, Reader, Statistics, Store, Trust};
use crate::site::Mismatch;
use crate::source::{ObjectId, Skip, Snapshot};
use crate::support::Progress;

/// A scan waits only this long for the index, so that a suspended run that holds it cannot hold up a commit.
const SCAN_PATIENCE: Duration = Duration::from_secs(3);

pub struct Indexer {
    /// A plain folder has no stored index.
    store: Option<Store>,
    /// This is the index of the last committed tree that was scanned.
    committed: Option<(ObjectId, Index)>,
}

/// A choice of whether it is an error if the index cannot be stored.
#[derive(Clone, Copy, PartialEq)]
enum Storing {
    Optional,
    Required,
}

impl Indexer {
    pub fn new(workspace: &Workspace, index_dir: Option<PathBuf>) -> Self {
        let store = workspace.repository.as_ref().map(|repository| {
            let folder = index_dir.unwrap_or_else(|| repository.common_dir().join("clonebot"));
            // An index without marks has a folder of its own, so that neither kind of scan throws away the other's.
            Store::new(if workspace.config.ignore_marks { folder.join("ignore-marks") } else { folder })
        });
        Self { store, committed: None }
    }

    pub fn folder(&self) -> Option<&Path> {
        self.store.as_ref().map(Store::folder)
    }

    /// Brings the stored index to `HEAD` and verifies it. Unlike a scan, this fails if the index cannot be stored.
    pub fn refresh(
        &mut self,
        workspace: &Workspace,
        progress: &dyn Progress,
    ) -> Result<(Statistics, Vec<(BString, Skip)>)> {
        let head = Snapshot::committed(workspace.require_repository()?.head()?.map(|head| head.tree));
        let reader = Reader { files: &workspace.parse_cache(), scope: &Scope::new(&workspace.config), progress };
        self.run(workspace, &head, Storing::Required, reader, |index| {
            index.verify()?;
            Ok((index.statistics()?, index.skipped()?))
        })
    }

    pub(super) fn with_index<T>(
        &mut self,
        workspace: &Workspace,
        head: &Snapshot,
        reader: Reader,
        job: impl Fn(&Index) -> Result<T>,
    ) -> Result<T> {
        self.run(workspace, head, Storing::Optional, reader, job)
    }

    /// Runs `job` on the index. Damage shows only when the damaged part is read, and then the job starts again on a new
    /// index.
    fn run<T>(
        &mut self,
        workspace: &Workspace,
        head: &Snapshot,
        storing: Storing,
        reader: Reader,
        job: impl Fn(&Index) -> Result<T>,
    ) -> Result<T> {
        let mut attempt = |trust: Trust| {
            let mut index = self.committed_index(workspace, head.tree, trust, storing, reader)?;
            index.apply(&head.uncommitted, reader)?;
            job(&index)
        };
        match attempt(Trust::Stored) {
            Err(error) if error.is::<Damaged>() || error.is::<Mismatch>() => {
                reader.progress.note("the index is damaged; building it again");
                attempt(Trust::Nothing)
            }
            result => result,
        }
    }

    fn committed_index(
        &mut self,
        workspace: &Workspace,
        tree: Option<ObjectId>,
        trust: Trust,
        storing: Storing,
        reader: Reader,
    ) -> Result<Index> {
        let (Some(store), Some(repository), Some(tree)) = (&self.store, &workspace.repository, tree) else {
            return Ok(Index::default());
        };
        if let (Trust::Stored, Some((kept_tree, index))) = (trust, &self.committed)
            && *kept_tree == tree
        {
            return Ok(index.clone());
        }
        // The old index is let go first, so that its files can be removed and its memory used again.
        self.committed = None;
        let patience = if storing == Storing::Required { Duration::MAX } else { SCAN_PATIENCE };
        let (index, saved) = store.index(tree, trust, patience, repository, reader)?;
        if let Err(error) = saved {
            let folder = store.folder().display();
            let message = format!("cannot store the index in {folder} ({error}): choose a folder with `--index-dir`");
            if storing == Storing::Required {
                bail!(message);
            }
            reader.progress.note(&message);
        }
        self.committed = Some((tree, index.clone()));
        Ok(index)
    }
}
