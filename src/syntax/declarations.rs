//! Tells a declared name from a used one, and type arguments from comparisons.

use std::ops::Range;

use super::{JavaFile, Kind};

/// No longer list of type arguments is looked for, which keeps the search linear.
const MOST_TYPE_TOKENS: usize = 64;

impl JavaFile {
    /// Whether the name at `token` follows a type or opens a lambda, as no use of a field does.
    pub fn declares(&self, token: usize) -> bool {
        let follows_type = match self.kind_before(token, 1) {
            Some(Kind::Greater) => {
                let mut opens = (token.saturating_sub(MOST_TYPE_TOKENS)..token).rev();
                opens.any(|open| self.type_arguments(open).is_some_and(|arguments| arguments.end == token))
            }
            kind => kind.is_some_and(|kind| kind.ends_type() || matches!(kind, Kind::Ellipsis | Kind::Class)),
        };
        self.kind(token) == Some(Kind::Identifier) && (follows_type || self.kind(token + 1) == Some(Kind::Arrow))
    }

    /// From a `<` after a class's name to its `>`, if only types stand between.
    pub fn type_arguments(&self, open: usize) -> Option<Range<usize>> {
        use Kind::*;
        if self.kind(open) != Some(Less) || !self.written(open.checked_sub(1)?).starts_with(char::is_uppercase) {
            return None;
        }
        let mut depth = 0;
        for at in open..open + MOST_TYPE_TOKENS {
            match self.kind(at)? {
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
}
