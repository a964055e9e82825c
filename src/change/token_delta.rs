//! This module decides whether an edit changes what code does, or only says the same in another way. It goes by the
//! words that the edit added and removed.
//!
//! On real history, most edits that reach only one copy are of the second sort.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::lang::{EditClass, Language, Spelling, TokenKind, sub_words};

/// An edit that adds more words than this is taken to be a new feature of that one method.
const MAX_NEW_WORDS: usize = 32;

/// The reason why an edit is not taken for a fix that a copy would need.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Harmless {
    TooLarge,
    /// The edit cuts a string in two, writes `10` as `10L`, or writes `x = x + y` as `x += y`.
    Respelling,
    /// The edit only takes out a check or a declaration, as happens when one is no longer needed.
    RemovesACheck,
    /// The edit extracts or inlines a variable, names a literal, or simplifies a condition.
    Restructuring,
    /// The edit replaces calls with other calls, which is usually a newer way to say the same.
    NewerIdiom,
    /// None of the added or removed words changes a result.
    NoEffect,
}

#[derive(Clone, Copy)]
pub(super) struct EditedWord<'a> {
    /// Words are matched by this spelling, to which the edit's renames have been applied.
    pub spelling: Spelling<'a>,
    pub written: &'a str,
    pub class: EditClass,
}

/// The words of an edit, without those that are on both of its sides.
pub(super) struct TokenDelta<'a> {
    removed: Vec<EditedWord<'a>>,
    added: Vec<EditedWord<'a>>,
    /// This is true if the old code has an operator around which words can often change order to no effect. That
    /// includes `==` and `!=`, and also `++` and `--`, since `i++` and `++i` differ only in order.
    has_symmetry: bool,
    /// This is true if the edit only takes out whole statements.
    is_deletion: bool,
    language: &'static dyn Language,
}

impl<'a> TokenDelta<'a> {
    pub fn new(old: &[EditedWord<'a>], new: &[EditedWord<'a>], language: &'static dyn Language) -> Self {
        use TokenKind::{Decrement, Equal, Increment, NotEqual};
        Self {
            removed: difference(old, new),
            added: difference(new, old),
            has_symmetry: old.iter().any(|word| matches!(word.spelling.kind, Equal | NotEqual | Increment | Decrement)),
            is_deletion: new.is_empty(),
            language,
        }
    }

    /// Returns true if the edit exchanges a word that is in the name of only one of the two methods. For example,
    /// `post` was pasted from `get`, and the edit replaces a call to `get` in it.
    pub fn tells_apart(&self, name: &str, other_name: &str) -> bool {
        let [own, other] = [name, other_name].map(|name| FxHashSet::from_iter(sub_words(name)));
        let mut edited = self.removed.iter().chain(&self.added).flat_map(|word| sub_words(word.written));
        let is_exchange = !self.removed.is_empty() && !self.added.is_empty();
        is_exchange && edited.any(|word| own.contains(&word) != other.contains(&word))
    }

    /// Returns `None` if the edit seems to change behaviour.
    pub fn harmless(&self) -> Option<Harmless> {
        use EditClass::*;
        let [removed, added] =
            [&self.removed, &self.added].map(|words| Vec::from_iter(words.iter().map(|word| word.class)));
        let (removes, adds) = (|class| removed.contains(&class), |class| added.contains(&class));
        if added.len() > MAX_NEW_WORDS {
            return Some(Harmless::TooLarge);
        }
        if (removes(Literal) && adds(Literal) && self.respells_literals()) || self.respells_an_assignment() {
            return Some(Harmless::Respelling);
        }
        if self.is_deletion {
            return (removes(Declaration) || removes(Control) || removes(Jump)).then_some(Harmless::RemovesACheck);
        }
        let branches = |classes: &[EditClass]| classes.iter().filter(|class| matches!(class, Control | Jump)).count();
        if branches(&added) > branches(&removed) || (adds(Equals) && removes(Test)) || (adds(Jump) && removes(Jump)) {
            return None;
        }
        let names_a_literal = adds(Constant) && removes(Literal);
        let drops_a_truth_value = removes(Test) && removes(Literal) && added == [Test];
        if adds(Declaration) || removes(Declaration) || removes(Control) || names_a_literal || drops_a_truth_value {
            return Some(Harmless::Restructuring);
        }
        if removes(Call) {
            let swaps_one_call = removed == [Call] && added == [Call];
            return (!swaps_one_call).then_some(Harmless::NewerIdiom);
        }
        if adds(Call) {
            return (removes(Test) || removes(Literal) || removes(Constant)).then_some(Harmless::NewerIdiom);
        }
        let reorders = removed.is_empty() && added.is_empty() && !self.has_symmetry;
        let drops_a_negation = removed == [Test];
        let exchanges_a_name = (adds(Type) && removes(Type)) || (adds(Constant) && removes(Constant));
        let computes_otherwise = removes(Arithmetic) || [Test, Arithmetic, Literal, Variable].into_iter().any(adds);
        if reorders || drops_a_negation || exchanges_a_name || computes_otherwise {
            None
        } else {
            Some(Harmless::NoEffect)
        }
    }

