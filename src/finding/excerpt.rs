//! This module holds one side of a pair, as it is shown to the reader.

use std::ops::Range;

/// The source of a file, a method or a block, starting with its indentation. All ranges are byte offsets in `text`.
#[derive(Clone, Debug, Default)]
pub struct Excerpt {
    pub text: String,
    pub first_line: u32,
    /// This is the part of the text that a report points at, such as the method's heading.
    pub focus: Range<usize>,
    /// These are the statements that the other side lacks, or has in a different form.
    pub differences: Vec<(Range<usize>, Difference)>,
    /// These are the names and literals that the other side spells differently.
    pub renamed: Vec<Range<usize>>,
    /// These line numbers align the two sides: the nth line here is shown beside the nth line in the other side's list.
    pub anchors: Vec<u32>,
}

impl Excerpt {
    /// Returns the text with every line ending in LF alone. Each CR is replaced by one other byte, so the ranges stay
    /// valid.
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
    /// Both sides have the same tokens, apart from modifiers and annotations.
    Exact,
    /// Both sides have the same statements, with other names, types or literals.
    Renamed,
    Edited,
    /// At least one side is a block.
    Partial,
}

impl CloneKind {
    /// Returns the kind of clone that two whole files are. The name in focus is the class's own, and it has to differ,
    /// so it does not count as a rename.
    pub fn of_files(original: &Excerpt, copy: &Excerpt) -> Self {
        let is_own_name = |span: &Range<usize>| copy.text[span.clone()] == copy.text[copy.focus.clone()];
        if !original.differences.is_empty() || !copy.differences.is_empty() {
            Self::Edited
        } else if copy.renamed.iter().all(is_own_name) {
            Self::Exact
        } else {
            Self::Renamed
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
