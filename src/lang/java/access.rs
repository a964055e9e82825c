//! Reads from where a method can be called.

use std::ops::Range;

use crate::lang::{Access, Method, ParsedFile, TokenKind, Visibility};

pub(super) fn access(file: &ParsedFile, method: &Method, modifiers: Range<usize>) -> Access {
    let is_constructor = modifiers.end == method.name;
    let is_local =
        method.is_initialiser || method.depth > 0 || file.classes_around(method).any(|class| class.anonymous);
    let modifiers = file.tokens()[modifiers].iter().map(|token| token.kind);
    let mut visibility =
        if is_local || is_constructor { Visibility::None } else { stated_visibility(modifiers.clone()) };
    for class in file.classes_around(method) {
        let before_keyword = file.tokens()[..class.name.saturating_sub(1)].iter().rev().map(|token| token.kind);
        // `sealed` is an identifier to the lexer.
        let of_class = before_keyword.take_while(|&kind| kind.is_modifier() || kind == TokenKind::Identifier);
        visibility = visibility.min(stated_visibility(of_class));
    }
    Access { visibility, is_static: modifiers.into_iter().any(|kind| kind == TokenKind::Static) }
}

fn stated_visibility(modifiers: impl Iterator<Item = TokenKind>) -> Visibility {
    for modifier in modifiers {
        match modifier {
            TokenKind::Private => return Visibility::Private,
            TokenKind::Public => return Visibility::Public,
            _ => {}
        }
    }
    Visibility::Package
}
