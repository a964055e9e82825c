//! What the bases of a change had, and so which duplication is the change's own.

use std::sync::OnceLock;

use anyhow::Result;
use bstr::{BString, ByteSlice};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::lineage::{Origin, trace};
use super::version::Version;
use super::{Detector, sketch};
use crate::index::{CodeId, Damaged, Index, Site};
use crate::model::{Bag, Sketch};
use crate::scope::{LeftOut, Scope, is_java};
use crate::snapshot::{FileChange, Files};
use crate::syntax::Code;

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

struct Base {
    old: Vec<Version>,
    sketches: Vec<OnceLock<Sketch>>,
    /// By path and first token. A method that is absent stands in a file that did not change.
    origins: FxHashMap<BString, FxHashMap<u32, Traced>>,
    written: Vec<CodeId>,
}

#[derive(Clone, Copy)]
struct Traced {
    former: Option<usize>,
    is_written: bool,
}

/// A method in the head, with its sketch.
pub(super) type Side<'a> = (&'a Site, &'a Sketch);

impl History {
    /// `changes` holds, for each base, what differs from it to the head.
    pub fn trace(changes: &[Vec<FileChange>], files: &dyn Files, scope: &Scope) -> Result<Self> {
        Ok(Self { bases: changes.iter().map(|changes| Base::trace(changes, files, scope)).collect::<Result<_>>()? })
    }

    /// Holds the code of every method that the change wrote.
    pub(super) fn written_code(&self) -> Vec<CodeId> {
        self.bases.first().map(|base| base.written.clone()).unwrap_or_default()
    }

    /// Whether the method is new or largely rewritten, compared with every base.
    pub(super) fn wrote(&self, site: &Site) -> bool {
        self.bases.iter().all(|base| base.origin(site).is_some_and(|origin| origin.is_written))
    }

    pub(super) fn is_new(&self, site: &Site) -> bool {
        self.bases.iter().all(|base| base.origin(site).is_some_and(|origin| origin.former.is_none()))
    }

    /// In the first base.
    pub(super) fn former_code(&self, site: &Site) -> Option<&Code> {
        let base = self.bases.first()?;
        Some(&base.old[base.former(site)?].code)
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

fn shared_code(a: &Sketch, b: &Sketch) -> f32 {
    let shared = a.shared(b);
    (shared.count(Bag::ShapeGrams) + shared.count(Bag::ApiGrams)) as f32
}

impl Base {
    fn trace(changes: &[FileChange], files: &dyn Files, scope: &Scope) -> Result<Self> {
        let versions = |change: &FileChange, content| -> Result<Vec<Version>> {
            let Some(content) = content else { return Ok(Vec::new()) };
            let path = change.path.as_bstr();
            Ok(files.parse(path, content)?.map(|file| Version::all_in(path, &file)).unwrap_or_default())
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
        let sides = traced.par_iter().map(|change| Ok((versions(change, change.old)?, versions(change, change.new)?)));
        let (old, new): (Vec<_>, Vec<_>) = sides.collect::<Result<Vec<_>>>()?.into_iter().unzip();
        let [old, new] = [old, new].map(|files: Vec<Vec<Version>>| files.into_iter().flatten().collect::<Vec<_>>());

        let mut origins: FxHashMap<BString, FxHashMap<u32, Traced>> = FxHashMap::default();
        let mut written = Vec::new();
        for (Origin { former, fresh_words }, version) in trace(&old, &new).into_iter().zip(new) {
            let Some(first_token) = version.first_token else { continue };
            let is_written = former.is_none() || fresh_words >= LEAST_BLAMED_WORDS.max(version.words() / 5);
            written.extend(is_written.then_some(version.id));
            origins.entry(version.path).or_default().insert(first_token, Traced { former, is_written });
        }
        written.sort_unstable();
        written.dedup();
        Ok(Self { sketches: old.iter().map(|_| OnceLock::new()).collect(), old, origins, written })
    }

    fn origin(&self, site: &Site) -> Option<Traced> {
        self.origins.get(&site.path)?.get(&site.tokens.start).copied()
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
