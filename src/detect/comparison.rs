//! What differs between a copy and its original, in the words of their source.

use std::ops::Range;

use rustc_hash::FxHashSet;
use similar::{Algorithm, DiffTag, capture_diff_slices};

use super::CloneKind;
use crate::syntax::{Code, JavaFile, Kind, Method, Role, Word, gram, gram_of, statements};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Difference {
    /// The other side has nothing in its place.
    OnlyHere,
    Changed,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Rename {
    pub original: String,
    pub copy: String,
    /// Whether both are variables that their methods declare.
    pub is_local: bool,
}

/// A method in its file.
#[derive(Clone, Copy)]
pub(super) struct Text<'a> {
    pub file: &'a JavaFile,
    pub method: &'a Method,
}

pub(super) struct Comparison {
    pub kind: CloneKind,
    pub renames: Vec<Rename>,
    /// Whether they differ in nothing but the names of their own variables.
    pub interchangeable: bool,
    /// Whether the original uses no field, constant or method of its class.
    pub self_contained: bool,
    /// Token ranges in the original, and in the copy.
    pub differences: [Vec<(Range<usize>, Difference)>; 2],
}

/// A statement's words, each with its token.
type Statement = Vec<(Word, usize)>;

pub(super) fn compare(original: Text, copy: Text) -> Comparison {
    let sides = [original.statements(), copy.statements()];
    let mut paired =
        vec![(original.words(original.method.parameters.clone()), copy.words(copy.method.parameters.clone()))];
    paired.retain(|(a, b)| key(a, Word::shape) == key(b, Word::shape));
    let mut differences = [Vec::new(), Vec::new()];
    for (tag, in_original, in_copy) in align(&sides[0], &sides[1]) {
        let runs = [&sides[0][in_original], &sides[1][in_copy]];
        if tag == DiffTag::Equal {
            paired.extend(runs[0].iter().cloned().zip(runs[1].iter().cloned()));
            continue;
        }
        let difference = if tag == DiffTag::Replace { Difference::Changed } else { Difference::OnlyHere };
        for (run, differences) in runs.iter().zip(&mut differences) {
            let mut tokens = run.iter().flatten().map(|&(_, token)| token);
            differences.extend(tokens.next().map(|first| (first..tokens.next_back().unwrap_or(first) + 1, difference)));
        }
    }

    let mut renames = Vec::new();
    let mut seen = FxHashSet::default();
    let (mut from_names, mut to_names) = (FxHashSet::default(), FxHashSet::default());
    let mut only_locals = true;
    for (&(word, from), &(_, to)) in paired.iter().flat_map(|(a, b)| a.iter().zip(b)) {
        let meanings = (original.file.tokens()[from].meaning(), copy.file.tokens()[to].meaning());
        if !seen.insert(meanings) {
            continue;
        }
        let one_to_one = from_names.insert(meanings.0) & to_names.insert(meanings.1);
        only_locals &= one_to_one;
        if meanings.0 != meanings.1 {
            let is_local = word.role() == Role::Variable && original.declares(from) && copy.declares(to);
            only_locals &= is_local;
            renames.push(Rename {
                original: original.file.written(from).into(),
                copy: copy.file.written(to).into(),
                is_local,
            });
        }
    }

    let same_statements = differences.iter().all(Vec::is_empty);
    let same_blocks = original.blocks().eq(copy.blocks());
    let kind = if original.meanings().eq(copy.meanings()) {
        CloneKind::Exact
    } else if same_statements && same_blocks {
        CloneKind::Renamed
    } else {
        CloneKind::Edited
    };
    let interchangeable = kind != CloneKind::Edited && only_locals && original.types().eq(copy.types());
    Comparison { kind, renames, interchangeable, self_contained: original.is_self_contained(), differences }
}

