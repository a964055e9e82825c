//! Reads a segment in place. Each block is verified when it is first read, and no offset is trusted.

use std::cmp::Ordering;
use std::ops::Range;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use bstr::{BStr, ByteSlice};
use memmap2::Mmap;
use xxhash_rust::xxh3::xxh3_64;
use zerocopy::FromBytes;

use super::Damaged;
use super::entry::{Entry, EntryMethod};
use super::layout::*;
use super::postings::PostingLayout;
use crate::lang::{Access, CodeId, Feature, Span};
use crate::site::{MethodName, MethodSite};
use crate::source::{Content, RepositoryId, SourceFile};

enum Bytes {
    Mapped(Mmap),
    Built(Vec<u8>),
}

pub(super) struct Segment {
    bytes: Bytes,
    header: Header,
    /// The checksums start at this offset.
    data_length: usize,
    verified: Vec<AtomicBool>,
}

impl Segment {
    pub fn mapped(map: Mmap) -> Result<Self, Damaged> {
        Self::new(Bytes::Mapped(map))
    }

    pub fn built(bytes: Vec<u8>) -> Result<Self, Damaged> {
        Self::new(Bytes::Built(bytes))
    }

    fn new(bytes: Bytes) -> Result<Self, Damaged> {
        let header = Header { tables: [Extent::new(0, 0); TABLES] };
        let mut segment = Self { bytes, header, data_length: 0, verified: Vec::new() };
        let length = segment.bytes().len();
        let blocks = length.div_ceil(BLOCK_BYTES + size_of::<u64>());
        segment.data_length = length.checked_sub(blocks * size_of::<u64>()).ok_or(Damaged)?;
        segment.verified.resize_with(blocks, AtomicBool::default);
        segment.header = Header::read_from_bytes(segment.verify(0..size_of::<Header>())?).map_err(|_| Damaged)?;
        let fits = segment.header.tables.iter().all(|table| table.range().end <= segment.data_length);
        if fits { Ok(segment) } else { Err(Damaged) }
    }

    pub fn bytes(&self) -> &[u8] {
        match &self.bytes {
            Bytes::Mapped(map) => map,
            Bytes::Built(bytes) => bytes,
        }
    }

    pub fn is_mapped(&self) -> bool {
        matches!(self.bytes, Bytes::Mapped(_))
    }

    /// Returns a hash of the checksums, which therefore depends on the whole content.
    pub fn name(&self) -> u64 {
        xxh3_64(&self.bytes()[self.data_length..])
    }

    pub fn verify_all(&self) -> Result<(), Damaged> {
        self.verify(0..self.data_length).map(drop)
    }

    pub fn file_count(&self) -> usize {
        self.len(FILES)
    }

    pub fn file(&self, row: usize) -> Result<&FileRecord, Damaged> {
        self.row(FILES, row)
    }

    pub fn path(&self, file: &FileRecord) -> Result<&BStr, Damaged> {
        Ok(self.rows(TEXT, file.path.range())?.as_bstr())
    }

    /// Returns the row of the file with this content at `path`, or else the row of one with this content at another
    /// path.
    pub fn find_file(&self, content: Content, path: &BStr) -> Result<Option<Found>, Damaged> {
        let content = ContentRecord::from(content);
        let row = match self.search(FILES, |file| Ok((file.content, self.path(file)?).cmp(&(content, path))))? {
            Ok(row) => return Ok(Some(Found::AtPath(row))),
            Err(row) => row,
        };
        for neighbour in row.saturating_sub(1)..self.file_count().min(row + 1) {
            if self.file(neighbour)?.content == content {
                return Ok(Some(Found::Elsewhere(neighbour)));
            }
        }
        Ok(None)
    }

    pub fn skipped_files(&self) -> Result<impl Iterator<Item = usize>, Damaged> {
        Ok(self.rows(SKIPPED, 0..self.len(SKIPPED))?.iter().map(|row| row.get() as usize))
    }

    pub fn entry(&self, row: usize, repository: RepositoryId) -> Result<Entry, Damaged> {
        let file = self.file(row)?;
        let with_code = |method| {
            let site = self.site(method, repository)?;
            let code = self.code_bytes(self.code_of(method)?)?.to_vec();
            Ok(EntryMethod { site, code })
        };
        let methods = match self.rows(TEXT, file.skip.range())? {
            [] => Ok(file.methods.range().map(with_code).collect::<Result<_, Damaged>>()?),
            skip => Err(serde_json::from_slice(skip).map_err(|_| Damaged)?),
        };
        Ok(Entry { file: self.source_file(file, repository)?, methods, facts: file.facts.into() })
    }

    fn source_file(&self, file: &FileRecord, repository: RepositoryId) -> Result<SourceFile, Damaged> {
        Ok(SourceFile { repository, path: self.path(file)?.to_owned(), content: file.content.into() })
    }

    pub fn site(&self, row: usize, repository: RepositoryId) -> Result<MethodSite, Damaged> {
        let method = self.row(METHODS, row)?;
        let file = self.file(method.file.get() as usize)?;
        let qualified = self.method_name(row)?;
        let (class, name) = qualified.rsplit_once('.').unwrap_or(("", qualified));
        let lines = method.lines.bounds();
        Ok(MethodSite {
            file: self.source_file(file, repository)?,
            name: MethodName { class: class.to_owned(), name: name.to_owned(), identity: method.identity.get() },
            span: Span { tokens: method.tokens.bounds(), bytes: method.bytes.bounds(), lines: lines.start..=lines.end },
            access: Access::from_byte(method.access).ok_or(Damaged)?,
            primitives: method.primitives,
            code: CodeId(self.code_of(row)?.id.get()),
        })
    }

