//! This module describes one method at one place in a snapshot.

use std::ops::Range;

use anyhow::Result;
use bstr::{BStr, ByteSlice};

use super::mismatch;
use crate::lang::{Access, Code, CodeId, Fragment, Language, Method, ParsedFile, Span, language_of};
use crate::source::SourceFile;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct MethodName {
    /// This includes the classes around it, as in `Outer.Builder`. It is empty for a method outside any class.
    pub class: String,
    pub name: String,
    /// This is the method's [`Declaration::identity`](crate::lang::Declaration::identity).
    pub identity: u64,
}

impl MethodName {
    pub fn of(file: &ParsedFile, method: &Method) -> Self {
        let name = file.method_name(method).into_owned();
        Self { class: file.class_name(method), name, identity: method.declaration.identity }
    }

    /// Returns `Class.method`.
    pub fn qualified(&self) -> String {
        if self.class.is_empty() { self.name.clone() } else { format!("{}.{}", self.class, self.name) }
    }
}

/// All that the index knows of a method, apart from its code.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct MethodSite {
    pub file: SourceFile,
    pub name: MethodName,
    pub span: Span,
    pub code: CodeId,
    pub access: Access,
    /// This has one bit set for each primitive type that the method uses.
    pub primitives: u8,
}

impl MethodSite {
    pub fn new(file: &SourceFile, parsed: &ParsedFile, method: &Method, code: CodeId) -> Self {
        Self {
            file: file.clone(),
            name: MethodName::of(parsed, method),
            span: parsed.span(&method.tokens),
            code,
            access: method.declaration.access,
            primitives: parsed.language().primitive_types(&parsed.tokens()[method.tokens.clone()]),
        }
    }

    pub fn path(&self) -> &BStr {
        self.file.path.as_bstr()
    }

    pub fn language(&self) -> Option<&'static dyn Language> {
        language_of(self.path())
    }

    pub fn first_token(&self) -> usize {
        self.span.tokens.start as usize
    }

    /// Returns a key that tells methods apart, and sorts them in reading order.
    pub fn position(&self) -> (&SourceFile, u32) {
        (&self.file, self.span.tokens.start)
    }

    /// Returns true if `other` is this method, or is nested in it.
    pub fn contains(&self, other: &Self) -> bool {
        self.span.contains(&other.span) && self.file == other.file
    }

    pub fn find_in<'a>(&self, parsed: &'a ParsedFile) -> Result<Fragment<'a>> {
        find_method(&self.file, parsed, self.span.token_range(), self.code)
    }
}

/// Finds a method again in its parsed file, and makes sure that it still has this `code`.
pub fn find_method<'a>(
    file: &SourceFile,
    parsed: &'a ParsedFile,
    tokens: Range<usize>,
    code: CodeId,
) -> Result<Fragment<'a>> {
    match parsed.method_starting_at(tokens.start).map(|number| &parsed.methods()[number]) {
        Some(method) if method.tokens == tokens && CodeId::of(&Code::of(parsed, method)) == code => {
            Ok(Fragment::whole(parsed, method))
        }
        _ => Err(mismatch(file)),
    }
}
