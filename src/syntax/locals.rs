//! Finds the declaration that each name in a method refers to, where that is the method's own.
//!
//! Where the tokens leave a doubt, a name is taken to belong to something outside the method.

use rustc_hash::FxHashMap;

use super::{JavaFile, Kind, Method, Spelling};

/// Maps each use and each declaration of a parameter, local variable or type parameter to its declaration.
pub(super) fn declarations(file: &JavaFile, method: &Method) -> FxHashMap<usize, usize> {
    let brackets = Brackets::of(file, method);
    let start = file.after_modifiers(method);
    let type_parameters_end = end_of_type_parameters(file, start, method.name);
    let mut in_scope: FxHashMap<Spelling, Vec<Local>> = FxHashMap::default();
    let mut found = FxHashMap::default();
    for at in start..method.tokens.end {
        let previous = file.kind_before(at, 1);
        let names_a_member = matches!(previous, Some(Kind::Dot | Kind::ColonColon | Kind::At))
            || file.kind(at + 1) == Some(Kind::OpenParen);
        if file.kind(at) != Some(Kind::Identifier) || names_a_member || at == method.name {
            continue;
        }
        let scope_end = if at < type_parameters_end {
            let is_declared = matches!(previous, Some(Kind::Less | Kind::Comma)) && file.written(at).len() <= 2;
            is_declared.then_some(method.tokens.end)
        } else {
            brackets.scope_end(at)
        };
        let locals = in_scope.entry(file.spelling(at)).or_default();
        while locals.pop_if(|local| local.scope_end <= at).is_some() {}
        locals.extend(scope_end.map(|scope_end| Local { declaration: at, scope_end }));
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

fn end_of_type_parameters(file: &JavaFile, start: usize, limit: usize) -> usize {
    let mut depth = 0;
    for at in start..limit {
        depth += i32::from(file.kind(at) == Some(Kind::Less)) - i32::from(file.kind(at) == Some(Kind::Greater));
        if depth == 0 {
            return at;
        }
    }
    start
}

/// How the parentheses and braces of a method nest.
struct Brackets<'a> {
    file: &'a JavaFile,
    method: &'a Method,
    /// For each token of the method, the bracket that opens the innermost pair around it.
    openers: Vec<Option<usize>>,
    closers: FxHashMap<usize, usize>,
}

impl<'a> Brackets<'a> {
    fn of(file: &'a JavaFile, method: &'a Method) -> Self {
        let (mut openers, mut closers, mut open) = (Vec::new(), FxHashMap::default(), Vec::new());
        for at in method.tokens.clone() {
            openers.push(open.last().copied());
            match file.tokens()[at].kind {
                Kind::OpenParen | Kind::OpenBrace => open.push(at),
                Kind::CloseParen | Kind::CloseBrace => closers.extend(open.pop().map(|opener| (opener, at))),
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
        if next == Some(Kind::Arrow) {
            let is_lambda = matches!(previous, Some(Kind::OpenParen | Kind::Assign | Kind::Return))
                || (previous == Some(Kind::Comma) && file.kind(opener) == Some(Kind::OpenParen));
            return is_lambda.then(|| self.end_of_expression(at + 2));
        }
        let is_in_parentheses = file.kind(opener) == Some(Kind::OpenParen);
        if is_in_parentheses && file.kind(closer + 1) == Some(Kind::Arrow) {
            return matches!(next, Some(Kind::Comma | Kind::CloseParen)).then(|| self.end_of_expression(closer + 2));
        }
        if !file.declares(at) || file.written(at - 1) == "yield" {
            None
        } else if method.parameters.contains(&at) {
            Some(method.tokens.end)
        } else if !is_in_parentheses {
            Some(closer)
        } else if file.kind(closer + 1) == Some(Kind::OpenBrace) {
            self.closers.get(&(closer + 1)).copied()
        } else {
            Some(self.end_of_expression(closer + 1))
        }
    }

    /// The first `,`, `;` or closing bracket from `at` on that stands in no further brackets, or the end of a block.
    fn end_of_expression(&self, mut at: usize) -> usize {
        // The bound keeps a long chain of lambdas from costing its square.
        let limit = self.method.tokens.end.min(at + 1000);
        while at < limit {
            match (self.file.tokens()[at].kind, self.closers.get(&at)) {
                (Kind::OpenBrace, Some(&closer)) => return closer,
                (Kind::OpenParen, Some(&closer)) => at = closer + 1,
                (Kind::Comma | Kind::Semicolon | Kind::CloseParen | Kind::CloseBrace, _) => break,
                _ => at += 1,
            }
        }
        at
    }
}
