//! Defines the format of a segment: a header, tables of little-endian records, then a checksum for each block.

use std::marker::PhantomData;
use std::ops::Range;

use zerocopy::little_endian::{U32, U64};
use zerocopy::{FromBytes, Immutable, IntoBytes, KnownLayout, Unaligned};

use super::FileFacts;
use crate::config::{LeftOut, Unchecked, UncheckedMethods};
use crate::source::{Content, ObjectId};

/// This version must be raised with any change to what is stored, including the output of the lexer and of the method
/// rules.
pub const FORMAT: u32 = 5;
pub const BLOCK_BYTES: usize = 4096;

pub trait Record: FromBytes + IntoBytes + Immutable + KnownLayout + Unaligned {}
impl<T: FromBytes + IntoBytes + Immutable + KnownLayout + Unaligned> Record for T {}

pub struct Table<T> {
    pub slot: usize,
    record: PhantomData<T>,
}

impl<T> Clone for Table<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Table<T> {}

const fn table<T>(slot: usize) -> Table<T> {
    Table { slot, record: PhantomData }
}

/// Files are sorted by content, and then by path.
pub const FILES: Table<FileRecord> = table(0);
/// This table lists the rows of `FILES` whose files could not be read.
pub const SKIPPED: Table<U32> = table(1);
/// Methods are grouped by file.
pub const METHODS: Table<MethodRecord> = table(2);
/// Each distinct piece of code has one row, and the rows are sorted by id.
pub const CODES: Table<CodeRecord> = table(3);
/// A place is a method that has some code. Places are grouped by code.
pub const PLACES: Table<PlaceRecord> = table(4);
/// This table says where each bucket of `POSTINGS` starts, and where the last one ends.
pub const BUCKETS: Table<U32> = table(5);
/// The format of the posting lists is explained in `postings.rs`.
pub const POSTINGS: Table<U32> = table(6);
pub const TEXT: Table<u8> = table(7);
pub const WORDS: Table<u8> = table(8);
pub const TABLES: usize = 9;

macro_rules! records {
    ($($item:item)*) => {$(
        #[derive(Clone, Copy, FromBytes, IntoBytes, Immutable, KnownLayout, Unaligned)]
        #[repr(C)]
        $item
    )*};
}

records! {
    pub struct Header {
        /// These are the byte ranges of the tables.
        pub tables: [Extent; TABLES],
    }

    pub struct Extent {
        start: U32,
        end: U32,
    }

    pub struct FileRecord {
        pub content: ContentRecord,
        pub path: Extent,
        pub methods: Extent,
        /// This points to the reason why the file was not read, as JSON. It is empty if the file was read.
        pub skip: Extent,
        pub facts: FactsRecord,
    }

    pub struct FactsRecord {
        left_out: u8,
        is_misdecoded: u8,
        lines: U32,
        unchecked: [U32; Unchecked::ALL.len()],
    }

    #[derive(PartialEq, Eq, PartialOrd, Ord)]
    pub struct ContentRecord {
        blob: ObjectId,
        kind: u8,
    }

    pub struct MethodRecord {
        pub identity: U64,
        pub file: U32,
        pub code: U32,
        /// The name has the form `Class.method`.
        pub name: Extent,
        pub lines: Extent,
        pub tokens: Extent,
        pub bytes: Extent,
        pub access: u8,
        pub primitives: u8,
    }

    pub struct CodeRecord {
        pub id: U64,
        pub words: Extent,
        pub places: Extent,
        pub features: U32,
        /// This repeats the file of the first place, so that a search seldom has to read the places.
        pub first_file: U32,
    }

    pub struct PlaceRecord {
        pub file: U32,
        pub method: U32,
    }
}

impl Extent {
    pub fn new(start: u32, end: u32) -> Self {
        Self { start: start.into(), end: end.into() }
    }

    /// A segment larger than 4 GiB is refused before it is used, so the casts lose nothing.
    pub fn of(range: Range<usize>) -> Self {
        Self::new(range.start as u32, range.end as u32)
    }

    pub fn bounds(self) -> Range<u32> {
        self.start.get()..self.end.get()
    }

    pub fn range(self) -> Range<usize> {
        self.start.get() as usize..self.end.get() as usize
    }
}

impl PlaceRecord {
    pub fn file(&self) -> usize {
        self.file.get() as usize
    }

    pub fn method(&self) -> usize {
        self.method.get() as usize
    }
}

impl From<FileFacts> for FactsRecord {
    fn from(facts: FileFacts) -> Self {
        Self {
            left_out: match facts.left_out {
                None => 0,
                Some(LeftOut::Test) => 1,
                Some(_) => 2,
            },
            is_misdecoded: facts.is_misdecoded.into(),
            lines: facts.lines.into(),
            unchecked: facts.unchecked.0.map(U32::new),
        }
    }
}

impl From<FactsRecord> for FileFacts {
    fn from(record: FactsRecord) -> Self {
        Self {
            left_out: match record.left_out {
                0 => None,
                1 => Some(LeftOut::Test),
                _ => Some(LeftOut::Generated),
            },
            is_misdecoded: record.is_misdecoded != 0,
            lines: record.lines.get(),
            unchecked: UncheckedMethods(record.unchecked.map(U32::get)),
        }
    }
}

impl From<Content> for ContentRecord {
    fn from(content: Content) -> Self {
        match content {
            Content::Blob(blob) => Self { blob, kind: 0 },
            Content::SymbolicLink => Self { blob: ObjectId::default(), kind: 1 },
            Content::OnDisk => Self { blob: ObjectId::default(), kind: 2 },
            Content::Unsaved(hash) => Self { blob: hash, kind: 3 },
        }
    }
}

impl From<ContentRecord> for Content {
    fn from(record: ContentRecord) -> Self {
        match record.kind {
            0 => Self::Blob(record.blob),
            1 => Self::SymbolicLink,
            2 => Self::OnDisk,
            _ => Self::Unsaved(record.blob),
        }
    }
}
