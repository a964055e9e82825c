//! This module finds what an edit did to a method's statements, and which parts of the edit a copy lacks.

use std::ops::Range;

use rustc_hash::FxHashSet;
use similar::DiffTag;

use super::counterpart::Renames;
use super::statement_diff::diff;
use super::token_delta::{EditedWord, TokenDelta};
use super::{Counterpart, Harmless, WorkingCode, hash_statement};
use crate::lang::{Fragment, PlacedWord, Role, Spelling, TokenKind, Word, hash_values};
use crate::site::MethodName;

/// The reason why an edit does not count as missing from a copy.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NotMissed {
    /// The edit only renames, restyles or logs.
    OnlyStyle,
    /// The edit replaces code with a call, or uses a declaration that the change added or altered.
    Refactoring,
    CopyHasItAlready,
    /// The edit uses a variable or a method that the copy lacks.
    WouldNotCompile,
    /// The copy does not have the old code that was edited.
    CopyDiffersThere,
    /// The edit exchanges a word that is in the name of only one of the two methods.
    TellsThemApart,
    Harmless(Harmless),
}

/// Statements that an edit took out, and those that it put in their place.
struct Hunk {
    old: Range<usize>,
    new: Range<usize>,
    /// The number of words on the larger side.
    words: usize,
    is_refactoring: bool,
}

/// A part of an edit that a copy lacks. Both fields are runs of [`WorkingCode`]'s statements.
#[derive(Debug, PartialEq, Eq)]
pub struct MissingHunk {
    pub in_edited: Range<usize>,
    pub in_copy: Range<usize>,
}

pub struct Edit<'a> {
    pub before: WorkingCode<'a>,
    pub after: WorkingCode<'a>,
    /// This leaves out the hunks that only rename or restyle.
    hunks: Vec<Hunk>,
    renames: Renames<'a>,
}

impl<'a> Edit<'a> {
    /// `is_reworked` tells whether the change added, removed or altered the declaration of some name.
    pub fn new(before: Fragment<'a>, after: Fragment<'a>, is_reworked: impl Fn(Word) -> bool) -> Self {
        let (before, after) = (WorkingCode::new(before), WorkingCode::new(after));
        let mut edit = Self { renames: renames(&before, &after), before, after, hunks: Vec::new() };
        // Two variables may have swapped names, which the search for renames does not see.
        if !edit.before.code.file.language().have_same_code(edit.before.code, edit.after.code) {
            edit.hunks = edit.find_hunks(is_reworked);
        }
        edit
    }

    /// Returns a hash that is equal for the same edit in two copies.
    pub fn hash(&self) -> u64 {
        let written = self.hunks.iter().flat_map(|hunk| self.after.words(&hunk.new));
        hash_values(written.map(|placed| placed.word.anonymized()))
    }

    /// Returns the hunks whose old code the copy still has.
    ///
    /// These hunks must hold two thirds of the edit's words. Otherwise the edit is mostly about code that only the
    /// edited method has, and it does not concern the copy.
    pub fn missing_from(&self, counterpart: &Counterpart<'a>) -> Result<Vec<MissingHunk>, NotMissed> {
        let (had, copy_has) = (self.before.statement_counts(), counterpart.copy.statement_counts());
        let unavailable = self.names_unavailable_in(counterpart);
        let place_in_copy = |hunk: &Hunk| {
            let mut written =
                self.after.statements[hunk.new.clone()].iter().map(|new| hash_statement(new, Word::anonymized));
            if hunk.is_refactoring {
                Err(NotMissed::Refactoring)
            } else if !hunk.new.is_empty() && written.all(|statement| copy_has.get(&statement) > had.get(&statement)) {
                Err(NotMissed::CopyHasItAlready)
            } else if self.uses_any(hunk, &unavailable) {
                Err(NotMissed::WouldNotCompile)
            } else {
                counterpart.find(&hunk.old).ok_or(NotMissed::CopyDiffersThere)
            }
        };

        let (mut fitting, mut missing) = (Vec::new(), Vec::new());
        let (mut reason, mut largest_unfit) = (NotMissed::OnlyStyle, 0);
        for hunk in &self.hunks {
            match place_in_copy(hunk) {
                Ok(in_copy) => {
                    fitting.push(hunk);
                    missing.push(MissingHunk { in_edited: hunk.new.clone(), in_copy });
                }
                Err(unfit) if hunk.words > largest_unfit => (reason, largest_unfit) = (unfit, hunk.words),
                Err(_) => {}
            }
        }
        let all_words: usize = self.hunks.iter().map(|hunk| hunk.words).sum();
        let fitting_words: usize = fitting.iter().map(|hunk| hunk.words).sum();
        if fitting.is_empty() || 3 * fitting_words < 2 * all_words {
            return Err(reason);
        }
        let delta = self.token_delta(&fitting);
        if let Some(harmless) = delta.harmless() {
            return Err(NotMissed::Harmless(harmless));
        }
        if delta.tells_apart(&title(self.after.code), &title(counterpart.copy.code)) {
            return Err(NotMissed::TellsThemApart);
        }
        Ok(missing)
    }

