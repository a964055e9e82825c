//! What differs between a copy and its original, in the words of their source.

use std::ops::Range;

use rustc_hash::FxHashSet;
use similar::{Algorithm, DiffTag, capture_diff_slices};

use super::text::{Marking, Statement, Text, key, tokens_of};
use super::{CloneKind, Difference, Excerpt};
use crate::syntax::{Kind, Role, Word};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Rename {
    pub original: String,
    pub copy: String,
    /// Whether both are variables that their methods declare.
    pub is_local: bool,
}

pub(super) struct Comparison<'a> {
    /// The original, and the copy.
    pub texts: [Text<'a>; 2],
    pub kind: CloneKind,
    pub renames: Vec<Rename>,
    /// Whether they differ in nothing but the names of their own variables.
    pub interchangeable: bool,
    /// The tokens that stand in each other's place, each with the original's word.
    pub paired: Vec<(Word, [usize; 2])>,
    pub markings: [Marking; 2],
}

impl<'a> Comparison<'a> {
    pub fn new(original: Text<'a>, copy: Text<'a>) -> Self {
        let texts = [original, copy];
        let is_whole = original.is_whole() && copy.is_whole();
        let mut markings: [Marking; 2] = Default::default();
        let mut paired = Vec::new();
        let mut pair = |a: &Statement, b: &Statement| paired.extend(a.iter().zip(b).map(|(a, b)| (a.0, [a.1, b.1])));
        if is_whole {
            markings.iter_mut().zip(texts).for_each(|(marking, text)| marking.anchors.push(text.method.name));
            let [a, b] = texts.map(|text| text.words(text.method.parameters.clone()));
            if key(&a, Word::shape) == key(&b, Word::shape) {
                pair(&a, &b);
            }
        }
        let sides = texts.map(Text::statements);
        for (tag, in_original, in_copy) in align(&sides[0], &sides[1]) {
            let runs = [&sides[0][in_original], &sides[1][in_copy]];
            let difference = if tag == DiffTag::Replace { Difference::Changed } else { Difference::OnlyHere };
            for (run, marking) in runs.into_iter().zip(&mut markings) {
                marking
                    .anchors
                    .extend(run.iter().take(runs[0].len().min(runs[1].len())).map(|statement| statement[0].1));
                marking.differences.extend(tokens_of(run).filter(|_| tag != DiffTag::Equal).zip(Some(difference)));
            }
            if tag == DiffTag::Equal {
                runs[0].iter().zip(runs[1]).for_each(|(a, b)| pair(a, b));
            }
        }
        for (_, tokens) in paired.iter().filter(|(_, [from, to])| original.meaning(*from) != copy.meaning(*to)) {
            markings.iter_mut().zip(tokens).for_each(|(marking, &token)| marking.renamed.push(token));
        }

        let (renames, only_locals) = renames(texts, &paired);
        let same_statements = markings.iter().all(|marking| marking.differences.is_empty());
        let kind = if !is_whole {
            CloneKind::Partial
        } else if meanings(original).eq(meanings(copy)) {
            CloneKind::Exact
        } else if same_statements && blocks(original).eq(blocks(copy)) {
            CloneKind::Renamed
        } else {
            CloneKind::Edited
        };
        // All letters of a legacy encoding look alike, and so may two strings that differ.
        let is_legible = || copy.tokens().all(|at| !copy.file.written(at).contains(char::REPLACEMENT_CHARACTER));
        let interchangeable = matches!(kind, CloneKind::Exact | CloneKind::Renamed)
            && only_locals
            && types(original).eq(types(copy))
            && is_legible();
        Self { texts, kind, renames, interchangeable, paired, markings }
    }

    /// Of the original and of the copy.
    pub fn excerpts(&self) -> [Excerpt; 2] {
        [0, 1].map(|side| self.texts[side].excerpt(&self.texts[side].heading(), &self.markings[side]))
    }
}

/// With whether all are of local variables, one for one.
fn renames([original, copy]: [Text; 2], paired: &[(Word, [usize; 2])]) -> (Vec<Rename>, bool) {
    let mut renames = Vec::new();
    let mut seen = FxHashSet::default();
    let (mut from_names, mut to_names) = (FxHashSet::default(), FxHashSet::default());
    let mut only_locals = true;
    for &(word, [from, to]) in paired {
        let meanings = (original.meaning(from), copy.meaning(to));
        if !seen.insert(meanings) {
            continue;
        }
        only_locals &= from_names.insert(meanings.0) & to_names.insert(meanings.1);
        if meanings.0 != meanings.1 {
            let is_local = word.role() == Role::Variable && original.file.declares(from) && copy.file.declares(to);
            only_locals &= is_local;
            renames.push(Rename {
                original: original.file.written(from).into(),
                copy: copy.file.written(to).into(),
                is_local,
            });
        }
    }
    (renames, only_locals)
}

/// Anchors on statements with the same called and type names, then pairs the rest by shape.
pub(super) fn align(original: &[Statement], copy: &[Statement]) -> Vec<(DiffTag, Range<usize>, Range<usize>)> {
    let keys = |side: &[Statement], view: fn(Word) -> u32| {
        side.iter().map(|statement| key(statement, view)).collect::<Vec<_>>()
    };
    let shapes = [keys(original, Word::shape), keys(copy, Word::shape)];
    if shapes[0] == shapes[1] {
        return vec![(DiffTag::Equal, 0..original.len(), 0..copy.len())];
    }
    let shifted = |range: Range<usize>, by: usize| range.start + by..range.end + by;
    let refine = |(_, a, b): (DiffTag, Range<usize>, Range<usize>)| {
        diff(&shapes[0][a.clone()], &shapes[1][b.clone()])
            .map(move |(tag, x, y)| (tag, shifted(x, a.start), shifted(y, b.start)))
    };
    diff(&keys(original, Word::api), &keys(copy, Word::api)).flat_map(refine).collect()
}

pub(super) fn diff(a: &[u64], b: &[u64]) -> impl Iterator<Item = (DiffTag, Range<usize>, Range<usize>)> + use<> {
    capture_diff_slices(Algorithm::Myers, a, b).into_iter().map(|step| step.as_tag_tuple())
}

/// The shape of the whole body, braces included, which the statements leave out.
fn blocks(text: Text) -> impl Iterator<Item = u32> {
    text.body().filter_map(|at| Word::at(text.file, at)).map(Word::shape)
}

/// Of the result and the parameters.
fn types(text @ Text { file, method, .. }: Text) -> impl Iterator<Item = (Kind, u32)> {
    (file.after_modifiers(method)..method.name).chain(file.parameter_types(method)).map(move |at| text.meaning(at))
}

fn meanings(text @ Text { file, method, .. }: Text) -> impl Iterator<Item = (Kind, u32)> {
    (file.after_modifiers(method)..method.tokens.end).map(move |at| text.meaning(at))
}
