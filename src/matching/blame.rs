//! Decides whether it was the change that made an edited method a clone of another.

use std::sync::Arc;

use anyhow::Result;
use rustc_hash::FxHashMap;

use super::Matcher;
use crate::change::Version;
use crate::finding::DropReason;
use crate::lang::CodeId;
use crate::model::{Bag, Sketch};
use crate::site::{CodeOrigin, MethodSite};

/// An edit is blamed for a clone only if it makes the shared code grow by this factor. Otherwise a
/// line added to one of two look-alikes could tip them over the threshold.
const MIN_GROWTH: f32 = 1.5;
/// Two stubs are alike, and still no old clone.
const MIN_OLD_CLONE_WORDS: usize = 20;

pub(super) struct Blame<'a> {
    matcher: &'a Matcher<'a>,
    old_sketches: FxHashMap<CodeId, Arc<Sketch>>,
}

impl<'a> Blame<'a> {
    pub fn new(matcher: &'a Matcher<'a>) -> Self {
        Self { matcher, old_sketches: FxHashMap::default() }
    }

    /// Returns why the change to `subject` is not to blame, if it is not. Each method comes with its sketch.
    pub fn excuse(
        &mut self,
        subject: (&MethodSite, &Sketch),
        other: (&MethodSite, &Sketch),
    ) -> Result<Option<DropReason>> {
        let ((subject, subject_now), (other, other_now)) = (subject, other);
        let Matcher { history, model, .. } = *self.matcher;
        for (former, other_former) in history.former_selves(subject).zip(history.former_selves(other)) {
            let Some(former) = former else { continue };
            if other_former.is_some_and(|other_former| std::ptr::eq(other_former, former)) {
                return Ok(Some(DropReason::SameAncestor));
            }
            let subject_before = self.sketch(former)?;
            let other_before = other_former.map(|old| self.sketch(old)).transpose()?;
            let other_before = other_before.as_deref().unwrap_or(other_now);
            if shared_code(subject_now, other_now) < MIN_GROWTH * shared_code(&subject_before, other_before) {
                return Ok(Some(DropReason::LittleGrowth));
            }
            if subject_before.words().min(other_before.words()) >= MIN_OLD_CLONE_WORDS
                && model.is_clone(model.score_pair(&subject_before, other_before)?.best())
            {
                return Ok(Some(DropReason::OldClone));
            }
        }
        Ok(None)
    }

    fn sketch(&mut self, old: &Version) -> Result<Arc<Sketch>> {
        if let Some(known) = self.old_sketches.get(&old.id) {
            return Ok(known.clone());
        }
        let head = self.matcher.head;
        let origin = if old.is_method() {
            CodeOrigin::of_method(head.files, &old.file, old.tokens.start)
        } else {
            CodeOrigin::Unknown
        };
        let sketch = Arc::new(head.sketch_code(&old.code, origin)?);
        self.old_sketches.insert(old.id, sketch.clone());
        Ok(sketch)
    }
}

fn shared_code(a: &Sketch, b: &Sketch) -> f32 {
    let shared = a.shared(b);
    (shared.count(Bag::ShapeGrams) + shared.count(Bag::ApiGrams)) as f32
}
