//! What differs between two committed trees.

use std::collections::BTreeMap;

use anyhow::{Context, Result};
use bstr::{BStr, BString, ByteSlice};

use super::{Node, Repository, gix_id};
use crate::snapshot::{Content, FileChange, ObjectId, Trees, compose};

impl Trees for Repository {
    fn has(&self, tree: ObjectId) -> bool {
        self.git2_id(tree).is_ok_and(|id| self.git2.find_tree(id).is_ok())
    }

    /// Enters only folders whose ids differ. libgit2's own diff visits every file of both trees.
    fn diff(&self, old: Option<ObjectId>, new: Option<ObjectId>) -> Result<Vec<FileChange>> {
        let mut changes = Vec::new();
        let mut folders = vec![(BString::default(), [old, new])];
        while let Some((folder, trees)) = folders.pop() {
            if trees[0] == trees[1] {
                continue;
            }
            let mut subfolders: BTreeMap<BString, [Option<ObjectId>; 2]> = BTreeMap::new();
            let mut files: BTreeMap<BString, [Option<Content>; 2]> = BTreeMap::new();
            for (side, tree) in trees.into_iter().enumerate() {
                let Some(tree) = tree else { continue };
                for (path, node) in self.children(folder.as_bstr(), tree)? {
                    match node {
                        Node::Folder(id) => subfolders.entry(path).or_default()[side] = Some(id),
                        Node::File(content) => files.entry(path).or_default()[side] = Some(content),
                        Node::Submodule => {}
                    }
                }
            }
            folders.extend(subfolders);
            let differing = files.into_iter().filter(|(_, [old, new])| old != new);
            changes.extend(differing.map(|(path, [old, new])| FileChange { path, old, new }));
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

    /// The entries of `tree`, which stands at `folder`. The paths of folders end in `/`.
    pub(super) fn children(&self, folder: &BStr, tree: ObjectId) -> Result<Vec<(BString, Node)>> {
        let tree = self.tree(tree)?;
        let children = tree.iter().map(|entry| {
            let node = Node::new(entry.filemode() as u32, entry.id().as_bytes());
            let slash: &[u8] = if matches!(node, Node::Folder(_)) { b"/" } else { b"" };
            ([folder.as_bytes(), entry.name_bytes(), slash].concat().into(), node)
        });
        Ok(children.collect())
    }
}