/// Anchors on statements with the same called and type names, then pairs the rest by shape.
fn align(original: &[Statement], copy: &[Statement]) -> Vec<(DiffTag, Range<usize>, Range<usize>)> {
    let keys = |side: &[Statement], view: fn(Word) -> u32| {
        side.iter().map(|statement| key(statement, view)).collect::<Vec<_>>()
    };
    let shapes = [keys(original, Word::shape), keys(copy, Word::shape)];
    if shapes[0] == shapes[1] {
        return vec![(DiffTag::Equal, 0..original.len(), 0..copy.len())];
    }
    let diff =
        |a: &[u64], b: &[u64]| capture_diff_slices(Algorithm::Myers, a, b).into_iter().map(|op| op.as_tag_tuple());
    let shifted = |range: Range<usize>, by: usize| range.start + by..range.end + by;
    let refine = |(_, a, b): (DiffTag, Range<usize>, Range<usize>)| {
        diff(&shapes[0][a.clone()], &shapes[1][b.clone()])
            .map(move |(tag, x, y)| (tag, shifted(x, a.start), shifted(y, b.start)))
    };
    diff(&keys(original, Word::api), &keys(copy, Word::api)).flat_map(refine).collect()
}

fn key(statement: &Statement, view: fn(Word) -> u32) -> u64 {
    gram_of(statement.iter().map(|&(word, _)| view(word)))
}

impl Text<'_> {
    /// The line of the first statement that `former` lacks, or else of the name.
    pub fn first_written_line(self, former: Option<&Code>) -> u32 {
        let written = former.and_then(|former| {
            let old: FxHashSet<u64> = former.statements().map(|words| gram(words, Word::exact)).collect();
            let is_new = |statement: &&Statement| !old.contains(&key(statement, Word::exact));
            self.statements().iter().filter(is_new).find_map(|statement| Some(statement.first()?.1))
        });
        self.file.line_at(self.file.tokens()[written.unwrap_or(self.method.name)].span().start)
    }

    fn body(self) -> Range<usize> {
        self.method.open_brace + 1..self.method.tokens.end
    }

    fn statements(self) -> Vec<Statement> {
        let body = self.body();
        let ranges = statements(&self.file.tokens()[body.clone()]);
        ranges.into_iter().map(|range| self.words(body.start + range.start..body.start + range.end)).collect()
    }

    fn words(self, tokens: Range<usize>) -> Statement {
        tokens.filter_map(|at| Some((Word::at(self.file, at)?, at))).collect()
    }

    /// The shape of the whole body, braces included, which the statements leave out.
    fn blocks(self) -> impl Iterator<Item = u32> {
        self.body().filter_map(|at| Word::at(self.file, at)).map(Word::shape)
    }

    /// Whether the name at `token` follows a type or opens a lambda, as no use of a field does.
    fn declares(self, token: usize) -> bool {
        self.file.kind_before(token, 1).is_some_and(|kind| kind.ends_type() || kind == Kind::Ellipsis)
            || self.file.kind(token + 1) == Some(Kind::Arrow)
    }

    fn is_self_contained(self) -> bool {
        let mut declared = FxHashSet::default();
        self.words(self.method.parameters.start..self.method.tokens.end).into_iter().all(|(word, at)| {
            let is_qualified = matches!(self.file.kind_before(at, 1), Some(Kind::Dot | Kind::ColonColon | Kind::At));
            match word.role() {
                _ if word.is(Kind::This)
                    || word.is(Kind::Super)
                    || self.file.kind_before(at, 2) == Some(Kind::This) =>
                {
                    false
                }
                Role::Variable if self.declares(at) => {
                    declared.insert(word);
                    true
                }
                Role::Variable => declared.contains(&word),
                Role::Call | Role::Member => is_qualified,
                Role::Syntax | Role::Type | Role::Text | Role::Value => true,
            }
        })
    }

    /// Of the result and the parameters.
    fn types(self) -> impl Iterator<Item = (Kind, u32)> {
        let tokens =
            (self.file.after_modifiers(self.method)..self.method.name).chain(self.file.parameter_types(self.method));
        tokens.map(|at| self.file.tokens()[at].meaning())
    }

    fn meanings(self) -> impl Iterator<Item = (Kind, u32)> {
        let tokens = &self.file.tokens()[self.file.after_modifiers(self.method)..self.method.tokens.end];
        tokens.iter().map(|token| token.meaning())
    }
}
