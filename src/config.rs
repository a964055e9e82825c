//! `clonebot.toml`, as it is written.

use std::path::PathBuf;

use anyhow::{Result, bail};
use semver::{Version, VersionReq};
use serde::de::{Error as _, IgnoredAny};
use serde::{Deserialize, Deserializer};

use crate::github::Comments;
use crate::model::Sensitivity;
use crate::scope::{Accepted, Globs};

pub const FILE_NAME: &str = "clonebot.toml";

/// The network has seen nothing much smaller, and at that size most methods look alike.
const LEAST_MIN_TOKENS: usize = 20;

#[derive(Debug, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Config {
    /// Checked before the rest, by [`Requirement`].
    required_version: IgnoredAny,
    pub include: Globs,
    pub exclude: Globs,
    pub include_tests: bool,
    pub isolated: Globs,
    pub accepted: Vec<Accepted>,
    #[serde(deserialize_with = "min_tokens")]
    pub min_tokens: usize,
    #[serde(deserialize_with = "min_tokens")]
    pub min_block_tokens: usize,
    pub sensitivity: Sensitivity,
    pub rules: Rules,
    pub comments: Comments,
    /// Relative to the root.
    pub model: Option<PathBuf>,
}

impl Default for Config {
    fn default() -> Self {
        Self {
            required_version: IgnoredAny,
            include: Globs::default(),
            exclude: Globs::default(),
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

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Rules {
    pub clone: bool,
    pub partial_clone: bool,
    pub missed_edit: bool,
    pub missed_rename: bool,
    pub copied_file: bool,
}

impl Default for Rules {
    fn default() -> Self {
        Self { clone: true, partial_clone: true, missed_edit: true, missed_rename: true, copied_file: true }
    }
}

impl Config {
    pub fn parse(text: &str) -> Result<Self> {
        // First, so that a key from a later version gives "upgrade" and not "unknown key".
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
        .filter(|&tokens| tokens >= LEAST_MIN_TOKENS)
        .ok_or_else(|| D::Error::custom(format!("it must be at least {LEAST_MIN_TOKENS}")))
}
