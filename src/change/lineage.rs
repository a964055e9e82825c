//! This module matches each method in the changed files to its former self, which may have been in another file.

use std::hash::{BuildHasher, Hash};

use rustc_hash::{FxBuildHasher, FxHashMap};

use super::Version;
use crate::lang::{Code, Word, hash_words};

/// At most this many old methods are considered as the source of one statement, which keeps tracing linear.
const MAX_SOURCES: usize = 32;

/// The origin of a new version.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Ancestry {
    /// This is the position of the former self among the old versions. It is `None` if the method is new.
    pub former: Option<usize>,
    /// This counts the words in the statements that the former self did not have.
    pub fresh_words: usize,
}

/// Returns the ancestry of each version in `new`. The surest evidence is tried first, and the weakest last. If two new
/// versions fit the same old one, the one that comes first in `new` gets it.
pub(super) fn trace(old: &[Version], new: &[Version]) -> Vec<Ancestry> {
    let mut tracer = Tracer {
        old,
        new,
        ancestries: new.iter().map(|version| Ancestry { former: None, fresh_words: version.words() }).collect(),
        namesakes: vec![None; new.len()],
        left: old.iter().map(|_| None).collect(),
    };
    tracer.keep_where_equal(|version| Some((&version.file.path, version.identity, version.id)));
    tracer.keep_where_equal(|version| Some((version.identity, version.id)));
    // Anonymous classes are numbered, so a new one shifts the identities of those after it.
    tracer.keep_where_equal(|version| version.enclosing.map(|_| (&version.file.path, version.id)));
    tracer.follow_namesakes(|version| Some((&version.file.path, version.identity)));
    tracer.follow_namesakes(|version| Some(version.identity));
    tracer.keep_where_equal(|version| Some(version.id));
    tracer.keep_where_equal(|version| Some(hash_words(version.code.body(), Word::shape)));
    if !tracer.untraced().is_empty() {
        tracer.follow_enclosing();
        tracer.follow_statements();
        tracer.follow_shapes();
    }
    // A method whose code could not be traced is a rewrite of the old method with its name, if there is one.
    for (ancestry, namesake) in tracer.ancestries.iter_mut().zip(tracer.namesakes) {
        ancestry.former = ancestry.former.or(namesake);
    }
    tracer.ancestries
}

struct Tracer<'a> {
    old: &'a [Version],
    new: &'a [Version],
    ancestries: Vec<Ancestry>,
    namesakes: Vec<Option<usize>>,
    /// For each old version, this holds the statements that no new version has inherited. It is `None` until a new
    /// version claims the old one.
    left: Vec<Option<StatementBag>>,
}

