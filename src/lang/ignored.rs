//! Lists the reasons why some code is neither reported nor offered as an original.

use std::ops::Range;

use super::ParsedFile;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ignored {
    TooSmall {
        tokens: usize,
        min_tokens: usize,
    },
    DeeplyNested,
    Test,
    /// The text names the comment or annotation that suppresses the code.
    Suppressed(&'static str),
    Generated,
    Deprecated,
    /// The text describes the code's shape, such as "a switch table".
    Boilerplate(&'static str),
    PrimitiveOverload,
}

impl Ignored {
    /// Returns true if the reason lies in the code itself, and not in what someone said about it.
    pub fn is_for_its_shape(self) -> bool {
        matches!(self, Self::TooSmall { .. } | Self::Boilerplate(_) | Self::PrimitiveOverload)
    }
}

/// This records which tokens of a file are taken out of the comparison by comments and annotations.
#[derive(Default)]
pub struct Marks {
    /// This holds each token's reason, and stays empty in a file without marks.
    tokens: Vec<Option<Ignored>>,
}

impl Marks {
    /// Returns the reason to ignore `code`, if more than a third of it is marked. A part has to count for the whole,
    /// because a marked region may start and end anywhere.
    pub fn reason(&self, code: Range<usize>) -> Option<Ignored> {
        self.tokens.get(code.clone())?.iter().flatten().copied().nth(code.len() / 3)
    }

    pub fn suppresses_any_of(&self, code: Range<usize>) -> bool {
        self.tokens.get(code).unwrap_or_default().iter().any(|mark| matches!(mark, Some(Ignored::Suppressed(_))))
    }

    pub(super) fn is_marked(&self, token: usize) -> bool {
        self.tokens.get(token).is_some_and(Option::is_some)
    }

    pub(super) fn mark(&mut self, file: &ParsedFile, tokens: Range<usize>, reason: Ignored) {
        self.tokens.resize(file.tokens().len(), None);
        self.tokens[tokens].fill(Some(reason));
    }
}
