//! Extracts real methods as text, and helps to change them. None of this code is shared with the mutations that the
//! network is trained on.

use std::path::Path;

use anyhow::Result;
use clonebot::lang::{JAVA, ParsedFile, TokenKind};

use crate::repository::{checked_files, parse_file, verdicts};

/// Returns the text of the checked methods that have six lines or more.
pub fn checked_methods(folder: &Path) -> Result<Vec<String>> {
    let mut methods = Vec::new();
    for path in checked_files(folder)? {
        let Ok(file) = parse_file(&folder.join(path)) else { continue };
        for (method, ignored) in file.methods().iter().zip(verdicts(&file)) {
            if ignored.is_none() && !method.is_initialiser && file.lines(&method.tokens).count() >= 6 {
                methods.push(file.text()[file.bytes(&method.tokens)].to_owned());
            }
        }
    }
    Ok(methods)
}

/// Returns the file with a guard added at the top of its largest method, or `None` if no method has 50 tokens.
pub fn with_guard(text: &str, number: usize) -> Option<String> {
    let file = JAVA.parse(text.to_owned());
    let largest =
        file.methods().iter().max_by_key(|method| method.tokens.len()).filter(|method| method.tokens.len() >= 50)?;
    let (before, after) = text.split_at(file.tokens()[largest.open_brace].span().end);
    Some(format!("{before}\n        if (state == {number}) throw new IllegalStateException();{after}"))
}

/// Returns the names of the declared variables, sorted and without repeats.
pub fn locals(file: &ParsedFile) -> Vec<&str> {
    let is_declared = |&at: &usize| {
        let follows_type = file.kind_before(at, 1).is_some_and(|kind| kind.ends_type() || kind == TokenKind::Ellipsis);
        let next = file.kind(at + 1);
        let ends = matches!(
            next,
            Some(
                TokenKind::Assign | TokenKind::Semicolon | TokenKind::Comma | TokenKind::CloseParen | TokenKind::Colon
            )
        );
        file.kind(at) == Some(TokenKind::Identifier) && ((follows_type && ends) || next == Some(TokenKind::Arrow))
    };
    let mut names: Vec<&str> = (0..file.tokens().len()).filter(is_declared).map(|at| file.written(at)).collect();
    names.sort_unstable();
    names.dedup();
    names
}

/// Returns the file's text with each token replaced by what `spell` returns for it, if anything. The layout stays as it
/// is, and members keep their names.
pub fn respelled(file: &ParsedFile, spell: impl Fn(usize) -> Option<String>) -> String {
    let mut text = file.text().to_owned();
    for at in (0..file.tokens().len()).rev().filter(|&at| file.kind_before(at, 1) != Some(TokenKind::Dot)) {
        if let Some(spelling) = spell(at) {
            text.replace_range(file.tokens()[at].span(), &spelling);
        }
    }
    text
}

/// Returns the number of statements in the method, and the offset and text of each one that ends in `;`.
pub fn simple_statements(method: &str) -> (usize, Vec<(usize, String)>) {
    let file = JAVA.parse(method.to_owned());
    // The text may also be a bare block, which has no header to skip.
    let body_start = match file.methods().first() {
        Some(first) if first.tokens.start == 0 => first.open_brace + 1,
        _ => 0,
    };
    let body = &file.tokens()[body_start..];
    let all = JAVA.statements(body);
    let simple = all.iter().filter_map(|range| {
        let end = body.get(range.end).filter(|token| token.kind == TokenKind::Semicolon)?.span().end;
        let start = body[range.start].span().start;
        let count = |kind: TokenKind| body[range.clone()].iter().filter(|token| token.kind == kind).count();
        // This leaves out the pieces of a statement around a lambda, and the fields of an anonymous class.
        let stands_alone = count(TokenKind::OpenParen) == count(TokenKind::CloseParen)
            && count(TokenKind::Private) + count(TokenKind::Public) == 0;
        stands_alone.then(|| (start, method[start..end].to_owned()))
    });
    (all.len(), simple.collect())
}
