//! What differs between a copy and its original, in the words of their source.

use rustc_hash::FxHashSet;
use similar::DiffTag;

use super::Marking;
use crate::change::{align, hash_statement, tokens_of};
use crate::finding::{CloneKind, Difference, Excerpt, Rename};
use crate::lang::{Fragment, PlacedWord, Role, Spelling, Word};

pub struct Comparison<'a> {
    pub original: Fragment<'a>,
    pub copy: Fragment<'a>,
    pub in_original: Marking,
    pub in_copy: Marking,
    /// The tokens that stand in each other's place, statement by statement.
    paired: Vec<Vec<PairedToken>>,
}

#[derive(Clone, Copy)]
pub struct PairedToken {
    pub original: PlacedWord,
    pub copy: PlacedWord,
}

impl<'a> Comparison<'a> {
    pub fn new(original: Fragment<'a>, copy: Fragment<'a>) -> Self {
        let mut comparison =
            Self { original, copy, in_original: Marking::default(), in_copy: Marking::default(), paired: Vec::new() };
        if comparison.is_of_whole_methods() {
            comparison.anchor(original.method.name, copy.method.name);
            let [a, b] = [original, copy].map(|code| code.words(code.method.parameters.clone()));
            if hash_statement(&a, Word::shape) == hash_statement(&b, Word::shape) {
                comparison.pair(&a, &b);
            }
        }
        let (of_original, of_copy) = (original.statements(), copy.statements());
        for (tag, in_original, in_copy) in align(&of_original, &of_copy) {
            let (run_a, run_b) = (&of_original[in_original], &of_copy[in_copy]);
            for (a, b) in run_a.iter().zip(run_b) {
                comparison.anchor(a[0].token, b[0].token);
                if tag == DiffTag::Equal {
                    comparison.pair(a, b);
                }
            }
            if tag != DiffTag::Equal {
                let difference = if tag == DiffTag::Replace { Difference::Changed } else { Difference::OnlyHere };
                comparison.in_original.differences.extend(tokens_of(run_a).map(|tokens| (tokens, difference)));
                comparison.in_copy.differences.extend(tokens_of(run_b).map(|tokens| (tokens, difference)));
            }
        }
        comparison
    }

    pub fn kind(&self) -> CloneKind {
        if !self.is_of_whole_methods() {
            CloneKind::Partial
        } else if spellings(self.original).eq(spellings(self.copy)) {
            CloneKind::Exact
        } else if self.has_same_statements() && shapes(self.original).eq(shapes(self.copy)) {
            CloneKind::Renamed
        } else {
            CloneKind::Edited
        }
    }

    pub fn paired_tokens(&self) -> impl Iterator<Item = PairedToken> {
        self.paired.iter().flatten().copied()
    }

    /// Returns each distinct pair of spellings that stand in each other's place and play the same part.
    pub fn renames(&self) -> Vec<Rename> {
        let (mut renames, mut seen) = (Vec::new(), FxHashSet::default());
        let related = self.paired.iter().filter(|statement| self.has_same_statements() || self.are_related(statement));
        for &PairedToken { original, copy } in related.flatten() {
            let (old, new) = (self.original.spelling(original.token), self.copy.spelling(copy.token));
            let play_one_part = (original.word.role() == Role::Type) == (copy.word.role() == Role::Type);
            if old != new && play_one_part && seen.insert((old, new)) {
                let are_declared = self.original.file.declares(original.token) && self.copy.file.declares(copy.token);
                let is_local = original.word.role() == Role::Variable && are_declared;
                renames.push(Rename { original: old.written.into(), copy: new.written.into(), is_local });
            }
        }
        renames
    }

    pub fn original_excerpt(&self) -> Excerpt {
        self.in_original.excerpt(self.original, &self.original.heading())
    }

    pub fn copy_excerpt(&self) -> Excerpt {
        self.in_copy.excerpt(self.copy, &self.copy.heading())
    }

    fn anchor(&mut self, in_original: usize, in_copy: usize) {
        self.in_original.anchors.push(in_original);
        self.in_copy.anchors.push(in_copy);
    }

    fn pair(&mut self, original: &[PlacedWord], copy: &[PlacedWord]) {
        let tokens: Vec<_> =
            original.iter().zip(copy).map(|(&original, &copy)| PairedToken { original, copy }).collect();
        for &pair in &tokens {
            if !self.is_same(pair) {
                self.in_original.renamed.push(pair.original.token);
                self.in_copy.renamed.push(pair.copy.token);
            }
        }
        self.paired.push(tokens);
    }

    fn is_same(&self, pair: PairedToken) -> bool {
        self.original.spelling(pair.original.token) == self.copy.spelling(pair.copy.token)
    }

    fn is_of_whole_methods(&self) -> bool {
        self.original.is_whole() && self.copy.is_whole()
    }

    fn has_same_statements(&self) -> bool {
        self.in_original.differences.is_empty() && self.in_copy.differences.is_empty()
    }

    /// Whether two statements of one shape are versions of each other, and not alike by chance.
    fn are_related(&self, statement: &[PairedToken]) -> bool {
        let (mut shared, mut differing) = (0, 0);
        for &pair in statement {
            let role = pair.original.word.role();
            if self.is_same(pair) {
                shared += usize::from(!matches!(role, Role::Syntax | Role::Variable));
            } else {
                differing += usize::from(role.is_api() || pair.copy.word.role().is_api());
            }
        }
        shared >= differing
    }
}

/// Returns the shape of the whole body, with the braces that statements leave out.
fn shapes(code: Fragment) -> impl Iterator<Item = u32> {
    code.body().filter_map(|at| Word::at(code.file, at)).map(Word::shape)
}

/// Returns a method's tokens without its modifiers and annotations.
fn spellings<'a>(code: Fragment<'a>) -> impl Iterator<Item = Spelling<'a>> {
    (code.method.declaration.after_modifiers..code.method.tokens.end).map(move |at| code.spelling(at))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::lang::JAVA;

    const ORIGINAL: &str = "int f(int a) { if (a > 0) { save(a); } return a * 2; }";

    fn compare(copy: &str) -> (CloneKind, Vec<String>) {
        let [original, copy] = [ORIGINAL, copy].map(|text| JAVA.parse(text.to_owned()));
        let [original, copy] = [&original, &copy].map(|file| Fragment::whole(file, &file.methods()[0]));
        let comparison = Comparison::new(original, copy);
        (
            comparison.kind(),
            comparison.renames().iter().map(|rename| format!("{}>{}", rename.original, rename.copy)).collect(),
        )
    }

    #[test]
    fn the_kind_says_how_far_a_copy_strays() {
        assert_eq!(compare(&format!("@Tag public {ORIGINAL}")), (CloneKind::Exact, vec![]));
        let renamed = compare("int g(int b) { if (b > 0) { save(b); } return b * 3; }");
        assert_eq!(renamed, (CloneKind::Renamed, vec!["a>b".into(), "2>3".into()]));
        assert_eq!(compare("int f(int a) { if (a > 0) { save(a); return a * 2; } }").0, CloneKind::Edited);
    }

    #[test]
    fn an_unrelated_statement_of_the_same_shape_gives_no_rename() {
        assert_eq!(compare("int f(int a) { if (a > 0) { wait(b); } a++; return a * 2; }"), (CloneKind::Edited, vec![]));
    }
}
