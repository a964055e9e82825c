//! Tells a declared name from a used one, and type arguments from comparisons.

use std::ops::Range;

use crate::lang::{ParsedFile, TokenKind};

/// A list of type arguments may be no longer than this, which keeps the search linear.
const MAX_TYPE_TOKENS: usize = 64;

/// Returns true if the name at `token` follows a type, as in `List<String> names`, or opens a lambda, as in
/// `name -> …`. A use of a field does neither.
pub(super) fn declares(file: &ParsedFile, token: usize) -> bool {
    let follows_type = match file.kind_before(token, 1) {
        Some(TokenKind::Greater) => {
            let mut opens = (token.saturating_sub(MAX_TYPE_TOKENS)..token).rev();
            opens.any(|open| type_arguments(file, open).is_some_and(|arguments| arguments.end == token))
        }
        Some(kind) => kind.ends_type() || matches!(kind, TokenKind::Ellipsis | TokenKind::Class),
        None => false,
    };
    follows_type || file.kind(token + 1) == Some(TokenKind::Arrow)
}

/// Returns the tokens from a `<` after a class's name to its `>`, if only types stand between them.
pub(super) fn type_arguments(file: &ParsedFile, open: usize) -> Option<Range<usize>> {
    use TokenKind::*;
    if file.kind(open) != Some(Less) || !file.written(open.checked_sub(1)?).starts_with(char::is_uppercase) {
        return None;
    }
    let mut depth = 0;
    for at in open..open + MAX_TYPE_TOKENS {
        match file.kind(at)? {
            Less => depth += 1,
            Greater if depth == 1 => return Some(open..at + 1),
            Greater => depth -= 1,
            Identifier | Dot | Comma | Question | Extends | Super | OpenBracket | CloseBracket | At => {}
            kind if kind.is_primitive() => {}
            _ => return None,
        }
    }
    None
}
