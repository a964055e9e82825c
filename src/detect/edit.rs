//! What an edit did to a method's statements, and which of it a copy of the method lacks.

use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};
use similar::DiffTag;

use super::comparison::{align, diff};
use super::essence::{essence, working_statements};
use super::significance::{Part, Turnover};
use super::text::{Statement, Text, key, tokens_of};
use crate::syntax::{Kind, Role, Spelling, Word, gram_of, have_same_code};

/// Statements that an edit took out, and those that it put in their place.
#[derive(Clone)]
pub(super) struct Hunk {
    pub old: Range<usize>,
    pub new: Range<usize>,
    /// Of the larger side.
    words: usize,
    /// Whether it replaces code with a call, or uses what the change added or gave other parameters.
    is_refactoring: bool,
}

pub(super) struct Edit<'a> {
    pub before: Side<'a>,
    pub after: Side<'a>,
    /// Without those that only rename or restyle.
    hunks: Vec<Hunk>,
    renames: FxHashMap<Name<'a>, Name<'a>>,
}

pub(super) struct Side<'a> {
    pub text: Text<'a>,
    pub statements: Vec<Statement>,
}

type Name<'a> = Spelling<'a>;

impl<'a> Side<'a> {
    pub fn new(text: Text<'a>) -> Self {
        Self { text, statements: working_statements(text) }
    }

    /// Of some statements; for none, of the one that follows their place, or else of the closing brace.
    pub fn tokens(&self, statements: &Range<usize>) -> Range<usize> {
        let end = self.text.tokens().end;
        let following = || tokens_of(self.statements.get(statements.end..=statements.end)?);
        tokens_of(&self.statements[statements.clone()]).or_else(following).unwrap_or(end - 1..end)
    }

    fn words(&self, statements: Range<usize>) -> impl Iterator<Item = (Word, usize)> + Clone {
        self.statements[statements].iter().flatten().copied()
    }

    fn declared(&self, tokens: Range<usize>) -> FxHashSet<Name<'a>> {
        tokens.filter(|&at| self.text.file.declares(at)).map(|at| self.text.meaning(at)).collect()
    }

    fn title(&self) -> String {
        format!("{}.{}", self.text.file.class_name(self.text.method), self.text.file.method_name(self.text.method))
    }

    fn whole_file(&self) -> Range<usize> {
        0..self.text.file.tokens().len()
    }

    fn essence(&self, statements: &Range<usize>) -> impl Iterator<Item = (Word, usize)> {
        self.statements[statements.clone()].iter().flat_map(|statement| essence(self.text.file, statement))
    }

    fn essential_names(&self, statements: &Range<usize>) -> impl Iterator<Item = Name<'a>> {
        self.essence(statements).map(|(_, at)| self.text.meaning(at))
    }

    fn names(&self) -> FxHashSet<Name<'a>> {
        self.text.tokens().map(|at| self.text.meaning(at)).collect()
    }

    /// How often it has each statement, whatever its variables are called.
    fn counts(&self) -> FxHashMap<u64, usize> {
        let mut counts = FxHashMap::default();
        self.statements.iter().for_each(|statement| *counts.entry(key(statement, Word::meaning)).or_default() += 1);
        counts
    }

    /// For each statement, the one of `other` that has its shape and its place.
    fn partners(&self, other: &Self) -> Vec<Option<usize>> {
        let mut partners = vec![None; self.statements.len()];
        for (_, own, others) in
            align(&self.statements, &other.statements).into_iter().filter(|step| step.0 == DiffTag::Equal)
        {
            own.zip(others).for_each(|(own, other)| partners[own] = Some(other));
        }
        partners
    }

    /// For each name, what `other` has in its place most often.
    fn spellings(&self, other: &Self, partners: &[Option<usize>]) -> FxHashMap<Name<'a>, Name<'a>> {
        let mut votes: FxHashMap<(Name<'a>, Name), usize> = FxHashMap::default();
        for (own, partner) in self.statements.iter().zip(partners) {
            let theirs = partner.iter().flat_map(|&partner| &other.statements[partner]);
            for (&(_, own), &(_, theirs)) in own.iter().zip(theirs).filter(|(own, _)| own.0.role() != Role::Syntax) {
                *votes.entry((self.text.meaning(own), other.text.meaning(theirs))).or_default() += 1;
            }
        }
        let mut votes: Vec<_> = votes.into_iter().collect();
        votes.sort_unstable_by_key(|&((own, theirs), count)| (count, own == theirs, theirs.hash));
        votes.into_iter().map(|(names, _)| names).collect()
    }
}

