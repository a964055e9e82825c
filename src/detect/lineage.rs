//! Matches each method in the changed files to its former self, in whichever file that was.

use std::hash::{BuildHasher, Hash};

use bstr::{BStr, BString};
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::index::CodeId;
use crate::scope::MAX_DEPTH;
use crate::syntax::{Code, JavaFile, Word, gram};

/// Of the old methods that have a statement, no more are considered, which keeps tracing linear.
const MOST_SOURCES: usize = 32;

/// A method on one side of the change, however small.
pub(super) struct Version {
    pub path: BString,
    pub first_token: u32,
    pub code: Code,
    pub id: CodeId,
    identity: u64,
    nested: bool,
}

impl Version {
    pub fn all_in(path: &BStr, file: &JavaFile) -> Vec<Self> {
        let methods = file.methods().iter().zip(file.identities()).filter(|(method, _)| method.depth <= MAX_DEPTH);
        methods
            .map(|(method, identity)| {
                let code = Code::of(file, method);
                let first_token = method.tokens.start as u32;
                Self {
                    path: path.to_owned(),
                    first_token,
                    id: CodeId::of(&code),
                    code,
                    identity,
                    nested: method.depth > 0,
                }
            })
            .collect()
    }
}

/// Where a new version came from. The numbers are positions among the old versions.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Origin {
    New,
    /// Every statement was there before: untouched, moved, renamed or extracted.
    Kept(usize),
    Edited(usize),
}

/// The origin of each of `new`, from the surest evidence to the weakest.
pub(super) fn trace(old: &[Version], new: &[Version]) -> Vec<Origin> {
    let mut tracer = Tracer {
        old,
        new,
        origins: vec![Origin::New; new.len()],
        namesakes: vec![None; new.len()],
        fates: old.iter().map(|_| Fate::Unclaimed).collect(),
    };
    tracer.keep_where_equal(|version| Some((&version.path, version.identity, version.id)));
    tracer.keep_where_equal(|version| Some((version.identity, version.id)));
    // Anonymous classes are numbered, so a new one shifts the identities of those after it.
    tracer.keep_where_equal(|version| version.nested.then_some((&version.path, version.id)));
    tracer.follow_namesakes(|version| Some((&version.path, version.identity)));
    tracer.follow_namesakes(|version| Some(version.identity));
    tracer.keep_where_equal(|version| Some(version.id));
    tracer.keep_where_equal(|version| Some(gram(version.code.body(), Word::shape)));
    tracer.follow_statements();

    let rewritten = |(origin, namesake): (Origin, Option<usize>)| match (origin, namesake) {
        (Origin::New, Some(namesake)) => Origin::Edited(namesake),
        _ => origin,
    };
    tracer.origins.into_iter().zip(tracer.namesakes).map(rewritten).collect()
}

enum Fate {
    Unclaimed,
    /// It lives on, but for these statements, which may have moved to another method.
    Edited(Statements),
    Kept,
}

struct Tracer<'a> {
    old: &'a [Version],
    new: &'a [Version],
    origins: Vec<Origin>,
    namesakes: Vec<Option<usize>>,
    fates: Vec<Fate>,
}

