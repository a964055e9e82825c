//! Which files, methods and pairs are checked, and why the others are not.

mod accepted;
mod boilerplate;
mod generated;
mod globs;
mod marks;
mod methods;
mod mirrors;
mod pairs;
mod primitives;
mod test_code;
mod unchecked;

use bstr::{BStr, ByteSlice};
use xxhash_rust::xxh3::xxh3_64;

pub use accepted::{Acceptances, Accepted};
pub use globs::Globs;
pub use methods::{Ignored, MAX_DEPTH, MethodRules};
pub use mirrors::are_mirrors;
pub use pairs::PairRules;
pub use unchecked::{Unchecked, UncheckedMethods};

use crate::config::Config;
use crate::syntax::JavaFile;
use test_code::TestPath;

/// Why a whole source file is not checked.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Serialize)]
#[serde(rename_all = "snake_case")]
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
    pub methods: MethodRules,
    pub pairs: PairRules,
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
        if self.excludes(path) {
            return Some(LeftOut::Excluded);
        }
        let path = path.to_str_lossy();
        if generated::is_in_output_folder(&path) {
            return Some(LeftOut::Generated);
        }
        (!self.methods.include_tests && TestPath::of(&path) == TestPath::Yes).then_some(LeftOut::Test)
    }

    /// Whether the same content may be checked at one path and left out at this one.
    pub fn may_be_test(&self, path: &BStr) -> bool {
        !self.methods.include_tests && TestPath::of(&path.to_str_lossy()) == TestPath::Maybe
    }

    /// For each method of the file at `path`, the reason to ignore it, if there is one.
    pub fn verdicts(&self, path: &BStr, file: &JavaFile) -> Vec<Option<Ignored>> {
        if self.is_test(path, file) {
            return vec![Some(Ignored::Test); file.methods().len()];
        }
        self.methods.verdicts(file)
    }

    /// Whether a file outside the test source sets is test code all the same.
    pub fn is_test(&self, path: &BStr, file: &JavaFile) -> bool {
        self.may_be_test(path) && test_code::uses_test_framework(file)
    }

    /// Whether `clonebot.toml` leaves out this file or folder.
    pub fn excludes(&self, path: &BStr) -> bool {
        self.exclude.matches(path) || !(self.include.is_empty() || self.include.matches(path))
    }

    /// Equal for two scopes that check the same paths.
    pub fn paths_key(&self) -> u64 {
        let settings = (self.include.patterns(), self.exclude.patterns());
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
