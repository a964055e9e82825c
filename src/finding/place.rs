//! This module describes the code that a finding points at.

use bstr::{BStr, ByteSlice};

use crate::lang::{ParsedFile, Span};
use crate::site::{MethodName, MethodSite};
use crate::source::SourceFile;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Place {
    pub file: SourceFile,
    pub kind: PlaceKind,
    pub span: Span,
}

/// The kind of code at a place. The variants for a part of a method hold the name of that method.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum PlaceKind {
    Method(MethodName),
    /// The place is a run of statements that was copied.
    Block(MethodName),
    /// The place is the statements that an edit wrote, or those that a copy has instead.
    Edit(MethodName),
    /// The place is one use of a name.
    Token(MethodName),
    /// The place is a whole file, which takes the name and the identity of its first class.
    File {
        name: String,
        identity: u64,
    },
}

impl Place {
    pub fn of_method(method: &MethodSite) -> Self {
        Self::in_method(method, PlaceKind::Method, method.span.clone())
    }

    /// `kind` is the variant of [`PlaceKind`] that says which part of the method this is.
    pub fn in_method(method: &MethodSite, kind: fn(MethodName) -> PlaceKind, span: Span) -> Self {
        Self { file: method.file.clone(), kind: kind(method.name.clone()), span }
    }

    pub fn of_file(file: &SourceFile, parsed: &ParsedFile) -> Self {
        let name = match parsed.classes().first() {
            Some(class) => parsed.name(class.name).into_owned(),
            None => file.path.to_string(),
        };
        Self {
            file: file.clone(),
            kind: PlaceKind::File { name, identity: parsed.identity() },
            span: parsed.whole_span(),
        }
    }

    pub fn path(&self) -> &BStr {
        self.file.path.as_bstr()
    }

    pub fn first_line(&self) -> u32 {
        *self.span.lines.start()
    }

    pub fn last_line(&self) -> u32 {
        *self.span.lines.end()
    }

    /// Returns a key that sorts places in reading order.
    pub fn position(&self) -> (&SourceFile, u32) {
        (&self.file, self.span.tokens.start)
    }

    /// Returns the method's own name, or the file's class.
    pub fn name(&self) -> &str {
        match &self.kind {
            PlaceKind::Method(of) | PlaceKind::Block(of) | PlaceKind::Edit(of) | PlaceKind::Token(of) => &of.name,
            PlaceKind::File { name, .. } => name,
        }
    }

    /// Returns `Class.method`, or the file's class.
    pub fn qualified_name(&self) -> String {
        match &self.kind {
            PlaceKind::Method(of) | PlaceKind::Block(of) | PlaceKind::Edit(of) | PlaceKind::Token(of) => of.qualified(),
            PlaceKind::File { name, .. } => name.clone(),
        }
    }

    pub fn identity(&self) -> u64 {
        match &self.kind {
            PlaceKind::Method(of) | PlaceKind::Block(of) | PlaceKind::Edit(of) | PlaceKind::Token(of) => of.identity,
            PlaceKind::File { identity, .. } => *identity,
        }
    }

    /// Returns true if both places are in the same method, or are the same file.
    pub fn is_in_same_method(&self, other: &Self) -> bool {
        self.file == other.file && self.identity() == other.identity()
    }
}
