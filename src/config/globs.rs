//! Matches paths against a list of patterns, which have the syntax and meaning of a `.gitignore` file.

use anyhow::ensure;
use bstr::{BStr, ByteSlice};
use ignore::gitignore::{Gitignore, GitignoreBuilder};
use serde::Deserialize;

/// Each path is tried against every pattern, so more would make a scan slow.
const MAX_PATTERNS: usize = 10_000;
/// The patterns are split among matchers, because a matcher's memory grows with the square of its wildcard patterns.
const PATTERNS_PER_MATCHER: usize = 128;

/// Patterns as in a `.gitignore` file.
#[derive(Clone, Debug, Default, Deserialize, schemars::JsonSchema)]
#[serde(try_from = "Vec<String>")]
#[schemars(with = "Vec<String>")]
pub struct Globs {
    patterns: Vec<String>,
    matchers: Vec<Gitignore>,
}

impl Globs {
    pub fn is_empty(&self) -> bool {
        self.patterns.is_empty()
    }

    pub fn patterns(&self) -> &[String] {
        &self.patterns
    }

    /// Returns the outermost folder of `path` that a pattern matches.
    pub fn outermost_folder<'a>(&self, path: &'a BStr) -> Option<&'a [u8]> {
        let mut folders = path.find_iter("/").map(|slash| &path.as_bytes()[..slash]);
        folders.find(|folder| self.verdict(folder, true) == Some(true))
    }

    /// Returns true if a pattern matches the file or a folder above it. The innermost match decides.
    pub fn matches(&self, path: &BStr) -> bool {
        let path = path.trim_start_with(|character| character == '/');
        if self.is_empty() {
            return false;
        }
        if let Some(is_match) = self.verdict(path, false) {
            return is_match;
        }
        path.rfind_iter("/").find_map(|slash| self.verdict(&path[..slash], true)) == Some(true)
    }

    /// Returns the answer of the last pattern that matches, which is `false` if that pattern begins with `!`.
    fn verdict(&self, path: &[u8], is_folder: bool) -> Option<bool> {
        for matcher in self.matchers.iter().rev() {
            let found = matcher.matched(path.to_path_lossy(), is_folder);
            if !found.is_none() {
                return Some(found.is_ignore());
            }
        }
        None
    }
}

impl TryFrom<Vec<String>> for Globs {
    type Error = anyhow::Error;

    fn try_from(patterns: Vec<String>) -> Result<Self, Self::Error> {
        ensure!(patterns.len() <= MAX_PATTERNS, "a list takes at most {MAX_PATTERNS} patterns: join some with `*`");
        let matchers = patterns.chunks(PATTERNS_PER_MATCHER).map(matcher).collect::<anyhow::Result<_>>()?;
        Ok(Self { patterns, matchers })
    }
}

fn matcher(patterns: &[String]) -> anyhow::Result<Gitignore> {
    let mut builder = GitignoreBuilder::new(".");
    builder.allow_unclosed_class(false);
    for pattern in patterns {
        let has_windows_slash = pattern
            .split('\\')
            .skip(1)
            .any(|rest| rest.starts_with(|next: char| next.is_alphanumeric() || next == '*'));
        ensure!(!has_windows_slash, "write `{pattern}` with `/` between folders, on Windows too");
        ensure!(!pattern.contains(char::REPLACEMENT_CHARACTER), "`{pattern}` cannot be read: save the file as UTF-8");
        // `./src` would match nothing in a `.gitignore`, so it is read as `/src`, which is what its writer meant.
        let anchored = pattern.strip_prefix('.').filter(|rest| rest.starts_with('/'));
        builder.add_line(None, anchored.unwrap_or(pattern))?;
    }
    Ok(builder.build()?)
}
