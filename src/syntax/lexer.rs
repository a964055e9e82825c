//! Turns any text into tokens. What is not Java is passed over, so lexing never fails.

use std::ops::Range;

use logos::{Lexer, Logos};
use memchr::{memchr2, memmem};
use xxhash_rust::xxh3::xxh3_64;

use super::Kind;
use super::escapes::Unescaped;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Token {
    pub kind: Kind,
    /// A hash of a name or a literal; zero for the kinds that have one spelling.
    pub spelling: u32,
    start: u32,
    end: u32,
}

impl Token {
    pub(super) fn new(kind: Kind, text: &str, span: Range<usize>) -> Self {
        Self { kind, spelling: spelling(kind, text), start: span.start as u32, end: span.end as u32 }
    }

    /// The token's bytes in the text as it was written.
    pub fn span(&self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    /// Equal for two tokens that mean the same, wherever they stand.
    pub fn meaning(&self) -> (Kind, u32) {
        (self.kind, self.spelling)
    }
}

/// Lexes `text`, which must be shorter than 4 GiB.
pub fn tokenize(text: &str) -> Vec<Token> {
    let unescaped = Unescaped::new(text);
    let mut lexer = Kind::lexer(unescaped.text());
    let mut tokens = Vec::with_capacity(text.len() / 12);
    while let Some(lexed) = lexer.next() {
        let Ok(kind) = lexed else { continue };
        if skip_conflict_marker(kind, &mut lexer) {
            continue;
        }
        let span = lexer.span();
        tokens.push(Token::new(
            kind,
            lexer.slice(),
            unescaped.written_offset(span.start)..unescaped.written_offset(span.end),
        ));
    }
    tokens
}

fn spelling(kind: Kind, text: &str) -> u32 {
    if kind == Kind::StringLiteral && text.starts_with(TEXT_BLOCK_QUOTES) {
        // A text block's indentation and line ends are layout.
        let words: Vec<&str> = text.split_ascii_whitespace().collect();
        xxh3_64(words.join(" ").as_bytes()) as u32
    } else if kind == Kind::Identifier || kind.is_literal() {
        xxh3_64(text.as_bytes()) as u32
    } else {
        0
    }
}

const TEXT_BLOCK_QUOTES: &str = "\"\"\"";

/// Closers known to be absent from the rest of the text, so that no search for one is repeated.
#[derive(Default)]
pub struct Unclosed {
    comment: bool,
    text_block: bool,
}

pub(super) fn line_comment(lexer: &mut Lexer<Kind>) {
    let rest = lexer.remainder().as_bytes();
    lexer.bump(memchr2(b'\n', b'\r', rest).unwrap_or(rest.len()));
}

/// An unclosed comment ends with its line, so the methods below it are still found.
pub(super) fn block_comment(lexer: &mut Lexer<Kind>) {
    if !lexer.extras.comment {
        let rest = lexer.remainder().as_bytes();
        let mut slashes = memchr::memchr_iter(b'/', rest);
        if let Some(slash) = slashes.find(|&at| at > 0 && rest[at - 1] == b'*') {
            return lexer.bump(slash + 1);
        }
        lexer.extras.comment = true;
    }
    line_comment(lexer);
}

pub(super) fn text_block(lexer: &mut Lexer<Kind>) {
    if !lexer.extras.text_block {
        let rest = lexer.remainder().as_bytes();
        let mut from = 0;
        while let Some(found) = memmem::find(&rest[from..], TEXT_BLOCK_QUOTES.as_bytes()) {
            let quotes = from + found;
            let backslashes = rest[..quotes].iter().rev().take_while(|&&byte| byte == b'\\');
            if backslashes.count() % 2 == 0 {
                return lexer.bump(quotes + TEXT_BLOCK_QUOTES.len());
            }
            from = quotes + 1;
        }
        lexer.extras.text_block = true;
    }
    line_comment(lexer);
}

/// Passes over the rest of the line if the token just read opens one of git's conflict markers.
fn skip_conflict_marker(kind: Kind, lexer: &mut Lexer<Kind>) -> bool {
    let marker = match kind {
        Kind::Less => "<<<<<<<",
        Kind::Or => "|||||||",
        Kind::Equal => "=======",
        Kind::Greater => ">>>>>>>",
        _ => return false,
    };
    let (before, rest) = lexer.source().split_at(lexer.span().start);
    let is_marker = rest.starts_with(marker) && (before.is_empty() || before.ends_with('\n'));
    if is_marker {
        line_comment(lexer);
    }
    is_marker
}
