//! Takes an index from one snapshot to another, reading only the files that it has never seen.

use std::sync::Arc;

use anyhow::Result;
use bstr::{BStr, ByteSlice};
use fixedbitset::FixedBitSet;
use rayon::prelude::*;

use super::build::build;
use super::entry::Entry;
use super::segment::Found;
use super::{Damaged, Index, LiveSegment};
use crate::config::Scope;
use crate::site::ParseCache;
use crate::source::{Content, FileChange, RepositoryId, SourceFile};
use crate::support::Progress;

/// Bundles what is needed to index a file.
#[derive(Clone, Copy)]
pub struct Reader<'a> {
    pub files: &'a ParseCache,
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
                let (part, row) = self.find_live(old, path)?.ok_or(Damaged)?;
                self.parts[part].live.remove(row);
            }
            let Some(new) = change.new else { continue };
            let file = SourceFile { repository: self.repository, path: path.to_owned(), content: new };
            match self.find(new, path)? {
                // A file on disk may have changed since it was indexed, so it is always read.
                _ if new == Content::OnDisk => unseen.push(file),
                Some((part, Found::AtPath(row))) => self.parts[part].live.insert(row),
                Some((part, Found::Elsewhere(row))) => {
                    let entry = self.parts[part].segment.entry(row, self.repository)?;
                    // A moved file can keep its entry, because the path decides only its language and whether it is a test.
                    let (rules, old_path) = (&reader.scope.methods, entry.file.path.as_bstr());
                    let same_ending = path.rsplit_str(".").next() == old_path.rsplit_str(".").next();
                    if same_ending && rules.may_be_test(path) == rules.may_be_test(old_path) {
                        entries.push(Entry { file, ..entry });
                    } else {
                        unseen.push(file);
                    }
                }
                None => unseen.push(file),
            }
        }
        self.files_read += unseen.len();
        entries.extend(reader.read_all(self.repository, unseen)?);
        if !entries.is_empty() {
            let segment = Arc::new(build(entries)?);
            let mut live = FixedBitSet::with_capacity(segment.file_count());
            live.insert_range(..);
            self.parts.push(LiveSegment { segment, live });
        }
        Ok(())
    }

    /// Returns the part and the row of a file that the snapshot has. Older parts may hold outdated versions of a file
    /// on disk, so only a live row counts.
    pub(super) fn find_live(&self, content: Content, path: &BStr) -> Result<Option<(usize, usize)>, Damaged> {
        for (number, part) in self.parts.iter().enumerate() {
            if let Some(Found::AtPath(row)) = part.segment.find_file(content, path)?
                && part.live.contains(row)
            {
                return Ok(Some((number, row)));
            }
        }
        Ok(None)
    }

    /// Finds this content, whether or not it is live. A match at `path` is preferred to one at another path.
    fn find(&self, content: Content, path: &BStr) -> Result<Option<(usize, Found)>, Damaged> {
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
    fn read_all(self, repository: RepositoryId, files: Vec<SourceFile>) -> Result<Vec<Entry>> {
        self.files.expect(repository, &mut files.iter().map(|file| file.content))?;
        self.progress.start("Indexing", files.len());
        let entries = files.into_par_iter().map(|file| {
            let parsed = self.files.parse_once(&file)?;
            self.progress.step();
            Ok(Entry::new(file, parsed, &self.scope.methods))
        });
        let entries = entries.collect();
        self.progress.finish();
        entries
    }
}
