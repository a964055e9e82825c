//! A list of path patterns, with the syntax and meaning of a `.gitignore` file.

use anyhow::ensure;
use bstr::{BStr, ByteSlice};
use ignore::gitignore::{Gitignore, GitignoreBuilder};
use serde::Deserialize;

/// Patterns as in a `.gitignore` file.
#[derive(Clone, Debug, Deserialize, schemars::JsonSchema)]
#[serde(try_from = "Vec<String>")]
#[schemars(with = "Vec<String>")]
pub struct Globs {
    patterns: Vec<String>,
    matcher: Gitignore,
}

impl Globs {
    pub fn is_empty(&self) -> bool {
        self.patterns.is_empty()
    }

    pub fn patterns(&self) -> &[String] {
        &self.patterns
    }

    /// The first folder on the way to `path` that a pattern matches.
    pub fn outermost_folder<'a>(&self, path: &'a BStr) -> Option<&'a [u8]> {
        let mut folders = path.find_iter("/").map(|slash| &path.as_bytes()[..slash]);
        folders.find(|folder| !self.is_empty() && self.matcher.matched(folder.to_path_lossy(), true).is_ignore())
    }

    /// Whether a pattern matches the file or a folder above it.
    pub fn matches(&self, path: &BStr) -> bool {
        let relative = path.trim_start_with(|character| character == '/');
        !self.is_empty() && self.matcher.matched_path_or_any_parents(relative.to_path_lossy(), false).is_ignore()
    }
}

impl Default for Globs {
    fn default() -> Self {
        Self { patterns: Vec::new(), matcher: Gitignore::empty() }
    }
}

impl TryFrom<Vec<String>> for Globs {
    type Error = anyhow::Error;

    fn try_from(patterns: Vec<String>) -> Result<Self, Self::Error> {
        let mut builder = GitignoreBuilder::new(".");
        builder.allow_unclosed_class(false);
        for pattern in &patterns {
            let has_windows_slash = pattern
                .split('\\')
                .skip(1)
                .any(|rest| rest.starts_with(|next: char| next.is_alphanumeric() || next == '*'));
            ensure!(!has_windows_slash, "write `{pattern}` with `/` between folders, on Windows too");
            ensure!(
                !pattern.contains(char::REPLACEMENT_CHARACTER),
                "`{pattern}` cannot be read: save the file as UTF-8"
            );
            // `./src` would match nothing in a `.gitignore`; here it means what it seems to.
            let anchored = pattern.strip_prefix('.').filter(|rest| rest.starts_with('/'));
            builder.add_line(None, anchored.unwrap_or(pattern))?;
        }
        Ok(Self { matcher: builder.build()?, patterns })
    }
}
