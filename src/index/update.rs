//! Takes an index from one snapshot to another, reading only the files that it has never seen.

use std::sync::Arc;

use anyhow::Result;
use bstr::{BStr, ByteSlice};
use fixedbitset::FixedBitSet;
use rayon::prelude::*;

use super::build::build;
use super::entry::Entry;
use super::segment::Found;
use super::{Damaged, Index, Part};
use crate::progress::Progress;
use crate::scope::Scope;
use crate::snapshot::{Content, FileChange, Files};

/// What it takes to index a file.
#[derive(Clone, Copy)]
pub struct Reader<'a> {
    pub files: &'a dyn Files,
    pub scope: &'a Scope,
    pub progress: &'a dyn Progress,
}

impl Index {
    /// Applies `changes`, whose old side must be this index's snapshot. Nothing is written to disk.
    pub fn apply(&mut self, changes: &[FileChange], reader: Reader) -> Result<()> {
        let mut entries = Vec::new();
        let mut unseen = Vec::new();
        for change in changes.iter().filter(|change| reader.scope.checks(change.path.as_bstr())) {
            let path = change.path.as_bstr();
            if let Some(old) = change.old {
                let Some((part, Found::AtPath(row))) = self.find(old, path)? else { return Err(Damaged.into()) };
                self.parts[part].live.remove(row);
            }
            let Some(new) = change.new else { continue };
            match self.find(new, path)?.filter(|_| new != Content::OnDisk) {
                Some((part, Found::AtPath(row))) => self.parts[part].live.insert(row),
                Some((part, Found::Elsewhere(row))) => {
                    let entry = self.parts[part].segment.entry(row)?;
                    // Only whether it is a test depends on a file's path.
                    if reader.scope.may_be_test(path) == reader.scope.may_be_test(entry.path.as_bstr()) {
                        entries.push(Entry { path: path.to_owned(), ..entry });
                    } else {
                        unseen.push((path, new));
                    }
                }
                None => unseen.push((path, new)),
            }
        }
        self.files_read += unseen.len();
        entries.extend(reader.read_all(&unseen)?);
        if !entries.is_empty() {
            let segment = Arc::new(build(entries)?);
            let mut live = FixedBitSet::with_capacity(segment.file_count());
            live.insert_range(..);
            self.parts.push(Part { segment, live });
        }
        Ok(())
    }

    /// No two segments hold the same content at the same path.
    pub(super) fn find(&self, content: Content, path: &BStr) -> Result<Option<(usize, Found)>, Damaged> {
        let mut elsewhere = None;
        for (number, part) in self.parts.iter().enumerate() {
            match part.segment.find_file(content, path)? {
                Some(found @ Found::AtPath(_)) => return Ok(Some((number, found))),
                Some(found) => elsewhere = Some((number, found)),
                None => {}
            }
        }
        Ok(elsewhere)
    }
}

impl Reader<'_> {
    fn read_all(self, files: &[(&BStr, Content)]) -> Result<Vec<Entry>> {
        self.files.expect(&mut files.iter().map(|&(_, content)| content))?;
        self.progress.start("Indexing", files.len());
        let entries = files.par_iter().map(|&(path, content)| {
            let source = self.files.parse(path, content)?;
            self.progress.step();
            Ok(Entry::new(path, content, source, self.scope))
        });
        let entries = entries.collect();
        self.progress.finish();
        entries
    }
}
