//! Recognises methods whose shape the language or convention dictates, so that they all look alike.

use std::ops::Range;

use super::statements::statements;
use crate::lang::{Ignored, Method, ParsedFile, Token, TokenKind};

/// A method with a smaller body is large only because of its signature and annotations.
const MIN_BODY_TOKENS: usize = 20;

/// IDEs and libraries put these calls with arguments in `equals`, `hashCode` and `toString`.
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
/// These calls check or copy a value on its way into a field.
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

pub(super) fn boilerplate(file: &ParsedFile, method: &Method) -> Option<Ignored> {
    if method.body().len() < MIN_BODY_TOKENS {
        return Some(Ignored::Boilerplate("little but a signature"));
    }
    let (name, statements) = (file.written(method.name), TokenRun::all_in(file, method.body()));
    if is_object_method(name, method) && has_no_logic(name, &statements) {
        return Some(Ignored::Boilerplate("equals, hashCode or toString"));
    }
    if only_calls_another_constructor(&file.tokens()[method.body()]) {
        return Some(Ignored::Boilerplate("only passes its values on"));
    }
    if let Some(reason) = data_or_assignments(&file.tokens()[method.body()], &statements) {
        return Some(reason);
    }
    only_forwards(name, &statements).then_some(Ignored::Boilerplate("only passes its values on"))
}

pub(super) fn boilerplate_block(file: &ParsedFile, tokens: Range<usize>) -> Option<Ignored> {
    data_or_assignments(&file.tokens()[tokens.clone()], &TokenRun::all_in(file, tokens))
}

/// Recognises code that only lists things: assignments to fields, the arms of a switch, or literals.
fn data_or_assignments(tokens: &[Token], statements: &[TokenRun]) -> Option<Ignored> {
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

/// Returns true if an `equals`, `hashCode` or `toString` holds only what an IDE or a library would put there.
fn has_no_logic(name: &str, statements: &[TokenRun]) -> bool {
    statements.iter().all(|statement| {
        let decides = match statement.tokens[0].kind {
            TokenKind::For | TokenKind::While | TokenKind::Do | TokenKind::Switch | TokenKind::Try => true,
            TokenKind::If => name == "toString" && !statement.has(TokenKind::NullLiteral),
            _ => false,
        };
        let is_usual =
            |call: &str| OBJECT_METHOD_CALLS.contains(&call) || call.ends_with("Builder") || call.starts_with("String");
        !decides && !statement.has(TokenKind::Arrow) && statement.calls_with_arguments().all(is_usual)
    })
}

/// Returns true if the body is one call with plain arguments, or a builder's run of such calls.
fn only_forwards(name: &str, statements: &[TokenRun]) -> bool {
    let computes_nothing = |statement: &TokenRun| statement.value().has_no_operators();
    let builds = matches!(name, "build" | "builder" | "toBuilder" | "newBuilder");
    statements.iter().all(computes_nothing)
        && (builds || matches!(statements, [only] if only.calls_with_arguments().nth(1).is_none()))
}

/// Returns true if `body` is one call of `super(…)` or `this(…)`, with no lambda or anonymous class among its
/// arguments.
fn only_calls_another_constructor(body: &[Token]) -> bool {
    let kinds: Vec<TokenKind> = body.iter().map(|token| token.kind).collect();
    let [
        TokenKind::This | TokenKind::Super,
        TokenKind::OpenParen,
        arguments @ ..,
        TokenKind::Semicolon,
        TokenKind::CloseBrace,
    ] = &kinds[..]
    else {
        return false;
    };
    let opens_class_body = arguments.windows(2).any(|pair| pair == [TokenKind::CloseParen, TokenKind::OpenBrace]);
    !opens_class_body && !arguments.contains(&TokenKind::Arrow) && !arguments.contains(&TokenKind::Semicolon)
}

/// Returns true for a switch whose arms each give a plain value, or make one object or one call from plain arguments.
/// An example of such an arm is `case RED: return paint(0xF00);`.
fn is_switch_table(statements: &[TokenRun]) -> bool {
    let mut arm_may_call = false;
    for statement in statements {
        match statement.tokens[0].kind {
            TokenKind::Case | TokenKind::Default => arm_may_call = true,
            TokenKind::Break | TokenKind::Throw => {}
            _ if statement.has(TokenKind::Switch) || statement.is_plain() || statement.only_stores() => {}
            TokenKind::Return if statement.value().is_plain() => {}
            _ if arm_may_call && statement.value().is_one_plain_call() => arm_may_call = false,
            _ => return false,
        }
    }
    statements.iter().any(|statement| statement.has(TokenKind::Switch) || statement.has(TokenKind::Case))
}

/// Returns true if too little is left to compare once the lists of literals and their declarations are set aside.
fn has_no_logic_beside_tables(statements: &[TokenRun]) -> bool {
    let is_table = |statement: &&TokenRun| {
        // Statements are cut at braces, so the declaration of an array ends where its values begin.
        let opens_array = matches!(statement.tokens, [.., last] if matches!(last.kind, TokenKind::Assign | TokenKind::CloseBracket))
            && statement.file.kind(statement.start + statement.tokens.len()) == Some(TokenKind::OpenBrace);
        let only_lists = statement.tokens.iter().all(|token| is_listed(token.kind));
        opens_array || only_lists || is_mostly_literals(statement.tokens)
    };
    let logic = statements.iter().filter(|statement| !is_table(statement));
    logic.map(|statement| statement.tokens.len()).sum::<usize>() < MIN_BODY_TOKENS
}

fn is_listed(kind: TokenKind) -> bool {
    kind.is_literal()
        || matches!(kind, TokenKind::CloseBrace | TokenKind::OpenBrace | TokenKind::Minus | TokenKind::Comma)
}

/// Returns true if at least three quarters of the tokens stand in lists of literals, such as `{1, -2, 3}`.
fn is_mostly_literals(body: &[Token]) -> bool {
    let listed = body.windows(2).filter(|pair| is_listed(pair[0].kind) && is_listed(pair[1].kind));
    4 * listed.count() >= 3 * body.len()
}

/// This is a statement or a part of one. `start` is the position of its first token in the file.
#[derive(Clone, Copy)]
struct TokenRun<'a> {
    file: &'a ParsedFile,
    start: usize,
    tokens: &'a [Token],
}

