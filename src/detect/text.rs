//! A method or a block in its file, where words can be traced to what was written.

use std::ops::Range;

use anyhow::Result;
use bstr::BStr;

use super::sources::stale;
use super::{Difference, Excerpt};
use crate::scope::{Ignored, Scope};
use crate::site::{CodeId, Site};
use crate::snapshot::Content;
use crate::syntax::{Code, JavaFile, Method, Spelling, Word, gram_of};

#[derive(Clone, Copy)]
pub(super) struct Text<'a> {
    pub file: &'a JavaFile,
    pub method: &'a Method,
    start: usize,
    end: usize,
}

/// A statement's words, each with its token. Never empty.
pub(super) type Statement = Vec<(Word, usize)>;

pub(super) fn key(statement: &Statement, view: fn(Word) -> u32) -> u64 {
    gram_of(statement.iter().map(|&(word, _)| view(word)))
}

/// From the first word of some statements to the last; none of none.
pub(super) fn tokens_of(statements: &[Statement]) -> Option<Range<usize>> {
    Some(statements.first()?.first()?.1..statements.last()?.last()?.1 + 1)
}

/// What an excerpt draws attention to, in tokens.
#[derive(Clone, Default)]
pub(super) struct Marking {
    pub differences: Vec<(Range<usize>, Difference)>,
    pub renamed: Vec<usize>,
    /// Each stands across from the one at the same position on the other side.
    pub anchors: Vec<usize>,
}

impl<'a> Text<'a> {
    pub fn whole(file: &'a JavaFile, method: &'a Method) -> Self {
        Self { file, method, start: method.tokens.start, end: method.tokens.end }
    }

    /// The code at `site`. A whole method must be what the index said.
    pub fn at(site: &Site, file: &'a JavaFile) -> Result<Self> {
        let (first, tokens) = (site.method_start() as usize, site.token_range());
        let later = &file.methods()[file.methods().partition_point(|method| method.open_brace < first)..];
        let method = later.iter().find(|method| method.tokens.start == first).filter(|method| match site.is_whole() {
            true => method.tokens == tokens && CodeId::of(&Code::of(file, method)) == site.code,
            false => tokens.end <= method.tokens.end,
        });
        Ok(Self::whole(file, method.ok_or_else(|| stale(site))?).narrowed(tokens))
    }

    /// As the index would have its method, and why it would not.
    pub fn site(self, path: &BStr, content: Content, scope: &Scope) -> (Site, Option<Ignored>) {
        let Self { file, method, .. } = self;
        let number = file.methods().partition_point(|earlier| earlier.open_brace < method.open_brace);
        let site =
            Site::new(path, content, file, method, file.identities()[number], CodeId::of(&Code::of(file, method)));
        (site, scope.verdicts(path, file)[number])
    }

    pub fn narrowed(self, Range { start, end }: Range<usize>) -> Self {
        Self { start, end, ..self }
    }

    pub fn tokens(self) -> Range<usize> {
        self.start..self.end
    }

    pub fn is_whole(self) -> bool {
        self.tokens() == self.method.tokens
    }

    pub fn body(self) -> Range<usize> {
        if self.is_whole() { self.method.body() } else { self.tokens() }
    }

    pub fn statements(self) -> Vec<Statement> {
        self.file.statements(self.body()).map(|tokens| self.words(tokens)).collect()
    }

    pub fn words(self, tokens: Range<usize>) -> Statement {
        tokens.filter_map(|at| Some((Word::at(self.file, at)?, at))).collect()
    }

    pub fn meaning(self, token: usize) -> Spelling<'a> {
        self.file.spelling(token)
    }

    pub fn line(self, token: usize) -> u32 {
        self.file.line_at(self.file.tokens()[token].span().start)
    }

    /// A method's name, or a block's first statement.
    pub fn heading(self) -> Range<usize> {
        let first = || self.file.statements(self.tokens()).next().unwrap_or_else(|| self.tokens());
        if self.is_whole() { self.method.name..self.method.name + 1 } else { first() }
    }

    pub fn excerpt(self, focus: &Range<usize>, marking: &Marking) -> Excerpt {
        let Self { file, .. } = self;
        let whole = file.span(&self.tokens());
        let start = file.text()[..whole.start].trim_end_matches([' ', '\t']).len();
        let span = |tokens: &Range<usize>| file.span(tokens).start - start..file.span(tokens).end - start;
        Excerpt {
            text: file.text()[start..whole.end].to_owned(),
            first_line: self.line(self.start),
            focus: span(focus),
            differences: marking.differences.iter().map(|(tokens, difference)| (span(tokens), *difference)).collect(),
            renamed: marking.renamed.iter().map(|&token| span(&(token..token + 1))).collect(),
            anchors: marking.anchors.iter().map(|&token| self.line(token)).collect(),
        }
    }
}
