//! A fragment is a method or a block in its file, so each of its words can be traced to the source text.

use std::ops::Range;

use super::{Method, ParsedFile, Spelling, Word};

#[derive(Clone, Copy)]
pub struct Fragment<'a> {
    pub file: &'a ParsedFile,
    pub method: &'a Method,
    start: usize,
    end: usize,
}

/// This pairs a word with the position of the token that it was made from.
#[derive(Clone, Copy, Debug)]
pub struct PlacedWord {
    pub word: Word,
    pub token: usize,
}

/// A statement is a list of at least one word.
pub type Statement = Vec<PlacedWord>;

impl<'a> Fragment<'a> {
    pub fn whole(file: &'a ParsedFile, method: &'a Method) -> Self {
        Self { file, method, start: method.tokens.start, end: method.tokens.end }
    }

    /// Returns a block of the same method.
    pub fn narrowed(self, Range { start, end }: Range<usize>) -> Self {
        Self { start, end, ..self }
    }

    /// Returns the block that a run of the method's statements makes, if it has them.
    pub fn block(self, statements: &Range<usize>) -> Option<Self> {
        let all: Vec<_> = self.file.statements(self.method.body()).collect();
        Some(self.narrowed(self.file.block(self.method, all.get(statements.clone())?)?))
    }

    pub fn tokens(self) -> Range<usize> {
        self.start..self.end
    }

    pub fn is_whole(self) -> bool {
        self.tokens() == self.method.tokens
    }

    /// Returns a method's body, or all of a block.
    pub fn body(self) -> Range<usize> {
        if self.is_whole() { self.method.body() } else { self.tokens() }
    }

    pub fn statements(self) -> Vec<Statement> {
        self.file.statements(self.body()).map(|tokens| self.words(tokens)).collect()
    }

    pub fn words(self, tokens: Range<usize>) -> Vec<PlacedWord> {
        tokens.filter_map(|token| Some(PlacedWord { word: Word::at(self.file, token)?, token })).collect()
    }

    pub fn spelling(self, token: usize) -> Spelling<'a> {
        self.file.spelling(token)
    }

    /// Returns the tokens that stand for it in a report: a method's name, or a block's first statement.
    pub fn heading(self) -> Range<usize> {
        if self.is_whole() {
            return self.method.name..self.method.name + 1;
        }
        self.file.statements(self.tokens()).next().unwrap_or_else(|| self.tokens())
    }
}
