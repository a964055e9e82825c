//! Methods whose shape is dictated by the language or by convention, so that all look alike.

use std::ops::Range;

use super::Ignored;
use crate::syntax::{JavaFile, Kind, Method, Token, statements};

/// With less in its body, what makes a method large is its signature and annotations.
const LEAST_BODY_TOKENS: usize = 20;

/// The calls with arguments that IDEs and libraries put in `equals`, `hashCode` and `toString`.
const OBJECT_METHOD_CALLS: [&str; 22] = [
    "add",
    "addValue",
    "append",
    "appendSuper",
    "canEqual",
    "compare",
    "deepEquals",
    "deepHashCode",
    "deepToString",
    "doubleToLongBits",
    "equal",
    "equals",
    "floatToIntBits",
    "format",
    "formatted",
    "hash",
    "hashCode",
    "toHexString",
    "toIndentedString",
    "toString",
    "toStringHelper",
    "valueOf",
];
/// Calls that check or copy a value on its way into a field.
const GUARD_CALLS: [&str; 9] = [
    "requireNonNull",
    "checkNotNull",
    "notNull",
    "hasText",
    "copyOf",
    "clone",
    "unmodifiableList",
    "unmodifiableMap",
    "unmodifiableSet",
];

pub(super) fn boilerplate(file: &JavaFile, method: &Method) -> Option<Ignored> {
    if method.body().len() < LEAST_BODY_TOKENS {
        return Some(Ignored::Boilerplate("little but a signature"));
    }
    let (name, statements) = (file.written(method.name), Statement::all_in(file, method.body()));
    if is_object_method(name, method) && has_no_logic(name, &statements) {
        return Some(Ignored::Boilerplate("equals, hashCode or toString"));
    }
    if only_calls_another_constructor(&file.tokens()[method.body()]) {
        return Some(Ignored::Boilerplate("only passes its values on"));
    }
    let forwards = || only_forwards(name, &statements).then_some(Ignored::Boilerplate("only passes its values on"));
    listing(&file.tokens()[method.body()], &statements).or_else(forwards)
}

pub(super) fn boilerplate_block(file: &JavaFile, tokens: Range<usize>) -> Option<Ignored> {
    listing(&file.tokens()[tokens.clone()], &Statement::all_in(file, tokens))
}

/// Code that lists things, and does nothing.
fn listing(tokens: &[Token], statements: &[Statement]) -> Option<Ignored> {
    let shape = if statements.iter().all(|statement| statement.only_stores()) {
        "only assigns fields"
    } else if is_switch_table(statements) {
        "a switch table"
    } else if is_mostly_literals(tokens) && has_no_logic_beside_tables(statements) {
        "a table of literals"
    } else {
        return None;
    };
    Some(Ignored::Boilerplate(shape))
}

fn is_object_method(name: &str, method: &Method) -> bool {
    match name {
        "equals" => !method.parameters.is_empty(),
        "hashCode" | "toString" => method.parameters.is_empty(),
        _ => false,
    }
}

fn has_no_logic(name: &str, statements: &[Statement]) -> bool {
    statements.iter().all(|statement| {
        let decides = match statement.tokens[0].kind {
            Kind::For | Kind::While | Kind::Do | Kind::Switch | Kind::Try => true,
            Kind::If => name == "toString" && !statement.has(Kind::NullLiteral),
            _ => false,
        };
        let is_usual =
            |call: &str| OBJECT_METHOD_CALLS.contains(&call) || call.ends_with("Builder") || call.starts_with("String");
        !decides && !statement.has(Kind::Arrow) && statement.calls_with_arguments().all(is_usual)
    })
}

/// One call with plain arguments, or a builder's run of them.
fn only_forwards(name: &str, statements: &[Statement]) -> bool {
    let computes_nothing = |statement: &Statement| statement.value().has_no_operators();
    let builds = matches!(name, "build" | "builder" | "toBuilder" | "newBuilder");
    statements.iter().all(computes_nothing)
        && (builds || matches!(statements, [only] if only.calls_with_arguments().nth(1).is_none()))
}

/// Whether `body` is one call of `super(…)` or `this(…)`, with no lambda or anonymous class among its arguments.
fn only_calls_another_constructor(body: &[Token]) -> bool {
    let kinds: Vec<Kind> = body.iter().map(|token| token.kind).collect();
    let [Kind::This | Kind::Super, Kind::OpenParen, arguments @ .., Kind::Semicolon, Kind::CloseBrace] = &kinds[..]
    else {
        return false;
    };
    let opens_class_body = arguments.windows(2).any(|pair| pair == [Kind::CloseParen, Kind::OpenBrace]);
    !opens_class_body && !arguments.contains(&Kind::Arrow) && !arguments.contains(&Kind::Semicolon)
}

/// A switch whose arms each give a plain value, or make one object or one call from plain arguments.
fn is_switch_table(statements: &[Statement]) -> bool {
    let mut arm_may_call = false;
    for statement in statements {
        match statement.tokens[0].kind {
            Kind::Case | Kind::Default => arm_may_call = true,
            Kind::Break | Kind::Throw => {}
            _ if statement.has(Kind::Switch) || statement.is_plain() || statement.only_stores() => {}
            Kind::Return if statement.value().is_plain() => {}
            _ if arm_may_call && statement.value().is_one_plain_call() => arm_may_call = false,
            _ => return false,
        }
    }
    statements.iter().any(|statement| statement.has(Kind::Switch) || statement.has(Kind::Case))
}

