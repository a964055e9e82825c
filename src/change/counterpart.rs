//! This module finds where a copy has the statements and the variables of a method.

use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};
use similar::DiffTag;

use super::{align, hash_statement, tokens_of};
use crate::lang::{Fragment, PlacedWord, Role, Spelling, Statement, Word};

/// A map from each name on one side to the name in its place on the other side.
pub(super) type Renames<'a> = FxHashMap<Spelling<'a>, Spelling<'a>>;

/// A method with only those of its statements that can change a result.
pub struct WorkingCode<'a> {
    pub code: Fragment<'a>,
    pub(super) statements: Vec<Statement>,
}

impl<'a> WorkingCode<'a> {
    pub fn new(code: Fragment<'a>) -> Self {
        Self { code, statements: code.file.language().working_statements(code) }
    }

    /// Returns the tokens of a run of statements. For an empty run, it returns those of the statement
    /// that follows, or else the closing brace.
    pub fn tokens(&self, statements: &Range<usize>) -> Range<usize> {
        let end = self.code.tokens().end;
        let following = || tokens_of(self.statements.get(statements.end..=statements.end)?);
        tokens_of(&self.statements[statements.clone()]).or_else(following).unwrap_or(end - 1..end)
    }

    pub(super) fn words(&self, statements: &Range<usize>) -> impl Iterator<Item = PlacedWord> + Clone {
        self.statements[statements.clone()].iter().flatten().copied()
    }

    pub(super) fn normalized_words(&self, statements: &Range<usize>) -> impl Iterator<Item = PlacedWord> {
        let file = self.code.file;
        self.statements[statements.clone()].iter().flat_map(|statement| file.language().normalize(file, statement))
    }

    pub(super) fn spellings(&self) -> FxHashSet<Spelling<'a>> {
        self.code.tokens().map(|at| self.code.spelling(at)).collect()
    }

    pub(super) fn declared_in(&self, tokens: Range<usize>) -> FxHashSet<Spelling<'a>> {
        tokens.filter(|&at| self.code.file.declares(at)).map(|at| self.code.spelling(at)).collect()
    }

    pub(super) fn declared_in_method(&self) -> FxHashSet<Spelling<'a>> {
        self.declared_in(self.code.tokens())
    }

    pub(super) fn declared_in_file(&self) -> FxHashSet<Spelling<'a>> {
        self.declared_in(0..self.code.file.tokens().len())
    }

    /// Counts how often the code has each statement, whatever its variables are called.
    pub(super) fn statement_counts(&self) -> FxHashMap<u64, usize> {
        let mut counts = FxHashMap::default();
        for statement in &self.statements {
            *counts.entry(hash_statement(statement, Word::anonymized)).or_default() += 1;
        }
        counts
    }

    /// Returns, for each statement, the position of the statement in `other` that has the same shape and place.
    pub(super) fn partners(&self, other: &Self) -> Vec<Option<usize>> {
        let mut partners = vec![None; self.statements.len()];
        for (tag, own, others) in align(&self.statements, &other.statements) {
            if tag == DiffTag::Equal {
                for (own, other) in own.zip(others) {
                    partners[own] = Some(other);
                }
            }
        }
        partners
    }

    /// Returns, for each name, the name that `other` most often has in its place.
    pub(super) fn names_in(&self, other: &Self, partners: &[Option<usize>]) -> Renames<'a> {
        let mut votes: FxHashMap<(Spelling, Spelling), usize> = FxHashMap::default();
        for (statement, partner) in self.statements.iter().zip(partners) {
            let Some(partner) = *partner else { continue };
            for (own, theirs) in statement.iter().zip(&other.statements[partner]) {
                if own.word.role() != Role::Syntax {
                    *votes.entry((self.code.spelling(own.token), other.code.spelling(theirs.token))).or_default() += 1;
                }
            }
        }
        // The map keeps the last pair for each name, which is the one with the most votes.
        let mut votes: Vec<_> = votes.into_iter().collect();
        votes.sort_unstable_by_key(|&((own, theirs), count)| (count, own == theirs, theirs.hash));
        votes.into_iter().map(|(names, _)| names).collect()
    }
}

/// The correspondence between a copy and a method as it was before its edit.
pub struct Counterpart<'a> {
    pub copy: WorkingCode<'a>,
    /// For each statement of the method, this holds the position of the same statement in the copy, if it has one. Only
    /// the names of local variables may differ.
    statements: Vec<Option<usize>>,
    /// These are the copy's names for the method's local variables.
    pub(super) locals: Renames<'a>,
}

impl<'a> Counterpart<'a> {
    pub fn new(method: &WorkingCode<'a>, copy: WorkingCode<'a>) -> Self {
        let partners = method.partners(&copy);
        let declared = method.declared_in_method();
        let mut locals = method.names_in(&copy, &partners);
        locals.retain(|name, _| declared.contains(name));
        let is_same = |(own, theirs): (&PlacedWord, &PlacedWord)| {
            let name = method.code.spelling(own.token);
            let renamed = locals.get(&name).filter(|_| own.word.role() == Role::Variable);
            *renamed.unwrap_or(&name) == copy.code.spelling(theirs.token)
        };
        let statements = method.statements.iter().zip(partners).map(|(statement, partner)| {
            partner.filter(|&partner| statement.iter().zip(&copy.statements[partner]).all(is_same))
        });
        Self { statements: statements.collect(), copy, locals }
    }

    pub fn has_every_statement(&self) -> bool {
        self.statements.iter().all(Option::is_some)
    }

    /// Finds where the copy has a run of the method's statements. For an empty run, which is where an edit
    /// inserts something, the copy must have the statements before and after it in a row.
    pub(super) fn find(&self, run: &Range<usize>) -> Option<Range<usize>> {
        if !run.is_empty() {
            let found: Vec<usize> = self.statements[run.clone()].iter().copied().collect::<Option<_>>()?;
            return Some(*found.first()?..found.last()? + 1);
        }
        let start = if run.start == 0 { 0 } else { self.statements[run.start - 1]? + 1 };
        let end = match self.statements.get(run.end) {
            Some(next) => (*next)?,
            None => self.copy.statements.len(),
        };
        (start == end).then_some(start..end)
    }
}
