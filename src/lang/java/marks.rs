//! Finds the annotations and comments that take code out of the comparison.

use memchr::memmem;

use super::generated::has_generated_header;
use super::headers::after_annotation;
use crate::lang::{Ignored, Marks, Method, ParsedFile, TokenKind};

/// A comment with this phrase marks the method that it stands in, or else the declaration after it.
struct DeclarationComment {
    phrase: &'static str,
    /// This must hold of the text before the phrase on its line.
    may_follow: fn(&str) -> bool,
    reason: Ignored,
}

const DECLARATION_COMMENTS: [DeclarationComment; 3] = [
    DeclarationComment {
        phrase: "clonebot:ignore",
        may_follow: |_| true,
        reason: Ignored::Suppressed("clonebot:ignore"),
    },
    DeclarationComment {
        phrase: "DuplicatedCode",
        may_follow: |before| before.contains("noinspection"),
        reason: Ignored::Suppressed("noinspection DuplicatedCode"),
    },
    DeclarationComment {
        phrase: "@deprecated",
        may_follow: |before| before.trim_end().ends_with(['*', '/']) || before.trim().is_empty(),
        reason: Ignored::Deprecated,
    },
];
/// Only this much of the text before a phrase is looked at.
const MAX_CONTEXT_BYTES: usize = 120;
/// The first comment of each pair opens a suppressed region, and the second closes it.
const REGION_COMMENTS: [(&str, &str); 2] = [("CPD-OFF", "CPD-ON"), ("jscpd:ignore-start", "jscpd:ignore-end")];
/// These arguments of `@SuppressWarnings` suppress a declaration. IntelliJ has used both of the last two.
const SUPPRESSING_ARGUMENTS: [&str; 3] = ["clonebot", "DuplicatedCode", "Duplicates"];

pub(super) fn marks(file: &ParsedFile) -> Marks {
    let mut marks = Marks::default();
    if has_generated_header(file) {
        marks.mark(file, 0..file.tokens().len(), Ignored::Generated);
    } else {
        read_annotations(&mut marks, file);
        read_declaration_comments(&mut marks, file);
        read_region_comments(&mut marks, file);
    }
    marks
}

fn read_annotations(marks: &mut Marks, file: &ParsedFile) {
    let end = file.tokens().len();
    let mut cpd_start = None;
    let mut next = 0;
    while let Some(at) = (next..end).find(|&at| file.kind(at) == Some(TokenKind::At)) {
        next = after_annotation(file, at, end);
        let open_paren = (at..next).find(|&at| file.kind(at) == Some(TokenKind::OpenParen)).unwrap_or(next);
        let says = |word: &str| (open_paren..next).any(|at| file.written(at).trim_matches('"') == word);
        match file.written(open_paren - 1) {
            "Generated" => mark_declaration(marks, file, at, Ignored::Generated),
            "Deprecated" => mark_declaration(marks, file, at, Ignored::Deprecated),
            "SuppressWarnings" => {
                if SUPPRESSING_ARGUMENTS.into_iter().any(says) {
                    mark_declaration(marks, file, at, Ignored::Suppressed("@SuppressWarnings"));
                }
                if says("CPD-START") {
                    cpd_start.get_or_insert(at);
                } else if says("CPD-END")
                    && let Some(start) = cpd_start.take()
                {
                    marks.mark(file, start..at, Ignored::Suppressed("CPD-START"));
                }
            }
            _ => {}
        }
    }
    if let Some(start) = cpd_start {
        marks.mark(file, start..end, Ignored::Suppressed("CPD-START"));
    }
}

