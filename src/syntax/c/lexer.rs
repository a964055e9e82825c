//! C and C++ text → tokens of Java's kinds, which cover nearly all of both. It never fails.

use logos::{Lexer, Logos};

use crate::syntax::{Kind, Token};

#[derive(Clone, Copy, Debug)]
pub struct CToken {
    pub token: Token,
    /// False in a directive, and in every branch of a conditional but the first: those would unbalance the braces.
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

/// An open `#if`.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Branch {
    First,
    Further,
    /// Of `#if 0`, which is a comment.
    Never,
}

/// Without `#include` lines, the lines of conditionals, and what `#if 0` leaves out. `text` must be shorter than 4 GiB.
pub fn tokenize(text: &str) -> Vec<CToken> {
    let mut tokens = Vec::with_capacity(text.len() / 4);
    let mut lexer = Lexeme::lexer(text);
    // Each with the least live of the branches around it.
    let mut conditionals: Vec<(Branch, Branch)> = Vec::new();
    let mut is_line_start = true;
    while let Some(lexed) = lexer.next() {
        let Ok(lexeme) = lexed else { continue };
        let branch =
            conditionals.last().map_or(Branch::First, |&(own, around)| if own > around { own } else { around });
        if lexeme == Lexeme::Hash && is_line_start {
            let line = rest_of_line(&mut lexer);
            let word = |at: usize| line.get(at).map(|token| &text[token.span()]);
            match (word(0).unwrap_or_default(), conditionals.last_mut()) {
                ("if", _) if (word(1), word(2)) == (Some("0"), None) => conditionals.push((Branch::Never, branch)),
                ("if" | "ifdef" | "ifndef", _) => conditionals.push((Branch::First, branch)),
                ("else" | "elif", Some((own, _))) => {
                    *own = if *own == Branch::Never { Branch::First } else { Branch::Further }
                }
                ("endif", _) => drop(conditionals.pop()),
                ("define", _) if branch != Branch::Never => {
                    tokens.extend(line.iter().map(|&token| CToken { token, is_structure: false }));
                }
                _ => {}
            }
            continue;
        }
        is_line_start = lexeme == Lexeme::LineEnd;
        if branch != Branch::Never {
            tokens.extend(token(lexeme, &lexer).map(|token| CToken { token, is_structure: branch == Branch::First }));
        }
    }
    tokens
}

fn rest_of_line(lexer: &mut Lexer<Lexeme>) -> Vec<Token> {
    let mut line = Vec::new();
    while let Some(lexed) = lexer.next().filter(|lexed| *lexed != Ok(Lexeme::LineEnd)) {
        line.extend(lexed.ok().and_then(|lexeme| token(lexeme, lexer)));
    }
    line
}

fn token(lexeme: Lexeme, lexer: &Lexer<Lexeme>) -> Option<Token> {
    let kind = match lexeme {
        Lexeme::LineEnd | Lexeme::Hash => return None,
        Lexeme::Number => Kind::IntegerLiteral,
        Lexeme::Text => Kind::StringLiteral,
        Lexeme::Character => Kind::CharacterLiteral,
        Lexeme::Symbol => Kind::lexer(lexer.slice()).next()?.ok()?,
        // `final` and `native` are names like any other in C.
        Lexeme::Name => match Kind::lexer(lexer.slice()).next()?.ok()? {
            kind if kind == Kind::Identifier || super::is_reserved(lexer.slice()) => kind,
            _ => Kind::Identifier,
        },
    };
    Some(Token::new(kind, lexer.slice(), lexer.span()))
}
