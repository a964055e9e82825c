//! Parses `clonebot.toml`. The user documentation and the schema are generated from the comments on the fields.

use std::path::PathBuf;

use anyhow::{Result, bail};
use schemars::JsonSchema;
use semver::{Version, VersionReq};
use serde::de::{Error as _, IgnoredAny};
use serde::{Deserialize, Deserializer, Serialize};

use super::{Accepted, Globs};
use crate::source::Encoding;

pub const FILE_NAME: &str = "clonebot.toml";

/// `min-tokens` and `min-block-tokens` may not be lower, because the network has seen nothing much smaller, and at that
/// size most methods look alike.
const MIN_ALLOWED_TOKENS: usize = 20;

/// The settings of clonebot.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
#[schemars(title = "clonebot.toml")]
pub struct Config {
    /// This version or later, or a range such as `">=0.1, <2"`. Another binary says "upgrade".
    // `Requirement` checks this before the other keys are read.
    #[schemars(with = "String")]
    required_version: IgnoredAny,
    /// If given, only these paths are checked.
    pub include: Globs,
    /// These paths are not checked.
    pub exclude: Globs,
    /// The encoding of the source files, as for `javac -encoding`: `"UTF-8"` by default, or `"Shift_JIS"`, for example.
    #[schemars(with = "String")]
    pub encoding: Encoding,
    /// Set by `--ignore-marks`, and not in the file.
    #[serde(skip)]
    pub ignore_marks: bool,
    /// Checks test code too, as copy and as original.
    pub include_tests: bool,
    /// Each folder matched is a part, and two parts are not compared. Code outside all parts is compared with each.
    pub isolated: Globs,
    /// Methods that may be clones of each other.
    pub accepted: Vec<Accepted>,
    /// The least size of a method, signature and annotations included; 20 or more.
    #[serde(deserialize_with = "min_tokens")]
    #[schemars(range(min = MIN_ALLOWED_TOKENS))]
    pub min_tokens: usize,
    /// The least that a copied block must share with its original; 20 or more.
    #[serde(deserialize_with = "min_tokens")]
    #[schemars(range(min = MIN_ALLOWED_TOKENS))]
    pub min_block_tokens: usize,
    /// `"low"`, `"normal"` or `"high"`: reports scores from 0.95, 0.9 or 0.6.
    pub sensitivity: Sensitivity,
    /// Which rules are on.
    pub rules: Rules,
    /// Where findings go on a pull request: `"inline"`, `"summary"` or `"none"`.
    pub comments: Comments,
    /// A file from `clonebot train` to use in place of the built-in model, relative to the root.
    #[schemars(with = "PathBuf", skip_serializing_if = "Option::is_none")]
    pub model: Option<PathBuf>,
}

impl Default for Config {
    fn default() -> Self {
        Self {
            required_version: IgnoredAny,
            include: Globs::default(),
            exclude: Globs::default(),
            encoding: Encoding::default(),
            ignore_marks: false,
            include_tests: false,
            isolated: Globs::default(),
            accepted: Vec::new(),
            min_tokens: 50,
            min_block_tokens: 60,
            rules: Rules::default(),
            sensitivity: Sensitivity::default(),
            comments: Comments::default(),
            model: None,
        }
    }
}

#[derive(Clone, Copy, Debug, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Rules {
    /// Reports copied methods and blocks.
    pub clone: bool,
    /// Looks for copied blocks, and not only whole methods.
    pub partial_clone: bool,
    /// Reports an edit that a copy did not get.
    pub missed_edit: bool,
    /// Reports a name that a pasted copy renamed everywhere but once.
    pub missed_rename: bool,
    /// Makes one finding of the clones between a new file and an old one.
    pub copied_file: bool,
}

impl Default for Rules {
    fn default() -> Self {
        Self { clone: true, partial_clone: true, missed_edit: true, missed_rename: true, copied_file: true }
    }
}

/// How readily a pair is called a clone.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Sensitivity {
    Low,
    #[default]
    Normal,
    High,
}

impl Sensitivity {
    /// Returns the factor on the odds that the threshold asks for. It moves a threshold of 0.9 to 0.95 or to 0.6.
    pub fn odds_factor(self) -> f32 {
        match self {
            Self::Low => 2.0,
            Self::Normal => 1.0,
            Self::High => 1.0 / 6.0,
        }
    }
}

/// Where findings go on a pull request.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, Serialize, JsonSchema, clap::ValueEnum)]
#[serde(rename_all = "kebab-case")]
pub enum Comments {
    /// On the lines, with one summary comment for the rest
    #[default]
    Inline,
    /// In one comment, which opens no thread
    Summary,
    /// Only in annotations and the step summary
    None,
}

impl Config {
    pub fn parse(text: &str) -> Result<Self> {
        // The version is checked first, so that a key from a later version gives "upgrade" and not "unknown key".
        let Requirement { required_version } = toml::from_str(text)?;
        let version = Version::parse(env!("CARGO_PKG_VERSION"))?;
        if !required_version.matches(&version) {
            bail!(
                "it requires clonebot {required_version}, and this is {version}: upgrade clonebot, or change `required-version`"
            );
        }
        Ok(toml::from_str(text)?)
    }
}

#[derive(Deserialize)]
#[serde(rename_all = "kebab-case")]
struct Requirement {
    #[serde(default, deserialize_with = "version_requirement")]
    required_version: VersionReq,
}

/// A bare version means "this or later", where Cargo's rule would shut out the next release.
fn version_requirement<'de, D: Deserializer<'de>>(deserializer: D) -> Result<VersionReq, D::Error> {
    let written = String::deserialize(deserializer)?;
    let at_least = if written.starts_with(|first: char| first.is_ascii_digit()) { ">=" } else { "" };
    VersionReq::parse(&format!("{at_least}{written}"))
        .map_err(|error| D::Error::custom(format!("{error}; write a version such as \"0.1\" or \">=0.1, <2\"")))
}

fn min_tokens<'de, D: Deserializer<'de>>(deserializer: D) -> Result<usize, D::Error> {
    let tokens = usize::try_from(i64::deserialize(deserializer)?).ok();
    tokens
        .filter(|&tokens| tokens >= MIN_ALLOWED_TOKENS)
        .ok_or_else(|| D::Error::custom(format!("it must be at least {MIN_ALLOWED_TOKENS}")))
}
