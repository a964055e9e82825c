//! Makes the excerpt that shows one side of a pair.

use std::ops::Range;

use crate::finding::{Difference, Excerpt};
use crate::lang::Fragment;

/// The tokens that an excerpt draws attention to.
#[derive(Clone, Default)]
pub struct Marking {
    pub differences: Vec<(Range<usize>, Difference)>,
    pub renamed: Vec<usize>,
    /// Each stands across from the one at the same position in the other side's list.
    pub anchors: Vec<usize>,
}

impl Marking {
    /// `focus` holds the tokens to point at.
    pub fn excerpt(&self, code: Fragment, focus: &Range<usize>) -> Excerpt {
        let file = code.file;
        let whole = file.bytes(&code.tokens());
        let start = file.text()[..whole.start].trim_end_matches([' ', '\t']).len();
        let in_excerpt = |tokens: &Range<usize>| file.bytes(tokens).start - start..file.bytes(tokens).end - start;
        Excerpt {
            text: file.text()[start..whole.end].to_owned(),
            first_line: file.line_of(code.tokens().start),
            focus: in_excerpt(focus),
            differences: self
                .differences
                .iter()
                .map(|(tokens, difference)| (in_excerpt(tokens), *difference))
                .collect(),
            renamed: self.renamed.iter().map(|&token| in_excerpt(&(token..token + 1))).collect(),
            anchors: self.anchors.iter().map(|&token| file.line_of(token)).collect(),
        }
    }
}
