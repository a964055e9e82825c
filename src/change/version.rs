//! This module holds the code on one side of a change.

use std::ops::Range;

use crate::lang::{Code, CodeId, Fragment, ParsedFile, TokenKind, Word, hash_words};
use crate::site::find_method;
use crate::source::SourceFile;

/// One version of a method, however small the method is.
///
/// The code that a file has outside its methods counts as one more version, because a method can be extracted from a
/// field's value.
pub struct Version {
    pub file: SourceFile,
    /// This is `None` for the code outside the methods.
    pub(super) name: Option<Word>,
    /// This is empty for the code outside the methods.
    pub tokens: Range<usize>,
    pub code: Code,
    pub id: CodeId,
    pub(super) identity: u64,
    /// If this method is nested in another, this says how many positions earlier in the list that other one is.
    pub(super) enclosing: Option<usize>,
}

impl Version {
    pub(super) fn all_in(file: &SourceFile, parsed: &ParsedFile) -> Vec<Self> {
        let version = |code: Code, identity: u64| Self {
            file: file.clone(),
            name: None,
            tokens: 0..0,
            id: CodeId::of(&code),
            code,
            identity,
            enclosing: None,
        };
        let mut versions = Vec::new();
        // This holds the positions of the methods around the current one, the outermost first.
        let mut open: Vec<usize> = Vec::new();
        for method in parsed.methods().iter().filter(|method| !method.is_deeply_nested()) {
            open.truncate(method.depth);
            let enclosing = open.last().map(|around| versions.len() - around);
            open.push(versions.len());
            versions.push(Self {
                name: Word::at(parsed, method.name),
                tokens: method.tokens.clone(),
                enclosing,
                ..version(Code::of(parsed, method), method.declaration.identity)
            });
        }
        let class_name = parsed.classes().first().map_or(0, |class| parsed.tokens()[class.name].hash);
        versions.push(version(Code::outside_methods(parsed), class_name.into()));
        versions
    }

    pub fn is_method(&self) -> bool {
        !self.tokens.is_empty()
    }

    pub fn find_in<'a>(&self, parsed: &'a ParsedFile) -> anyhow::Result<Fragment<'a>> {
        find_method(&self.file, parsed, self.tokens.clone(), self.id)
    }

    /// Returns true if both versions are in the same class or file, and take and return the same types.
    pub(super) fn is_called_as(&self, other: &Self) -> bool {
        let types = |version: &Self| {
            let before_exceptions = version.code.signature().split(|word| word.is(TokenKind::Throws)).next();
            before_exceptions.map(|words| hash_words(words, Word::api))
        };
        (self.identity == other.identity || self.file.path == other.file.path) && types(self) == types(other)
    }

    pub(super) fn words(&self) -> usize {
        self.code.body().len()
    }
}
