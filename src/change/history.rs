//! This module compares a change with its bases, to tell which code the change itself wrote.

use std::ops::Range;

use anyhow::Result;
use bstr::{BStr, BString, ByteSlice};
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::Version;
use super::freshness::Surplus;
use super::lineage::{Ancestry, trace};
use crate::config::{LeftOut, Scope};
use crate::lang::{CodeId, Role, TokenKind, Word, hash_words, language_of};
use crate::site::{MethodSite, ParseCache};
use crate::source::{Content, FileChange, RepositoryId, SourceFile};

/// An edit that writes fewer words, or less than a fifth of the method, cannot have made a clone.
const MIN_EDIT_WORDS: usize = 25;

/// A change, as it looks from each of its bases. A merge has several bases. If there is no base, all code is new.
#[derive(Default)]
pub struct History {
    bases: Vec<Base>,
}

/// A method in which only the body changed.
#[derive(Clone, Copy)]
pub struct EditedMethod<'a> {
    pub before: &'a Version,
    pub after: &'a Version,
}

#[derive(Default)]
struct Base {
    old: Vec<Version>,
    /// This holds the methods of the changed files, by path and first token.
    methods: FxHashMap<BString, FxHashMap<usize, TracedMethod>>,
    /// This lists the methods in which only the body changed, each with the position of its former self in `old`.
    edited: Vec<(usize, Version)>,
    /// These are the names of the fields that were added or removed, and of the methods that are new or have another
    /// signature.
    reworked: FxHashSet<Word>,
    /// For each file, this counts the methods that were added or edited.
    touched: FxHashMap<BString, usize>,
    added_files: FxHashSet<BString>,
}

struct TracedMethod {
    code: CodeId,
    /// This is the position of its former self among the old versions. It is `None` if the method is new.
    former: Option<usize>,
    is_unchanged: bool,
    /// This is true if the method is new, or largely rewritten.
    is_written: bool,
    /// This is true if the method is unchanged, or if only its variables were renamed.
    only_names_changed: bool,
    /// This is the result of [`Surplus::fresh_words`]. It is empty if the method is unchanged.
    fresh_words: Vec<u32>,
}

impl TracedMethod {
    fn fresh_words_in(&self, statements: &Range<usize>) -> usize {
        self.fresh_words.iter().take(statements.end).skip(statements.start).sum::<u32>() as usize
    }

    fn may_hold_new_block(&self, min_block_words: usize) -> bool {
        self.fresh_words_in(&(0..usize::MAX)) >= min_fresh_words(min_block_words)
    }
}

/// Returns how many new words a pasted block needs to count as new, which is two thirds of the smallest block.
fn min_fresh_words(min_block_words: usize) -> usize {
    2 * min_block_words / 3
}

impl History {
    /// For each base, `changes` holds the files that differ between that base and the head.
    pub fn trace(changes: &[Vec<FileChange>], files: &ParseCache, scope: &Scope) -> Result<Self> {
        Ok(Self { bases: changes.iter().map(|changes| Base::trace(changes, files, scope)).collect::<Result<_>>()? })
    }

    /// Returns the code of every method that the change wrote, or may have pasted a block into.
    pub fn written_code(&self, min_block_words: usize) -> Vec<CodeId> {
        let methods = self.bases.iter().take(1).flat_map(|base| base.methods.values()).flat_map(|file| file.values());
        let written = methods.filter(|method| method.is_written || method.may_hold_new_block(min_block_words));
        let mut codes: Vec<CodeId> = written.map(|method| method.code).collect();
        codes.sort_unstable();
        codes.dedup();
        codes
    }

    pub fn is_new(&self, site: &MethodSite) -> bool {
        self.holds_in_every_base(site, |method| method.former.is_none())
    }

    /// Returns true if the method is new, or largely rewritten.
    pub fn wrote(&self, site: &MethodSite) -> bool {
        self.holds_in_every_base(site, |method| method.is_written)
    }

