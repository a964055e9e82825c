//! Holds a file of any language, with its tokens, classes and methods worked out.

use std::borrow::Cow;
use std::ops::{Range, RangeInclusive};

use super::{Class, Language, Lines, Method, Spelling, Token, TokenKind};

/// So many classes are enough to name a method, however deep it is.
const MAX_CLASSES_IN_A_NAME: usize = 8;

pub struct ParsedFile {
    language: &'static dyn Language,
    text: String,
    lines: Lines,
    pub(super) tokens: Vec<Token>,
    pub(super) methods: Vec<Method>,
    pub(super) classes: Vec<Class>,
    pub(super) package: String,
    pub(super) identity: u64,
    /// This is true if a name or a literal holds bytes that are invalid in the encoding that the file was read with.
    pub is_misdecoded: bool,
}

/// A span tells where some code stands in its file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Span {
    pub tokens: Range<u32>,
    /// These are offsets in the decoded text.
    pub bytes: Range<u32>,
    /// Lines count from 1.
    pub lines: RangeInclusive<u32>,
}

impl Span {
    pub fn token_range(&self) -> Range<usize> {
        self.tokens.start as usize..self.tokens.end as usize
    }

    pub fn contains(&self, other: &Self) -> bool {
        self.tokens.start <= other.tokens.start && other.tokens.end <= self.tokens.end
    }
}

impl ParsedFile {
    /// Makes a file of tokens alone, for its language to fill in.
    pub(super) fn new(language: &'static dyn Language, text: String) -> Self {
        Self {
            language,
            tokens: language.tokenize(&text),
            lines: Lines::new(&text),
            text,
            methods: Vec::new(),
            classes: Vec::new(),
            package: String::new(),
            identity: 0,
            is_misdecoded: false,
        }
    }

    pub fn language(&self) -> &'static dyn Language {
        self.language
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn tokens(&self) -> &[Token] {
        &self.tokens
    }

    /// Returns every method with a body, nested ones and initialisers too, in the order in which they open.
    pub fn methods(&self) -> &[Method] {
        &self.methods
    }

    pub fn classes(&self) -> &[Class] {
        &self.classes
    }

    /// Returns the package's dotted name, which is empty for the unnamed package.
    pub fn package(&self) -> &str {
        &self.package
    }

    /// Returns a hash of the first class's qualified name.
    pub fn identity(&self) -> u64 {
        self.identity
    }

    pub fn kind(&self, token: usize) -> Option<TokenKind> {
        self.tokens.get(token).map(|token| token.kind)
    }

    pub fn kind_before(&self, token: usize, distance: usize) -> Option<TokenKind> {
        self.kind(token.checked_sub(distance)?)
    }

    pub fn declares(&self, token: usize) -> bool {
        self.tokens[token].is_declaration
    }

    pub fn written(&self, token: usize) -> &str {
        &self.text[self.tokens[token].span()]
    }

    pub fn spelling(&self, token: usize) -> Spelling<'_> {
        Spelling::of(&self.tokens[token], &self.text, self.language)
    }

    /// Returns an identifier as the compiler reads it.
    pub fn name(&self, token: usize) -> Cow<'_, str> {
        self.language.canonical_text(self.written(token))
    }

    pub fn has_replacement_character(&self, mut tokens: Range<usize>) -> bool {
        tokens.any(|at| self.written(at).contains(char::REPLACEMENT_CHARACTER))
    }

    pub fn method_name(&self, method: &Method) -> Cow<'_, str> {
        self.language.method_name(self, method)
    }

    /// Returns the position among [`Self::methods`] of the method that begins with `token`.
    pub fn method_starting_at(&self, token: usize) -> Option<usize> {
        let first_possible = self.methods.partition_point(|method| method.open_brace < token);
        (first_possible..self.methods.len()).find(|&number| self.methods[number].tokens.start == token)
    }

    /// Returns the classes around a method, the innermost first.
    pub fn classes_around(&self, method: &Method) -> impl Iterator<Item = &Class> {
        let class = |number: Option<usize>| Some(&self.classes[number?]);
        std::iter::successors(class(method.class), move |inner| class(inner.parent)).take(MAX_CLASSES_IN_A_NAME)
    }

    /// Returns a name such as `Outer.Builder`. Anonymous classes are passed over.
    pub fn class_name(&self, method: &Method) -> String {
        let named = self.classes_around(method).filter(|class| !class.anonymous);
        let mut names: Vec<_> = named.map(|class| self.name(class.name)).collect();
        names.reverse();
        names.join(".")
    }

    /// Cuts some tokens into statements. A statement whose tokens are all a matter of style is left out.
    pub fn statements(&self, tokens: Range<usize>) -> impl Iterator<Item = Range<usize>> {
        let ranges = self.language.statements(&self.tokens[tokens.clone()]).into_iter();
        ranges
            .map(move |range| tokens.start + range.start..tokens.start + range.end)
            .filter(|range| self.tokens[range.clone()].iter().any(|token| token.role.is_some()))
    }

    /// Returns the tokens of a run of a method's [`Self::statements`], with the `;` and the brackets that close them.
    pub fn block(&self, method: &Method, statements: &[Range<usize>]) -> Option<Range<usize>> {
        let (start, mut end) = (statements.first()?.start, statements.last()?.end);
        let mut open_braces = 0usize;
        for token in &self.tokens[start..end] {
            match token.kind {
                TokenKind::OpenBrace => open_braces += 1,
                TokenKind::CloseBrace => open_braces = open_braces.saturating_sub(1),
                _ => {}
            }
        }
        while end < method.tokens.end {
            match self.tokens[end].kind {
                TokenKind::CloseBrace if open_braces > 0 => open_braces -= 1,
                TokenKind::Semicolon | TokenKind::CloseParen => {}
                _ => break,
            }
            end += 1;
        }
        Some(start..end)
    }

    /// `tokens` must not be empty.
    pub fn bytes(&self, tokens: &Range<usize>) -> Range<usize> {
        self.tokens[tokens.start].span().start..self.tokens[tokens.end - 1].span().end
    }

    /// `tokens` must not be empty.
    pub fn lines(&self, tokens: &Range<usize>) -> RangeInclusive<u32> {
        let bytes = self.bytes(tokens);
        self.line_at(bytes.start)..=self.line_at(bytes.end - 1)
    }

    /// `tokens` must not be empty.
    pub fn span(&self, tokens: &Range<usize>) -> Span {
        let narrow = |range: &Range<usize>| range.start as u32..range.end as u32;
        Span { tokens: narrow(tokens), bytes: narrow(&self.bytes(tokens)), lines: self.lines(tokens) }
    }

    pub fn whole_span(&self) -> Span {
        Span { tokens: 0..self.tokens.len() as u32, bytes: 0..self.text.len() as u32, lines: 1..=self.line_count() }
    }

    pub fn line_at(&self, offset: usize) -> u32 {
        self.lines.line_at(offset)
    }

    pub fn line_of(&self, token: usize) -> u32 {
        self.line_at(self.tokens[token].span().start)
    }

    pub fn line_count(&self) -> u32 {
        self.text.len().checked_sub(1).map_or(0, |last| self.line_at(last))
    }

    /// Estimates the bytes of memory that the file takes.
    pub fn memory(&self) -> usize {
        self.text.capacity() + self.tokens.capacity() * size_of::<Token>() + size_of_val(&self.methods[..])
    }
}
