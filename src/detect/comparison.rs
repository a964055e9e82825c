//! What differs between a copy and its original, in the words of their source.

use std::ops::Range;

use rustc_hash::FxHashSet;
use similar::{Algorithm, DiffTag, capture_diff_slices};

use super::text::{Marking, Statement, Text, key, tokens_of};
use super::{CloneKind, Difference, Excerpt};
use crate::syntax::{Role, Spelling, Word};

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
        let mut statement_ends = vec![0];
        let mut pair = |a: &Statement, b: &Statement| {
            paired.extend(a.iter().zip(b).map(|(a, b)| (a.0, [a.1, b.1])));
            statement_ends.push(paired.len());
        };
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
        let statements = statement_ends.windows(2).map(|ends| &paired[ends[0]..ends[1]]);
        let related = statements.filter(|words| same_statements || are_related(texts, words));
        let renames = renames(texts, related.flatten());
        Self { texts, kind, renames, paired, markings }
    }

    /// Of the original and of the copy.
    pub fn excerpts(&self) -> [Excerpt; 2] {
        [0, 1].map(|side| self.texts[side].excerpt(&self.texts[side].heading(), &self.markings[side]))
    }
}

/// Whether two statements of one shape are versions of each other, and not alike by chance.
fn are_related([original, copy]: [Text; 2], words: &[(Word, [usize; 2])]) -> bool {
    let (mut shared, mut differing) = (0, 0);
    for &(word, [from, to]) in words {
        let is_same = original.meaning(from) == copy.meaning(to);
        let is_api = word.role().is_api() || Word::at(copy.file, to).is_some_and(|theirs| theirs.role().is_api());
        shared += usize::from(is_same && !matches!(word.role(), Role::Syntax | Role::Variable));
        differing += usize::from(!is_same && is_api);
    }
    shared >= differing
}

/// Each distinct pair of spellings that stand in each other's place and play the same part.
fn renames<'a>([original, copy]: [Text; 2], paired: impl Iterator<Item = &'a (Word, [usize; 2])>) -> Vec<Rename> {
    let mut renames = Vec::new();
    let mut seen = FxHashSet::default();
    for &(word, [from, to]) in paired {
        let meanings = (original.meaning(from), copy.meaning(to));
        let is_type = Word::at(copy.file, to).is_some_and(|theirs| theirs.role() == Role::Type);
        if meanings.0 != meanings.1 && is_type == (word.role() == Role::Type) && seen.insert(meanings) {
            renames.push(Rename {
                original: original.file.written(from).into(),
                copy: copy.file.written(to).into(),
                is_local: word.role() == Role::Variable && original.file.declares(from) && copy.file.declares(to),
            });
        }
    }
    renames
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

pub(super) fn diff<T: Eq + std::hash::Hash>(
    a: &[T],
    b: &[T],
) -> std::vec::IntoIter<(DiffTag, Range<usize>, Range<usize>)> {
    capture_diff_slices(Algorithm::Myers, a, b).iter().map(|step| step.as_tag_tuple()).collect::<Vec<_>>().into_iter()
}

/// The shape of the whole body, braces included, which the statements leave out.
fn blocks(text: Text) -> impl Iterator<Item = u32> {
    text.body().filter_map(|at| Word::at(text.file, at)).map(Word::shape)
}

fn meanings<'a>(text @ Text { file, method, .. }: Text<'a>) -> impl Iterator<Item = Spelling<'a>> {
    (file.after_modifiers(method)..method.tokens.end).map(move |at| text.meaning(at))
}
