//! Which files and methods are checked, and why the others are not.

mod globs;
mod methods;
mod test_code;

use bstr::{BStr, ByteSlice};
use xxhash_rust::xxh3::xxh3_64;

pub use globs::Globs;
pub use methods::{Ignored, MAX_DEPTH, MethodRules};

use crate::config::Config;

/// Why a whole source file is not checked.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum LeftOut {
    OtherLanguage,
    Test,
    Excluded,
}

impl LeftOut {
    pub fn reason(self) -> &'static str {
        match self {
            Self::OtherLanguage => "not Java",
            Self::Test => "test code",
            Self::Excluded => "excluded by clonebot.toml",
        }
    }
}

pub struct Scope {
    include: Globs,
    exclude: Globs,
    include_tests: bool,
    pub methods: MethodRules,
}

impl Scope {
    pub fn new(config: &Config) -> Self {
        Self {
            include: config.include.clone(),
            exclude: config.exclude.clone(),
            include_tests: config.include_tests,
            methods: MethodRules { min_tokens: config.min_tokens },
        }
    }

    pub fn checks(&self, path: &BStr) -> bool {
        is_java(path) && self.left_out(path).is_none()
    }

    /// None for a file that is checked, and for one that nobody would take for JVM source.
    pub fn left_out(&self, path: &BStr) -> Option<LeftOut> {
        if !is_java(path) {
            return is_source(path).then_some(LeftOut::OtherLanguage);
        }
        if self.exclude.matches(path) || !(self.include.is_empty() || self.include.matches(path)) {
            return Some(LeftOut::Excluded);
        }
        (!self.include_tests && test_code::is_test(&path.to_str_lossy())).then_some(LeftOut::Test)
    }

    /// Equal for two scopes that check the same paths.
    pub fn paths_key(&self) -> u64 {
        let settings = (self.include.patterns(), self.exclude.patterns(), self.include_tests);
        xxh3_64(format!("{settings:?}").as_bytes())
    }
}

pub fn is_java(path: &BStr) -> bool {
    path.ends_with(b".java")
}

/// Java, or a language that lives beside it.
pub fn is_source(path: &BStr) -> bool {
    [".java", ".kt", ".scala", ".groovy"].iter().any(|extension| path.ends_with_str(extension))
}
