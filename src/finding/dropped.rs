//! Records the candidate pairs that were not reported, each with its reason, for `scan --explain`.

use std::sync::{Mutex, PoisonError};

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Finding, Place, Rule};
use crate::change::NotMissed;
use crate::lang::Ignored;
use crate::site::MethodSite;
use crate::source::SourceFile;

pub struct Dropped {
    pub rule: Rule,
    pub a: Place,
    /// This is `None` where a method was dropped before any pair was formed.
    pub b: Option<Place>,
    pub reason: DropReason,
}

#[derive(Clone, Debug, PartialEq)]
pub enum DropReason {
    BelowThreshold {
        score: f32,
        threshold: f32,
    },
    Ignored(Ignored),
    /// The edit is too small to have made the method a clone.
    SmallEdit,
    /// No other method shares enough features with it to be scored.
    NoCandidate,
    /// An identical method with the same history had all its pairs dropped, so this one was not tried.
    SameAsDropped,
    /// The two share only a block, which is judged on its own.
    OnlyABlock,
    /// The block that the two share was there before the change.
    OldBlock,
    /// The first is a new variant of a method that a mirror tree already had.
    HasOldMirror,
    Isolated,
    Accepted,
    Mirror,
    PrimitiveTwins,
    /// One is part of the other.
    Overlapping,
    /// The two were clones before the change.
    OldClone,
    /// The edit added too little to what the two share.
    LittleGrowth,
    /// Both come from one old method.
    SameAncestor,
    /// Another finding already covers this code.
    AlreadyReported,
    /// The change touches so many of the file's methods that it reworks the class.
    Rework,
    /// The change edits the copy too.
    CopyEdited,
    /// There are more copies than are read.
    TooManyCopies,
    NotMissed(NotMissed),
    NotLeftOver(NotLeftOver),
    /// The new file has clones of too few of the old file's methods.
    TooFewMethods,
    /// As whole files, the two are not alike enough.
    FilesDiffer,
}

/// Why a name that a copy kept in one place is not taken for a missed rename.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NotLeftOver {
    RenamedTooSeldom,
    RenamedInSeveralWays,
    /// The kept name stands for something else, as `rect.width` does beside `width`.
    OtherThing,
    /// The original has the new name too.
    NewNameInOriginal,
    /// The statement was repeated, once under each name.
    Repeated,
}

/// Collects the dropped pairs from any thread. By default it is off, and costs nothing.
#[derive(Default)]
pub struct DropLog(Option<Mutex<Vec<Dropped>>>);

impl DropLog {
    pub fn new(is_on: bool) -> Self {
        Self(is_on.then(Mutex::default))
    }

    pub fn pair(&self, rule: Rule, reason: DropReason, places: impl FnOnce() -> [Place; 2]) {
        self.record(|| {
            let [a, b] = places();
            Dropped { rule, a, b: Some(b), reason }
        });
    }

    pub fn methods(&self, rule: Rule, reason: DropReason, a: &MethodSite, b: &MethodSite) {
        self.pair(rule, reason, || [a, b].map(Place::of_method));
    }

    pub fn alone(&self, rule: Rule, reason: DropReason, place: impl FnOnce() -> Place) {
        self.record(|| Dropped { rule, a: place(), b: None, reason });
    }

    pub fn is_on(&self) -> bool {
        self.0.is_some()
    }

    fn record(&self, dropped: impl FnOnce() -> Dropped) {
        if let Some(log) = &self.0 {
            log.lock().unwrap_or_else(PoisonError::into_inner).push(dropped());
        }
    }

    /// Returns each pair once for each rule, in the order of the code, or `None` if the log is off.
    ///
    /// A pair is tried from both of its sides. If one side led to one of the `findings`, the pair was not dropped.
    pub fn finish(self, findings: &[Finding]) -> Option<Vec<Dropped>> {
        let mut all = self.0?.into_inner().unwrap_or_else(PoisonError::into_inner);
        let mut findings_at: FxHashMap<(Rule, Extent), Vec<usize>> = FxHashMap::default();
        for (number, finding) in findings.iter().enumerate() {
            for place in finding.matches.iter().map(|other| &other.place).chain([&finding.location]) {
                findings_at.entry((finding.rule(), Extent::of(place))).or_default().push(number);
            }
        }

        all.sort_by_cached_key(|dropped| (Extent::of(&dropped.a), dropped.rule, dropped.b.as_ref().map(Extent::of)));
        let mut seen = FxHashSet::default();
        all.retain(|Dropped { rule, a, b, .. }| {
            let mut sides = [a, b.as_ref().unwrap_or(a)].map(Extent::of);
            sides.sort();
            let [with_a, with_b] =
                sides.clone().map(|side| findings_at.get(&(*rule, side)).map_or(&[][..], Vec::as_slice));
            let is_reported = with_a.iter().any(|number| with_b.binary_search(number).is_ok());
            !is_reported && seen.insert((*rule, sides))
        });
        Some(all)
    }
}

/// Two places with the same extent are the same code.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
struct Extent {
    file: SourceFile,
    first_token: u32,
    end_token: u32,
}

impl Extent {
    fn of(place: &Place) -> Self {
        Self { file: place.file.clone(), first_token: place.span.tokens.start, end_token: place.span.tokens.end }
    }
}
