//! Reads the package that a file belongs to, and the names that it imports.

use crate::lang::{ParsedFile, TokenKind};

pub(super) fn package(file: &ParsedFile) -> String {
    clauses(file, TokenKind::Package).next().unwrap_or_default()
}

/// Returns the dotted name of each import, static or not. An import on demand ends in `*`.
pub(super) fn imports(file: &ParsedFile) -> impl Iterator<Item = String> {
    clauses(file, TokenKind::Import)
}

fn clauses(file: &ParsedFile, keyword: TokenKind) -> impl Iterator<Item = String> {
    let header_end = file.classes().first().map_or(file.tokens().len(), |class| class.name);
    (0..header_end).filter(move |&at| file.kind(at) == Some(keyword)).map(move |at| {
        let first = at + 1 + usize::from(file.kind(at + 1) == Some(TokenKind::Static));
        let is_part =
            |&at: &usize| matches!(file.kind(at), Some(TokenKind::Identifier | TokenKind::Dot | TokenKind::Star));
        (first..header_end).take_while(is_part).map(|at| file.name(at)).collect()
    })
}
