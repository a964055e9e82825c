//! One side of a pair, as it is shown.

use std::ops::Range;

/// The source of a file, a method or a block, from its indentation on. Spans are bytes of `text`.
#[derive(Clone, Debug, Default)]
pub struct Excerpt {
    pub text: String,
    pub first_line: u32,
    /// What to point at.
    pub focus: Range<usize>,
    /// The statements that the other side lacks or has otherwise.
    pub differences: Vec<(Range<usize>, Difference)>,
    /// The names and literals that the other side spells otherwise.
    pub renamed: Vec<Range<usize>>,
    /// Lines, each of which stands across from the one at the same position on the other side.
    pub anchors: Vec<u32>,
}

impl Excerpt {
    /// With lines that end at LF alone. Each CR becomes one other byte, so spans stay right.
    pub fn text_with_line_feeds(&self) -> String {
        self.text.replace("\r\n", " \n").replace('\r', "\n")
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Difference {
    /// The other side has nothing in its place.
    OnlyHere,
    Changed,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum CloneKind {
    /// The same tokens, apart from modifiers and annotations.
    Exact,
    /// The same statements, with other names, types or literals.
    Renamed,
    Edited,
    /// A block, on one side at least.
    Partial,
}

impl CloneKind {
    /// Of two whole files. A name that is in focus, a class's own, has to differ.
    pub fn of_files(original: &Excerpt, copy: &Excerpt) -> Self {
        let is_own_name = |span: &Range<usize>| copy.text[span.clone()] == copy.text[copy.focus.clone()];
        match (original.differences.len() + copy.differences.len(), copy.renamed.iter().all(is_own_name)) {
            (0, true) => Self::Exact,
            (0, false) => Self::Renamed,
            _ => Self::Edited,
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Exact => "exact",
            Self::Renamed => "renamed",
            Self::Edited => "edited",
            Self::Partial => "partial",
        }
    }
}