    pub fn may_have_added_block(&self, site: &MethodSite, min_block_words: usize) -> bool {
        self.holds_in_every_base(site, |method| method.may_hold_new_block(min_block_words))
    }

    /// Returns true if at least half of a block is new. `words` is the size of the block.
    pub fn wrote_block(
        &self,
        site: &MethodSite,
        statements: &Range<usize>,
        words: usize,
        min_block_words: usize,
    ) -> bool {
        let needed = min_fresh_words(min_block_words).max(words / 2);
        self.holds_in_every_base(site, |method| method.fresh_words_in(statements) >= needed)
    }

    /// Returns true if some base has the method as it is now, apart from the names of its variables.
    pub fn left_alone(&self, site: &MethodSite) -> bool {
        !self.holds_in_every_base(site, |method| !method.only_names_changed)
    }

    /// Returns the edits whose new code no base had, as they look from the first base.
    pub fn edits(&self) -> Vec<EditedMethod<'_>> {
        let Some(first) = self.bases.first() else { return Vec::new() };
        let is_changed = |base: &Base, after: &Version| {
            base.method(after.file.path.as_bstr(), after.tokens.start).is_some_and(|method| !method.is_unchanged)
        };
        let own = first.edited.iter().filter(|(_, after)| self.bases.iter().all(|base| is_changed(base, after)));
        own.map(|(former, after)| EditedMethod { before: &first.old[*former], after }).collect()
    }

    /// Returns what the method was in each base. An item is `None` if the method is new, or if its file did not change.
    pub fn former_selves(&self, site: &MethodSite) -> impl Iterator<Item = Option<&Version>> {
        self.bases.iter().map(|base| Some(&base.old[base.method_at(site)?.former?]))
    }

    pub fn adds_file(&self, path: &BStr) -> bool {
        self.bases.iter().all(|base| base.added_files.contains(path))
    }

    /// Counts the methods of a file that the change added or edited.
    pub fn methods_touched(&self, path: &BStr) -> usize {
        self.bases.iter().map(|base| base.touched.get(path).copied().unwrap_or(0)).min().unwrap_or(0)
    }

    /// Returns true if the change added, removed or altered the declaration of a field or method with this name.
    pub fn reworks(&self, name: Word) -> bool {
        self.bases.iter().all(|base| base.reworked.contains(&name))
    }

    /// Returns true if the method passes `test` as seen from every base. It fails if some base has its file unchanged.
    fn holds_in_every_base(&self, site: &MethodSite, test: impl Fn(&TracedMethod) -> bool) -> bool {
        self.bases.iter().all(|base| base.method_at(site).is_some_and(&test))
    }
}

impl Base {
    fn trace(changes: &[FileChange], files: &ParseCache, scope: &Scope) -> Result<Self> {
        let traced = files_to_trace(changes, scope);
        files
            .expect(RepositoryId::SCANNED, &mut traced.iter().flat_map(|change| [change.old, change.new]).flatten())?;
        let versions = |change: &FileChange, content: Option<Content>| -> Result<Vec<Version>> {
            let Some(content) = content else { return Ok(Vec::new()) };
            let file = SourceFile::scanned(change.path.as_bstr(), content);
            Ok(files.parse(&file)?.map(|parsed| Version::all_in(&file, &parsed)).unwrap_or_default())
        };
        let sides = traced.par_iter().map(|change| Ok((versions(change, change.old)?, versions(change, change.new)?)));
        let (mut old, mut new) = (Vec::new(), Vec::new());
        for (of_old_file, of_new_file) in sides.collect::<Result<Vec<_>>>()? {
            old.extend(of_old_file);
            new.extend(of_new_file);
        }
        let added = changes.iter().filter(|change| change.old.is_none());
        Ok(Self { added_files: added.map(|change| change.path.clone()).collect(), ..Self::new(old, new) })
    }

