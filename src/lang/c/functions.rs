//! Finds the functions that C or C++ defines, those in classes and namespaces too.

use std::ops::Range;

use super::lexer::CToken;
use crate::lang::{Signature, Token, TokenKind};

/// These words stand before parentheses, but do not name a function.
const SPECIFIERS: [&str; 6] = ["__attribute__", "__declspec", "alignas", "decltype", "noexcept", "requires"];
/// These words may stand before a function's name, but are not part of its return type.
const MODIFIERS: [&str; 8] = ["constexpr", "explicit", "extern", "friend", "inline", "static", "typename", "virtual"];

pub fn signatures(text: &str, tokens: &[CToken]) -> Vec<Signature> {
    let tokens: Vec<Token> = tokens.iter().filter(|token| token.is_structure).map(|token| token.token).collect();
    let mut signatures = Vec::new();
    let mut start = 0;
    // These count the braces that are open in a function's body, and in a header's member initialisers.
    let (mut open_in_function, mut open_in_header) = (0usize, 0);
    // An old-style definition declares its parameters between the `)` and the `{`.
    let mut old_style = None;
    for (at, token) in tokens.iter().enumerate() {
        let header = Header { text, tokens: &tokens[start..at] };
        match token.kind {
            TokenKind::OpenBrace if open_in_function > 0 => open_in_function += 1,
            TokenKind::OpenBrace if open_in_header > 0 || header.awaits_initialiser() => {
                open_in_header += 1;
                continue;
            }
            TokenKind::CloseBrace if open_in_header > 0 => {
                open_in_header -= 1;
                continue;
            }
            TokenKind::OpenBrace => {
                let defined = if header.tokens.is_empty() { old_style.take() } else { header.signature() };
                open_in_function = usize::from(defined.is_some());
                signatures.extend(defined);
                old_style = None;
            }
            TokenKind::CloseBrace => open_in_function = open_in_function.saturating_sub(1),
            TokenKind::Semicolon if open_in_function == 0 => old_style = header.signature().or(old_style),
            TokenKind::Semicolon => {}
            TokenKind::Colon if header.ends_with_access_specifier() => {}
            _ => continue,
        }
        start = at + 1;
    }
    signatures
}

/// A header holds the tokens that stand before a `{`.
#[derive(Clone, Copy)]
struct Header<'a> {
    text: &'a str,
    tokens: &'a [Token],
}

impl<'a> Header<'a> {
    fn written(self, at: usize) -> &'a str {
        &self.text[self.tokens[at].span()]
    }

    fn ends_with_access_specifier(self) -> bool {
        let last = self.tokens.last().map(|token| token.kind);
        matches!(last, Some(TokenKind::Public | TokenKind::Protected | TokenKind::Private))
    }

    /// Returns true if the next `{` initialises a member, as it does after `Point(int a) : x{a}, y`.
    fn awaits_initialiser(self) -> bool {
        let kinds = self.tokens.iter().rev().take(3).map(|token| token.kind).collect::<Vec<_>>();
        matches!(
            kinds[..],
            [TokenKind::Identifier, TokenKind::Colon | TokenKind::Comma, TokenKind::CloseParen | TokenKind::CloseBrace]
        )
    }

    /// Returns the signature that the header declares. The last name with parentheses is taken, because a macro may
    /// stand before it without a semicolon.
    fn signature(self) -> Option<Signature> {
        let (mut found, mut start, mut at) = (None, 0, 0);
        while let Some(token) = self.tokens.get(at) {
            let is_operator = self.written(at) == "operator";
            match token.kind {
                TokenKind::Assign => return None,
                // Only member initialisers or a trailing return type can follow.
                TokenKind::Colon | TokenKind::Arrow if found.is_some() => break,
                TokenKind::Less if at > 0 && self.written(at - 1) == "template" => {
                    at = self.closer(at, TokenKind::Greater)?;
                    start = at + 1;
                }
                TokenKind::OpenParen => at = self.closer(at, TokenKind::CloseParen)?,
                TokenKind::Identifier
                    if is_operator || self.tokens.get(at + 1).is_some_and(|next| next.kind == TokenKind::OpenParen) =>
                {
                    // `operator()` has parentheses in its name.
                    let first = at + 1 + usize::from(is_operator);
                    let open =
                        (first..self.tokens.len()).find(|&open| self.tokens[open].kind == TokenKind::OpenParen)?;
                    let close = self.closer(open, TokenKind::CloseParen)?;
                    if !SPECIFIERS.contains(&self.written(at)) {
                        found = Some((start..at, at..open, open + 1..close));
                    }
                    (at, start) = (close, close + 1);
                }
                _ => {}
            }
            at += 1;
        }
        let (before, name, parameters) = found?;
        let name = name.map(|at| self.written(at)).collect();
        Some(Signature::new(self.text, self.result(before), name, &self.tokens[parameters]))
    }

    /// Returns the tokens of the return type, which are those before the name without qualifiers and modifiers.
    fn result(self, before: Range<usize>) -> impl Iterator<Item = &'a Token> {
        let mut tokens = &self.tokens[before];
        while let [rest @ .., _, Token { kind: TokenKind::ColonColon, .. }]
        | [rest @ .., Token { kind: TokenKind::Tilde, .. }] = tokens
        {
            tokens = rest;
        }
        tokens.iter().filter(move |token| !MODIFIERS.contains(&&self.text[token.span()]))
    }

    /// Returns the position of the bracket that closes the one at `open`.
    fn closer(self, open: usize, closer: TokenKind) -> Option<usize> {
        let mut depth = 0;
        for (at, token) in self.tokens.iter().enumerate().skip(open) {
            if token.kind == self.tokens[open].kind {
                depth += 1;
            } else if token.kind == closer {
                depth -= 1;
            }
            if depth == 0 {
                return Some(at);
            }
        }
        None
    }
}
