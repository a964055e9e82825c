//! Decides which of a file's methods are compared.

use bstr::BStr;

use super::{LeftOut, Unchecked, UncheckedMethods};
use crate::lang::{Fragment, Ignored, Marks, Method, ParsedFile, PathKind, language_of};
use crate::source::Encoding;

/// These settings decide which of a file's methods enter the index.
#[derive(Clone, Copy, Debug)]
pub struct MethodRules {
    pub min_tokens: usize,
    pub include_tests: bool,
    pub ignore_marks: bool,
    pub encoding: Encoding,
}

/// A survey tells which methods of one file are left out, and why.
pub struct Survey {
    /// This holds, for each of the file's methods, the reason to ignore it, if there is one.
    pub verdicts: Vec<Option<Ignored>>,
    /// This is set where the content shows the whole file to be a test, or generated.
    pub left_out: Option<LeftOut>,
    pub unchecked: UncheckedMethods,
}

impl MethodRules {
    pub fn survey(&self, path: &BStr, file: &ParsedFile) -> Survey {
        if self.may_be_test(path) && file.language().is_test(file) {
            let verdicts = vec![Some(Ignored::Test); file.methods().len()];
            return Survey { verdicts, left_out: Some(LeftOut::Test), unchecked: UncheckedMethods::default() };
        }
        let marks = self.marks(file);
        let mut verdicts: Vec<_> = file.methods().iter().map(|method| self.verdict(file, method, &marks)).collect();
        file.language().ignore_overloads(file, &mut verdicts);

        let mut unchecked = UncheckedMethods::default();
        for (method, verdict) in file.methods().iter().zip(&verdicts) {
            let reason = match *verdict {
                Some(ignored) => Unchecked::of(ignored),
                None => marks.suppresses_any_of(method.body()).then_some(Unchecked::PartlySuppressed),
            };
            if let Some(reason) = reason {
                unchecked.add(reason, 1);
            }
        }
        let is_generated = !verdicts.is_empty() && verdicts.iter().all(|&verdict| verdict == Some(Ignored::Generated));
        Survey { verdicts, left_out: is_generated.then_some(LeftOut::Generated), unchecked }
    }

    /// Returns the reason to ignore one of the file's methods, if there is one.
    pub fn verdict_on(&self, path: &BStr, method: Fragment) -> Option<Ignored> {
        let number = method.file.method_starting_at(method.method.tokens.start)?;
        self.survey(path, method.file).verdicts[number]
    }

    /// Returns a function that gives the reason to ignore a block in one of the file's compared methods.
    pub fn block_verdicts(&self, file: &ParsedFile) -> impl Fn(Fragment) -> Option<Ignored> {
        let marks = self.marks(file);
        move |block| marks.reason(block.tokens()).or_else(|| block.file.language().boilerplate(block))
    }

    /// Returns true if the content decides whether the file at `path` is a test. The same content may then be left out
    /// here, and checked at another path.
    pub fn may_be_test(&self, path: &BStr) -> bool {
        !self.include_tests && language_of(path).is_some_and(|language| language.path_kind(path) == PathKind::MaybeTest)
    }

    fn marks(&self, file: &ParsedFile) -> Marks {
        if self.ignore_marks { Marks::default() } else { file.language().marks(file) }
    }

    fn verdict(&self, file: &ParsedFile, method: &Method, marks: &Marks) -> Option<Ignored> {
        if method.is_deeply_nested() {
            return Some(Ignored::DeeplyNested);
        }
        if let Some(reason) = marks.reason(method.open_brace..method.tokens.end) {
            return Some(reason);
        }
        if method.tokens.len() < self.min_tokens {
            return Some(Ignored::TooSmall { tokens: method.tokens.len(), min_tokens: self.min_tokens });
        }
        file.language().boilerplate(Fragment::whole(file, method))
    }
}