impl<'a> Edit<'a> {
    /// `is_reworked` tells whether the change added or removed the declaration of some name, or changed it.
    pub fn new(before: Text<'a>, after: Text<'a>, is_reworked: impl Fn(Word) -> bool) -> Self {
        let mut edit = Self {
            before: Side::new(before),
            after: Side::new(after),
            hunks: Vec::new(),
            renames: FxHashMap::default(),
        };
        // Two variables may have swapped names, which no search for single renames would see.
        if have_same_code((before.file, before.method), (after.file, after.method)) {
            return edit;
        }
        let renames = edit.renames();
        let keys = |side: &Side<'a>, renames: &FxHashMap<Name<'a>, Name<'a>>| -> Vec<Vec<Name<'a>>> {
            let spelled = |&(_, at): &(Word, usize)| {
                let name = side.text.meaning(at);
                renames.get(&name).copied().unwrap_or(name)
            };
            side.statements.iter().map(|statement| statement.iter().map(spelled).collect()).collect()
        };
        let steps = diff(&keys(&edit.before, &renames), &keys(&edit.after, &FxHashMap::default()));
        let (before, after) = (&edit.before, &edit.after);
        let renamed = |name: Name<'a>| renames.get(&name).copied().unwrap_or(name);
        let changed = steps.filter(|(tag, old, new)| {
            *tag != DiffTag::Equal && !before.essential_names(old).map(renamed).eq(after.essential_names(new))
        });
        let locals: FxHashSet<Word> = [before, after]
            .into_iter()
            .flat_map(|Side { text, .. }| {
                text.words(text.method.parameters.start..text.tokens().end)
                    .into_iter()
                    .filter(|&(_, at)| text.file.declares(at))
            })
            .map(|(word, _)| word)
            .collect();
        let hunks = changed.map(|(_, old, new)| {
            let (removed, added) = (before.words(old.clone()), after.words(new.clone()));
            let called_before: FxHashSet<Word> = removed.clone().map(|(word, _)| word).collect();
            let (removed_words, added_words) = (removed.clone().count(), added.clone().count());
            let is_shorter = 2 * added_words <= removed_words || (new.len() == 1 && old.len() > 2);
            let is_refactoring = added
                .clone()
                .any(|(word, _)| word.role() == Role::Call && is_shorter && !called_before.contains(&word))
                || added.chain(removed).any(|(word, _)| is_reworked(word) && !locals.contains(&word));
            Hunk { old, new, words: removed_words.max(added_words), is_refactoring }
        });
        (edit.hunks, edit.renames) = (hunks.collect(), renames);
        edit
    }

    /// Equal for the same edit in two copies.
    pub fn hash(&self) -> u64 {
        gram_of(self.hunks.iter().flat_map(|hunk| self.after.words(hunk.new.clone())).map(|(word, _)| word.meaning()))
    }

    /// Names that were replaced throughout, and whose declarations were too.
    fn renames(&self) -> FxHashMap<Name<'a>, Name<'a>> {
        let Self { before, after, .. } = self;
        let (old_names, new_names) = (before.names(), after.names());
        let mut renames = before.spellings(after, &before.partners(after));
        renames.retain(|old, new| old.kind == Kind::Identifier && !new_names.contains(old) && !old_names.contains(new));
        if !renames.is_empty() {
            let local = before.declared(before.text.tokens());
            let [was_declared, is_declared] = [before, after].map(|side| side.declared(side.whole_file()));
            renames.retain(|old, _| local.contains(old) || (was_declared.contains(old) && !is_declared.contains(old)));
        }
        renames
    }

    /// The hunks whose old code `copy` still has, each with its statements there. None unless they
    /// are most of the edit: a change that is mostly about what only this copy has is its own affair.
    pub fn missing_from(&self, copy: &Side<'a>, pairing: &Pairing<'a>) -> Vec<(&Hunk, Range<usize>)> {
        let words: usize = self.hunks.iter().map(|hunk| hunk.words).sum();
        let (had, has) = (self.before.counts(), copy.counts());
        let brings_closer = |Hunk { new, .. }: &Hunk| {
            let mut keys = self.after.statements[new.clone()].iter().map(|statement| key(statement, Word::meaning));
            !new.is_empty() && keys.all(|key| has.get(&key) > had.get(&key))
        };
        let unavailable = self.unavailable_in(copy, pairing);
        let would_compile = |hunk: &Hunk| {
            let mut own = self.after.words(hunk.new.clone()).filter(|&(_, at)| !is_qualified(self.after.text, at));
            !own.any(|(_, at)| unavailable.contains(&self.after.text.meaning(at)))
        };
        let fitting =
            self.hunks.iter().filter(|hunk| !hunk.is_refactoring && !brings_closer(hunk) && would_compile(hunk));
        let missing: Vec<_> = fitting.filter_map(|hunk| Some((hunk, pairing.place(&hunk.old)?))).collect();
        let missing_words: usize = missing.iter().map(|(hunk, _)| hunk.words).sum();
        let matters = || {
            let turnover = self.turnover(missing.iter().map(|&(hunk, _)| hunk));
            turnover.changes_behaviour() && !turnover.tells_apart([&self.after, copy].map(Side::title))
        };
        if 3 * missing_words >= 2 * words && matters() { missing } else { Vec::new() }
    }

