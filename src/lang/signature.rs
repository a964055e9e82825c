//! Describes the types and names in the header of a Java or C function.

use super::{Token, TokenKind};

/// Types are written without spaces.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Signature {
    /// The return type is empty for a constructor.
    pub result: String,
    pub name: String,
    /// Each parameter has a type and a name. C allows either to be absent.
    pub parameters: Vec<(String, String)>,
}

impl Signature {
    pub(super) fn new<'a>(
        text: &str,
        result: impl IntoIterator<Item = &'a Token>,
        name: String,
        list: &[Token],
    ) -> Self {
        let list: Vec<(&Token, usize)> = with_depths(list).collect();
        let declarations = list.split(|&(token, depth)| token.kind == TokenKind::Comma && depth == 0);
        let declared = declarations.filter(|tokens| !matches!(tokens, [] | [(Token { kind: TokenKind::Void, .. }, _)]));
        Self {
            result: result.into_iter().map(|token| &text[token.span()]).collect(),
            name,
            parameters: declared.map(|tokens| parameter(text, tokens)).collect(),
        }
    }
}

/// Returns a parameter's type and name, and drops its default value. The name is the last identifier outside brackets,
/// if a type stands before it.
fn parameter(text: &str, tokens: &[(&Token, usize)]) -> (String, String) {
    let tokens = tokens.split(|(token, _)| token.kind == TokenKind::Assign).next().unwrap_or_default();
    let written: Vec<&str> = tokens.iter().map(|(token, _)| &text[token.span()]).collect();
    let last_identifier = tokens.iter().rposition(|&(token, depth)| token.kind == TokenKind::Identifier && depth == 0);
    if let Some(name) = last_identifier {
        let (before, after) = (&written[..name], &written[name + 1..]);
        let follows_type =
            before.iter().any(|&word| !matches!(word, "const" | "struct")) && before.last() != Some(&"::");
        let ends_declarator = tokens.get(name + 1).is_none_or(|(next, _)| next.kind == TokenKind::OpenBracket);
        if follows_type && ends_declarator {
            return (before.concat() + &after.concat(), written[name].to_owned());
        }
    }
    (written.concat(), String::new())
}

/// Returns each token with the number of brackets around it. A bracket counts as inside itself.
pub(super) fn with_depths(tokens: &[Token]) -> impl Iterator<Item = (&Token, usize)> {
    tokens.iter().scan(0usize, |open, token| {
        if matches!(token.kind, TokenKind::Less | TokenKind::OpenParen | TokenKind::OpenBracket) {
            *open += 1;
        }
        let depth = *open;
        if matches!(token.kind, TokenKind::Greater | TokenKind::CloseParen | TokenKind::CloseBracket) {
            *open = open.saturating_sub(1);
        }
        Some((token, depth))
    })
}
