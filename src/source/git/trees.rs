//! Finds the differences between two committed trees.

use std::collections::BTreeMap;

use anyhow::{Context, Result};
use bstr::{BStr, BString, ByteSlice};

use super::{Repository, TreeEntry, gix_id};
use crate::source::{Content, FileChange, ObjectId, Trees, compose};

/// Holds what the old tree and the new tree have at one path.
struct Versions<T> {
    old: Option<T>,
    new: Option<T>,
}

impl<T> Default for Versions<T> {
    fn default() -> Self {
        Self { old: None, new: None }
    }
}

impl Trees for Repository {
    fn has(&self, tree: ObjectId) -> bool {
        self.git2_id(tree).is_ok_and(|id| self.git2.find_tree(id).is_ok())
    }

    /// Enters only the folders whose ids differ. libgit2's own diff is slower, because it visits every file of both
    /// trees.
    fn diff(&self, old: Option<ObjectId>, new: Option<ObjectId>) -> Result<Vec<FileChange>> {
        let mut changes = Vec::new();
        let mut folders = vec![(BString::default(), Versions { old, new })];
        while let Some((folder, trees)) = folders.pop() {
            if trees.old == trees.new {
                continue;
            }
            let children = |tree: Option<ObjectId>| match tree {
                Some(tree) => self.children(folder.as_bstr(), tree),
                None => Ok(Vec::new()),
            };
            let mut subfolders: BTreeMap<BString, Versions<ObjectId>> = BTreeMap::new();
            let mut files: BTreeMap<BString, Versions<Content>> = BTreeMap::new();
            for (path, node) in children(trees.old)? {
                match node {
                    TreeEntry::Folder(id) => subfolders.entry(path).or_default().old = Some(id),
                    TreeEntry::File(content) => files.entry(path).or_default().old = Some(content),
                    TreeEntry::Submodule => {}
                }
            }
            for (path, node) in children(trees.new)? {
                match node {
                    TreeEntry::Folder(id) => subfolders.entry(path).or_default().new = Some(id),
                    TreeEntry::File(content) => files.entry(path).or_default().new = Some(content),
                    TreeEntry::Submodule => {}
                }
            }
            folders.extend(subfolders);
            for (path, Versions { old, new }) in files {
                if old != new {
                    changes.push(FileChange { path, old, new });
                }
            }
        }
        Ok(compose(changes, []))
    }
}

impl Repository {
    pub(super) fn tree(&self, tree: ObjectId) -> Result<git2::Tree<'_>> {
        let id = self.git2_id(tree)?;
        let found = self.git2.find_tree(id).or_else(|error| {
            let promisor = self.promisor().with_context(|| error.message().to_owned())?;
            promisor.fetch(&[gix_id(tree, self.gix.object_hash())])?;
            anyhow::Ok(self.git2.find_tree(id)?)
        });
        found.with_context(|| format!("cannot read the tree {id}"))
    }

    /// Returns the entries of `tree`, with `folder` in front of their names. The paths of folders end in `/`.
    pub(super) fn children(&self, folder: &BStr, tree: ObjectId) -> Result<Vec<(BString, TreeEntry)>> {
        let tree = self.tree(tree)?;
        let children = tree.iter().map(|entry| {
            let node = TreeEntry::new(entry.filemode() as u32, entry.id().as_bytes());
            let slash: &[u8] = if matches!(node, TreeEntry::Folder(_)) { b"/" } else { b"" };
            ([folder.as_bytes(), entry.name_bytes(), slash].concat().into(), node)
        });
        Ok(children.collect())
    }
}
