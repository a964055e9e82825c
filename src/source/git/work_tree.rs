//! Finds how the work tree differs from `HEAD`, including its untracked files.

use std::borrow::Cow;
use std::io::ErrorKind;
use std::path::Path;
use std::sync::atomic::AtomicBool;

use anyhow::{Context, Result};
use bstr::{BStr, ByteSlice};
use gix::dir::entry::{Kind, Status};
use gix::dir::walk::EmissionMode;
use gix::dir::walk::delegate::Collect;
use gix::index::entry::{Flags, Mode, Stage, Stat, stat};
use gix::index::{Entry, State};
use rayon::prelude::*;

use super::{Blobs, Repository, TreeEntry, gix_id};
use crate::source::{Content, FileChange, ObjectId, Snapshot, Trees, compose};

impl Repository {
    /// Returns a snapshot of the files on disk. Paths that are not `wanted` keep their staged content.
    pub fn uncommitted(&self, wanted: impl Fn(&BStr) -> bool + Sync) -> Result<Snapshot> {
        let root = self.require_work_tree()?;
        let staging = self.staging_area()?;
        let Snapshot { tree, uncommitted: staged } = self.staged_in(&staging)?;
        let staging = &*self.with_present_folders(&staging, root)?;
        let disk =
            Disk { root, staging, blobs: self.blobs(), options: self.gix.stat_options()?, is_sparse: self.is_sparse() };
        let mut changes = Vec::new();
        let untracked = rayon::in_place_scope(|scope| {
            scope.spawn(|_| {
                let entries = staging.entries().par_iter().with_min_len(64).filter(|entry| wanted(entry.path(staging)));
                changes = entries.filter_map(|entry| disk.change(entry)).collect();
            });
            self.untracked(staging)
        })?;
        // A path in conflict has an entry for each side, and `compose` keeps the first.
        changes.sort_by_key(|change| change.old.is_none());
        changes.extend(
            untracked.filter(|change| change.new == Some(Content::SymbolicLink) || wanted(change.path.as_bstr())),
        );
        Ok(Snapshot { tree, uncommitted: compose(staged, changes) })
    }

    /// Expands the sparse entries whose folders exist on disk. A sparse index has one entry for a whole folder outside
    /// the cone, which would hide the files that someone has put there.
    fn with_present_folders<'a>(&self, staging: &'a State, root: &Path) -> Result<Cow<'a, State>> {
        let is_present =
            |path: &BStr, entry: &Entry| entry.mode.is_sparse() && root.join(path.to_path_lossy()).is_dir();
        let folders: Vec<_> = staging.entries().iter().filter(|entry| is_present(entry.path(staging), entry)).collect();
        if folders.is_empty() {
            return Ok(Cow::Borrowed(staging));
        }
        let mut expanded = staging.clone();
        expanded.remove_entries(|_, path, entry| is_present(path, entry));
        for folder in folders {
            for FileChange { path, new, .. } in self.diff(None, Some(ObjectId::new(folder.id.as_bytes())))? {
                let (mode, id) = match new {
                    Some(Content::Blob(id)) => (Mode::FILE, gix_id(id, self.gix.object_hash())),
                    _ => (Mode::SYMLINK, self.gix.object_hash().null()),
                };
                let path = [folder.path(staging).as_bytes(), &path].concat();
                expanded.dangerously_push_entry(Stat::default(), id, Flags::SKIP_WORKTREE, mode, path.as_bstr());
            }
        }
        expanded.sort_entries();
        Ok(Cow::Owned(expanded))
    }

    fn untracked(&self, staging: &State) -> Result<impl Iterator<Item = FileChange>> {
        let options = self.gix.dirwalk_options()?.emit_untracked(EmissionMode::Matching);
        let mut found = Collect::default();
        let mut staging = Cow::Borrowed(staging);
        if self.is_sparse() {
            // Otherwise the walk would skip a folder that has nothing checked out.
            for entry in staging.to_mut().entries_mut() {
                entry.flags.remove(Flags::SKIP_WORKTREE);
            }
        }
        let everything: [&BStr; 0] = [];
        self.gix
            .dirwalk(&staging, everything, &AtomicBool::new(false), options, &mut found)
            .context("cannot list the untracked files")?;
        Ok(found.unorded_entries.into_iter().filter_map(|(entry, _)| {
            let content = match (entry.status, entry.disk_kind?) {
                (Status::Untracked, Kind::File) => Content::OnDisk,
                (Status::Untracked, Kind::Symlink) => Content::SymbolicLink,
                _ => return None,
            };
            Some(FileChange { path: entry.rela_path, old: None, new: Some(content) })
        }))
    }
}

/// Compares staged files with those on disk.
struct Disk<'a> {
    root: &'a Path,
    staging: &'a State,
    blobs: Blobs,
    options: stat::Options,
    is_sparse: bool,
}

impl Disk<'_> {
    fn change(&self, entry: &Entry) -> Option<FileChange> {
        let path = entry.path(self.staging);
        let TreeEntry::File(content) = TreeEntry::new(entry.mode.bits(), entry.id.as_bytes()) else { return None };
        let relative = path.to_path_lossy();
        let file = self.root.join(&relative);
        // In a sparse checkout, git also checks a skipped file if it is on disk after all.
        if entry.flags.contains(Flags::SKIP_WORKTREE) && !(self.is_sparse && file.exists()) {
            return None;
        }
        let is_staged =
            matches!(entry.stage(), Stage::Unconflicted | Stage::Ours) && !entry.flags.contains(Flags::INTENT_TO_ADD);
        if is_staged && self.is_untouched(&file, entry) {
            return None;
        }
        let old = is_staged.then_some(content);
        let is_below_link = file.ancestors().skip(1).take_while(|&folder| folder != self.root).any(Path::is_symlink);
        let new = match file.symlink_metadata() {
            _ if is_below_link => None,
            Ok(metadata) if metadata.is_dir() => None,
            Ok(metadata) if metadata.is_symlink() => Some(Content::SymbolicLink),
            Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => None,
            _ if is_staged && self.blobs.is_on_disk(&relative, content) => old,
            _ => Some(Content::OnDisk),
        };
        Some(FileChange { path: path.to_owned(), old, new })
    }

    /// Returns true if the file's size and timestamps prove that it has not changed since it was staged.
    fn is_untouched(&self, file: &Path, entry: &Entry) -> bool {
        let Ok(metadata) = gix::index::fs::Metadata::from_path_no_follow(file) else { return false };
        let Ok(stat) = Stat::from_fs(&metadata) else { return false };
        stat.matches(&entry.stat, self.options) && !stat.is_racy(self.staging.timestamp(), self.options)
    }
}
