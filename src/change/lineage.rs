//! Matches each method in the changed files to its former self, in whichever file that was.

use std::hash::{BuildHasher, Hash};

use rustc_hash::{FxBuildHasher, FxHashMap};

use super::Version;
use crate::lang::{Code, Word, hash_words};

/// Of the old methods that have a statement, no more are considered, which keeps tracing linear.
const MAX_SOURCES: usize = 32;

/// Where a new version came from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Ancestry {
    /// A position among the old versions; none for a method that is new.
    pub former: Option<usize>,
    /// In statements that the former self did not have.
    pub fresh_words: usize,
}

/// The ancestry of each of `new`, from the surest evidence to the weakest. Earlier ones choose first.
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
    let rewritten =
        |(ancestry, namesake): (Ancestry, Option<usize>)| Ancestry { former: ancestry.former.or(namesake), ..ancestry };
    tracer.ancestries.into_iter().zip(tracer.namesakes).map(rewritten).collect()
}

struct Tracer<'a> {
    old: &'a [Version],
    new: &'a [Version],
    ancestries: Vec<Ancestry>,
    namesakes: Vec<Option<usize>>,
    /// For an old version that has an heir, the statements that no heir took.
    left: Vec<Option<StatementBag>>,
}

impl<'a> Tracer<'a> {
    /// Pairs untraced new versions with unclaimed old ones of the same key, one to one.
    fn pair_by<K: Hash>(&self, key: impl Fn(&'a Version) -> Option<K>) -> Vec<(usize, usize)> {
        let key = |version| key(version).map(|key| FxBuildHasher.hash_one(key));
        let mut unclaimed: FxHashMap<u64, Vec<usize>> = FxHashMap::default();
        for old in (0..self.old.len()).rev().filter(|&old| self.left[old].is_none()) {
            if let Some(key) = key(&self.old[old]) {
                unclaimed.entry(key).or_default().push(old);
            }
        }
        let pair = |new: usize| Some((unclaimed.get_mut(&key(&self.new[new])?)?.pop()?, new));
        self.untraced().into_iter().filter_map(pair).collect()
    }

    fn untraced(&self) -> Vec<usize> {
        (0..self.new.len()).filter(|&new| self.ancestries[new].former.is_none()).collect()
    }

    fn keep_where_equal<K: Hash>(&mut self, key: impl Fn(&'a Version) -> Option<K>) {
        for (old, new) in self.pair_by(key) {
            self.inherit(old, new, StatementBag::default(), self.new[new].words());
        }
    }

    /// A method that kept its name but lost its code leaves that code to whichever method has it now.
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

    /// A nested method's statements are also those of the method around it. They must neither be
    /// inherited twice, nor count as new when a lambda has become a class.
    fn follow_enclosing(&mut self) {
        for (nested, version) in self.old.iter().enumerate() {
            if let Some(around) =
                version.enclosing.map(|distance| nested - distance).filter(|_| self.left[nested].is_some())
            {
                let left = self.left[around].get_or_insert_with(|| StatementBag::of(&self.old[around].code, Word::api));
                left.take(&StatementBag::of(&version.code, Word::api));
            }
        }
        for new in self.untraced() {
            let around = self.new[new].enclosing.map(|distance| self.ancestries[new - distance]);
            if let Some(around) = around.filter(|around| 2 * around.fresh_words < self.new[new].words()) {
                self.ancestries[new] = around;
            }
        }
    }

    /// Traces a method to the old one that lost half or more of its statements.
    fn follow_statements(&mut self) {
        let left = |(version, left): (&Version, &Option<StatementBag>)| {
            left.clone().unwrap_or_else(|| StatementBag::of(&version.code, Word::api))
        };
        let mut pool = Pool::new(self.old.iter().zip(&self.left).map(left).collect());
        for new in self.untraced() {
            let wanted = StatementBag::of(&self.new[new].code, Word::api);
            if let Some((old, inherited)) = pool.take_best(&wanted, self.new[new].words().div_ceil(2)) {
                self.inherit(old, new, StatementBag::default(), inherited);
            }
        }
    }

    /// Traces a method that was renamed along with what it calls to one that is gone without an heir.
    fn follow_shapes(&mut self) {
        let gone = |(version, left): (&Version, &Option<StatementBag>)| match left {
            None => StatementBag::of(&version.code, Word::shape),
            Some(_) => StatementBag::default(),
        };
        let mut pool = Pool::new(self.old.iter().zip(&self.left).map(gone).collect());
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

/// The statements that each old version has left to give.
struct Pool {
    left: Vec<StatementBag>,
    holders: FxHashMap<u64, Vec<usize>>,
}

impl Pool {
    fn new(left: Vec<StatementBag>) -> Self {
        let mut holders: FxHashMap<u64, Vec<usize>> = FxHashMap::default();
        for (old, statements) in left.iter().enumerate() {
            for &statement in statements.0.keys() {
                holders.entry(statement).or_default().push(old);
            }
        }
        Self { left, holders }
    }

    /// Takes from the version that has the most of `wanted`, if that is `least` words or more.
    fn take_best(&mut self, wanted: &StatementBag, least: usize) -> Option<(usize, usize)> {
        let mut offers: FxHashMap<usize, usize> = FxHashMap::default();
        for (statement, &words) in &wanted.0 {
            let Some(holders) = self.holders.get_mut(statement) else { continue };
            let left_in = |old: usize| self.left[old].0[statement];
            while holders.pop_if(|old| left_in(*old) == 0).is_some() {}
            for &old in holders.iter().rev().take(MAX_SOURCES) {
                *offers.entry(old).or_default() += words.min(left_in(old));
            }
        }
        let (old, _) =
            offers.into_iter().filter(|&(_, words)| words >= least).max_by_key(|&(old, words)| (words, old))?;
        Some((old, self.left[old].take(wanted)))
    }
}

/// For each distinct statement, the words of all its repeats.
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::lang::JAVA;
    use crate::source::{Content, SourceFile};

    const WORK: &str = "var rows = load(path); rows.sort(byDate()); for (Row row : rows) print(row.title(), width);";
    const OTHER: &str = "while (queue.peek() != null) { total += queue.poll().weight * 2; } return;";

    /// Each file is a class's name and its members.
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