    fn respells_literals(&self) -> bool {
        let value = |words: &[EditedWord]| -> String {
            let pieces = words.iter().filter(|word| word.spelling.kind != TokenKind::Plus);
            pieces.map(|word| self.language.literal_value(word.written)).collect()
        };
        value(&self.removed) == value(&self.added)
    }

    fn respells_an_assignment(&self) -> bool {
        let is_short_for = |short: &[EditedWord], long: &[EditedWord]| match (short, long) {
            ([compound], [assign, .., operator]) => {
                compound.written == format!("{}{}", operator.written, assign.written)
            }
            _ => false,
        };
        is_short_for(&self.removed, &self.added) || is_short_for(&self.added, &self.removed)
    }
}

/// Returns the words of `own` that are left after each word of `others` has cancelled one equal word.
fn difference<'a>(own: &[EditedWord<'a>], others: &[EditedWord<'a>]) -> Vec<EditedWord<'a>> {
    let mut unmatched: FxHashMap<Spelling, usize> = FxHashMap::default();
    for word in others {
        *unmatched.entry(word.spelling).or_default() += 1;
    }
    let mut left = Vec::new();
    for word in own {
        match unmatched.get_mut(&word.spelling) {
            Some(count) if *count > 0 => *count -= 1,
            _ => left.push(*word),
        }
    }
    left
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::lang::{Fragment, JAVA, ParsedFile};

    fn words(file: &ParsedFile) -> Vec<EditedWord<'_>> {
        let placed = Fragment::whole(file, &file.methods()[0]).statements().concat().into_iter();
        let edited = placed.map(|word| EditedWord {
            spelling: file.spelling(word.token),
            written: file.written(word.token),
            class: JAVA.edit_class(file, word, true),
        });
        edited.collect()
    }

    fn harmless(old: &str, new: &str) -> Option<Harmless> {
        let [old, new] = [old, new].map(|body| JAVA.parse(format!("void f() {{ {body} }}")));
        TokenDelta::new(&words(&old), &words(&new), JAVA).harmless()
    }

    #[test]
    fn fixes_change_behaviour() {
        for (old, new) in [
            ("if (a < b)", "if (a <= b)"),
            ("if (a == b)", "if (a.equals(b))"),
            ("use(a);", "if (a != null) use(a);"),
            ("x = min(a, b);", "x = max(a, b);"),
            ("x = a - b;", "x = b - a;"),
            ("if (!done)", "if (done)"),
            ("stream.flush();", ""),
        ] {
            assert_eq!(harmless(old, new), None, "{new}");
        }
    }

    #[test]
    fn other_edits_are_harmless_for_a_reason() {
        let feature = "show(a, b, c);".repeat(6);
        for (old, new, reason) in [
            ("", feature.as_str(), Harmless::TooLarge),
            ("s = \"ab\";", "s = \"a\" + \"b\";", Harmless::Respelling),
            ("x = x + y;", "x += y;", Harmless::Respelling),
            ("if (a == null) return;", "", Harmless::RemovesACheck),
            ("use(a.b());", "B found = a.b(); use(found);", Harmless::Restructuring),
            ("if (list.size() == 0)", "if (list.isEmpty())", Harmless::NewerIdiom),
            ("if (a == b)", "if (b == a)", Harmless::NoEffect),
        ] {
            assert_eq!(harmless(old, new), Some(reason), "{new}");
        }
    }
}
