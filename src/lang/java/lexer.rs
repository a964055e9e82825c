//! Turns any text into tokens. What is not Java is passed over, so lexing never fails.

use std::borrow::Cow;
use std::ops::Range;

use logos::Logos;

use super::closers::{TEXT_BLOCK_QUOTES, Unclosed, skip_conflict};
use super::escapes::Unescaped;
use super::lexeme::Lexeme;
use crate::lang::{Token, TokenKind};

/// Lexes `text`, which must be shorter than 4 GiB.
pub fn tokenize(text: &str) -> Vec<Token> {
    let unescaped = Unescaped::new(text);
    let (tokens, unclosed) = lex(&unescaped, None);
    // An unclosed comment or text block runs on to the closer of the next one, and swallows braces on its way. If that
    // seems to have happened, the text is lexed again with the suspect ending at its line.
    let Some(suspect) = unclosed.suspect else { return tokens };
    if is_balanced(&tokens, &unclosed) {
        return tokens;
    }
    let (mended, unclosed) = lex(&unescaped, Some(suspect));
    if is_balanced(&mended, &unclosed) { mended } else { tokens }
}

fn is_balanced(tokens: &[Token], unclosed: &Unclosed) -> bool {
    let count = |kind: TokenKind| tokens.iter().filter(|token| token.kind == kind).count();
    !unclosed.lacks_text_block_end && count(TokenKind::OpenBrace) == count(TokenKind::CloseBrace)
}

fn lex(unescaped: &Unescaped, left_open: Option<usize>) -> (Vec<Token>, Unclosed) {
    let mut lexer = Lexeme::lexer(unescaped.text());
    lexer.extras.left_open = left_open;
    let mut tokens = Vec::with_capacity(unescaped.text().len() / 12);
    while let Some(lexed) = lexer.next() {
        let Ok(Lexeme::Token(kind)) = lexed else { continue };
        if skip_conflict(kind, &mut lexer) {
            continue;
        }
        let span = lexer.span();
        tokens.push(token(
            kind,
            lexer.slice(),
            unescaped.written_offset(span.start)..unescaped.written_offset(span.end),
        ));
    }
    (tokens, lexer.extras)
}

fn token(kind: TokenKind, text: &str, span: Range<usize>) -> Token {
    if kind != TokenKind::StringLiteral || !text.starts_with(TEXT_BLOCK_QUOTES) {
        return Token::new(kind, text, span);
    }
    // Neither the hash nor the length of a text block may depend on its indentation or its line ends.
    let words: Vec<&str> = text.split_ascii_whitespace().collect();
    let mut token = Token::new(kind, &words.join(" "), span);
    token.is_long = true;
    token
}

/// Returns the kind of the first token in `text`.
pub fn kind_of(text: &str) -> Option<TokenKind> {
    let Lexeme::Token(kind) = Lexeme::lexer(text).next()?.ok()?;
    Some(kind)
}

/// Returns true if `word` is a keyword, `true`, `false` or `null`.
pub(super) fn is_reserved(word: &str) -> bool {
    word.starts_with(|first: char| first.is_ascii_lowercase()) && kind_of(word) != Some(TokenKind::Identifier)
}

pub(super) fn canonical_text(written: &str) -> Cow<'_, str> {
    let text = Unescaped::new(written).into_text();
    if text.starts_with(TEXT_BLOCK_QUOTES) { without_incidental_space(&text).into() } else { text }
}

/// Removes a text block's common indentation and the spaces at its line ends (JLS §3.10.6).
fn without_incidental_space(block: &str) -> String {
    let block = block.replace("\r\n", "\n");
    let lines: Vec<&str> = block.split(['\n', '\r']).skip(1).map(str::trim_ascii_end).collect();
    // The last line holds the closing quotes, and so is never blank.
    let indented = lines.iter().filter(|line| !line.is_empty());
    let indentation = indented.map(|line| line.len() - line.trim_ascii_start().len()).min().unwrap_or(0);
    lines.iter().map(|line| line.get(indentation..).unwrap_or_default()).collect::<Vec<_>>().join("\n")
}
