//! Cuts a method's body into flat statements.

use std::ops::Range;

use super::{Kind, Token};

/// The statements of `body`, as ranges of it. Braces and `;` belong to none, and the header of an
/// `if`, a loop or a `case` is a statement of its own, so optional braces change nothing.
pub fn statements(body: &[Token]) -> Vec<Range<usize>> {
    let mut statements = Vec::new();
    let mut start = 0;
    let mut open_parens = 0usize;
    for (at, token) in body.iter().enumerate() {
        let first = body[start].kind;
        let end = match token.kind {
            Kind::Semicolon if open_parens > 0 && matches!(first, Kind::For | Kind::Try) => continue,
            Kind::Semicolon | Kind::OpenBrace | Kind::CloseBrace => at,
            Kind::OpenParen => {
                open_parens += 1;
                continue;
            }
            Kind::CloseParen => {
                open_parens = open_parens.saturating_sub(1);
                if open_parens > 0 || !matches!(first, Kind::If | Kind::For | Kind::While) {
                    continue;
                }
                at + 1
            }
            Kind::Else | Kind::Do => at + 1,
            Kind::Colon | Kind::Arrow if open_parens == 0 && matches!(first, Kind::Case | Kind::Default) => at + 1,
            _ => continue,
        };
        // The `)` left over after a lambda's block says nothing.
        if body[start..end].iter().any(|token| token.kind != Kind::CloseParen) {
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