    /// Returns how an old word is spelled after the edit's renames.
    fn renamed(&self, old: PlacedWord) -> Spelling<'a> {
        let spelling = self.before.code.spelling(old.token);
        self.renames.get(&spelling).copied().unwrap_or(spelling)
    }

    fn find_hunks(&self, is_reworked: impl Fn(Word) -> bool) -> Vec<Hunk> {
        let Self { before, after, .. } = self;
        let old_spelling = |word: PlacedWord| self.renamed(word);
        let new_spelling = |word: PlacedWord| after.code.spelling(word.token);
        let spelled = |side: &WorkingCode, spelling: &dyn Fn(PlacedWord) -> Spelling<'a>| -> Vec<Vec<Spelling<'a>>> {
            side.statements.iter().map(|statement| statement.iter().copied().map(spelling).collect()).collect()
        };
        let locals: FxHashSet<Word> = local_variables(before.code).chain(local_variables(after.code)).collect();

        let mut hunks = Vec::new();
        for (tag, old, new) in diff(&spelled(before, &old_spelling), &spelled(after, &new_spelling)) {
            if tag == DiffTag::Equal
                || before.normalized_words(&old).map(old_spelling).eq(after.normalized_words(&new).map(new_spelling))
            {
                continue;
            }
            let removed: Vec<Word> = before.words(&old).map(|placed| placed.word).collect();
            let added: Vec<Word> = after.words(&new).map(|placed| placed.word).collect();
            let is_much_shorter = 2 * added.len() <= removed.len() || (new.len() == 1 && old.len() > 2);
            let was_there: FxHashSet<&Word> = removed.iter().collect();
            let adds_a_call = added.iter().any(|word| word.role() == Role::Call && !was_there.contains(word));
            let follows_a_rework =
                added.iter().chain(&removed).any(|word| is_reworked(*word) && !locals.contains(word));
            let is_refactoring = (is_much_shorter && adds_a_call) || follows_a_rework;
            hunks.push(Hunk { old, new, words: removed.len().max(added.len()), is_refactoring });
        }
        hunks
    }

    fn token_delta(&self, hunks: &[&Hunk]) -> TokenDelta<'a> {
        let mut known = self.before.spellings();
        known.extend(self.renames.values());
        let edited = |code: Fragment<'a>, word: PlacedWord, spelling: Spelling<'a>| EditedWord {
            spelling,
            written: code.file.written(word.token),
            class: code.file.language().edit_class(code.file, word, known.contains(&code.spelling(word.token))),
        };
        let (before, after) = (self.before.code, self.after.code);
        let (mut removed, mut added) = (Vec::new(), Vec::new());
        for hunk in hunks {
            removed
                .extend(self.before.normalized_words(&hunk.old).map(|word| edited(before, word, self.renamed(word))));
            added.extend(
                self.after.normalized_words(&hunk.new).map(|word| edited(after, word, after.spelling(word.token))),
            );
        }
        TokenDelta::new(&removed, &added, after.file.language())
    }

    /// Returns the variables and methods that the edited file had already, and for which the copy has nothing.
    fn names_unavailable_in(&self, Counterpart { copy, locals, .. }: &Counterpart<'a>) -> FxHashSet<Spelling<'a>> {
        let own_locals = self.before.declared_in_method();
        let (used_by_copy, in_copys_file) = (copy.spellings(), copy.declared_in_file());
        let declared_by_edit: FxHashSet<Spelling> =
            self.hunks.iter().flat_map(|hunk| self.after.declared_in(self.after.tokens(&hunk.new))).collect();
        let mut names = self.before.declared_in_file();
        names.retain(|name| {
            let copy_has_it =
                used_by_copy.contains(name) || (!own_locals.contains(name) && in_copys_file.contains(name));
            !copy_has_it && !locals.contains_key(name) && !declared_by_edit.contains(name)
        });
        names
    }

    /// Returns true if the hunk's new code uses one of `names`, other than as a member of another object.
    fn uses_any(&self, hunk: &Hunk, names: &FxHashSet<Spelling<'a>>) -> bool {
        let file = self.after.code.file;
        self.after.words(&hunk.new).any(|PlacedWord { token, .. }| {
            let is_qualified = file.kind_before(token, 1) == Some(TokenKind::Dot)
                && file.kind_before(token, 2) != Some(TokenKind::This);
            !is_qualified && names.contains(&file.spelling(token))
        })
    }
}

