//! Finds where a comment, a literal or a side of a merge conflict ends, also where nobody closed it.

use logos::Lexer;
use memchr::{memchr2, memmem};

use super::Kind;

pub(super) const TEXT_BLOCK_QUOTES: &str = "\"\"\"";

#[derive(Default)]
pub struct Unclosed {
    // Closers known to be absent from the rest of the text, so that no search for one is repeated.
    comment: bool,
    pub(super) text_block: bool,
    conflict: bool,
    /// Where the first comment or text block opens whose closer seems to be another's.
    pub(super) suspect: Option<usize>,
    /// Where one opens that is taken to end with its line.
    pub(super) left_open: Option<usize>,
}

pub(super) fn line_comment(lexer: &mut Lexer<Kind>) {
    let rest = lexer.remainder().as_bytes();
    lexer.bump(memchr2(b'\n', b'\r', rest).unwrap_or(rest.len()));
}

/// A comment that nothing closes ends with its line, so the methods below it are still found.
pub(super) fn block_comment(lexer: &mut Lexer<Kind>) {
    let (start, rest) = (lexer.span().start, lexer.remainder().as_bytes());
    if !lexer.extras.comment && lexer.extras.left_open != Some(start) {
        for slash in memchr::memchr_iter(b'/', rest) {
            if rest[..slash].ends_with(b"*") {
                return lexer.bump(slash + 1);
            }
            if rest[slash..].starts_with(b"/*") && rest[..slash].last().is_some_and(u8::is_ascii_whitespace) {
                lexer.extras.suspect.get_or_insert(start);
            }
        }
        lexer.extras.comment = true;
    }
    line_comment(lexer);
}

pub(super) fn text_block(lexer: &mut Lexer<Kind>) {
    let (start, rest) = (lexer.span().start, lexer.remainder().as_bytes());
    if !lexer.extras.text_block && lexer.extras.left_open != Some(start) {
        let mut from = 0;
        while let Some(found) = memmem::find(&rest[from..], TEXT_BLOCK_QUOTES.as_bytes()) {
            let (inside, end) = (&rest[..from + found], from + found + TEXT_BLOCK_QUOTES.len());
            if inside.iter().rev().take_while(|&&byte| byte == b'\\').count() % 2 == 0 {
                let wants_a_value =
                    ["=", "(", ",", "return"].map(|sign| inside.trim_ascii_end().ends_with(sign.as_bytes()));
                if wants_a_value.contains(&true) && matches!(rest.get(end), Some(b'\n' | b'\r')) {
                    lexer.extras.suspect.get_or_insert(start);
                }
                return lexer.bump(end);
            }
            from = inside.len() + 1;
        }
        lexer.extras.text_block = true;
    }
    line_comment(lexer);
}

/// A string or a character. An unclosed one ends with its line.
pub(super) fn quoted(lexer: &mut Lexer<Kind>) {
    let (quote, rest) = (lexer.slice().as_bytes()[0], lexer.remainder().as_bytes());
    let is_in_line = |byte: &&u8| !matches!(byte, b'\n' | b'\r');
    let (mut length, mut is_escaped) = (0, false);
    for &byte in rest.iter().take_while(is_in_line) {
        length += 1;
        if byte == quote && !is_escaped {
            break;
        }
        is_escaped = byte == b'\\' && !is_escaped;
    }
    lexer.bump(length);
}

/// Passes over one of git's conflict markers, if the token just read opens one. Only our side of
/// a conflict is read, since the others would be copies of it.
pub(super) fn skip_conflict(kind: Kind, lexer: &mut Lexer<Kind>) -> bool {
    let (marker, ends_our_side) = match kind {
        Kind::Less => ("<<<<<<<", false),
        Kind::Or => ("|||||||", true),
        Kind::Equal => ("=======", true),
        Kind::Greater => (">>>>>>>", false),
        _ => return false,
    };
    let (before, rest) = lexer.source().split_at(lexer.span().start);
    if !(rest.starts_with(marker) && (before.is_empty() || before.ends_with('\n'))) {
        return false;
    }
    if ends_our_side && !lexer.extras.conflict {
        match lexer.remainder().find("\n>>>>>>>") {
            Some(end) => lexer.bump(end + 1),
            None => lexer.extras.conflict = true,
        }
    }
    line_comment(lexer);
    true
}
