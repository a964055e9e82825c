//! Decides which files a scan checks, and why it leaves out the others.

use bstr::BStr;
use xxhash_rust::xxh3::xxh3_64;

use super::{Acceptances, Config, Globs, MethodRules, PairRules, Rules};
use crate::lang::{PathKind, is_source, language_of};

/// This is the reason why a whole source file is not checked.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Serialize)]
#[serde(rename_all = "snake_case")]
pub enum LeftOut {
    OtherLanguage,
    Test,
    Excluded,
    Generated,
    Vendored,
}

/// A scope holds the settings of a [`Config`] that decide what a scan looks at, prepared for look-ups.
pub struct Scope {
    include: Globs,
    exclude: Globs,
    pub methods: MethodRules,
    pub pairs: PairRules,
    pub rules: Rules,
    pub min_block_tokens: usize,
}

impl Scope {
    pub fn new(config: &Config) -> Self {
        Self {
            include: config.include.clone(),
            exclude: config.exclude.clone(),
            methods: MethodRules {
                min_tokens: config.min_tokens,
                include_tests: config.include_tests,
                ignore_marks: config.ignore_marks,
                encoding: config.encoding,
            },
            pairs: PairRules {
                accepted: Acceptances::new(if config.ignore_marks { &[] } else { &config.accepted }),
                isolated: config.isolated.clone(),
            },
            rules: config.rules,
            min_block_tokens: config.min_block_tokens,
        }
    }

    /// Returns true if the file at `path` is read. Its content may still show that it is a test, or generated.
    pub fn checks(&self, path: &BStr) -> bool {
        language_of(path).is_some() && self.left_out(path).is_none()
    }

    /// Returns the reason to leave out the file at `path`, or `None` if it is checked or is not source code at all.
    pub fn left_out(&self, path: &BStr) -> Option<LeftOut> {
        let Some(language) = language_of(path) else {
            return is_source(path).then_some(LeftOut::OtherLanguage);
        };
        if self.exclude.matches(path) || !(self.include.is_empty() || self.include.matches(path)) {
            return Some(LeftOut::Excluded);
        }
        match language.path_kind(path) {
            PathKind::Generated => Some(LeftOut::Generated),
            PathKind::Test if !self.methods.include_tests => Some(LeftOut::Test),
            _ => None,
        }
    }

    /// Returns a hash of the `include` and `exclude` patterns, so that two scopes' patterns can be compared.
    pub fn paths_key(&self) -> u64 {
        let patterns = (self.include.patterns(), self.exclude.patterns());
        xxh3_64(format!("{patterns:?}").as_bytes())
    }
}
