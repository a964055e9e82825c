//! Finds how the staging area differs from `HEAD`.

use anyhow::{Context, Result};
use bstr::{BStr, BString, ByteSlice};
use gix::index::entry::{Flags, Stage};
use gix::index::{State, extension};

use super::{Repository, TreeEntry};
use crate::source::{FileChange, ObjectId, Snapshot, compose};

impl Repository {
    /// Returns what the next commit will hold. In a hook, the staging area is the file that `GIT_INDEX_FILE` names.
    pub fn staged(&self) -> Result<Snapshot> {
        self.require_work_tree()?;
        let staging = self.staging_area()?;
        self.staged_in(&staging)
    }

    /// Returns a function that tells whether a sparse checkout leaves out a path, or the folder that holds it.
    pub fn left_out(&self) -> Result<impl Fn(&BStr) -> bool> {
        let staging = if self.is_sparse() { Some(self.staging_area()?) } else { None };
        Ok(move |path: &BStr| {
            let Some(staging) = &staging else { return false };
            let after = staging.entries().partition_point(|entry| entry.path(staging) <= path);
            staging.entries()[..after].last().is_some_and(|entry| {
                let own = entry.path(staging);
                entry.flags.contains(Flags::SKIP_WORKTREE)
                    && (own == path || (entry.mode.is_sparse() && path.starts_with(own)))
            })
        })
    }

    pub(super) fn staging_area(&self) -> Result<gix::worktree::Index> {
        self.gix.index_or_empty().context("cannot read git's staging area")
    }

    pub(super) fn staged_in(&self, staging: &State) -> Result<Snapshot> {
        let tree = self.head()?.map(|head| head.tree);
        let mut unchanged = vec![false; staging.entries().len()];
        let root = tree.map(|tree| (BString::default(), tree, staging.tree()));

        // All of HEAD is listed as removed and all that is staged as added, so unchanged files cancel out. Git caches
        // the tree id of each folder that has no staged change, so those folders can be skipped.
        let mut removed = Vec::new();
        let mut folders = Vec::from_iter(root);
        while let Some((folder, id, cached)) = folders.pop() {
            if cached.is_some_and(|cached| is_current(cached, id)) {
                unchanged[staging.prefixed_entries_range(folder.as_bstr()).unwrap_or_default()].fill(true);
                continue;
            }
            for (path, node) in self.children(folder.as_bstr(), id)? {
                match node {
                    TreeEntry::Folder(id) => {
                        let name = &path[folder.len()..path.len() - 1];
                        let child = cached.and_then(|tree| tree.children.iter().find(|child| *child.name == *name));
                        folders.push((path, id, child));
                    }
                    TreeEntry::File(content) => removed.push(FileChange { path, old: Some(content), new: None }),
                    TreeEntry::Submodule => {}
                }
            }
        }

        // A path in conflict counts as our side, and one marked by `git add -N` is not staged yet.
        let entries = staging.entries().iter().zip(unchanged);
        let mut staged: Vec<(BString, TreeEntry)> = entries
            .filter(|(entry, unchanged)| !unchanged && !entry.flags.contains(Flags::INTENT_TO_ADD))
            .filter(|(entry, _)| matches!(entry.stage(), Stage::Unconflicted | Stage::Ours))
            .map(|(entry, _)| (entry.path(staging).to_owned(), TreeEntry::new(entry.mode.bits(), entry.id.as_bytes())))
            .collect();
        let mut added = Vec::new();
        while let Some((path, node)) = staged.pop() {
            match node {
                // In a sparse index, one entry can stand for a whole folder.
                TreeEntry::Folder(id) => staged.extend(self.children(path.as_bstr(), id)?),
                TreeEntry::File(content) => added.push(FileChange { path, old: None, new: Some(content) }),
                TreeEntry::Submodule => {}
            }
        }
        Ok(Snapshot { tree, uncommitted: compose(removed, added) })
    }
}

/// Returns true if the tree id that git cached for a folder is still valid, and equals `id`.
fn is_current(cached: &extension::Tree, id: ObjectId) -> bool {
    cached.num_entries.is_some() && ObjectId::new(cached.id.as_bytes()) == id
}
