//! The languages in which whole files are compared.

use std::path::Path;

use bstr::{BStr, ByteSlice};
use serde::{Deserialize, Serialize};

use crate::lang::{C, JAVA, Language, Signature, Token};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "kebab-case")]
pub enum ReuseLanguage {
    Java,
    /// C and C++
    C,
}

impl ReuseLanguage {
    pub const ALL: [Self; 2] = [Self::Java, Self::C];

    /// Accepts a language's name or a file's extension.
    pub fn named(name: &str) -> Option<Self> {
        match name.to_ascii_lowercase().as_str() {
            "java" => Some(Self::Java),
            "c" | "h" | "cc" | "cpp" | "cxx" | "c++" | "hh" | "hpp" | "hxx" => Some(Self::C),
            _ => None,
        }
    }

    /// Returns the language of a file on disk.
    pub fn of_path(path: &Path) -> Option<Self> {
        Self::named(path.extension()?.to_str()?)
    }

    /// Returns the language of a file in a snapshot, whose path may be any bytes.
    pub fn of_file(path: &BStr) -> Option<Self> {
        let (_, extension) = path.rsplit_once_str(".")?;
        Self::named(extension.to_str().ok()?)
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Java => "Java",
            Self::C => "C",
        }
    }

    pub(super) fn syntax(self) -> &'static dyn Language {
        match self {
            Self::Java => JAVA,
            Self::C => C,
        }
    }

    /// Returns the tokens without the import statements, which say little and which tools rewrite.
    pub(super) fn tokens(self, text: &str) -> Vec<Token> {
        self.syntax().tokens_without_imports(text)
    }

    pub fn signatures(self, text: &str) -> Vec<Signature> {
        self.syntax().signatures(text)
    }
}