/// Whether the statements that are neither lists of literals nor their declarations are too few to compare.
fn has_no_logic_beside_tables(statements: &[Statement]) -> bool {
    let is_table = |statement: &&Statement| {
        // Statements are cut at braces, so the declaration of an array ends where its values begin.
        let opens_array = matches!(statement.tokens, [.., last] if matches!(last.kind, Kind::Assign | Kind::CloseBracket))
            && statement.file.kind(statement.start + statement.tokens.len()) == Some(Kind::OpenBrace);
        let only_lists = statement.tokens.iter().all(|token| is_listed(token.kind));
        opens_array || only_lists || is_mostly_literals(statement.tokens)
    };
    let logic = statements.iter().filter(|statement| !is_table(statement));
    logic.map(|statement| statement.tokens.len()).sum::<usize>() < LEAST_BODY_TOKENS
}

fn is_listed(kind: Kind) -> bool {
    kind.is_literal() || matches!(kind, Kind::CloseBrace | Kind::OpenBrace | Kind::Minus | Kind::Comma)
}

fn is_mostly_literals(body: &[Token]) -> bool {
    let listed = body.windows(2).filter(|pair| is_listed(pair[0].kind) && is_listed(pair[1].kind));
    4 * listed.count() >= 3 * body.len()
}

#[derive(Clone, Copy)]
struct Statement<'a> {
    file: &'a JavaFile,
    start: usize,
    tokens: &'a [Token],
}

impl<'a> Statement<'a> {
    fn all_in(file: &'a JavaFile, tokens: Range<usize>) -> Vec<Self> {
        let whole = Self { file, start: tokens.start, tokens: &file.tokens()[tokens] };
        statements(whole.tokens).into_iter().map(|range| whole.part(range.start, range.end)).collect()
    }

    fn part(self, start: usize, end: usize) -> Self {
        Self { start: self.start + start, tokens: &self.tokens[start..end], ..self }
    }

    fn after(self, tokens: usize) -> Self {
        self.part(tokens, self.tokens.len())
    }

    /// What it returns or assigns, or else all of it.
    fn value(self) -> Self {
        let before = self.tokens.iter().position(|token| matches!(token.kind, Kind::Return | Kind::Assign));
        self.after(before.map_or(0, |before| before + 1))
    }

    /// Whether it computes nothing and has one call with arguments at most, the making of objects aside.
    fn is_one_plain_call(self) -> bool {
        let mut calls = self.calls_with_arguments().filter(|name| !name.starts_with(char::is_uppercase));
        self.has_no_operators() && calls.nth(1).is_none()
    }

    fn has(self, kind: Kind) -> bool {
        self.tokens.iter().any(|token| token.kind == kind)
    }

    fn calls_with_arguments(self) -> impl Iterator<Item = &'a str> {
        let is_call = |window: &[Token]| {
            window[0].kind == Kind::Identifier
                && window[1].kind == Kind::OpenParen
                && window[2].kind != Kind::CloseParen
        };
        self.tokens
            .windows(3)
            .zip(self.start..)
            .filter(move |(window, _)| is_call(window))
            .map(|(_, at)| self.file.written(at))
    }

    /// Names, literals, calls and `new`: nothing is computed or decided.
    fn has_no_operators(self) -> bool {
        use Kind::*;
        self.tokens.iter().all(|token| {
            token.kind.is_literal()
                || token.kind.is_primitive()
                || matches!(
                    token.kind,
                    Identifier
                        | NullLiteral
                        | This
                        | Super
                        | New
                        | Class
                        | Dot
                        | Comma
                        | OpenParen
                        | CloseParen
                        | Less
                        | Greater
                )
        })
    }

    /// A value that is only fetched, checked or copied.
    fn is_plain(self) -> bool {
        let is_negative = self.tokens.first().is_some_and(|token| token.kind == Kind::Minus);
        self.after(usize::from(is_negative)).has_no_operators()
            && self.calls_with_arguments().all(|call| GUARD_CALLS.contains(&call))
    }

    /// A statement of a constructor, a setter or a builder.
    fn only_stores(self) -> bool {
        let kinds = |at: usize| self.tokens.get(at).map(|token| token.kind);
        match self.tokens.iter().position(|token| token.kind == Kind::Assign) {
            Some(assign) => {
                let declares = assign >= 2 && kinds(assign - 2) != Some(Kind::Dot);
                !declares && self.part(0, assign).is_plain() && self.after(assign + 1).is_plain()
            }
            None if matches!(kinds(0), Some(Kind::This | Kind::Super)) && kinds(1) == Some(Kind::OpenParen) => {
                // A statement ends at a brace, so one that holds a class body lacks its semicolon.
                !self.has(Kind::Arrow) && self.file.kind(self.start + self.tokens.len()) == Some(Kind::Semicolon)
            }
            None if kinds(0) == Some(Kind::Return) => self.tokens.len() == 2,
            None => self.is_plain() && self.calls_with_arguments().next().is_some(),
        }
    }
}
