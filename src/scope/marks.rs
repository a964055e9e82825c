//! Annotations and comments that take code out of the comparison.

use std::ops::Range;

use memchr::memmem;

use super::Ignored;
use super::generated::has_generated_header;
use crate::syntax::{JavaFile, Kind, Method};

/// A phrase in a comment, and what must hold of the text before it on its line.
type Phrase = (&'static str, fn(&str) -> bool);

/// Comments that mark the method that they stand in, or else the declaration after them.
const DECLARATION_COMMENTS: [(Phrase, Ignored); 3] = [
    (("clonebot:ignore", |_| true), Ignored::Suppressed("clonebot:ignore")),
    (("DuplicatedCode", |before| before.contains("noinspection")), Ignored::Suppressed("noinspection DuplicatedCode")),
    (
        ("@deprecated", |before| before.trim_end().ends_with(['*', '/']) || before.trim().is_empty()),
        Ignored::Deprecated,
    ),
];
/// How much of that text is looked at.
const CONTEXT_BYTES: usize = 120;
const REGION_COMMENTS: [(&str, &str); 2] = [("CPD-OFF", "CPD-ON"), ("jscpd:ignore-start", "jscpd:ignore-end")];
/// As `@SuppressWarnings` spells them. IntelliJ has used both of the last two.
const WARNINGS: [&str; 3] = ["clonebot", "DuplicatedCode", "Duplicates"];

/// The marked stretches of a file.
pub(super) struct Marks {
    /// For each token, why it is marked; empty in a file without marks.
    tokens: Vec<Option<Ignored>>,
}

impl Marks {
    pub fn none() -> Self {
        Self { tokens: Vec::new() }
    }

    pub fn new(file: &JavaFile) -> Self {
        let mut marks = Self::none();
        if has_generated_header(file) {
            marks.mark(file, 0..file.tokens().len(), Ignored::Generated);
            return marks;
        }
        marks.read_annotations(file);
        marks.read_declaration_comments(file);
        marks.read_region_comments(file);
        marks
    }

    /// A region may start and end anywhere; one that holds a third of the code counts for all of it.
    pub fn reason(&self, code: Range<usize>) -> Option<Ignored> {
        self.tokens.get(code.clone())?.iter().flatten().copied().nth(code.len() / 3)
    }

    pub fn suppresses_any_of(&self, code: Range<usize>) -> bool {
        self.tokens.get(code).unwrap_or_default().iter().any(|mark| matches!(mark, Some(Ignored::Suppressed(_))))
    }

    fn read_annotations(&mut self, file: &JavaFile) {
        let end = file.tokens().len();
        let mut cpd_start = None;
        let mut next = 0;
        while let Some(at) = (next..end).find(|&at| file.kind(at) == Some(Kind::At)) {
            next = file.after_annotation(at, end);
            let open_paren = (at..next).find(|&at| file.kind(at) == Some(Kind::OpenParen)).unwrap_or(next);
            let says = |word: &str| (open_paren..next).any(|at| file.written(at).trim_matches('"') == word);
            match file.written(open_paren - 1) {
                "Generated" => self.mark_declaration(file, at, Ignored::Generated),
                "Deprecated" => self.mark_declaration(file, at, Ignored::Deprecated),
                "SuppressWarnings" => {
                    if WARNINGS.into_iter().any(says) {
                        self.mark_declaration(file, at, Ignored::Suppressed("@SuppressWarnings"));
                    }
                    if says("CPD-START") {
                        cpd_start.get_or_insert(at);
                    } else if let Some(start) = cpd_start.take_if(|_| says("CPD-END")) {
                        self.mark(file, start..at, Ignored::Suppressed("CPD-START"));
                    }
                }
                _ => {}
            }
        }
        if let Some(start) = cpd_start {
            self.mark(file, start..end, Ignored::Suppressed("CPD-START"));
        }
    }

    fn read_declaration_comments(&mut self, file: &JavaFile) {
        for ((phrase, fits), reason) in DECLARATION_COMMENTS {
            let mut innermost = InnermostMethods { methods: file.methods(), open: Vec::new() };
            for comment in comments(file, phrase).filter(|comment| fits(line_before(file, comment.offset))) {
                let at = if comment.trails && reason != Ignored::Deprecated {
                    // After the comma of an enum constant, a comment speaks of that constant.
                    let follows_comma = file.kind_before(comment.next_token, 1) == Some(Kind::Comma);
                    comment.next_token.saturating_sub(1 + usize::from(follows_comma))
                } else {
                    comment.next_token
                };
                match innermost.around(at) {
                    // Javadoc speaks only of what follows it.
                    Some(method) if reason != Ignored::Deprecated => {
                        self.mark_declaration(file, method.tokens.start, reason)
                    }
                    _ => self.mark_declaration(file, at, reason),
                }
            }
        }
    }

    fn read_region_comments(&mut self, file: &JavaFile) {
        for (off, on) in REGION_COMMENTS {
            let mut ends = comments(file, on);
            let mut resumed = 0;
            for start in comments(file, off) {
                if start.offset >= resumed {
                    let end = ends.find(|end| end.offset > start.offset);
                    resumed = end.as_ref().map_or(usize::MAX, |end| end.offset);
                    let end = end.map_or(file.tokens().len(), |end| end.next_token);
                    self.mark(file, start.next_token..end, Ignored::Suppressed(off));
                }
            }
        }
    }

    /// Marks from `start` to the `;`, `}` or enum constant's `,` that ends the declaration there.
    fn mark_declaration(&mut self, file: &JavaFile, start: usize, reason: Ignored) {
        if self.tokens.get(start).is_some_and(Option::is_some) {
            return;
        }
        let mut ends_at_comma = may_open_enum_constant(file, start);
        let mut depth = 0;
        let last = (start..file.tokens().len()).find(|&at| {
            let kind = file.tokens()[at].kind;
            // A constructor begins as a constant does, but only it can list exceptions.
            ends_at_comma &= !(depth == 0 && kind == Kind::Throws);
            if depth == 0 && kind == Kind::Comma && ends_at_comma {
                return true;
            }
            depth += i32::from(matches!(kind, Kind::OpenParen | Kind::OpenBrace));
            depth -= i32::from(matches!(kind, Kind::CloseParen | Kind::CloseBrace));
            depth < 0 || (depth == 0 && matches!(kind, Kind::Semicolon | Kind::CloseBrace))
        });
        self.mark(file, start..last.map_or(file.tokens().len(), |last| last + 1), reason);
    }

    fn mark(&mut self, file: &JavaFile, tokens: Range<usize>, reason: Ignored) {
        self.tokens.resize(file.tokens().len(), None);
        self.tokens[tokens].fill(Some(reason));
    }
}

/// Whether the annotations at `start` are followed by a lone name, and not by a type or a modifier.
fn may_open_enum_constant(file: &JavaFile, start: usize) -> bool {
    let mut name = start;
    while file.kind(name) == Some(Kind::At) {
        name = file.after_annotation(name, file.tokens().len());
    }
    file.kind(name) == Some(Kind::Identifier) && matches!(file.kind(name + 1), Some(Kind::Comma | Kind::OpenParen))
}

struct Comment {
    offset: usize,
    next_token: usize,
    /// Whether code stands before it on its line.
    trails: bool,
}

/// The places where `phrase` stands outside any token.
fn comments<'a>(file: &'a JavaFile, phrase: &'a str) -> impl Iterator<Item = Comment> {
    memmem::find_iter(file.text().as_bytes(), phrase).filter_map(|offset| {
        let next_token = file.tokens().partition_point(|token| token.span().start <= offset);
        let previous_end = next_token.checked_sub(1).map(|previous| file.tokens()[previous].span().end);
        let trails = previous_end.is_some_and(|end| file.line_at(end) == file.line_at(offset));
        previous_end.is_none_or(|end| end <= offset).then_some(Comment { offset, next_token, trails })
    })
}

fn line_before(file: &JavaFile, offset: usize) -> &str {
    let before = &file.text()[file.text().floor_char_boundary(offset.saturating_sub(CONTEXT_BYTES))..offset];
    before.rsplit(['\n', '\r']).next().unwrap_or_default()
}

/// Answers for tokens in rising order, in one pass over the methods.
struct InnermostMethods<'a> {
    methods: &'a [Method],
    open: Vec<&'a Method>,
}

impl<'a> InnermostMethods<'a> {
    fn around(&mut self, token: usize) -> Option<&'a Method> {
        let opened = self.methods.iter().take_while(|method| method.tokens.start <= token).count();
        self.open.extend(self.methods.split_off(..opened)?);
        while self.open.pop_if(|method| method.tokens.end <= token).is_some() {}
        self.open.last().copied()
    }
}
