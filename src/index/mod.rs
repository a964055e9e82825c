//! Stores a snapshot's methods, and answers "which are most like this one?".
//!
//! Files go into immutable segments under their blob ids, and a snapshot is the set of those files
//! that are live. Answers depend on the live files alone, never on how segments divide them.

mod build;
mod entry;
mod layout;
mod merge;
mod postings;
mod search;
mod segment;
mod store;
mod update;

use std::sync::Arc;

use bstr::{BStr, BString};
use fixedbitset::FixedBitSet;

pub use layout::FORMAT;
pub use postings::Postings;
pub use search::{Candidate, Lookup};
pub use store::{Store, Trust};
pub use update::Reader;

use crate::scope::{LeftOut, UncheckedMethods};
use crate::site::{CodeId, Site};
use crate::snapshot::Content;
use crate::source::Skip;
use crate::syntax::Code;
use layout::PlaceRecord;
use segment::{Found, Segment};

/// The stored index cannot be trusted. It is a cache, so the remedy is to build it again.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the index is damaged")]
pub struct Damaged;

/// The methods of one snapshot.
#[derive(Clone, Default)]
pub struct Index {
    parts: Vec<Part>,
    /// How many files had to be read to reach this snapshot.
    files_read: usize,
}

#[derive(Clone)]
struct Part {
    segment: Arc<Segment>,
    /// Which of the segment's files the snapshot has.
    live: FixedBitSet,
}

impl Part {
    fn live_places(&self, id: CodeId) -> Result<impl Iterator<Item = &PlaceRecord>, Damaged> {
        let places = self.segment.find_code(id)?.map(|code| self.segment.places(code)).transpose()?;
        Ok(places.into_iter().flatten().filter(|place| self.live.contains(place.file())))
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub struct FileFacts {
    /// Set where the file's content shows it to be a test or generated.
    pub left_out: Option<LeftOut>,
    pub is_misdecoded: bool,
    pub unchecked: UncheckedMethods,
    pub lines: u32,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Statistics {
    pub files: usize,
    pub methods: usize,
    pub files_read: usize,
    pub bytes: usize,
}

impl Index {
    /// Of code that stands in no file, for [`Index::look_up`] and [`Index::frequencies`].
    pub fn of_codes<'a>(codes: impl IntoIterator<Item = &'a Code>) -> anyhow::Result<Self> {
        let segment = Arc::new(build::build(vec![entry::Entry::of_codes(codes)])?);
        Ok(Self { parts: vec![Part { segment, live: FixedBitSet::from_iter([0]) }], files_read: 0 })
    }

    pub fn code(&self, id: CodeId) -> Result<Code, Damaged> {
        for Part { segment, .. } in &self.parts {
            if let Some(record) = segment.find_code(id)? {
                return Code::from_bytes(segment.code_bytes(record)?).ok_or(Damaged);
            }
        }
        Err(Damaged)
    }

    /// Every method with this code, by path and position.
    pub fn sites(&self, id: CodeId) -> Result<Vec<Site>, Damaged> {
        let mut sites = Vec::new();
        for part in &self.parts {
            for place in part.live_places(id)? {
                let site = part.segment.site(place.method())?;
                if site.code != id {
                    return Err(Damaged);
                }
                sites.push(site);
            }
        }
        sites.sort_by(|a, b| a.position().cmp(&b.position()));
        Ok(sites)
    }

    /// Whether some method with this code stands in a file that is `wanted`.
    pub fn stands_in(&self, id: CodeId, wanted: impl Fn(&BStr) -> bool) -> Result<bool, Damaged> {
        for part @ Part { segment, .. } in &self.parts {
            for place in part.live_places(id)? {
                if wanted(segment.path(segment.file(place.file())?)?) {
                    return Ok(true);
                }
            }
        }
        Ok(false)
    }

    /// None for a file that the snapshot lacks.
    pub fn facts(&self, path: &BStr, content: Content) -> Result<Option<FileFacts>, Damaged> {
        let Some((part, Found::AtPath(row))) = self.find(content, path)? else { return Ok(None) };
        let file = self.parts[part].segment.file(row)?;
        Ok(Some(file.facts.into()))
    }

    /// The name of every method, as `Class.method`.
    pub fn method_names(&self) -> Result<impl Iterator<Item = Result<&str, Damaged>>, Damaged> {
        let mut files = Vec::new();
        for Part { segment, live } in &self.parts {
            for file in live.ones() {
                files.push((segment, segment.file(file)?.methods.range()));
            }
        }
        Ok(files.into_iter().flat_map(|(segment, methods)| methods.map(|method| segment.method_name(method))))
    }

    /// The code of every method, sorted and without repeats.
    pub fn codes(&self) -> Result<Vec<CodeId>, Damaged> {
        let mut codes = Vec::new();
        for Part { segment, live } in &self.parts {
            for file in live.ones() {
                for method in segment.file(file)?.methods.range() {
                    codes.push(CodeId(segment.code_of(method)?.id.get()));
                }
            }
        }
        codes.sort_unstable();
        codes.dedup();
        Ok(codes)
    }

    /// The snapshot's files that could not be read, by path.
    pub fn skipped(&self) -> Result<Vec<(BString, Skip)>, Damaged> {
        let mut skipped = Vec::new();
        for Part { segment, live } in &self.parts {
            for file in segment.skipped_files()?.filter(|&file| live.contains(file)) {
                let entry = segment.entry(file)?;
                skipped.extend(entry.methods.err().map(|skip| (entry.path, skip)));
            }
        }
        skipped.sort_by(|a, b| a.0.cmp(&b.0));
        Ok(skipped)
    }

    /// Checks every block, where a scan checks only those that it reads.
    pub fn verify(&self) -> Result<(), Damaged> {
        self.parts.iter().try_for_each(|part| part.segment.verify_all())
    }

    pub fn statistics(&self) -> Result<Statistics, Damaged> {
        let mut statistics = Statistics { files_read: self.files_read, ..Statistics::default() };
        for Part { segment, live } in &self.parts {
            statistics.bytes += segment.bytes().len();
            for file in live.ones() {
                statistics.files += 1;
                statistics.methods += segment.file(file)?.methods.range().len();
            }
        }
        Ok(statistics)
    }
}
