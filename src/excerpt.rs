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
