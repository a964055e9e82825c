//! Turns any text into tokens. What is not Java is passed over, so lexing never fails.

use std::ops::Range;

use logos::Logos;
use xxhash_rust::xxh3::xxh3_64;

use super::Kind;
use super::closers::{TEXT_BLOCK_QUOTES, Unclosed, skip_conflict};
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
}

/// Lexes `text`, which must be shorter than 4 GiB.
pub fn tokenize(text: &str) -> Vec<Token> {
    let unescaped = Unescaped::new(text);
    let (tokens, unclosed) = lex(&unescaped, None);
    // What was left open runs on to the closer of the next of its kind, and takes braces with it.
    let Some(suspect) = unclosed.suspect else { return tokens };
    if is_sound(&tokens, &unclosed) {
        return tokens;
    }
    let (mended, unclosed) = lex(&unescaped, Some(suspect));
    if is_sound(&mended, &unclosed) { mended } else { tokens }
}

fn is_sound(tokens: &[Token], unclosed: &Unclosed) -> bool {
    let count = |kind: Kind| tokens.iter().filter(|token| token.kind == kind).count();
    !unclosed.text_block && count(Kind::OpenBrace) == count(Kind::CloseBrace)
}

fn lex(unescaped: &Unescaped, left_open: Option<usize>) -> (Vec<Token>, Unclosed) {
    let mut lexer = Kind::lexer(unescaped.text());
    lexer.extras.left_open = left_open;
    let mut tokens = Vec::with_capacity(unescaped.text().len() / 12);
    while let Some(lexed) = lexer.next() {
        let Ok(kind) = lexed else { continue };
        if skip_conflict(kind, &mut lexer) {
            continue;
        }
        let span = lexer.span();
        tokens.push(Token::new(
            kind,
            lexer.slice(),
            unescaped.written_offset(span.start)..unescaped.written_offset(span.end),
        ));
    }
    (tokens, lexer.extras)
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