/// Finds the names that were replaced throughout, and whose declarations were too.
fn renames<'a>(before: &WorkingCode<'a>, after: &WorkingCode<'a>) -> Renames<'a> {
    let (old_names, new_names) = (before.spellings(), after.spellings());
    let mut renames = before.names_in(after, &before.partners(after));
    renames
        .retain(|old, new| old.kind == TokenKind::Identifier && !new_names.contains(old) && !old_names.contains(new));
    if !renames.is_empty() {
        let (locals, was_declared) = (before.declared_in_method(), before.declared_in_file());
        let is_declared = after.declared_in_file();
        renames.retain(|old, _| locals.contains(old) || (was_declared.contains(old) && !is_declared.contains(old)));
    }
    renames
}

fn local_variables(code: Fragment) -> impl Iterator<Item = Word> {
    let words = code.words(code.method.parameters.start..code.tokens().end);
    words.into_iter().filter(move |placed| code.file.declares(placed.token)).map(|placed| placed.word)
}

fn title(Fragment { file, method, .. }: Fragment) -> String {
    MethodName::of(file, method).qualified()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::lang::{JAVA, ParsedFile};

    const OLD: &str = "int sum = 0; for (int x : xs) { if (x > limit) sum += get(x); } return sum;";

    fn file(name: &str, body: &str) -> ParsedFile {
        JAVA.parse(format!("class A {{ int {name}(int[] xs) {{ {body} }} }}"))
    }

    fn code(file: &ParsedFile) -> Fragment<'_> {
        Fragment::whole(file, &file.methods()[0])
    }

    /// Edits `OLD` by replacing `from` with `to`, and returns what a copy with the body `copy` lacks.
    fn missing(from: &str, to: &str, copy: &str) -> Result<Vec<MissingHunk>, NotMissed> {
        let (before, after, copy) = (file("post", OLD), file("post", &OLD.replace(from, to)), file("count", copy));
        let edit = Edit::new(code(&before), code(&after), |_| false);
        edit.missing_from(&Counterpart::new(&edit.before, WorkingCode::new(code(&copy))))
    }

    #[test]
    fn a_changed_comparison_is_found_in_a_renamed_copy() {
        let copy = format!("open(); {}", OLD.replace("sum", "total"));
        assert_eq!(missing(">", ">=", &copy), Ok(vec![MissingHunk { in_edited: 2..3, in_copy: 3..4 }]));
    }

    #[test]
    fn an_added_guard_is_missing_between_its_neighbours() {
        let found = missing("int sum", "if (xs == null) return 0; int sum", OLD);
        assert_eq!(found, Ok(vec![MissingHunk { in_edited: 0..2, in_copy: 0..0 }]));
    }

    #[test]
    fn each_edit_that_is_not_missed_has_its_reason() {
        let cases = [
            ("sum", "total", OLD.to_owned(), NotMissed::OnlyStyle),
            ("return", "log.debug(\"done\"); return", OLD.to_owned(), NotMissed::OnlyStyle),
            (
                "for (int x : xs) { if (x > limit) sum += get(x); }",
                "sum = all(xs);",
                OLD.to_owned(),
                NotMissed::Refactoring,
            ),
            (">", ">=", OLD.replace('>', ">="), NotMissed::CopyHasItAlready),
            (">", ">=", OLD.replace("limit", "floor"), NotMissed::CopyDiffersThere),
            ("get(x)", "postOne(x)", OLD.to_owned(), NotMissed::TellsThemApart),
            ("= 0;", "= 0L;", OLD.to_owned(), NotMissed::Harmless(Harmless::Respelling)),
            ("if (x > limit)", "", OLD.to_owned(), NotMissed::Harmless(Harmless::RemovesACheck)),
            ("= 0;", "= NONE;", OLD.to_owned(), NotMissed::Harmless(Harmless::Restructuring)),
        ];
        for (from, to, copy, reason) in cases {
            assert_eq!(missing(from, to, &copy), Err(reason), "{from} to {to}");
        }
    }
}
