//! What the work tree holds that `HEAD` does not, untracked files included.

use std::io::ErrorKind;
use std::path::Path;
use std::sync::atomic::AtomicBool;

use anyhow::{Context, Result};
use bstr::{BStr, ByteSlice};
use gix::dir::entry::{Kind, Status};
use gix::dir::walk::{EmissionMode, delegate::Collect};
use gix::index::entry::{Flags, Stage, Stat, stat};
use gix::index::{Entry, State};

use super::{Node, Repository};
use crate::snapshot::{Content, FileChange, ObjectId, Snapshot, compose};
use crate::source;

impl Repository {
    /// The files on disk. Paths that are not `wanted` are taken as they are staged.
    pub fn uncommitted(&self, wanted: impl Fn(&BStr) -> bool) -> Result<Snapshot> {
        let root = self.require_work_tree()?;
        let staging = self.staging_area()?;
        let Snapshot { tree, uncommitted: staged } = self.staged_in(&staging)?;
        let options = self.gix.stat_options()?;
        let mut changes = Vec::new();
        for entry in staging.entries() {
            let path = entry.path(&staging);
            let Node::File(content) = Node::new(entry.mode.bits(), entry.id.as_bytes()) else { continue };
            if !wanted(path) || entry.flags.contains(Flags::SKIP_WORKTREE) {
                continue;
            }
            let file = root.join(path.to_path()?);
            let is_staged = matches!(entry.stage(), Stage::Unconflicted | Stage::Ours)
                && !entry.flags.contains(Flags::INTENT_TO_ADD);
            if !(is_staged && is_untouched(&file, entry, &staging, options)) {
                let old = is_staged.then_some(content);
                changes.push(FileChange { path: path.to_owned(), old, new: self.on_disk(root, &file, old) });
            }
        }
        // A path in conflict has an entry for each side, and `compose` keeps the first.
        changes.sort_by_key(|change| change.old.is_none());
        changes.extend(self.untracked(&staging)?.filter(|change| wanted(change.path.as_bstr())));
        Ok(Snapshot { tree, uncommitted: compose(staged, changes) })
    }

    fn on_disk(&self, root: &Path, file: &Path, staged: Option<Content>) -> Option<Content> {
        let mut folders = file.ancestors().skip(1).take_while(|&folder| folder != root);
        if folders.any(Path::is_symlink) {
            return None;
        }
        match file.symlink_metadata() {
            Ok(metadata) if metadata.is_dir() => None,
            Ok(metadata) if metadata.is_symlink() => Some(Content::SymbolicLink),
            Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => None,
            _ if staged.is_some() && self.blob_of(file) == staged => staged,
            _ => Some(Content::OnDisk),
        }
    }

    fn blob_of(&self, file: &Path) -> Option<Content> {
        let bytes = source::read(file).ok()?;
        let id = gix::objs::compute_hash(self.gix.object_hash(), gix::objs::Kind::Blob, &bytes).ok()?;
        Some(Content::Blob(ObjectId::new(id.as_bytes())))
    }

    fn untracked(&self, staging: &State) -> Result<impl Iterator<Item = FileChange>> {
        let options = self.gix.dirwalk_options()?.emit_untracked(EmissionMode::Matching);
        let mut found = Collect::default();
        let everything: [&BStr; 0] = [];
        self.gix
            .dirwalk(staging, everything, &AtomicBool::new(false), options, &mut found)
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

/// Whether the file's size and times prove that it still is what was staged.
fn is_untouched(file: &Path, entry: &Entry, staging: &State, options: stat::Options) -> bool {
    let metadata = gix::index::fs::Metadata::from_path_no_follow(file).ok();
    let stat = metadata.and_then(|metadata| Stat::from_fs(&metadata).ok());
    stat.is_some_and(|stat| stat.matches(&entry.stat, options) && !stat.is_racy(staging.timestamp(), options))
}
