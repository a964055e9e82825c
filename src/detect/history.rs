//! What the bases of a change had, and so which duplication is the change's own.

use std::ops::Range;
use std::sync::OnceLock;

use anyhow::Result;
use bstr::{BString, ByteSlice};
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::freshness::Surplus;
use super::lineage::{Origin, trace};
use super::version::Version;
use super::{Detector, sketch};
use crate::index::{Damaged, Index};
use crate::model::{Bag, Sketch};
use crate::scope::{LeftOut, Scope, is_java};
use crate::site::{CodeId, Site};
use crate::snapshot::{FileChange, Files};
use crate::syntax::{Code, Kind, Method, Role, Word, gram};

/// An edit is blamed for a clone only if it makes the shared code grow by this factor. Otherwise a
/// line added to one of two look-alikes could tip them over the threshold.
const BLAMED_GROWTH: f32 = 1.5;
/// An edit that writes fewer words, or less than a fifth of the method, cannot have made a clone.
const LEAST_BLAMED_WORDS: usize = 25;
/// Two stubs are alike, and still no old clone.
const LEAST_OLD_CLONE_WORDS: usize = 20;

/// With no bases, everything is new.
#[derive(Default)]
pub struct History {
    bases: Vec<Base>,
}

#[derive(Default)]
struct Base {
    old: Vec<Version>,
    sketches: Vec<OnceLock<Sketch>>,
    /// By path and first token. A method that is absent stands in a file that did not change.
    origins: FxHashMap<BString, FxHashMap<usize, Traced>>,
    /// The methods whose body alone changed, each after the position of its former self.
    edited: Vec<(usize, Version)>,
    /// The names of the fields that came or went, and of the methods that are new or have another signature.
    reworked: FxHashSet<Word>,
    touched: FxHashMap<BString, usize>,
    added_files: FxHashSet<BString>,
}

struct Traced {
    code: CodeId,
    former: Option<usize>,
    is_written: bool,
    /// Or nothing at all; the names are those of variables.
    only_names_changed: bool,
    /// See [`Surplus::fresh_words`]; empty if the code is as it was.
    fresh_words: Vec<u32>,
}

impl Traced {
    /// Whether enough of these statements is new to make up most of the least block.
    fn has_added(&self, statements: Range<usize>, least_block: usize, least_words: usize) -> bool {
        let fresh: u32 = self.fresh_words.iter().take(statements.end).skip(statements.start).sum();
        fresh as usize >= least_words.max(2 * least_block / 3)
    }

    fn may_host(&self, least_block: usize) -> bool {
        self.has_added(0..usize::MAX, least_block, 0)
    }
}

/// A method in the head, with its sketch.
pub(super) type Side<'a> = (&'a Site, &'a Sketch);

impl History {
    /// `changes` holds, for each base, what differs from it to the head.
    pub fn trace(changes: &[Vec<FileChange>], files: &dyn Files, scope: &Scope) -> Result<Self> {
        Ok(Self { bases: changes.iter().map(|changes| Base::trace(changes, files, scope)).collect::<Result<_>>()? })
    }

    /// Holds the code of every method that the change wrote, or may have pasted a block into.
    pub(super) fn written_code(&self, least_block: usize) -> Vec<CodeId> {
        let traced = self.bases.iter().take(1).flat_map(|base| base.origins.values()).flat_map(|file| file.values());
        let mut codes: Vec<CodeId> = traced
            .filter(|traced| traced.is_written || traced.may_host(least_block))
            .map(|traced| traced.code)
            .collect();
        codes.sort_unstable();
        codes.dedup();
        codes
    }

    pub(super) fn may_host(&self, site: &Site, least_block: usize) -> bool {
        self.bases.iter().all(|base| base.origin(site).is_some_and(|origin| origin.may_host(least_block)))
    }

    /// Whether most of a block of so many `words` is new, compared with every base.
    pub(super) fn wrote_block(&self, site: &Site, statements: &Range<usize>, words: usize, least_block: usize) -> bool {
        let is_fresh = |origin: &Traced| origin.has_added(statements.clone(), least_block, words / 2);
        self.bases.iter().all(|base| base.origin(site).is_some_and(is_fresh))
    }

