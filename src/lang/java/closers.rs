//! Finds where a comment, a literal or a side of a merge conflict ends, even if it was never closed.

use logos::Lexer;
use memchr::{memchr2, memmem};

use super::lexeme::Lexeme;
use crate::lang::TokenKind;

pub(super) const TEXT_BLOCK_QUOTES: &str = "\"\"\"";

/// The lexer remembers here what it has learnt about missing closers.
#[derive(Default)]
pub struct Unclosed {
    // Each flag says that the rest of the text has no such closer, so that the search for one is not repeated.
    lacks_comment_end: bool,
    pub(super) lacks_text_block_end: bool,
    lacks_conflict_end: bool,
    /// This is the start of the first comment or text block whose closer seems to belong to a later one.
    pub(super) suspect: Option<usize>,
    /// The comment or text block that starts here is taken to end with its line.
    pub(super) left_open: Option<usize>,
}

pub(super) fn line_comment(lexer: &mut Lexer<Lexeme>) {
    let rest = lexer.remainder().as_bytes();
    lexer.bump(memchr2(b'\n', b'\r', rest).unwrap_or(rest.len()));
}

/// A comment that nothing closes ends with its line, so the methods below it are still found.
pub(super) fn block_comment(lexer: &mut Lexer<Lexeme>) {
    let (start, rest) = (lexer.span().start, lexer.remainder().as_bytes());
    if !lexer.extras.lacks_comment_end && lexer.extras.left_open != Some(start) {
        for slash in memchr::memchr_iter(b'/', rest) {
            if rest[..slash].ends_with(b"*") {
                return lexer.bump(slash + 1);
            }
            // A second `/*` inside the comment suggests that the first was never closed.
            if rest[slash..].starts_with(b"/*") && rest[..slash].last().is_some_and(u8::is_ascii_whitespace) {
                lexer.extras.suspect.get_or_insert(start);
            }
        }
        lexer.extras.lacks_comment_end = true;
    }
    line_comment(lexer);
}

pub(super) fn text_block(lexer: &mut Lexer<Lexeme>) -> TokenKind {
    let (start, rest) = (lexer.span().start, lexer.remainder().as_bytes());
    if !lexer.extras.lacks_text_block_end && lexer.extras.left_open != Some(start) {
        let mut from = 0;
        while let Some(found) = memmem::find(&rest[from..], TEXT_BLOCK_QUOTES.as_bytes()) {
            let (inside, end) = (&rest[..from + found], from + found + TEXT_BLOCK_QUOTES.len());
            let backslashes = inside.iter().rev().take_while(|&&byte| byte == b'\\').count();
            if backslashes % 2 == 0 {
                // Quotes that end a line such as `String sql = """` more likely open the next text block.
                let wants_a_value =
                    ["=", "(", ",", "return"].iter().any(|sign| inside.trim_ascii_end().ends_with(sign.as_bytes()));
                if wants_a_value && matches!(rest.get(end), Some(b'\n' | b'\r')) {
                    lexer.extras.suspect.get_or_insert(start);
                }
                lexer.bump(end);
                return TokenKind::StringLiteral;
            }
            from = inside.len() + 1;
        }
        lexer.extras.lacks_text_block_end = true;
    }
    line_comment(lexer);
    TokenKind::StringLiteral
}

/// Reads the rest of a string or character literal. An unclosed one ends with its line.
pub(super) fn quoted(lexer: &mut Lexer<Lexeme>, kind: TokenKind) -> TokenKind {
    let (quote, rest) = (lexer.slice().as_bytes()[0], lexer.remainder().as_bytes());
    let (mut length, mut is_escaped) = (0, false);
    for &byte in rest {
        if matches!(byte, b'\n' | b'\r') {
            break;
        }
        length += 1;
        if byte == quote && !is_escaped {
            break;
        }
        is_escaped = byte == b'\\' && !is_escaped;
    }
    lexer.bump(length);
    kind
}

/// Skips one of git's conflict markers, and returns true, if the token just read opens one. Only our side of a conflict
/// is read, since the other sides would be copies of it.
pub(super) fn skip_conflict(kind: TokenKind, lexer: &mut Lexer<Lexeme>) -> bool {
    let (marker, ends_our_side) = match kind {
        TokenKind::Less => ("<<<<<<<", false),
        TokenKind::Or => ("|||||||", true),
        TokenKind::Equal => ("=======", true),
        TokenKind::Greater => (">>>>>>>", false),
        _ => return false,
    };
    let (before, rest) = lexer.source().split_at(lexer.span().start);
    if !(rest.starts_with(marker) && (before.is_empty() || before.ends_with('\n'))) {
        return false;
    }
    if ends_our_side && !lexer.extras.lacks_conflict_end {
        match lexer.remainder().find("\n>>>>>>>") {
            Some(end) => lexer.bump(end + 1),
            None => lexer.extras.lacks_conflict_end = true,
        }
    }
    line_comment(lexer);
    true
}
