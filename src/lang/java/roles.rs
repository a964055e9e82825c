//! Tells what each token does in its statement, from its neighbours and its capitals.

use super::declarations::declares;
use crate::lang::{ParsedFile, Role, TokenKind};

pub(super) fn assign(file: &mut ParsedFile) {
    for at in 0..file.tokens.len() {
        file.tokens[at].role = role(file, at);
        if file.tokens[at].kind == TokenKind::Identifier {
            file.tokens[at].is_declaration = declares(file, at);
        }
    }
}

/// `final` and `this.` are a matter of style, and have no role.
fn role(file: &ParsedFile, at: usize) -> Option<Role> {
    match file.tokens()[at].kind {
        TokenKind::Final => None,
        TokenKind::This if file.kind(at + 1) == Some(TokenKind::Dot) => None,
        TokenKind::Dot if file.kind_before(at, 1) == Some(TokenKind::This) => None,
        TokenKind::Identifier => Some(identifier_role(file, at)),
        TokenKind::StringLiteral => Some(Role::Text),
        kind if kind.is_literal() => Some(Role::Value),
        kind if kind.is_primitive() => Some(Role::Type),
        _ => Some(Role::Syntax),
    }
}

fn identifier_role(file: &ParsedFile, at: usize) -> Role {
    let (previous, next) = (file.kind_before(at, 1), file.kind(at + 1));
    let name = file.written(at).as_bytes();
    let is_capitalised = name.first().is_some_and(u8::is_ascii_uppercase);
    // A name in capitals is a constant, unless it stands where only a type can, as `URL` does in `URL home`.
    let may_be_type = || {
        name.iter().any(u8::is_ascii_lowercase) || matches!(next, Some(TokenKind::Identifier | TokenKind::OpenParen))
    };
    if is_capitalised && may_be_type() {
        Role::Type
    } else if next == Some(TokenKind::OpenParen) || previous == Some(TokenKind::ColonColon) {
        Role::Call
    } else if is_capitalised || (previous == Some(TokenKind::Dot) && file.kind_before(at, 2) != Some(TokenKind::This)) {
        Role::Member
    } else {
        Role::Variable
    }
}
