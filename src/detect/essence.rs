//! What of a statement decides what the program does, as far as its tokens tell.

use super::text::{Statement, Text};
use crate::syntax::{JavaFile, Kind, Role, Word};

/// The statements without annotations, and without those that only log.
pub(super) fn working_statements(text: Text) -> Vec<Statement> {
    let mut statements = text.statements();
    for statement in &mut statements {
        let mut resumed = 0;
        statement.retain(|&(word, at)| {
            if word.is(Kind::At) {
                resumed = text.file.after_annotation(at, text.tokens().end);
            }
            at >= resumed
        });
    }
    statements.retain(|statement| !statement.is_empty() && !only_logs(text.file, statement));
    statements
}

/// `log.debug(…)`, `if (log.isDebugEnabled())`, `System.out.println(…)` or `e.printStackTrace()`.
fn only_logs(file: &JavaFile, statement: &Statement) -> bool {
    let (first, at) = statement[0];
    let at = if first.is(Kind::If) && statement.len() == 8 { at + 2 } else { at };
    let name = file.written(at).to_ascii_lowercase();
    let is_logger = matches!(&*name, "log" | "timber")
        || name.starts_with("log_")
        || name.ends_with("_log")
        || name.trim_end_matches('s').ends_with("logger");
    let is_console =
        || name == "system" && file.kind(at + 2).is_some() && matches!(file.written(at + 2), "out" | "err");
    let is_trace = || statement.len() == 5 && file.written(statement[2].1) == "printStackTrace";
    file.kind(at + 1) == Some(Kind::Dot) && (is_logger || is_console() || is_trace())
}

/// The words without type arguments, casts, the types of variables, the classes and packages before
/// names, and an exception's message. Primitive types stay, since they change what is computed.
pub(super) fn essence(file: &JavaFile, statement: &Statement) -> Statement {
    let is_class = |&(word, at): &(Word, usize)| {
        file.kind(at) == Some(Kind::Identifier) && (word.role() == Role::Type || file.written(at) == "var")
    };
    let throws = matches!(file.written(statement[0].1), "throw" | "assert" | "Assert" | "Preconditions" | "Validate");
    let mut kept: Statement = Vec::new();
    let mut resumed = 0;
    for &own @ (word, at) in statement {
        let follows_class = kept.last().is_some_and(is_class);
        if let Some(arguments) = file.type_arguments(at).filter(|_| follows_class && at >= resumed) {
            resumed = arguments.end;
        }
        if at < resumed || (throws && word.role() == Role::Text) {
            continue;
        }
        let next = file.kind(at + 1);
        if follows_class && word.is(Kind::Dot) && next == Some(Kind::Identifier) {
            kept.pop();
            continue;
        }
        let is_cast =
            word.is(Kind::CloseParen) && matches!(next, Some(Kind::Identifier | Kind::OpenParen | Kind::This));
        if follows_class && is_cast && kept.iter().nth_back(1).is_some_and(|(word, _)| word.is(Kind::OpenParen)) {
            kept.truncate(kept.len() - 2);
            continue;
        }
        if follows_class && word.role() == Role::Variable && matches!(next, Some(Kind::Assign | Kind::Colon)) {
            kept.pop();
        }
        while is_class(&own)
            && matches!(kept[..], [.., (name, _), (dot, _)] if name.role() != Role::Syntax && dot.is(Kind::Dot))
        {
            kept.truncate(kept.len() - 2);
        }
        kept.push(own);
    }
    kept
}