    fn turnover<'h>(&self, hunks: impl Iterator<Item = &'h Hunk> + Clone) -> Turnover<'a> {
        let (known, renamed) = (self.before.names(), FxHashSet::from_iter(self.renames.values()));
        let parts = |side: &Side<'a>, statements: &Range<usize>, renames: &FxHashMap<Name<'a>, Name<'a>>| {
            let part = |(word, at): (Word, usize)| {
                let (Text { file, .. }, name) = (side.text, side.text.meaning(at));
                let is_known = known.contains(&name) || renamed.contains(&name);
                (
                    *renames.get(&name).unwrap_or(&name),
                    (Part::of(word, name.kind, file.written(at), file.declares(at), is_known), file.written(at)),
                )
            };
            side.essence(statements).map(part).collect::<Vec<_>>()
        };
        let removed = hunks.clone().flat_map(|hunk| parts(&self.before, &hunk.old, &self.renames));
        Turnover::new(
            removed.collect(),
            hunks.flat_map(|hunk| parts(&self.after, &hunk.new, &FxHashMap::default())).collect(),
        )
    }

    /// The variables and methods that the edited file had already, and for which the copy has nothing.
    fn unavailable_in(&self, copy: &Side<'a>, pairing: &Pairing<'a>) -> FxHashSet<Name<'a>> {
        let mut names = self.before.declared(self.before.whole_file());
        let (own, theirs) = (self.before.declared(self.before.text.tokens()), copy.names());
        let in_their_file = copy.declared(copy.whole_file());
        let declared_by_edit: FxHashSet<Name<'a>> =
            self.hunks.iter().flat_map(|hunk| self.after.declared(self.after.tokens(&hunk.new))).collect();
        names.retain(|name| {
            let is_theirs = theirs.contains(name) || (!own.contains(name) && in_their_file.contains(name));
            !is_theirs && !pairing.spellings.contains_key(name) && !declared_by_edit.contains(name)
        });
        names
    }
}

fn is_qualified(text: Text, token: usize) -> bool {
    text.file.kind_before(token, 1) == Some(Kind::Dot) && text.file.kind_before(token, 2) != Some(Kind::This)
}

/// A method before its edit, against a copy.
pub(super) struct Pairing<'a> {
    /// For each statement, the copy's, if that is the very same but for the names of local variables.
    held: Vec<Option<usize>>,
    spellings: FxHashMap<Name<'a>, Name<'a>>,
    statements_of_copy: usize,
}

impl<'a> Pairing<'a> {
    pub fn new(own: &Side<'a>, copy: &Side<'a>) -> Self {
        let partners = own.partners(copy);
        let mut spellings = own.spellings(copy, &partners);
        let locals = own.declared(own.text.tokens());
        spellings.retain(|name, _| locals.contains(name));
        let is_same = |(&(word, at), &(_, theirs)): (&(Word, usize), &(Word, usize))| {
            let name = own.text.meaning(at);
            spellings.get(&name).filter(|_| word.role() == Role::Variable).unwrap_or(&name)
                == &copy.text.meaning(theirs)
        };
        let held = own.statements.iter().zip(partners).map(|(statement, partner)| {
            partner.filter(|&partner| statement.iter().zip(&copy.statements[partner]).all(is_same))
        });
        Self { held: held.collect(), spellings, statements_of_copy: copy.statements.len() }
    }

    pub fn holds_all(&self) -> bool {
        self.held.iter().all(Option::is_some)
    }

    /// Where the copy has these statements; for none, where it has the two around them in a row.
    fn place(&self, old: &Range<usize>) -> Option<Range<usize>> {
        if let held @ [first, ..] = &self.held[old.clone()] {
            return Some((*first)?..held.iter().try_fold(0, |_, held| *held)? + 1);
        }
        let start = old.start.checked_sub(1).map_or(Some(0), |previous| Some(self.held[previous]? + 1))?;
        let end = self.held.get(old.end).map_or(Some(self.statements_of_copy), |next| *next)?;
        (start == end).then_some(start..end)
    }
}
