//! Real methods as text, and the means to change it. None of this is shared with the mutations
//! that the network is trained on.

use std::path::Path;

use anyhow::Result;
use clonebot::config::Config;
use clonebot::scope::Scope;
use clonebot::source;
use clonebot::syntax::{JavaFile, Kind, statements};

use crate::repository::checked_files;

/// Those of six lines or more.
pub fn checked_methods(folder: &Path) -> Result<Vec<String>> {
    let scope = Scope::new(&Config::default());
    let mut methods = Vec::new();
    for path in checked_files(folder)? {
        let Ok(file) = source::load(&folder.join(path)) else { continue };
        for (method, ignored) in file.methods().iter().zip(scope.methods.verdicts(&file)) {
            if ignored.is_none() && !method.is_initialiser && file.lines(&method.tokens).count() >= 6 {
                methods.push(file.text()[file.span(&method.tokens)].to_owned());
            }
        }
    }
    Ok(methods)
}

/// A file with a guard at the top of its largest method; none if it has no method to speak of.
pub fn with_guard(text: &str, number: usize) -> Option<String> {
    let file = JavaFile::parse(text.to_owned());
    let largest =
        file.methods().iter().max_by_key(|method| method.tokens.len()).filter(|method| method.tokens.len() >= 50)?;
    let (before, after) = text.split_at(file.tokens()[largest.open_brace].span().end);
    Some(format!("{before}\n        if (state == {number}) throw new IllegalStateException();{after}"))
}

/// The variables that are declared, in order and without repeats.
pub fn locals(file: &JavaFile) -> Vec<&str> {
    let is_declared = |&at: &usize| {
        let follows_type = file.kind_before(at, 1).is_some_and(|kind| kind.ends_type() || kind == Kind::Ellipsis);
        let next = file.kind(at + 1);
        let ends = matches!(next, Some(Kind::Assign | Kind::Semicolon | Kind::Comma | Kind::CloseParen | Kind::Colon));
        file.kind(at) == Some(Kind::Identifier) && ((follows_type && ends) || next == Some(Kind::Arrow))
    };
    let mut names: Vec<&str> = (0..file.tokens().len()).filter(is_declared).map(|at| file.written(at)).collect();
    names.sort_unstable();
    names.dedup();
    names
}

/// With the layout kept, and another text for the tokens that `spell` gives one. Members keep their names.
pub fn respelled(file: &JavaFile, spell: impl Fn(usize) -> Option<String>) -> String {
    let mut text = file.text().to_owned();
    for at in (0..file.tokens().len()).rev().filter(|&at| file.kind_before(at, 1) != Some(Kind::Dot)) {
        if let Some(spelling) = spell(at) {
            text.replace_range(file.tokens()[at].span(), &spelling);
        }
    }
    text
}

/// How many statements the method has, and those that end in `;`, each with its offset.
pub fn simple_statements(method: &str) -> (usize, Vec<(usize, String)>) {
    let file = JavaFile::parse(method.to_owned());
    let body = &file.tokens()
        [file.methods().first().filter(|method| method.tokens.start == 0).map_or(0, |method| method.open_brace + 1)..];
    let all = statements(body);
    let simple = all.iter().filter_map(|range| {
        let end = body.get(range.end).filter(|token| token.kind == Kind::Semicolon)?.span().end;
        let start = body[range.start].span().start;
        let count = |kind: Kind| body[range.clone()].iter().filter(|token| token.kind == kind).count();
        // Neither a piece of a statement around a lambda, nor a field of an anonymous class.
        let stands_alone =
            count(Kind::OpenParen) == count(Kind::CloseParen) && count(Kind::Private) + count(Kind::Public) == 0;
        stands_alone.then(|| (start, method[start..end].to_owned()))
    });
    (all.len(), simple.collect())
}