impl<'a> Tracer<'a> {
    /// Pairs untraced new versions with unclaimed old ones of the same key, one to one.
    fn pair_by<K: Hash>(&self, key: impl Fn(&'a Version) -> Option<K>) -> Vec<(usize, usize)> {
        let key = |version| key(version).map(|key| FxBuildHasher.hash_one(key));
        let mut unclaimed: FxHashMap<u64, Vec<usize>> = FxHashMap::default();
        for (number, version) in self.old.iter().enumerate().rev() {
            if matches!(self.fates[number], Fate::Unclaimed)
                && let Some(key) = key(version)
            {
                unclaimed.entry(key).or_default().push(number);
            }
        }
        let pair = |new: usize| Some((unclaimed.get_mut(&key(&self.new[new])?)?.pop()?, new));
        self.untraced().into_iter().filter_map(pair).collect()
    }

    fn untraced(&self) -> Vec<usize> {
        (0..self.new.len()).filter(|&new| self.origins[new] == Origin::New).collect()
    }

    fn keep_where_equal<K: Hash>(&mut self, key: impl Fn(&'a Version) -> Option<K>) {
        for (old, new) in self.pair_by(key) {
            self.fates[old] = Fate::Kept;
            self.origins[new] = Origin::Kept(old);
        }
    }

    /// A method that kept its name but lost its code leaves that code to whichever method has it now.
    fn follow_namesakes<K: Hash>(&mut self, key: impl Fn(&'a Version) -> Option<K>) {
        for (old, new) in self.pair_by(key) {
            self.namesakes[new].get_or_insert(old);
            let (before, after) = (&self.old[old].code, &self.new[new].code);
            let mut left = Statements::of(before);
            let inherited = left.take(&Statements::of(after));
            if gram(before.body(), Word::shape) == gram(after.body(), Word::shape) && inherited < after.body().len() {
                (self.fates[old], self.origins[new]) = (Fate::Kept, Origin::Edited(old));
            } else if 2 * inherited >= before.body().len().min(after.body().len()) {
                self.inherit(old, new, left, inherited);
            }
        }
    }

    /// Traces a method to the old one that lost half or more of its statements.
    fn follow_statements(&mut self) {
        let untraced = self.untraced();
        if untraced.is_empty() {
            return;
        }
        let mut sources: FxHashMap<u64, Vec<usize>> = FxHashMap::default();
        for (old, fate) in self.fates.iter_mut().enumerate() {
            if matches!(fate, Fate::Unclaimed) {
                *fate = Fate::Edited(Statements::of(&self.old[old].code));
            }
            let Fate::Edited(left) = fate else { continue };
            for (&statement, _) in left.0.iter().filter(|&(_, &words)| words > 0) {
                sources.entry(statement).or_default().push(old);
            }
        }
        for new in untraced {
            let wanted = Statements::of(&self.new[new].code);
            let mut offers: FxHashMap<usize, usize> = FxHashMap::default();
            for (statement, &words) in &wanted.0 {
                let Some(holders) = sources.get_mut(statement) else { continue };
                let left_in = |old: usize| self.fates[old].words_left(*statement);
                while holders.pop_if(|old| left_in(*old) == 0).is_some() {}
                for &old in holders.iter().rev().take(MOST_SOURCES) {
                    *offers.entry(old).or_default() += words.min(left_in(old));
                }
            }
            if let Some((old, words)) = offers.into_iter().max_by_key(|&(old, words)| (words, old))
                && 2 * words >= self.new[new].code.body().len()
                && let Fate::Edited(mut left) = std::mem::replace(&mut self.fates[old], Fate::Kept)
            {
                let inherited = left.take(&wanted);
                self.inherit(old, new, left, inherited);
            }
        }
    }

    fn inherit(&mut self, old: usize, new: usize, left: Statements, inherited: usize) {
        self.fates[old] = Fate::Edited(left);
        let wrote_nothing = inherited == self.new[new].code.body().len();
        self.origins[new] = if wrote_nothing { Origin::Kept(old) } else { Origin::Edited(old) };
    }
}

impl Fate {
    fn words_left(&self, statement: u64) -> usize {
        match self {
            Self::Edited(left) => left.0.get(&statement).copied().unwrap_or(0),
            Self::Unclaimed | Self::Kept => 0,
        }
    }
}

/// For each statement, told apart by shape and by called and type names, the words of all its repeats.
struct Statements(FxHashMap<u64, usize>);

impl Statements {
    fn of(code: &Code) -> Self {
        let mut statements = FxHashMap::default();
        for statement in code.statements() {
            *statements.entry(gram(statement, Word::api)).or_default() += statement.len();
        }
        Self(statements)
    }

    /// Removes what `wanted` has too, and returns how many words that was.
    fn take(&mut self, wanted: &Self) -> usize {
        let taken = wanted.0.iter().filter_map(|(statement, &words)| {
            let left = self.0.get_mut(statement)?;
            let taken = words.min(*left);
            *left -= taken;
            Some(taken)
        });
        taken.sum()
    }
}
