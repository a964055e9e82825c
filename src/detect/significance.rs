//! Whether an edit changes what code does, or says the same in other words, going by the words
//! that came and went. On real history most one-sided edits are of the second sort.

use heck::ToSnakeCase;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::syntax::{Kind, Role, Word};

/// An edit that brings more is a feature of its own method.
const MOST_NEW_WORDS: usize = 32;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Part {
    /// `if`, `try` and the like.
    Control,
    Jump,
    /// A comparison or a logical operator.
    Test,
    Arithmetic,
    Literal,
    Call,
    /// `equals`, which is no other way to write `==`.
    Equals,
    Type,
    Constant,
    /// A variable that the method used before.
    Variable,
    /// A variable that the edit declares, or the declaration that it removes.
    Declaration,
    Other,
}

impl Part {
    /// `is_known` tells whether the method had the word before the edit.
    pub fn of(word: Word, kind: Kind, written: &str, is_declaration: bool, is_known: bool) -> Self {
        use Kind::*;
        match (word.role(), kind) {
            (_, If | Else | For | While | Case | Try | Catch | Finally | Synchronized) => Self::Control,
            (_, Throw | Return | Break | Continue) => Self::Jump,
            (_, Equal | NotEqual | Less | LessEqual | Greater | GreaterEqual | And | Or | Bang | Question) => {
                Self::Test
            }
            (_, Plus | Minus | Star | Slash | Percent | BitAnd | BitOr | Caret | Tilde | Increment | Decrement) => {
                Self::Arithmetic
            }
            (_, PlusAssign | MinusAssign | StarAssign | SlashAssign | BitAndAssign | BitOrAssign) => Self::Arithmetic,
            (Role::Text | Role::Value, _) => Self::Literal,
            (Role::Call, _) if written == "equals" => Self::Equals,
            (Role::Call, _) if written != "toString" => Self::Call,
            (Role::Type, _) => Self::Type,
            (Role::Member, _) if written.starts_with(char::is_uppercase) => Self::Constant,
            (Role::Variable, _) if is_declaration => Self::Declaration,
            (Role::Variable, _) if is_known => Self::Variable,
            _ => Self::Other,
        }
    }
}

/// The words of an edit, less those that are on both its sides.
pub(super) struct Turnover<'a> {
    gone: Vec<Part>,
    come: Vec<Part>,
    /// Of each, as they are written.
    spellings: [Vec<&'a str>; 2],
    /// Whether the old code has an operator whose sides can change places to no effect.
    has_symmetry: bool,
    /// Whether it only takes out whole statements.
    is_deletion: bool,
}

/// A word's part, and how it is written.
type Written<'a> = (Part, &'a str);

impl<'a> Turnover<'a> {
    /// Each word comes after what tells it from others.
    pub fn new<K: std::hash::Hash + Eq + Copy>(removed: Vec<(K, Written<'a>)>, added: Vec<(K, Written<'a>)>) -> Self {
        let surplus = |own: &[(K, Written<'a>)], others: &[(K, Written)]| -> (Vec<Part>, Vec<&'a str>) {
            let mut left: FxHashMap<K, usize> = FxHashMap::default();
            others.iter().for_each(|&(word, _)| *left.entry(word).or_default() += 1);
            let mut is_matched =
                |word: &K| left.get_mut(word).and_then(|left| left.checked_sub(1).map(|rest| *left = rest)).is_some();
            own.iter().filter(|(word, _)| !is_matched(word)).map(|&(_, written)| written).unzip()
        };
        let has_symmetry = removed.iter().any(|(_, (_, written))| matches!(*written, "==" | "!=" | "++" | "--"));
        let ((gone, old), (come, new)) = (surplus(&removed, &added), surplus(&added, &removed));
        Self { gone, come, spellings: [old, new], has_symmetry, is_deletion: added.is_empty() }
    }

    /// Whether it exchanges a word that is in the name of only one of two methods, as when `post`
    /// stops calling the `get` that it was pasted from.
    pub fn tells_apart(&self, names: [String; 2]) -> bool {
        let words = |text: &str| text.to_snake_case().split('_').map(str::to_owned).collect::<FxHashSet<_>>();
        let [own, other] = names.map(|name| words(&name));
        let is_exchange = !self.gone.is_empty() && !self.come.is_empty();
        is_exchange
            && self
                .spellings
                .iter()
                .flatten()
                .flat_map(|text| words(text))
                .any(|word| own.contains(&word) != other.contains(&word))
    }

    /// A string cut in two, `10` as `1_0` or `10L`, or `x = x + y` as `x += y`.
    fn only_respells(&self) -> bool {
        let value = |written: &[&str]| -> String {
            let pieces = written.iter().filter(|text| **text != "+").map(|text| match text.strip_prefix('"') {
                Some(text) => text.strip_suffix('"').unwrap_or(text).to_owned(),
                None => text.trim_end_matches(['L', 'l']).replace('_', ""),
            });
            pieces.collect()
        };
        let [old, new] = &self.spellings;
        let is_literal = self.gone.contains(&Part::Literal) && self.come.contains(&Part::Literal);
        let is_compound = |short: &[&str], long: &[&str]| matches!((short, long), ([compound], [assign, .., operator]) if *compound == format!("{operator}{assign}"));
        (is_literal && value(old) == value(new)) || is_compound(old, new) || is_compound(new, old)
    }

    pub fn changes_behaviour(&self) -> bool {
        use Part::*;
        let (went, came) = (|part| self.gone.contains(&part), |part| self.come.contains(&part));
        if self.come.len() > MOST_NEW_WORDS || self.only_respells() {
            return false;
        }
        if self.is_deletion {
            // Checks and variables go when they are no longer needed.
            return !(went(Declaration) || went(Control) || went(Jump));
        }
        let controls = |parts: &[Part]| parts.iter().filter(|part| matches!(part, Control | Jump)).count();
        if controls(&self.come) > controls(&self.gone) || (came(Equals) && went(Test)) || (came(Jump) && went(Jump)) {
            return true;
        }
        let names_a_literal = came(Constant) && went(Literal);
        let drops_a_truth_value = went(Test) && went(Literal) && self.come == [Test];
        if came(Declaration) || went(Declaration) || went(Control) || names_a_literal || drops_a_truth_value {
            return false;
        }
        if went(Call) {
            // Any larger exchange of calls is mostly a newer way to say the same.
            return self.gone == [Call] && self.come == [Call];
        }
        if came(Call) {
            return !(went(Test) || went(Literal) || went(Constant));
        }
        let is_reordering = self.gone.is_empty() && self.come.is_empty() && !self.has_symmetry;
        let is_negation = self.gone == [Test];
        let is_exchange = [Type, Constant].into_iter().any(|part| came(part) && went(part));
        is_reordering
            || is_negation
            || is_exchange
            || went(Arithmetic)
            || [Test, Arithmetic, Literal, Variable].into_iter().any(came)
    }
}
