//! Finds the functions that C or C++ defines, those in classes and namespaces too.

use std::ops::Range;

use super::CToken;
use crate::syntax::{Kind, Signature, Token};

/// Words before parentheses that are no function's name.
const SPECIFIERS: [&str; 6] = ["__attribute__", "__declspec", "alignas", "decltype", "noexcept", "requires"];
/// Words before a name that are no part of the type that it returns.
const MODIFIERS: [&str; 8] = ["constexpr", "explicit", "extern", "friend", "inline", "static", "typename", "virtual"];

pub fn signatures(text: &str, tokens: &[CToken]) -> Vec<Signature> {
    let tokens: Vec<Token> = tokens.iter().filter(|token| token.is_structure).map(|token| token.token).collect();
    let mut signatures = Vec::new();
    let (mut start, mut open_in_function, mut open_in_header) = (0, 0usize, 0);
    // An old-style definition declares its parameters between the `)` and the `{`.
    let mut old_style = None;
    for (at, token) in tokens.iter().enumerate() {
        let header = Header { text, tokens: &tokens[start..at] };
        match token.kind {
            Kind::OpenBrace if open_in_function > 0 => open_in_function += 1,
            Kind::OpenBrace if open_in_header > 0 || header.awaits_initialiser() => {
                open_in_header += 1;
                continue;
            }
            Kind::CloseBrace if open_in_header > 0 => {
                open_in_header -= 1;
                continue;
            }
            Kind::OpenBrace => {
                let defined = if header.tokens.is_empty() { old_style.take() } else { header.signature() };
                open_in_function = usize::from(defined.is_some());
                signatures.extend(defined);
                old_style = None;
            }
            Kind::CloseBrace => open_in_function = open_in_function.saturating_sub(1),
            Kind::Semicolon if open_in_function == 0 => old_style = header.signature().or(old_style),
            Kind::Semicolon => {}
            Kind::Colon if matches!(header.tokens, [.., last] if matches!(last.kind, Kind::Public | Kind::Protected | Kind::Private)) =>
                {}
            _ => continue,
        }
        start = at + 1;
    }
    signatures
}

/// What stands before a `{`.
#[derive(Clone, Copy)]
struct Header<'a> {
    text: &'a str,
    tokens: &'a [Token],
}

impl<'a> Header<'a> {
    fn written(self, at: usize) -> &'a str {
        &self.text[self.tokens[at].span()]
    }

    /// As in `Point(int a) : x{a}, y`.
    fn awaits_initialiser(self) -> bool {
        let kinds = self.tokens.iter().rev().take(3).map(|token| token.kind).collect::<Vec<_>>();
        matches!(kinds[..], [Kind::Identifier, Kind::Colon | Kind::Comma, Kind::CloseParen | Kind::CloseBrace])
    }

    /// The last name with parentheses, since a macro may stand before it without a semicolon.
    fn signature(self) -> Option<Signature> {
        let (mut found, mut start, mut at) = (None, 0, 0);
        while let Some(token) = self.tokens.get(at) {
            let is_operator = self.written(at) == "operator";
            match token.kind {
                Kind::Assign => return None,
                // Initialisers, or a trailing type.
                Kind::Colon | Kind::Arrow if found.is_some() => break,
                Kind::Less if at > 0 && self.written(at - 1) == "template" => {
                    at = self.closer(at, Kind::Greater)?;
                    start = at + 1;
                }
                Kind::OpenParen => at = self.closer(at, Kind::CloseParen)?,
                Kind::Identifier
                    if is_operator || self.tokens.get(at + 1).is_some_and(|next| next.kind == Kind::OpenParen) =>
                {
                    // `operator()` has parentheses in its name.
                    let first = at + 1 + usize::from(is_operator);
                    let open = (first..self.tokens.len()).find(|&open| self.tokens[open].kind == Kind::OpenParen)?;
                    let close = self.closer(open, Kind::CloseParen)?;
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

    /// Of the tokens before a name, those of the type.
    fn result(self, before: Range<usize>) -> impl Iterator<Item = &'a Token> {
        let mut tokens = &self.tokens[before];
        while let [rest @ .., _, Token { kind: Kind::ColonColon, .. }] | [rest @ .., Token { kind: Kind::Tilde, .. }] =
            tokens
        {
            tokens = rest;
        }
        tokens.iter().filter(move |token| !MODIFIERS.contains(&&self.text[token.span()]))
    }

    fn closer(self, open: usize, closer: Kind) -> Option<usize> {
        let mut depth = 0;
        (open..self.tokens.len()).find(|&at| {
            depth +=
                i32::from(self.tokens[at].kind == self.tokens[open].kind) - i32::from(self.tokens[at].kind == closer);
            depth == 0
        })
    }
}