    fn new(old: Vec<Version>, new: Vec<Version>) -> Self {
        let (ancestries, surplus) = rayon::join(|| trace(&old, &new), || Surplus::new(&old, &new));
        let mut base = Self { reworked: &field_names(&new) ^ &field_names(&old), old, ..Self::default() };
        let mut last_touched: Option<(BString, usize)> = None;
        for (ancestry, version) in ancestries.into_iter().zip(new).filter(|(_, version)| version.is_method()) {
            let path = &version.file.path;
            let former = ancestry.former.map(|former| &base.old[former]);
            let method = trace_method(&version, former, ancestry, &surplus);
            let keeps_name = former.is_some_and(|former| former.name == version.name);
            let keeps_signature = former.is_some_and(|former| former.is_called_as(&version));
            let is_unchanged = method.is_unchanged;
            base.methods.entry(path.clone()).or_default().insert(version.tokens.start, method);
            if !keeps_name || !(is_unchanged || keeps_signature) {
                base.reworked.extend(version.name);
            }
            if is_unchanged {
                continue;
            }
            // An edit in a nested method is also an edit in the method around it, which comes just before.
            let is_counted =
                last_touched.is_some_and(|(last_path, end)| last_path == *path && version.tokens.end <= end);
            if !is_counted {
                *base.touched.entry(path.clone()).or_default() += 1;
            }
            last_touched = Some((path.clone(), version.tokens.end));
            if keeps_signature && let Some(former) = ancestry.former {
                base.edited.push((former, version));
            }
        }
        base
    }

    fn method(&self, path: &BStr, first_token: usize) -> Option<&TracedMethod> {
        self.methods.get(path)?.get(&first_token)
    }

    fn method_at(&self, site: &MethodSite) -> Option<&TracedMethod> {
        self.method(site.path(), site.first_token()).filter(|_| site.file.repository == RepositoryId::SCANNED)
    }
}

fn trace_method(version: &Version, former: Option<&Version>, ancestry: Ancestry, surplus: &Surplus) -> TracedMethod {
    let is_unchanged = former.is_some_and(|former| former.id == version.id);
    let anonymized = |version: &Version| hash_words(version.code.body(), Word::anonymized);
    TracedMethod {
        code: version.id,
        former: ancestry.former,
        is_unchanged,
        is_written: former.is_none() || ancestry.fresh_words >= MIN_EDIT_WORDS.max(version.words() / 5),
        only_names_changed: former.is_some_and(|former| anonymized(former) == anonymized(version)),
        fresh_words: if is_unchanged {
            Vec::new()
        } else {
            surplus.fresh_words(&version.code, former.map(|former| &former.code))
        },
    }
}

/// Code may have moved in from a test, or from any file that is gone, so those are traced too.
/// The checked files come first, since earlier methods get the first choice of a former self.
fn files_to_trace<'a>(changes: &'a [FileChange], scope: &Scope) -> Vec<&'a FileChange> {
    let (mut traced, unchecked): (Vec<_>, Vec<_>) =
        changes.iter().partition(|change| scope.checks(change.path.as_bstr()));
    if traced.iter().any(|change| change.new.is_some()) {
        traced.extend(unchecked.into_iter().filter(|FileChange { path, old, new }| {
            let may_have_lost_code = new.is_none() || scope.left_out(path.as_bstr()) == Some(LeftOut::Test);
            old.is_some() && language_of(path.as_bstr()).is_some() && may_have_lost_code
        }));
    }
    traced
}

fn field_names(versions: &[Version]) -> FxHashSet<Word> {
    let statements =
        versions.iter().filter(|version| !version.is_method()).flat_map(|version| version.code.statements());
    let names = statements.filter_map(|words| words.split(|word| word.is(TokenKind::Assign)).next()?.last().copied());
    names.filter(|name| matches!(name.role(), Role::Member | Role::Variable)).collect()
}
