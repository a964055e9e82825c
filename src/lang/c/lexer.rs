//! Turns C and C++ text into tokens of Java's kinds, which cover nearly all of both languages. It never fails.

use logos::{Lexer, Logos};

use crate::lang::java::kind_of;
use crate::lang::{Language, Token, TokenKind};

#[derive(Clone, Copy, Debug)]
pub struct CToken {
    pub token: Token,
    /// This is false in a directive and in every branch of a conditional but the first, because those tokens would
    /// unbalance the braces.
    pub is_structure: bool,
}

#[derive(Logos, Clone, Copy, PartialEq)]
#[logos(skip r"([ \t\x0B\x0C]|\\\r?\n)+")]
#[logos(skip(r"//([^\\\r\n]|\\\r?\n|\\)*", allow_greedy = true))]
#[logos(skip(r"/\*", block_comment))]
enum Lexeme {
    #[regex(r"[\r\n]+")]
    LineEnd,
    #[token("#")]
    Hash,
    #[regex(r"\.?[0-9]([0-9a-zA-Z_.]|'[0-9a-fA-F]|[eEpP][+-])*")]
    Number,
    // The closing quotes are optional, so that an unclosed literal ends with its line.
    #[regex(r#"(u8|[uUL])?"([^"\\\r\n]|\\\r?\n|\\[^\r\n])*"?"#)]
    #[regex(r#"(u8|[uUL])?R"[^ ()\\\r\n"]{0,16}\("#, raw_string)]
    Text,
    #[regex(r"(u8|[uUL])?'([^'\\\r\n]|\\[^\r\n])*'?")]
    Character,
    #[regex(r"[a-zA-Z_$[^\x00-\x7F\u{A0}\u{FEFF}]][a-zA-Z0-9_$[^\x00-\x7F\u{A0}\u{FEFF}]]*")]
    Name,
    /// As in Java, `<<` and `>>` are two tokens.
    #[regex(r"\+\+|--|&&|\|\||->|::|\.\.\.|<<=|>>=|[-+*/%&|^!=<>]=?|[~?:;,.(){}\[\]]")]
    Symbol,
}

/// An unclosed comment or raw string takes the rest of the text, as it does for a compiler.
fn skip_past(lexer: &mut Lexer<Lexeme>, closer: &str) {
    let rest = lexer.remainder();
    lexer.bump(rest.find(closer).map_or(rest.len(), |at| at + closer.len()));
}

fn block_comment(lexer: &mut Lexer<Lexeme>) {
    skip_past(lexer, "*/");
}

fn raw_string(lexer: &mut Lexer<Lexeme>) {
    let delimiter = lexer.slice().split_once('"').map_or("", |(_, rest)| rest.trim_end_matches('('));
    skip_past(lexer, &format!("){delimiter}\""));
}

/// This tells which branch of an open `#if` the lexer is in.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum ConditionalBranch {
    First,
    Further,
    /// The branch of `#if 0` is never compiled, so it counts as a comment.
    Never,
}

/// This describes an `#if` whose `#endif` has not been read yet.
struct Conditional {
    own: ConditionalBranch,
    /// This is the least live of the branches around it.
    around: ConditionalBranch,
}

/// Returns the tokens, without `#include` lines, the lines of conditionals, and what `#if 0` leaves out. `text` must be
/// shorter than 4 GiB.
pub fn tokenize(text: &str) -> Vec<CToken> {
    let mut tokens = Vec::with_capacity(text.len() / 4);
    let mut lexer = Lexeme::lexer(text);
    let mut conditionals: Vec<Conditional> = Vec::new();
    let mut is_line_start = true;
    while let Some(lexed) = lexer.next() {
        let Ok(lexeme) = lexed else { continue };
        let branch = match conditionals.last() {
            Some(innermost) => innermost.own.max(innermost.around),
            None => ConditionalBranch::First,
        };
        if lexeme == Lexeme::Hash && is_line_start {
            let line = rest_of_line(&mut lexer);
            let word = |at: usize| line.get(at).map(|token| &text[token.span()]);
            match (word(0).unwrap_or_default(), conditionals.last_mut()) {
                ("if", _) if (word(1), word(2)) == (Some("0"), None) => {
                    conditionals.push(Conditional { own: ConditionalBranch::Never, around: branch })
                }
                ("if" | "ifdef" | "ifndef", _) => {
                    conditionals.push(Conditional { own: ConditionalBranch::First, around: branch })
                }
                ("else" | "elif", Some(Conditional { own, .. })) => {
                    *own = if *own == ConditionalBranch::Never {
                        ConditionalBranch::First
                    } else {
                        ConditionalBranch::Further
                    }
                }
                ("endif", _) => drop(conditionals.pop()),
                ("define", _) if branch != ConditionalBranch::Never => {
                    tokens.extend(line.iter().map(|&token| CToken { token, is_structure: false }));
                }
                _ => {}
            }
            continue;
        }
        is_line_start = lexeme == Lexeme::LineEnd;
        if branch != ConditionalBranch::Never
            && let Some(token) = token(lexeme, &lexer)
        {
            tokens.push(CToken { token, is_structure: branch == ConditionalBranch::First });
        }
    }
    tokens
}

fn rest_of_line(lexer: &mut Lexer<Lexeme>) -> Vec<Token> {
    let mut line = Vec::new();
    while let Some(lexed) = lexer.next() {
        match lexed {
            Ok(Lexeme::LineEnd) => break,
            Ok(lexeme) => line.extend(token(lexeme, lexer)),
            Err(()) => {}
        }
    }
    line
}

fn token(lexeme: Lexeme, lexer: &Lexer<Lexeme>) -> Option<Token> {
    let kind = match lexeme {
        Lexeme::LineEnd | Lexeme::Hash => return None,
        Lexeme::Number => TokenKind::IntegerLiteral,
        Lexeme::Text => TokenKind::StringLiteral,
        Lexeme::Character => TokenKind::CharacterLiteral,
        Lexeme::Symbol => kind_of(lexer.slice())?,
        // `final` and `native` are names like any other in C.
        Lexeme::Name => match kind_of(lexer.slice())? {
            kind if kind == TokenKind::Identifier || super::C.is_reserved(lexer.slice()) => kind,
            _ => TokenKind::Identifier,
        },
    };
    Some(Token::new(kind, lexer.slice(), lexer.span()))
}