    /// The methods whose code no base had, each after its former self in the first.
    pub(super) fn edits(&self) -> Vec<(&Version, &Version)> {
        let Some(first) = self.bases.first() else { return Vec::new() };
        let is_own = |new: &Version| {
            self.bases
                .iter()
                .all(|base| base.traced(&new.path, new.tokens.start).is_some_and(|origin| !base.kept(origin)))
        };
        first.edited.iter().filter(|(_, new)| is_own(new)).map(|(old, new)| (&first.old[*old], new)).collect()
    }

    pub(super) fn adds_file(&self, path: &BString) -> bool {
        self.bases.iter().all(|base| base.added_files.contains(path))
    }

    /// How many of a file's methods the change added or edited.
    pub(super) fn methods_touched(&self, path: &BString) -> usize {
        let touched = |base: &Base| base.touched.get(path).copied().unwrap_or(0);
        self.bases.iter().map(touched).min().unwrap_or(0)
    }

    /// Whether some base has the method as it is now, but for its variables' names.
    pub(super) fn left_alone(&self, site: &Site) -> bool {
        self.bases.iter().any(|base| base.origin(site).is_none_or(|origin| origin.only_names_changed))
    }

    pub(super) fn reworks(&self, name: Word) -> bool {
        self.bases.iter().all(|base| base.reworked.contains(&name))
    }

    /// Whether the method is new or largely rewritten, compared with every base.
    pub(super) fn wrote(&self, site: &Site) -> bool {
        self.bases.iter().all(|base| base.origin(site).is_some_and(|origin| origin.is_written))
    }

    pub(super) fn is_new(&self, site: &Site) -> bool {
        self.bases.iter().all(|base| base.origin(site).is_some_and(|origin| origin.former.is_none()))
    }

    /// In the first base.
    pub(super) fn former_code(&self, path: &BString, method: &Method) -> Option<&Code> {
        let base = self.bases.first()?;
        Some(&base.old[base.traced(path, method.tokens.start)?.former?].code)
    }

    /// Equal for two methods that were the same in every base.
    pub(super) fn past(&self, site: &Site) -> Vec<Option<CodeId>> {
        self.bases.iter().map(|base| base.former(site).map(|old| base.old[old].id)).collect()
    }

    /// Whether it is the change to `subject` that made it a clone of `other`.
    pub(super) fn blames(&self, subject: Side, other: Side, detector: &Detector) -> Result<bool> {
        let Detector { index, model, .. } = *detector;
        for base in &self.bases {
            let Some(former) = base.former(subject.0) else { continue };
            let other_former = base.former(other.0);
            let before =
                (base.sketch(former, index)?, other_former.map_or(Ok(other.1), |old| base.sketch(old, index))?);
            let was_clone = || -> Result<bool> {
                Ok(before.0.words().min(before.1.words()) >= LEAST_OLD_CLONE_WORDS
                    && model.is_clone(model.score(&[before])?[0].best()))
            };
            let grew = shared_code(subject.1, other.1) >= BLAMED_GROWTH * shared_code(before.0, before.1);
            if other_former == Some(former) || !grew || was_clone()? {
                return Ok(false);
            }
        }
        Ok(true)
    }
}

/// The names of the fields and constants.
fn fields(versions: &[Version]) -> FxHashSet<Word> {
    let statements =
        versions.iter().filter(|version| version.tokens.is_empty()).flat_map(|version| version.code.statements());
    let names = statements.filter_map(|words| words.split(|word| word.is(Kind::Assign)).next()?.last().copied());
    names.filter(|name| matches!(name.role(), Role::Member | Role::Variable)).collect()
}

fn shared_code(a: &Sketch, b: &Sketch) -> f32 {
    let shared = a.shared(b);
    (shared.count(Bag::ShapeGrams) + shared.count(Bag::ApiGrams)) as f32
}