impl<'a> TokenRun<'a> {
    fn all_in(file: &'a ParsedFile, tokens: Range<usize>) -> Vec<Self> {
        let whole = Self { file, start: tokens.start, tokens: &file.tokens()[tokens] };
        statements(whole.tokens).into_iter().map(|range| whole.part(range.start, range.end)).collect()
    }

    fn part(self, start: usize, end: usize) -> Self {
        Self { start: self.start + start, tokens: &self.tokens[start..end], ..self }
    }

    fn after(self, tokens: usize) -> Self {
        self.part(tokens, self.tokens.len())
    }

    /// Returns the value that the statement returns or assigns, or else the whole statement.
    fn value(self) -> Self {
        let before = self.tokens.iter().position(|token| matches!(token.kind, TokenKind::Return | TokenKind::Assign));
        self.after(before.map_or(0, |before| before + 1))
    }

    /// Returns true if the run computes nothing and has at most one call with arguments, not counting constructors.
    fn is_one_plain_call(self) -> bool {
        let mut calls = self.calls_with_arguments().filter(|name| !name.starts_with(char::is_uppercase));
        self.has_no_operators() && calls.nth(1).is_none()
    }

    fn has(self, kind: TokenKind) -> bool {
        self.tokens.iter().any(|token| token.kind == kind)
    }

    fn calls_with_arguments(self) -> impl Iterator<Item = &'a str> {
        let is_call = |window: &[Token]| {
            window[0].kind == TokenKind::Identifier
                && window[1].kind == TokenKind::OpenParen
                && window[2].kind != TokenKind::CloseParen
        };
        self.tokens
            .windows(3)
            .zip(self.start..)
            .filter(move |(window, _)| is_call(window))
            .map(|(_, at)| self.file.written(at))
    }

    /// Returns true if the run holds only names, literals, calls and `new`, so that nothing is computed or decided.
    fn has_no_operators(self) -> bool {
        use TokenKind::*;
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

    /// Returns true for a value that is only fetched, checked or copied, such as `requireNonNull(name)`.
    fn is_plain(self) -> bool {
        let is_negative = self.tokens.first().is_some_and(|token| token.kind == TokenKind::Minus);
        self.after(usize::from(is_negative)).has_no_operators()
            && self.calls_with_arguments().all(|call| GUARD_CALLS.contains(&call))
    }

    /// Returns true for a typical statement of a constructor, a setter or a builder, such as `this.name = name`.
    fn only_stores(self) -> bool {
        let kind_at = |at: usize| self.tokens.get(at).map(|token| token.kind);
        match self.tokens.iter().position(|token| token.kind == TokenKind::Assign) {
            Some(assign) => {
                let declares = assign >= 2 && kind_at(assign - 2) != Some(TokenKind::Dot);
                !declares && self.part(0, assign).is_plain() && self.after(assign + 1).is_plain()
            }
            None if matches!(kind_at(0), Some(TokenKind::This | TokenKind::Super))
                && kind_at(1) == Some(TokenKind::OpenParen) =>
            {
                // A statement ends at a brace, so one that holds a class body lacks its semicolon.
                !self.has(TokenKind::Arrow)
                    && self.file.kind(self.start + self.tokens.len()) == Some(TokenKind::Semicolon)
            }
            None if kind_at(0) == Some(TokenKind::Return) => self.tokens.len() == 2,
            None => self.is_plain() && self.calls_with_arguments().next().is_some(),
        }
    }
}
