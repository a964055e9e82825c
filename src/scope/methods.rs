//! Which of a file's methods are compared.

use std::fmt;
use std::ops::Range;

use super::boilerplate::{boilerplate, boilerplate_block};
use super::marks::Marks;
use super::primitives::Families;
use super::{Unchecked, UncheckedMethods};
use crate::source::Encoding;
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
    Test,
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
            Self::Test => write!(f, "test code"),
            Self::Generated => write!(f, "generated code"),
            Self::Deprecated => write!(f, "deprecated"),
            Self::Boilerplate(shape) => write!(f, "boilerplate: {shape}"),
            Self::PrimitiveOverload => write!(f, "overload of an earlier method for another primitive type"),
        }
    }
}

/// The settings that decide what the index holds of a file.
#[derive(Clone, Copy, Debug)]
pub struct MethodRules {
    pub min_tokens: usize,
    pub include_tests: bool,
    pub ignore_marks: bool,
    pub encoding: Encoding,
}

impl MethodRules {
    /// Tells why some tokens inside a compared method of `file` are to be left alone.
    pub fn block_verdicts(&self, file: &JavaFile) -> impl Fn(Range<usize>) -> Option<Ignored> {
        let marks = self.marks(file);
        move |tokens| marks.reason(tokens.clone()).or_else(|| boilerplate_block(file, tokens))
    }

    /// Counts the methods that `verdicts` leave out, and those in which a mark hides a block.
    pub fn unchecked(&self, file: &JavaFile, verdicts: &[Option<Ignored>]) -> UncheckedMethods {
        let marks = self.marks(file);
        let mut unchecked = UncheckedMethods::default();
        for (method, verdict) in file.methods().iter().zip(verdicts) {
            let reason = match *verdict {
                Some(ignored) => Unchecked::of(ignored),
                None => marks.suppresses_any_of(method.body()).then_some(Unchecked::PartlySuppressed),
            };
            if let Some(reason) = reason {
                unchecked.add(reason, 1);
            }
        }
        unchecked
    }

    fn marks(&self, file: &JavaFile) -> Marks {
        if self.ignore_marks { Marks::none() } else { Marks::new(file) }
    }

    /// For each of the file's methods, the reason to ignore it, if there is one.
    pub fn verdicts(&self, file: &JavaFile) -> Vec<Option<Ignored>> {
        let marks = self.marks(file);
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
