//! A folder on disk as a snapshot, for work outside git.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use bstr::{BStr, BString, ByteSlice};

use crate::snapshot::{Content, Files};
use crate::source::{self, Skip};

pub struct Folder {
    pub root: PathBuf,
}

impl Folder {
    /// The files at or below each of `paths`, sorted and relative to the root. A folder that cannot be
    /// listed seems to hold a file `stand_in`, and reading that fails with the cause. Links to folders
    /// are listed too, so that the caller can say that they were not followed.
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
