//! Which of a file's methods are compared.

use std::fmt;
use std::ops::Range;

use super::boilerplate::{boilerplate, boilerplate_block};
use super::marks::Marks;
use super::primitives::Families;
use crate::syntax::{JavaFile, Method};

/// A nested method is also part of each method around it, so unbounded depth would cost its square.
pub const MAX_DEPTH: usize = 4;

/// Why a method is neither reported nor offered as an original.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ignored {
    TooSmall {
        tokens: usize,
        min_tokens: usize,
    },
    DeeplyNested,
    /// By the marker named.
    Suppressed(&'static str),
    Generated,
    Deprecated,
    /// Of the shape described.
    Boilerplate(&'static str),
    PrimitiveOverload,
}

impl Ignored {
    pub fn is_for_its_shape(self) -> bool {
        matches!(self, Self::TooSmall { .. } | Self::Boilerplate(_) | Self::PrimitiveOverload)
    }
}

impl fmt::Display for Ignored {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::TooSmall { tokens, min_tokens } => write!(f, "too small: {tokens} of {min_tokens} tokens"),
            Self::DeeplyNested => write!(f, "deeply nested: checked as part of the methods around it"),
            Self::Suppressed(marker) => write!(f, "suppressed by {marker}"),
            Self::Generated => write!(f, "generated code"),
            Self::Deprecated => write!(f, "deprecated"),
            Self::Boilerplate(shape) => write!(f, "boilerplate: {shape}"),
            Self::PrimitiveOverload => write!(f, "overload of an earlier method for another primitive type"),
        }
    }
}

/// Tells why some tokens inside a compared method of `file` are to be left alone.
pub fn block_verdicts(file: &JavaFile) -> impl Fn(Range<usize>) -> Option<Ignored> {
    let marks = Marks::new(file);
    move |tokens| marks.reason(tokens.clone()).or_else(|| boilerplate_block(file, tokens))
}

#[derive(Clone, Copy, Debug)]
pub struct MethodRules {
    pub min_tokens: usize,
}

impl MethodRules {
    /// For each of the file's methods, the reason to ignore it, if there is one.
    pub fn verdicts(&self, file: &JavaFile) -> Vec<Option<Ignored>> {
        let marks = Marks::new(file);
        let mut families = Families::default();
        let verdict = |method| self.verdict(file, method, &marks, &mut families);
        file.methods().iter().map(verdict).collect()
    }

    fn verdict<'a>(
        &self,
        file: &JavaFile,
        method: &'a Method,
        marks: &Marks,
        families: &mut Families<'a>,
    ) -> Option<Ignored> {
        let (tokens, min_tokens) = (method.tokens.len(), self.min_tokens);
        (method.depth > MAX_DEPTH)
            .then_some(Ignored::DeeplyNested)
            .or_else(|| marks.reason(method.open_brace..method.tokens.end))
            .or_else(|| (tokens < min_tokens).then_some(Ignored::TooSmall { tokens, min_tokens }))
            .or_else(|| boilerplate(file, method))
            .or_else(|| families.repeats_earlier(file, method).then_some(Ignored::PrimitiveOverload))
    }
}
