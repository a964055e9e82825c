//! Which files, methods and pairs are checked, and why the others are not.

mod boilerplate;
mod globs;
mod marks;
mod methods;
mod mirrors;
mod pairs;
mod primitives;
mod test_code;

use bstr::{BStr, ByteSlice};
use xxhash_rust::xxh3::xxh3_64;

pub use globs::Globs;
pub use methods::{Ignored, MAX_DEPTH, MethodRules, block_verdicts};
pub use mirrors::are_mirrors;
pub use pairs::{Accepted, PairRules};

use crate::config::Config;

/// Why a whole source file is not checked.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum LeftOut {
    OtherLanguage,
    Test,
    Excluded,
    Generated,
    Vendored,
}

impl LeftOut {
    pub fn reason(self) -> &'static str {
        match self {
            Self::OtherLanguage => "not Java",
            Self::Test => "test code",
            Self::Excluded => "excluded by clonebot.toml",
            Self::Generated => "generated code",
            Self::Vendored => "vendored code",
        }
    }
}

pub struct Scope {
    include: Globs,
    exclude: Globs,
    include_tests: bool,
    pub methods: MethodRules,
    pub pairs: PairRules,
}

impl Scope {
    pub fn new(config: &Config) -> Self {
        Self {
            include: config.include.clone(),
            exclude: config.exclude.clone(),
            include_tests: config.include_tests,
            methods: MethodRules { min_tokens: config.min_tokens },
            pairs: PairRules { accepted: config.accepted.clone(), isolated: config.isolated.clone() },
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
        let is_output = |folder: &[u8]| matches!(folder, b"generated" | b"generated-sources" | b"src-gen");
        if path.split_str("/").any(is_output) {
            return Some(LeftOut::Generated);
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
