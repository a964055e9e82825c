//! Reads the part of a method that stands before its body.

use std::ops::Range;

use super::access::access;
use crate::lang::signature::with_depths;
use crate::lang::{Declaration, Method, ParsedFile, Signature, Token, TokenKind};

/// Fills in each method's [`Declaration`](crate::lang::Declaration), apart from its identity.
pub(super) fn describe_methods(file: &mut ParsedFile) {
    for number in 0..file.methods.len() {
        let method = &file.methods[number];
        let modifiers = method.tokens.start..after_modifiers(file, method);
        let overrides = modifiers.clone().any(|at| file.written(at) == "Override");
        let access = access(file, method, modifiers.clone());
        file.methods[number].declaration =
            Declaration { after_modifiers: modifiers.end, identity: 0, access, overrides };
    }
}

fn after_modifiers(file: &ParsedFile, method: &Method) -> usize {
    let mut at = method.tokens.start;
    while at < method.name {
        at = match file.tokens()[at].kind {
            TokenKind::At => after_annotation(file, at, method.name),
            kind if kind.is_modifier() => at + 1,
            _ => break,
        };
    }
    at
}

/// Returns the token after the annotation whose `@` is at `at`, or `limit` if that comes first.
pub(super) fn after_annotation(file: &ParsedFile, at: usize, limit: usize) -> usize {
    let mut next = at + 2;
    while next < limit && file.kind(next) == Some(TokenKind::Dot) {
        next += 2;
    }
    if file.kind(next) != Some(TokenKind::OpenParen) {
        return next.min(limit);
    }
    let mut open_parens = 0;
    for at in next..limit {
        match file.tokens()[at].kind {
            TokenKind::OpenParen => open_parens += 1,
            TokenKind::CloseParen if open_parens == 1 => return at + 1,
            TokenKind::CloseParen => open_parens -= 1,
            _ => {}
        }
    }
    limit
}

/// Returns the tokens of the parameter list, without annotations and `final`.
pub(super) fn parameter_tokens(file: &ParsedFile, method: &Method) -> Vec<usize> {
    let Range { start: mut at, end } = method.parameters;
    let mut tokens = Vec::with_capacity(method.parameters.len());
    while at < end {
        match file.tokens()[at].kind {
            TokenKind::At => at = after_annotation(file, at, end),
            TokenKind::Final => at += 1,
            _ => {
                tokens.push(at);
                at += 1;
            }
        }
    }
    tokens
}

/// Returns the tokens of the parameters' types, with the commas between them.
pub(super) fn parameter_types(file: &ParsedFile, method: &Method) -> Vec<usize> {
    let mut open_angles = 0;
    let mut tokens = parameter_tokens(file, method);
    tokens.retain(|&at| {
        let kind = file.tokens()[at].kind;
        open_angles += i32::from(kind == TokenKind::Less) - i32::from(kind == TokenKind::Greater);
        let ends_parameter = at + 1 == method.parameters.end || file.kind(at + 1) == Some(TokenKind::Comma);
        !(kind == TokenKind::Identifier && open_angles == 0 && ends_parameter)
    });
    tokens
}

pub(super) fn parameter_list(file: &ParsedFile, method: &Method) -> String {
    let written = parameter_types(file, method).into_iter().map(|at| match file.kind(at) {
        Some(TokenKind::Comma) => ", ".to_owned(),
        Some(TokenKind::Extends | TokenKind::Super) => format!(" {} ", file.written(at)),
        _ => file.written(at).to_owned(),
    });
    written.collect()
}

pub(super) fn signature(file: &ParsedFile, method: &Method) -> Signature {
    let mut result = &file.tokens()[method.declaration.after_modifiers..method.name];
    if result.first().is_some_and(|token| token.kind == TokenKind::Less) {
        let type_parameters = with_depths(result).take_while(|&(_, depth)| depth > 0).count();
        result = &result[type_parameters..];
    }
    let parameters: Vec<Token> = parameter_tokens(file, method).into_iter().map(|at| file.tokens()[at]).collect();
    Signature::new(file.text(), result, file.written(method.name).to_owned(), &parameters)
}
