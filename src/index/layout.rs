//! The bytes of a segment: a header, tables of little-endian records, then a checksum for each block.

use std::marker::PhantomData;
use std::ops::Range;

use zerocopy::little_endian::{U32, U64};
use zerocopy::{FromBytes, Immutable, IntoBytes, KnownLayout, Unaligned};

use super::FileFacts;
use crate::scope::{LeftOut, Unchecked, UncheckedMethods};
use crate::snapshot::{Content, ObjectId};

/// Raise it with any change to what is stored, the lexer's and the method rules' output included.
pub const FORMAT: u32 = 4;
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

/// Sorted by content, then path.
pub const FILES: Table<FileRecord> = table(0);
/// The rows of `FILES` that could not be read.
pub const SKIPPED: Table<U32> = table(1);
/// Grouped by file.
pub const METHODS: Table<MethodRecord> = table(2);
/// Distinct code, sorted by id.
pub const CODES: Table<CodeRecord> = table(3);
/// Grouped by code.
pub const PLACES: Table<PlaceRecord> = table(4);
/// Where each bucket of `POSTINGS` starts, and where the last one ends.
pub const BUCKETS: Table<U32> = table(5);
/// See `postings.rs`.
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
        /// The bytes of each table.
        pub tables: [Span; TABLES],
    }

    pub struct Span {
        start: U32,
        end: U32,
    }

    pub struct FileRecord {
        pub content: ContentRecord,
        pub path: Span,
        pub methods: Span,
        /// Why the file was not read, as JSON; empty if it was.
        pub skip: Span,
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
        /// `Class.name`.
        pub name: Span,
        pub lines: Span,
        pub tokens: Span,
        pub access: u8,
        pub primitives: u8,
    }

    pub struct CodeRecord {
        pub id: U64,
        pub words: Span,
        pub places: Span,
        pub features: U32,
        /// That of the first place, which mostly spares a search the others.
        pub first_file: U32,
    }

    pub struct PlaceRecord {
        pub file: U32,
        pub method: U32,
    }
}

impl Span {
    pub fn new(start: u32, end: u32) -> Self {
        Self { start: start.into(), end: end.into() }
    }

    /// A segment past 4 GiB is refused before it is used, so no span is cut short.
    pub fn of(range: Range<usize>) -> Self {
        Self::new(range.start as u32, range.end as u32)
    }

    pub fn bounds(self) -> (u32, u32) {
        (self.start.get(), self.end.get())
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
        }
    }
}

impl From<ContentRecord> for Content {
    fn from(record: ContentRecord) -> Self {
        match record.kind {
            0 => Self::Blob(record.blob),
            1 => Self::SymbolicLink,
            _ => Self::OnDisk,
        }
    }
}
