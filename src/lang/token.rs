//! Describes one token of a file.

use std::ops::Range;

use xxhash_rust::xxh3::xxh3_64;

use super::TokenKind;

/// Names and strings of this many bytes are seldom shared by chance.
const MIN_LONG_BYTES: usize = 12;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Token {
    pub kind: TokenKind,
    /// This is `None` for a token that is a matter of style, such as Java's `final`, and until the file is parsed.
    pub role: Option<Role>,
    /// This is true for the name in a declaration, and false for a use of that name.
    pub is_declaration: bool,
    pub is_long: bool,
    /// This is a hash of a name or a literal. It is zero for the kinds that have one spelling.
    pub hash: u32,
    start: u32,
    end: u32,
}

impl Token {
    /// `text` is what gets hashed, and `span` is where the token was written.
    pub(super) fn new(kind: TokenKind, text: &str, span: Range<usize>) -> Self {
        let is_spelled = kind == TokenKind::Identifier || kind.is_literal();
        Self {
            kind,
            role: None,
            is_declaration: false,
            is_long: span.len() >= MIN_LONG_BYTES,
            hash: if is_spelled { xxh3_64(text.as_bytes()) as u32 } else { 0 },
            start: span.start as u32,
            end: span.end as u32,
        }
    }

    /// Returns the token's bytes in the text as it was written.
    pub fn span(&self) -> Range<usize> {
        self.start as usize..self.end as usize
    }
}

/// A role is what a token does in its statement, as far as its neighbours and its capitals tell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// The token is a keyword, an operator or punctuation.
    Syntax,
    Call,
    Type,
    Variable,
    /// The token is a constant, or a field of another object.
    Member,
    /// The token is a string literal.
    Text,
    /// The token is any other literal.
    Value,
}

impl Role {
    pub(super) const ALL: [Self; 7] =
        [Self::Syntax, Self::Call, Self::Type, Self::Variable, Self::Member, Self::Text, Self::Value];

    /// Called names and type names say what code does, and copying seldom changes them.
    pub fn is_api(self) -> bool {
        matches!(self, Self::Call | Self::Type)
    }
}
