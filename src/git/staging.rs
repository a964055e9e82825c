//! What the staging area holds that `HEAD` does not.

use anyhow::{Context, Result};
use bstr::{BStr, BString, ByteSlice};
use gix::index::entry::{Flags, Stage};
use gix::index::{State, extension};

use super::{Node, Repository};
use crate::snapshot::{FileChange, ObjectId, Snapshot, compose};

impl Repository {
    /// What the next commit will hold. In a hook that is the file named by `GIT_INDEX_FILE`.
    pub fn staged(&self) -> Result<Snapshot> {
        self.require_work_tree()?;
        let staging = self.staging_area()?;
        self.staged_in(&staging)
    }

    /// Whether a sparse checkout leaves out a path, or the folder that holds it.
    pub fn left_out(&self) -> Result<impl Fn(&BStr) -> bool> {
        let staging = self.is_sparse().then(|| self.staging_area()).transpose()?;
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

        // Take away all of HEAD, then put in all that is staged; what did not change cancels out.
        // git records the tree id of each folder with nothing staged in it, and those are passed over.
        let mut removed = Vec::new();
        let mut folders = Vec::from_iter(root);
        while let Some((folder, id, recorded)) = folders.pop() {
            if recorded.is_some_and(|recorded| is_current(recorded, id)) {
                unchanged[staging.prefixed_entries_range(folder.as_bstr()).unwrap_or_default()].fill(true);
                continue;
            }
            for (path, node) in self.children(folder.as_bstr(), id)? {
                match node {
                    Node::Folder(id) => {
                        let name = &path[folder.len()..path.len() - 1];
                        let child = recorded.and_then(|tree| tree.children.iter().find(|child| *child.name == *name));
                        folders.push((path, id, child));
                    }
                    Node::File(content) => removed.push(FileChange { path, old: Some(content), new: None }),
                    Node::Submodule => {}
                }
            }
        }

        // A path in conflict counts as our side, and one marked by `git add -N` is not staged yet.
        let entries = staging.entries().iter().zip(unchanged);
        let mut staged: Vec<(BString, Node)> = entries
            .filter(|(entry, unchanged)| !unchanged && !entry.flags.contains(Flags::INTENT_TO_ADD))
            .filter(|(entry, _)| matches!(entry.stage(), Stage::Unconflicted | Stage::Ours))
            .map(|(entry, _)| (entry.path(staging).to_owned(), Node::new(entry.mode.bits(), entry.id.as_bytes())))
            .collect();
        let mut added = Vec::new();
        while let Some((path, node)) = staged.pop() {
            match node {
                // A sparse index holds whole folders.
                Node::Folder(id) => staged.extend(self.children(path.as_bstr(), id)?),
                Node::File(content) => added.push(FileChange { path, old: None, new: Some(content) }),
                Node::Submodule => {}
            }
        }
        Ok(Snapshot { tree, uncommitted: compose(removed, added) })
    }
}

fn is_current(recorded: &extension::Tree, id: ObjectId) -> bool {
    recorded.num_entries.is_some() && ObjectId::new(recorded.id.as_bytes()) == id
}