impl<'a> Tracer<'a> {
    /// Pairs each untraced new version with an unclaimed old one that has the same key. No version is paired twice.
    fn pair_by<K: Hash>(&self, key: impl Fn(&'a Version) -> Option<K>) -> Vec<(usize, usize)> {
        let key = |version| key(version).map(|key| FxBuildHasher.hash_one(key));
        let mut unclaimed: FxHashMap<u64, Vec<usize>> = FxHashMap::default();
        for old in (0..self.old.len()).rev().filter(|&old| self.left[old].is_none()) {
            if let Some(key) = key(&self.old[old]) {
                unclaimed.entry(key).or_default().push(old);
            }
        }
        let mut pairs = Vec::new();
        for new in self.untraced() {
            let Some(key) = key(&self.new[new]) else { continue };
            if let Some(old) = unclaimed.get_mut(&key).and_then(Vec::pop) {
                pairs.push((old, new));
            }
        }
        pairs
    }

    fn untraced(&self) -> Vec<usize> {
        (0..self.new.len()).filter(|&new| self.ancestries[new].former.is_none()).collect()
    }

    fn keep_where_equal<K: Hash>(&mut self, key: impl Fn(&'a Version) -> Option<K>) {
        for (old, new) in self.pair_by(key) {
            self.inherit(old, new, StatementBag::default(), self.new[new].words());
        }
    }

    /// Traces methods to the old ones with the same name. If a method kept its name but lost its code, that code stays
    /// free for whichever method has it now.
    fn follow_namesakes<K: Hash>(&mut self, key: impl Fn(&'a Version) -> Option<K>) {
        for (old, new) in self.pair_by(key) {
            self.namesakes[new].get_or_insert(old);
            let (before, after) = (&self.old[old].code, &self.new[new].code);
            let mut left = StatementBag::of(before, Word::api);
            let inherited = left.take(&StatementBag::of(after, Word::api));
            if hash_words(before.body(), Word::shape) == hash_words(after.body(), Word::shape) {
                self.inherit(old, new, StatementBag::default(), inherited);
            } else if 2 * inherited >= before.body().len().min(after.body().len()) {
                self.inherit(old, new, left, inherited);
            }
        }
    }

    /// Handles nested methods, whose statements also belong to the method around them. Those statements must not be
    /// inherited twice, and they must not count as new when a lambda has become a class.
    fn follow_enclosing(&mut self) {
        for (nested, version) in self.old.iter().enumerate() {
            if let Some(distance) = version.enclosing
                && self.left[nested].is_some()
            {
                let around = nested - distance;
                let left = self.left[around].get_or_insert_with(|| StatementBag::of(&self.old[around].code, Word::api));
                left.take(&StatementBag::of(&version.code, Word::api));
            }
        }
        for new in self.untraced() {
            let Some(distance) = self.new[new].enclosing else { continue };
            let around = self.ancestries[new - distance];
            if 2 * around.fresh_words < self.new[new].words() {
                self.ancestries[new] = around;
            }
        }
    }

    /// Traces a new method to an old one that lost at least half of the statements that the new one has.
    fn follow_statements(&mut self) {
        let left = |(version, left): (&Version, &Option<StatementBag>)| {
            left.clone().unwrap_or_else(|| StatementBag::of(&version.code, Word::api))
        };
        let mut pool = OldStatements::new(self.old.iter().zip(&self.left).map(left).collect());
        for new in self.untraced() {
            let wanted = StatementBag::of(&self.new[new].code, Word::api);
            if let Some((old, inherited)) = pool.take_best(&wanted, self.new[new].words().div_ceil(2)) {
                self.inherit(old, new, StatementBag::default(), inherited);
            }
        }
    }

    /// Traces a method that was renamed, along with what it calls, to an old method that nothing has claimed.
    fn follow_shapes(&mut self) {
        let gone = |(version, left): (&Version, &Option<StatementBag>)| match left {
            None => StatementBag::of(&version.code, Word::shape),
            Some(_) => StatementBag::default(),
        };
        let mut pool = OldStatements::new(self.old.iter().zip(&self.left).map(gone).collect());
        for new in self.untraced() {
            let wanted = StatementBag::of(&self.new[new].code, Word::shape);
            if let Some((old, _)) = pool.take_best(&wanted, (2 * self.new[new].words()).div_ceil(3)) {
                self.ancestries[new].former = Some(old);
            }
        }
    }

    fn inherit(&mut self, old: usize, new: usize, left: StatementBag, inherited: usize) {
        self.left[old] = Some(left);
        self.ancestries[new] = Ancestry { former: Some(old), fresh_words: self.new[new].words() - inherited };
    }
}

/// The statements of each old version that can still be inherited.
struct OldStatements {
    left: Vec<StatementBag>,
    /// For each statement, this lists the old versions that have it.
    sources: FxHashMap<u64, Vec<usize>>,
}

impl OldStatements {
    fn new(left: Vec<StatementBag>) -> Self {
        let mut sources: FxHashMap<u64, Vec<usize>> = FxHashMap::default();
        for (old, statements) in left.iter().enumerate() {
            for &statement in statements.0.keys() {
                sources.entry(statement).or_default().push(old);
            }
        }
        Self { left, sources }
    }

    /// Finds the old version that has the most of `wanted`, and takes those statements from it if they have at least
    /// `min_words` words. Returns the version's position and the number of words taken.
    fn take_best(&mut self, wanted: &StatementBag, min_words: usize) -> Option<(usize, usize)> {
        let mut offers: FxHashMap<usize, usize> = FxHashMap::default();
        for (statement, &words) in &wanted.0 {
            let Some(sources) = self.sources.get_mut(statement) else { continue };
            let left_in = |old: usize| self.left[old].0[statement];
            while sources.pop_if(|old| left_in(*old) == 0).is_some() {}
            for &old in sources.iter().rev().take(MAX_SOURCES) {
                *offers.entry(old).or_default() += words.min(left_in(old));
            }
        }
        let (old, _) =
            offers.into_iter().filter(|&(_, words)| words >= min_words).max_by_key(|&(old, words)| (words, old))?;
        Some((old, self.left[old].take(wanted)))
    }
}

/// A map from the hash of each distinct statement to its number of words, summed over all its repeats.
#[derive(Clone, Default)]
struct StatementBag(FxHashMap<u64, usize>);

impl StatementBag {
    fn of(code: &Code, view: fn(Word) -> u32) -> Self {
        let mut statements = FxHashMap::default();
        for statement in code.statements() {
            *statements.entry(hash_words(statement, view)).or_default() += statement.len();
        }
        Self(statements)
    }

    /// Removes the statements that `wanted` also has, and returns how many words were removed.
    fn take(&mut self, wanted: &Self) -> usize {
        let mut total = 0;
        for (statement, &words) in &wanted.0 {
            if let Some(left) = self.0.get_mut(statement) {
                let taken = words.min(*left);
                *left -= taken;
                total += taken;
            }
        }
        total
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::lang::JAVA;
    use crate::source::{Content, SourceFile};

    const WORK: &str = "var rows = load(path); rows.sort(byDate()); for (Row row : rows) print(row.title(), width);";
    const OTHER: &str = "while (queue.peek() != null) { total += queue.poll().weight * 2; } return;";

    /// Each file is given as a class's name and its members.
    fn versions(files: &[(&str, String)]) -> Vec<Version> {
        let of_file = |(class, members): &(&str, String)| {
            let file = SourceFile::scanned(format!("{class}.java").as_str().into(), Content::OnDisk);
            Version::all_in(&file, &JAVA.parse(format!("class {class} {{ {members} }}")))
        };
        files.iter().flat_map(of_file).filter(Version::is_method).collect()
    }

    fn formers(old: &[(&str, String)], new: &[(&str, String)]) -> Vec<Option<usize>> {
        trace(&versions(old), &versions(new)).iter().map(|ancestry| ancestry.former).collect()
    }

    fn method(name: &str, body: &str) -> String {
        format!("void {name}() {{ {body} }}")
    }

    #[test]
    fn a_moved_and_renamed_method_keeps_its_former_self() {
        let moved = method("g", &format!("{WORK} done();"));
        assert_eq!(formers(&[("A", method("f", WORK))], &[("B", moved)]), [Some(0)]);
    }

    #[test]
    fn old_code_is_inherited_once_so_that_a_copy_is_new() {
        let new = [("B", method("f", WORK)), ("A", method("f", WORK))];
        assert_eq!(formers(&[("A", method("f", WORK))], &new), [None, Some(0)]);
    }

    #[test]
    fn an_extracted_method_comes_from_the_one_that_lost_its_statements() {
        let old = method("f", &format!("{OTHER} {WORK}"));
        let new = method("f", &format!("{OTHER} g();")) + &method("g", WORK);
        assert_eq!(formers(&[("A", old)], &[("A", new)]), [Some(0), Some(0)]);
    }

    #[test]
    fn a_method_that_was_pasted_over_keeps_its_name_and_has_only_fresh_words() {
        let new = versions(&[("A", method("f", OTHER))]);
        let ancestry = trace(&versions(&[("A", method("f", WORK))]), &new);
        assert_eq!(ancestry, [Ancestry { former: Some(0), fresh_words: new[0].words() }]);
    }
}