fn read_declaration_comments(marks: &mut Marks, file: &ParsedFile) {
    for DeclarationComment { phrase, may_follow, reason } in DECLARATION_COMMENTS {
        let mut innermost = InnermostMethods { methods: file.methods(), open: Vec::new() };
        for comment in comments(file, phrase).filter(|comment| may_follow(line_before(file, comment.offset))) {
            let at = if comment.follows_code && reason != Ignored::Deprecated {
                // After the comma of an enum constant, a comment speaks of that constant.
                let follows_comma = file.kind_before(comment.next_token, 1) == Some(TokenKind::Comma);
                comment.next_token.saturating_sub(1 + usize::from(follows_comma))
            } else {
                comment.next_token
            };
            match innermost.around(at) {
                // Javadoc speaks only of what follows it.
                Some(method) if reason != Ignored::Deprecated => {
                    mark_declaration(marks, file, method.tokens.start, reason)
                }
                _ => mark_declaration(marks, file, at, reason),
            }
        }
    }
}

fn read_region_comments(marks: &mut Marks, file: &ParsedFile) {
    for (off, on) in REGION_COMMENTS {
        let mut ends = comments(file, on);
        let mut resumed = 0;
        for start in comments(file, off) {
            if start.offset < resumed {
                continue;
            }
            let Some(end) = ends.find(|end| end.offset > start.offset) else {
                // A region that is never closed takes the rest of the file.
                marks.mark(file, start.next_token..file.tokens().len(), Ignored::Suppressed(off));
                break;
            };
            marks.mark(file, start.next_token..end.next_token, Ignored::Suppressed(off));
            resumed = end.offset;
        }
    }
}

fn mark_declaration(marks: &mut Marks, file: &ParsedFile, start: usize, reason: Ignored) {
    if !marks.is_marked(start) {
        marks.mark(file, start..end_of_declaration(file, start), reason);
    }
}

/// Returns the token after the `;`, `}` or enum constant's `,` that ends the declaration at `start`.
fn end_of_declaration(file: &ParsedFile, start: usize) -> usize {
    let mut ends_at_comma = may_open_enum_constant(file, start);
    let mut depth = 0;
    for at in start..file.tokens().len() {
        let kind = file.tokens()[at].kind;
        match kind {
            // A constructor begins as a constant does, but only it can list exceptions.
            TokenKind::Throws if depth == 0 => ends_at_comma = false,
            TokenKind::Comma if depth == 0 && ends_at_comma => return at + 1,
            TokenKind::OpenParen | TokenKind::OpenBrace => depth += 1,
            TokenKind::CloseParen | TokenKind::CloseBrace => depth -= 1,
            _ => {}
        }
        if depth < 0 || (depth == 0 && matches!(kind, TokenKind::Semicolon | TokenKind::CloseBrace)) {
            return at + 1;
        }
    }
    file.tokens().len()
}

/// Returns true if the annotations at `start` are followed by a lone name, and not by a type or a modifier.
fn may_open_enum_constant(file: &ParsedFile, start: usize) -> bool {
    let mut name = start;
    while file.kind(name) == Some(TokenKind::At) {
        name = after_annotation(file, name, file.tokens().len());
    }
    file.kind(name) == Some(TokenKind::Identifier)
        && matches!(file.kind(name + 1), Some(TokenKind::Comma | TokenKind::OpenParen))
}

struct MarkingComment {
    offset: usize,
    next_token: usize,
    /// This is true if code stands before the comment on its line.
    follows_code: bool,
}

/// Returns the places where `phrase` stands outside any token, and so in a comment.
fn comments<'a>(file: &'a ParsedFile, phrase: &'a str) -> impl Iterator<Item = MarkingComment> {
    memmem::find_iter(file.text().as_bytes(), phrase).filter_map(|offset| {
        let next_token = file.tokens().partition_point(|token| token.span().start <= offset);
        let previous_end = next_token.checked_sub(1).map(|previous| file.tokens()[previous].span().end);
        let follows_code = previous_end.is_some_and(|end| file.line_at(end) == file.line_at(offset));
        previous_end.is_none_or(|end| end <= offset).then_some(MarkingComment { offset, next_token, follows_code })
    })
}

fn line_before(file: &ParsedFile, offset: usize) -> &str {
    let before = &file.text()[file.text().floor_char_boundary(offset.saturating_sub(MAX_CONTEXT_BYTES))..offset];
    before.rsplit(['\n', '\r']).next().unwrap_or_default()
}

/// This finds the innermost method around each token in one pass, so the tokens must be asked for in rising order.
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
