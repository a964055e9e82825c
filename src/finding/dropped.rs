//! The candidate pairs that were not reported, each with its reason, for `scan --explain`.

use std::sync::{Mutex, PoisonError};

use super::{Place, Rule};
use crate::change::NotMissed;
use crate::lang::Ignored;
use crate::site::MethodSite;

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
    /// The method that was edited, or the block, is ignored.
    Ignored(Ignored),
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
    pub fn finish(self) -> Option<Vec<Dropped>> {
        fn key(dropped: &Dropped) -> impl Ord {
            let extent = |place: &Place| (place.file.clone(), place.span.tokens.start, place.span.tokens.end);
            (extent(&dropped.a), dropped.rule, dropped.b.as_ref().map(extent))
        }
        let mut all = self.0?.into_inner().unwrap_or_else(PoisonError::into_inner);
        all.sort_by(|a, b| key(a).cmp(&key(b)));
        all.dedup_by(|a, b| key(a) == key(b));
        Some(all)
    }
}