    /// Returns a name of the form `Class.method`.
    pub fn method_name(&self, row: usize) -> Result<&str, Damaged> {
        self.rows(TEXT, self.row(METHODS, row)?.name.range())?.to_str().map_err(|_| Damaged)
    }

    pub fn code(&self, row: usize) -> Result<&CodeRecord, Damaged> {
        self.row(CODES, row)
    }

    pub fn code_of(&self, method: usize) -> Result<&CodeRecord, Damaged> {
        self.code(self.row(METHODS, method)?.code.get() as usize)
    }

    pub fn find_code(&self, id: CodeId) -> Result<Option<&CodeRecord>, Damaged> {
        match self.search(CODES, |code| Ok(code.id.get().cmp(&id.0)))? {
            Ok(row) => Ok(Some(self.code(row)?)),
            Err(_) => Ok(None),
        }
    }

    pub fn code_bytes(&self, code: &CodeRecord) -> Result<&[u8], Damaged> {
        self.rows(WORDS, code.words.range())
    }

    pub fn places(&self, code: &CodeRecord) -> Result<&[PlaceRecord], Damaged> {
        self.rows(PLACES, code.places.range())
    }

    /// Returns each feature's posting list: the rows of the code that has the feature, in the order of their ids.
    pub fn postings(&self, features: &[Feature]) -> Result<Vec<impl Iterator<Item = usize>>, Damaged> {
        let layout = PostingLayout::new(self.len(CODES));
        // The work is split into two short loops, so that the processor can wait for many memory reads at once.
        let mut buckets = Vec::with_capacity(features.len());
        for bucket in features.iter().map(|feature| layout.bucket(feature.bits())) {
            let bounds = self.rows(BUCKETS, bucket..bucket + 2)?;
            buckets.push(self.rows(POSTINGS, bounds[0].get() as usize..bounds[1].get() as usize)?);
        }
        let lists = features.iter().zip(buckets).map(|(feature, postings)| {
            let first = layout.posting(feature.bits(), 0);
            let rest = &postings[postings.partition_point(|posting| posting.get() < first)..];
            // The XOR cancels the feature's bits and leaves the row. Another feature's posting leaves a larger number.
            rest.iter()
                .map(move |posting| (posting.get() ^ first) as usize)
                .take_while(move |&row| row < layout.buckets())
        });
        Ok(lists.collect())
    }

    fn len<T>(&self, table: Table<T>) -> usize {
        self.header.tables[table.slot].range().len() / size_of::<T>()
    }

    #[inline]
    fn row<T: Record>(&self, table: Table<T>, row: usize) -> Result<&T, Damaged> {
        self.rows(table, row..row + 1)?.first().ok_or(Damaged)
    }

    #[inline(always)]
    fn rows<T: Record>(&self, table: Table<T>, rows: Range<usize>) -> Result<&[T], Damaged> {
        let start = self.header.tables[table.slot].range().start;
        if rows.start > rows.end || rows.end > self.len(table) {
            return Err(Damaged);
        }
        let bytes = self.verify(start + rows.start * size_of::<T>()..start + rows.end * size_of::<T>())?;
        <[T]>::ref_from_bytes(bytes).map_err(|_| Damaged)
    }

    /// Does a binary search that reads, and so verifies, only the rows that it probes.
    fn search<T: Record>(
        &self,
        table: Table<T>,
        compare: impl Fn(&T) -> Result<Ordering, Damaged>,
    ) -> Result<Result<usize, usize>, Damaged> {
        let (mut low, mut high) = (0, self.len(table));
        while low < high {
            let middle = low.midpoint(high);
            match compare(self.row(table, middle)?)? {
                Ordering::Less => low = middle + 1,
                Ordering::Equal => return Ok(Ok(middle)),
                Ordering::Greater => high = middle,
            }
        }
        Ok(Err(low))
    }

    #[inline(always)]
    fn verify(&self, range: Range<usize>) -> Result<&[u8], Damaged> {
        let blocks = range.start / BLOCK_BYTES..range.end.div_ceil(BLOCK_BYTES);
        let bytes = self.bytes()[..self.data_length].get(range).ok_or(Damaged)?;
        for block in blocks {
            if !self.verified[block].load(Relaxed) {
                self.verify_block(block)?;
            }
        }
        Ok(bytes)
    }

    #[cold]
    fn verify_block(&self, block: usize) -> Result<(), Damaged> {
        let (data, checksums) = self.bytes().split_at(self.data_length);
        let actual = data.chunks(BLOCK_BYTES).nth(block).map(|bytes| xxh3_64(bytes).to_le_bytes());
        if actual.as_ref() != checksums.as_chunks().0.get(block) {
            return Err(Damaged);
        }
        self.verified[block].store(true, Relaxed);
        Ok(())
    }
}

#[derive(Clone, Copy)]
pub(super) enum Found {
    AtPath(usize),
    Elsewhere(usize),
}
