//! Which code stands where: the words in which the index, the rules and the reports speak of a method.

use std::ops::{Range, RangeInclusive};

use bstr::{BStr, BString, ByteSlice};
use xxhash_rust::xxh3::xxh3_64;

use crate::snapshot::Content;
use crate::syntax::{Access, Code, JavaFile, Method, Visibility};

/// Names a [`Code`] by its content, so that identical methods are stored and judged once.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct CodeId(pub(crate) u64);

impl CodeId {
    pub fn of(code: &Code) -> Self {
        Self::of_bytes(&code.to_bytes())
    }

    pub(crate) fn of_bytes(bytes: &[u8]) -> Self {
        Self(xxh3_64(bytes))
    }
}

/// One method, or a part of one, at one place in a snapshot.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Site {
    pub path: BString,
    pub content: Content,
    /// With the classes around it, as in `Outer.Builder`; empty in a compact source file.
    pub class: String,
    pub name: String,
    /// See [`JavaFile::identities`].
    pub identity: u64,
    pub lines: RangeInclusive<u32>,
    pub tokens: Range<u32>,
    /// The first token of the method, if this is only a part of it.
    pub part_of: Option<u32>,
    pub code: CodeId,
    pub access: Access,
    /// A bit for each primitive type that it uses.
    pub primitives: u8,
}

impl Site {
    pub fn new(path: &BStr, content: Content, file: &JavaFile, method: &Method, identity: u64, code: CodeId) -> Self {
        let tokens = &file.tokens()[method.tokens.clone()];
        Self {
            path: path.to_owned(),
            content,
            class: file.class_name(method),
            name: file.method_name(method).into_owned(),
            identity,
            lines: file.lines(&method.tokens),
            tokens: method.tokens.start as u32..method.tokens.end as u32,
            part_of: None,
            code,
            access: Access::of(file, method),
            primitives: tokens.iter().fold(0, |bits, token| bits | token.kind.primitive_bit()),
        }
    }

    /// Enough to find the code again in its file.
    pub fn unnamed(path: BString, content: Content, tokens: Range<usize>, code: CodeId) -> Self {
        Self {
            path,
            content,
            class: String::new(),
            name: String::new(),
            identity: 0,
            lines: 0..=0,
            tokens: tokens.start as u32..tokens.end as u32,
            part_of: None,
            code,
            access: Access { visibility: Visibility::None, is_static: false },
            primitives: 0,
        }
    }

    /// The same method, with the lines and tokens of a part of it.
    pub fn narrowed(&self, file: &JavaFile, tokens: &Range<usize>) -> Self {
        let part_of = Some(self.method_start());
        Self { lines: file.lines(tokens), tokens: tokens.start as u32..tokens.end as u32, part_of, ..self.clone() }
    }

    pub fn is_whole(&self) -> bool {
        self.part_of.is_none()
    }

    pub fn method_start(&self) -> u32 {
        self.part_of.unwrap_or(self.tokens.start)
    }

    pub fn token_range(&self) -> Range<usize> {
        self.tokens.start as usize..self.tokens.end as usize
    }

    /// Tells sites apart, and orders them as a reader meets them.
    pub fn position(&self) -> (&BStr, u32) {
        (self.path.as_bstr(), self.tokens.start)
    }

    pub fn contains(&self, other: &Self) -> bool {
        self.path == other.path && self.tokens.start <= other.tokens.start && other.tokens.end <= self.tokens.end
    }

    pub fn qualified_name(&self) -> String {
        if self.class.is_empty() { self.name.clone() } else { format!("{}.{}", self.class, self.name) }
    }
}
