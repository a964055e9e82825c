//! Cuts a method's body into flat statements.

use std::ops::Range;

use crate::lang::{Token, TokenKind};

/// Returns the statements of `body`, as ranges of it. Braces and `;` belong to no statement, and the header of an `if`,
/// a loop or a `case` is a statement of its own, so optional braces change nothing.
pub fn statements(body: &[Token]) -> Vec<Range<usize>> {
    let mut statements = Vec::new();
    let mut start = 0;
    let mut open_parens = 0usize;
    for (at, token) in body.iter().enumerate() {
        let first = body[start].kind;
        let end = match token.kind {
            TokenKind::Semicolon if open_parens > 0 && matches!(first, TokenKind::For | TokenKind::Try) => continue,
            TokenKind::Semicolon | TokenKind::OpenBrace | TokenKind::CloseBrace => at,
            TokenKind::OpenParen => {
                open_parens += 1;
                continue;
            }
            TokenKind::CloseParen => {
                open_parens = open_parens.saturating_sub(1);
                if open_parens > 0 || !matches!(first, TokenKind::If | TokenKind::For | TokenKind::While) {
                    continue;
                }
                at + 1
            }
            TokenKind::Else | TokenKind::Do => at + 1,
            TokenKind::Colon | TokenKind::Arrow
                if open_parens == 0 && matches!(first, TokenKind::Case | TokenKind::Default) =>
            {
                at + 1
            }
            _ => continue,
        };
        // The `)` left over after a lambda's block says nothing.
        if body[start..end].iter().any(|token| token.kind != TokenKind::CloseParen) {
            statements.push(start..end);
        }
        start = at + 1;
        open_parens = 0;
    }
    if start < body.len() {
        statements.push(start..body.len());
    }
    statements
}
