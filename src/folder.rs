//! A folder on disk as a snapshot, for work outside git.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use bstr::{BStr, BString, ByteSlice};

use crate::scope::is_source;
use crate::snapshot::{Content, FileChange, Files, Snapshot};
use crate::source::{self, Skip};

pub struct Folder {
    pub root: PathBuf,
}

impl Folder {
    /// The source files at or below each of `paths`, which are relative to the root.
    pub fn snapshot(&self, paths: &[BString]) -> Result<Snapshot> {
        let added = |path| FileChange { path, old: None, new: Some(Content::OnDisk) };
        Ok(Snapshot { tree: None, uncommitted: self.list(paths, is_source)?.into_iter().map(added).collect() })
    }

    /// Sorted.
    pub fn list(&self, paths: &[BString], is_wanted: impl Fn(&BStr) -> bool) -> Result<Vec<BString>> {
        let mut found = Vec::new();
        for path in paths {
            let walk = ignore::WalkBuilder::new(self.root.join(path.to_path()?))
                .standard_filters(false)
                .filter_entry(|entry| entry.file_name() != ".git")
                .build();
            for entry in walk {
                let entry = match entry {
                    // Reading it fails with the folder's own cause, and so it is listed as skipped.
                    Err(ignore::Error::WithPath { ref path, .. }) if let Ok(folder) = path.strip_prefix(&self.root) => {
                        found.push(slashed(&folder.join("*.java")));
                        continue;
                    }
                    entry => entry.context("cannot list the files")?,
                };
                let path = slashed(entry.path().strip_prefix(&self.root)?);
                if is_wanted(path.as_bstr()) && entry.file_type().is_some_and(|kind| !kind.is_dir()) {
                    found.push(path);
                }
            }
        }
        found.sort();
        found.dedup();
        Ok(found)
    }
}

impl Files for Folder {
    fn read(&self, path: &BStr, _: Content) -> Result<Result<Vec<u8>, Skip>> {
        Ok(source::read(&self.root.join(path.to_path()?)))
    }
}

/// A relative path as git spells it.
pub fn slashed(path: &Path) -> BString {
    bstr::join("/", path.iter().map(|part| part.as_encoded_bytes())).into()
}
