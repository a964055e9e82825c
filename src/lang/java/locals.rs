//! Finds the declaration that each name in a method refers to, where that is the method's own.
//!
//! Where the tokens leave a doubt, a name is taken to belong to something outside the method.

use rustc_hash::FxHashMap;

use crate::lang::{Method, ParsedFile, Spelling, TokenKind};

/// The search for an expression's end stops here, so that a long chain of lambdas does not take quadratic time.
const MAX_EXPRESSION_TOKENS: usize = 1000;
/// A longer name among the type parameters is more likely a class, as `Long` is in `<T extends Map<K, Long>>`.
const MAX_TYPE_PARAMETER_BYTES: usize = 2;

/// Maps each use and each declaration of a parameter, local variable or type parameter to its declaration.
pub(super) fn declarations(file: &ParsedFile, method: &Method) -> FxHashMap<usize, usize> {
    let brackets = Brackets::of(file, method);
    let start = method.declaration.after_modifiers;
    let type_parameters_end = end_of_type_parameters(file, start, method.name);
    let mut in_scope: FxHashMap<Spelling, Vec<Local>> = FxHashMap::default();
    let mut found = FxHashMap::default();
    for at in start..method.tokens.end {
        let previous = file.kind_before(at, 1);
        let names_a_member = matches!(previous, Some(TokenKind::Dot | TokenKind::ColonColon | TokenKind::At))
            || file.kind(at + 1) == Some(TokenKind::OpenParen);
        if file.kind(at) != Some(TokenKind::Identifier) || names_a_member || at == method.name {
            continue;
        }
        let scope_end = if at < type_parameters_end {
            let is_declared = matches!(previous, Some(TokenKind::Less | TokenKind::Comma))
                && file.written(at).len() <= MAX_TYPE_PARAMETER_BYTES;
            is_declared.then_some(method.tokens.end)
        } else {
            brackets.scope_end(at)
        };
        let locals = in_scope.entry(file.spelling(at)).or_default();
        while locals.pop_if(|local| local.scope_end <= at).is_some() {}
        if let Some(scope_end) = scope_end {
            locals.push(Local { declaration: at, scope_end });
        }
        if let Some(local) = locals.last() {
            found.insert(at, local.declaration);
        }
    }
    found
}

struct Local {
    declaration: usize,
    scope_end: usize,
}

fn end_of_type_parameters(file: &ParsedFile, start: usize, limit: usize) -> usize {
    let mut depth = 0;
    for at in start..limit {
        match file.kind(at) {
            Some(TokenKind::Less) => depth += 1,
            Some(TokenKind::Greater) => depth -= 1,
            _ => {}
        }
        if depth == 0 {
            return at;
        }
    }
    start
}

/// This records how the parentheses and braces of a method nest.
struct Brackets<'a> {
    file: &'a ParsedFile,
    method: &'a Method,
    /// This holds, for each token of the method, the bracket that opens the innermost pair around it.
    openers: Vec<Option<usize>>,
    /// This maps each opening bracket to its closing one.
    closers: FxHashMap<usize, usize>,
}

impl<'a> Brackets<'a> {
    fn of(file: &'a ParsedFile, method: &'a Method) -> Self {
        let (mut openers, mut closers, mut open) = (Vec::new(), FxHashMap::default(), Vec::new());
        for at in method.tokens.clone() {
            openers.push(open.last().copied());
            match file.tokens()[at].kind {
                TokenKind::OpenParen | TokenKind::OpenBrace => open.push(at),
                TokenKind::CloseParen | TokenKind::CloseBrace => {
                    if let Some(opener) = open.pop() {
                        closers.insert(opener, at);
                    }
                }
                _ => {}
            }
        }
        Self { file, method, openers, closers }
    }

    /// If the name at `at` declares a variable, returns where that goes out of scope.
    fn scope_end(&self, at: usize) -> Option<usize> {
        let Self { file, method, .. } = *self;
        let opener = self.openers[at - method.tokens.start]?;
        let closer = *self.closers.get(&opener)?;
        let (previous, next) = (file.kind_before(at, 1), file.kind(at + 1));
        // In `x -> …` the name is a parameter, but in `case A, B -> …` it is not.
        if next == Some(TokenKind::Arrow) {
            let is_lambda = matches!(previous, Some(TokenKind::OpenParen | TokenKind::Assign | TokenKind::Return))
                || (previous == Some(TokenKind::Comma) && file.kind(opener) == Some(TokenKind::OpenParen));
            return is_lambda.then(|| self.end_of_expression(at + 2));
        }
        let is_in_parentheses = file.kind(opener) == Some(TokenKind::OpenParen);
        // In `(int x, int y) -> …`, each parameter's name stands before a `,` or the `)`.
        if is_in_parentheses && file.kind(closer + 1) == Some(TokenKind::Arrow) {
            return matches!(next, Some(TokenKind::Comma | TokenKind::CloseParen))
                .then(|| self.end_of_expression(closer + 2));
        }
        if !file.declares(at) || file.written(at - 1) == "yield" {
            None
        } else if method.parameters.contains(&at) {
            Some(method.tokens.end)
        } else if !is_in_parentheses {
            Some(closer)
        } else if file.kind(closer + 1) == Some(TokenKind::OpenBrace) {
            // The variable of `for (int i : all) { … }` lives until the end of the block that follows.
            self.closers.get(&(closer + 1)).copied()
        } else {
            Some(self.end_of_expression(closer + 1))
        }
    }

    /// Returns the first `,`, `;` or closing bracket from `at` on that is in no further brackets, or the end of a
    /// block.
    fn end_of_expression(&self, mut at: usize) -> usize {
        let limit = self.method.tokens.end.min(at + MAX_EXPRESSION_TOKENS);
        while at < limit {
            match (self.file.tokens()[at].kind, self.closers.get(&at)) {
                (TokenKind::OpenBrace, Some(&closer)) => return closer,
                (TokenKind::OpenParen, Some(&closer)) => at = closer + 1,
                (TokenKind::Comma | TokenKind::Semicolon | TokenKind::CloseParen | TokenKind::CloseBrace, _) => break,
                _ => at += 1,
            }
        }
        at
    }
}
