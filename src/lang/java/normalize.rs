//! Reduces statements to what decides the program's behaviour, as far as their tokens tell.

use super::declarations::type_arguments;
use super::headers::after_annotation;
use crate::lang::{EditClass, Fragment, ParsedFile, PlacedWord, Role, Statement, TokenKind};

/// Returns the statements without annotations, and without those that only log.
pub(super) fn working_statements(code: Fragment) -> Vec<Statement> {
    let mut statements = code.statements();
    for statement in &mut statements {
        let mut annotation_end = 0;
        statement.retain(|&PlacedWord { word, token }| {
            if word.is(TokenKind::At) {
                annotation_end = after_annotation(code.file, token, code.tokens().end);
            }
            token >= annotation_end
        });
    }
    statements.retain(|statement| !statement.is_empty() && !only_logs(code.file, statement));
    statements
}

/// Recognises `log.debug(…)`, `if (log.isDebugEnabled())`, `System.out.println(…)` and `e.printStackTrace()`.
fn only_logs(file: &ParsedFile, statement: &Statement) -> bool {
    const GUARD_WORDS: usize = 8;
    const STACK_TRACE_WORDS: usize = 5;
    let first = statement[0];
    let is_guard = first.word.is(TokenKind::If) && statement.len() == GUARD_WORDS;
    let receiver = if is_guard { first.token + 2 } else { first.token };
    if file.kind(receiver + 1) != Some(TokenKind::Dot) {
        return false;
    }
    let name = file.written(receiver).to_ascii_lowercase();
    let is_logger = matches!(&*name, "log" | "timber")
        || name.starts_with("log_")
        || name.ends_with("_log")
        || name.trim_end_matches('s').ends_with("logger");
    let is_console =
        name == "system" && file.kind(receiver + 2).is_some() && matches!(file.written(receiver + 2), "out" | "err");
    let is_stack_trace = statement.len() == STACK_TRACE_WORDS && file.written(statement[2].token) == "printStackTrace";
    is_logger || is_console || is_stack_trace
}

/// Drops type arguments, casts, the types of variables, the classes and packages before names, and an
/// exception's message. Primitive types stay, since they change what is computed.
pub(super) fn normalize(file: &ParsedFile, statement: &Statement) -> Statement {
    let is_class = |&PlacedWord { word, token }: &PlacedWord| {
        file.kind(token) == Some(TokenKind::Identifier) && (word.role() == Role::Type || file.written(token) == "var")
    };
    let throws =
        matches!(file.written(statement[0].token), "throw" | "assert" | "Assert" | "Preconditions" | "Validate");
    let mut kept: Statement = Vec::new();
    let mut type_arguments_end = 0;
    for &placed @ PlacedWord { word, token } in statement {
        let follows_class = kept.last().is_some_and(is_class);
        if follows_class
            && token >= type_arguments_end
            && let Some(arguments) = type_arguments(file, token)
        {
            type_arguments_end = arguments.end;
        }
        if token < type_arguments_end || (throws && word.role() == Role::Text) {
            continue;
        }
        let next = file.kind(token + 1);
        // In `Math.max`, the class and the dot go.
        if follows_class && word.is(TokenKind::Dot) && next == Some(TokenKind::Identifier) {
            kept.pop();
            continue;
        }
        // In `(Order) value`, the cast goes.
        let may_end_cast = word.is(TokenKind::CloseParen)
            && matches!(next, Some(TokenKind::Identifier | TokenKind::OpenParen | TokenKind::This));
        if follows_class && may_end_cast && matches!(kept[..], [.., open, _] if open.word.is(TokenKind::OpenParen)) {
            kept.truncate(kept.len() - 2);
            continue;
        }
        // In `Order order = …`, the type goes.
        if follows_class && word.role() == Role::Variable && matches!(next, Some(TokenKind::Assign | TokenKind::Colon))
        {
            kept.pop();
        }
        // In `java.util.List`, the package goes.
        while is_class(&placed)
            && matches!(kept[..], [.., name, dot] if name.word.role() != Role::Syntax && dot.word.is(TokenKind::Dot))
        {
            kept.truncate(kept.len() - 2);
        }
        kept.push(placed);
    }
    kept
}

pub(super) fn edit_class(file: &ParsedFile, PlacedWord { word, token }: PlacedWord, is_known: bool) -> EditClass {
    use TokenKind::*;
    let written = file.written(token);
    match (word.role(), file.tokens()[token].kind) {
        (_, If | Else | For | While | Case | Try | Catch | Finally | Synchronized) => EditClass::Control,
        (_, Throw | Return | Break | Continue) => EditClass::Jump,
        (_, Equal | NotEqual | Less | LessEqual | Greater | GreaterEqual | And | Or | Bang | Question) => {
            EditClass::Test
        }
        (_, Plus | Minus | Star | Slash | Percent | BitAnd | BitOr | Caret | Tilde | Increment | Decrement) => {
            EditClass::Arithmetic
        }
        (_, PlusAssign | MinusAssign | StarAssign | SlashAssign | BitAndAssign | BitOrAssign) => EditClass::Arithmetic,
        (Role::Text | Role::Value, _) => EditClass::Literal,
        (Role::Call, _) if written == "equals" => EditClass::Equals,
        (Role::Call, _) if written != "toString" => EditClass::Call,
        (Role::Type, _) => EditClass::Type,
        (Role::Member, _) if written.starts_with(char::is_uppercase) => EditClass::Constant,
        (Role::Variable, _) if file.declares(token) => EditClass::Declaration,
        (Role::Variable, _) if is_known => EditClass::Variable,
        _ => EditClass::Other,
    }
}
