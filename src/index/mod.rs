//! Stores a snapshot's methods, and answers "which are most like this one?".
//!
//! Files are stored in immutable segments under their blob ids. A file is live if the snapshot has it. Answers depend
//! only on the live files, and never on how they are divided among segments.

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

pub use self::layout::FORMAT;
use self::layout::PlaceRecord;
pub use self::postings::Postings;
pub use self::search::{Candidate, Lookup};
use self::segment::Segment;
pub use self::store::{Store, Trust};
pub use self::update::Reader;
use crate::config::{LeftOut, UncheckedMethods};
use crate::lang::{ANY_SOURCE_FILE, Code, CodeId, is_source};
use crate::site::MethodSite;
use crate::source::{Content, Folder, RepositoryId, Skip};

/// The stored index cannot be trusted. It is a cache, so the remedy is to build it again.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the index is damaged")]
pub struct Damaged;

/// An index holds the methods of one snapshot.
#[derive(Clone, Default)]
pub struct Index {
    repository: RepositoryId,
    parts: Vec<LiveSegment>,
    /// This counts the files that had to be read to reach this snapshot.
    files_read: usize,
}

#[derive(Clone)]
struct LiveSegment {
    segment: Arc<Segment>,
    /// A bit is set for each of the segment's files that the snapshot has.
    live: FixedBitSet,
}

impl LiveSegment {
    fn live_places(&self, id: CodeId) -> Result<impl Iterator<Item = &PlaceRecord>, Damaged> {
        let places = match self.segment.find_code(id)? {
            Some(code) => self.segment.places(code)?,
            None => &[],
        };
        Ok(places.iter().filter(|place| self.live.contains(place.file())))
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub struct FileFacts {
    /// This is set if the file's content shows that it is a test, or generated.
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
    /// Indexes code that belongs to no file. The result supports only [`Index::look_up`] and [`Index::frequencies`].
    pub fn of_codes<'a>(codes: impl IntoIterator<Item = &'a Code>) -> anyhow::Result<Self> {
        let codes: Vec<Vec<u8>> = codes.into_iter().map(Code::to_bytes).collect();
        let segment = Arc::new(build::build_from_codes(&codes)?);
        Ok(Self { parts: vec![LiveSegment { segment, live: FixedBitSet::from_iter([0]) }], ..Self::default() })
    }

    /// Indexes all the source in a plain folder, in memory.
    pub fn of_folder(folder: &Folder, reader: Reader) -> anyhow::Result<Self> {
        let mut index = Self::default();
        index.apply(&folder.snapshot(&[BString::default()], is_source, ANY_SOURCE_FILE)?.uncommitted, reader)?;
        Ok(index)
    }

    pub fn code(&self, id: CodeId) -> Result<Code, Damaged> {
        for LiveSegment { segment, .. } in &self.parts {
            if let Some(record) = segment.find_code(id)? {
                return Code::from_bytes(segment.code_bytes(record)?).ok_or(Damaged);
            }
        }
        Err(Damaged)
    }

    /// Returns every method with this code, sorted by path and position.
    pub fn sites(&self, id: CodeId) -> Result<Vec<MethodSite>, Damaged> {
        let mut sites = Vec::new();
        for part in &self.parts {
            for place in part.live_places(id)? {
                let site = part.segment.site(place.method(), self.repository)?;
                if site.code != id {
                    return Err(Damaged);
                }
                sites.push(site);
            }
        }
        sites.sort_by(|a, b| a.position().cmp(&b.position()));
        Ok(sites)
    }

    /// Returns true if some method with this code is in a file that is `wanted`.
    pub fn stands_in(&self, id: CodeId, wanted: impl Fn(&BStr) -> bool) -> Result<bool, Damaged> {
        for part @ LiveSegment { segment, .. } in &self.parts {
            for place in part.live_places(id)? {
                if wanted(segment.path(segment.file(place.file())?)?) {
                    return Ok(true);
                }
            }
        }
        Ok(false)
    }

    /// Returns what is known of a file, or `None` if the snapshot does not have it.
    pub fn facts(&self, path: &BStr, content: Content) -> Result<Option<FileFacts>, Damaged> {
        let Some((part, row)) = self.find_live(content, path)? else { return Ok(None) };
        let file = self.parts[part].segment.file(row)?;
        Ok(Some(file.facts.into()))
    }

    /// Returns the name of every method, as `Class.method`.
    pub fn method_names(&self) -> Result<impl Iterator<Item = Result<&str, Damaged>>, Damaged> {
        let mut files = Vec::new();
        for LiveSegment { segment, live } in &self.parts {
            for file in live.ones() {
                files.push((segment, segment.file(file)?.methods.range()));
            }
        }
        Ok(files.into_iter().flat_map(|(segment, methods)| methods.map(|method| segment.method_name(method))))
    }

    /// Returns the code id of every method, sorted and without repeats.
    pub fn codes(&self) -> Result<Vec<CodeId>, Damaged> {
        let mut codes = Vec::new();
        for LiveSegment { segment, live } in &self.parts {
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

    /// Returns the snapshot's files that could not be read, sorted by path.
    pub fn skipped(&self) -> Result<Vec<(BString, Skip)>, Damaged> {
        let mut skipped = Vec::new();
        for LiveSegment { segment, live } in &self.parts {
            for file in segment.skipped_files()?.filter(|&file| live.contains(file)) {
                let entry = segment.entry(file, self.repository)?;
                if let Err(skip) = entry.methods {
                    skipped.push((entry.file.path, skip));
                }
            }
        }
        skipped.sort_by(|a, b| a.0.cmp(&b.0));
        Ok(skipped)
    }

    /// Verifies the checksum of every block. A scan verifies only the blocks that it reads.
    pub fn verify(&self) -> Result<(), Damaged> {
        self.parts.iter().try_for_each(|part| part.segment.verify_all())
    }

    pub fn statistics(&self) -> Result<Statistics, Damaged> {
        let mut statistics = Statistics { files_read: self.files_read, ..Statistics::default() };
        for LiveSegment { segment, live } in &self.parts {
            statistics.bytes += segment.bytes().len();
            for file in live.ones() {
                statistics.files += 1;
                statistics.methods += segment.file(file)?.methods.range().len();
            }
        }
        Ok(statistics)
    }
}
