//! Reads a folder on disk as a snapshot, for work outside git.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use bstr::{BStr, BString, ByteSlice};

use super::{Content, FileChange, Files, Skip, Snapshot, read};

pub struct Folder {
    pub root: PathBuf,
}

impl Folder {
    /// Returns the files at or below each of `paths`, sorted and relative to the root. A folder that cannot be listed
    /// is returned as if it held one file named `stand_in`, so that reading that file reports the cause. Links to
    /// folders are listed too, so that the caller can say that they were not followed.
    pub fn list(&self, paths: &[BString], is_wanted: impl Fn(&BStr) -> bool, stand_in: &str) -> Result<Vec<BString>> {
        let mut found = Vec::new();
        for path in paths {
            let walk = ignore::WalkBuilder::new(self.root.join(path.to_path()?))
                .standard_filters(false)
                .filter_entry(|entry| entry.file_name() != ".git")
                .build();
            for entry in walk {
                let entry = match entry {
                    Err(ignore::Error::WithPath { ref path, .. }) if let Ok(folder) = path.strip_prefix(&self.root) => {
                        found.push(slashed(&folder.join(stand_in)));
                        continue;
                    }
                    entry => entry.context("cannot list the files")?,
                };
                let path = slashed(entry.path().strip_prefix(&self.root)?);
                let is_file = entry.file_type().is_some_and(|kind| !kind.is_dir());
                let is_linked_folder = is_file && entry.path_is_symlink() && entry.path().is_dir();
                if is_linked_folder || (is_file && is_wanted(path.as_bstr())) {
                    found.push(path);
                }
            }
        }
        found.sort();
        found.dedup();
        Ok(found)
    }

    /// Returns what [`Self::list`] finds, as a snapshot in which nothing is committed.
    pub fn snapshot(&self, paths: &[BString], is_wanted: impl Fn(&BStr) -> bool, stand_in: &str) -> Result<Snapshot> {
        let added = |path| FileChange { path, old: None, new: Some(Content::OnDisk) };
        Ok(Snapshot {
            tree: None,
            uncommitted: self.list(paths, is_wanted, stand_in)?.into_iter().map(added).collect(),
        })
    }
}

impl Files for Folder {
    fn read(&self, path: &BStr, _: Content) -> Result<Result<Vec<u8>, Skip>> {
        Ok(read(&self.root.join(path.to_path()?)))
    }
}

/// Returns a relative path as git spells it, with `/` between folders.
pub fn slashed(path: &Path) -> BString {
    bstr::join("/", path.iter().map(|part| part.as_encoded_bytes())).into()
}

/// Returns true if `path` is one of `folders` or lies below one. An empty folder name means the root.
pub fn is_within(path: &[u8], folders: &[BString]) -> bool {
    folders.iter().any(|folder| {
        folder.is_empty() || path.strip_prefix(folder.as_slice()).is_some_and(|rest| matches!(rest, [] | [b'/', ..]))
    })
}