impl Base {
    fn trace(changes: &[FileChange], files: &dyn Files, scope: &Scope) -> Result<Self> {
        let versions = |change: &FileChange, content| -> Result<Vec<Version>> {
            let Some(content) = content else { return Ok(Vec::new()) };
            let path = change.path.as_bstr();
            Ok(files.parse(path, content)?.map(|file| Version::all_in(path, content, &file)).unwrap_or_default())
        };
        // Code may have moved in from a test, or from any file that is gone. What is checked inherits first.
        let (mut traced, unchecked): (Vec<_>, Vec<_>) =
            changes.iter().partition(|change| scope.checks(change.path.as_bstr()));
        if traced.iter().any(|change| change.new.is_some()) {
            traced.extend(unchecked.into_iter().filter(|FileChange { path, old, new }| {
                old.is_some()
                    && is_java(path.as_bstr())
                    && (new.is_none() || scope.left_out(path.as_bstr()) == Some(LeftOut::Test))
            }));
        }
        files.expect(&mut traced.iter().flat_map(|change| [change.old, change.new]).flatten())?;
        let sides = traced.par_iter().map(|change| Ok((versions(change, change.old)?, versions(change, change.new)?)));
        let (old, new): (Vec<_>, Vec<_>) = sides.collect::<Result<Vec<_>>>()?.into_iter().unzip();
        let [old, new] = [old, new].map(|files: Vec<Vec<Version>>| files.into_iter().flatten().collect::<Vec<_>>());

        let added_files =
            changes.iter().filter(|change| change.old.is_none()).map(|change| change.path.clone()).collect();
        Ok(Self { added_files, ..Self::new(old, new) })
    }

    fn new(old: Vec<Version>, new: Vec<Version>) -> Self {
        let (origins, surplus) = rayon::join(|| trace(&old, &new), || Surplus::new(&old, &new));
        let sketches = old.iter().map(|_| OnceLock::new()).collect();
        let mut base = Self { reworked: &fields(&new) ^ &fields(&old), old, sketches, ..Self::default() };
        let mut last_touched = None;
        for (Origin { former, fresh_words }, version) in
            origins.into_iter().zip(new).filter(|(_, new)| !new.tokens.is_empty())
        {
            let is_written = former.is_none() || fresh_words >= LEAST_BLAMED_WORDS.max(version.words() / 5);
            let meaning = |version: &Version| gram(version.code.body(), Word::meaning);
            let only_names_changed = former.is_some_and(|former| meaning(&base.old[former]) == meaning(&version));
            let mut traced =
                Traced { code: version.id, former, is_written, only_names_changed, fresh_words: Vec::new() };
            let is_kept = base.kept(&traced);
            if !is_kept {
                // An edit in a nested method is one in the method around it too, which comes just before.
                let is_counted =
                    last_touched.take().is_some_and(|(path, end)| path == version.path && version.tokens.end <= end);
                *base.touched.entry(version.path.clone()).or_default() += usize::from(!is_counted);
                last_touched = Some((version.path.clone(), version.tokens.end));
                traced.fresh_words = surplus.fresh_words(&version.code, former.map(|former| &base.old[former].code));
            }
            base.origins.entry(version.path.clone()).or_default().insert(version.tokens.start, traced);
            let is_renamed = former.is_none_or(|former| base.old[former].name != version.name);
            let alike = former.filter(|&former| base.old[former].is_called_as(&version));
            base.reworked.extend(version.name.filter(|_| is_renamed || !(is_kept || alike.is_some())));
            base.edited.extend(alike.filter(|_| !is_kept).zip(Some(version)));
        }
        base
    }

    fn traced(&self, path: &BString, first_token: usize) -> Option<&Traced> {
        self.origins.get(path)?.get(&first_token)
    }

    fn origin(&self, site: &Site) -> Option<&Traced> {
        self.traced(&site.path, site.tokens.start as usize)
    }

    fn kept(&self, traced: &Traced) -> bool {
        traced.former.is_some_and(|former| self.old[former].id == traced.code)
    }

    fn former(&self, site: &Site) -> Option<usize> {
        self.origin(site)?.former
    }

    fn sketch(&self, old: usize, index: &Index) -> Result<&Sketch, Damaged> {
        if let Some(known) = self.sketches[old].get() {
            return Ok(known);
        }
        let mut drawn = sketch(index, &self.old[old].code)?;
        drawn.opening = self.old[old].opening;
        Ok(self.sketches[old].get_or_init(|| drawn))
    }
}
