//! What differs between Java and C.

use std::path::Path;

use serde::{Deserialize, Serialize};

use crate::syntax::{JavaFile, Kind, Signature, Token, c, tokenize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "kebab-case")]
pub enum Language {
    Java,
    /// C and C++
    C,
}

impl Language {
    pub const ALL: [Self; 2] = [Self::Java, Self::C];

    /// Of a language's name, or a file's extension.
    pub fn named(name: &str) -> Option<Self> {
        match name.to_ascii_lowercase().as_str() {
            "java" => Some(Self::Java),
            "c" | "h" | "cc" | "cpp" | "cxx" | "c++" | "hh" | "hpp" | "hxx" => Some(Self::C),
            _ => None,
        }
    }

    pub fn of_path(path: &Path) -> Option<Self> {
        Self::named(path.extension()?.to_str()?)
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Java => "Java",
            Self::C => "C",
        }
    }

    pub(super) fn is_reserved(self, word: &str) -> bool {
        match self {
            Self::Java => Kind::is_reserved(word),
            Self::C => c::is_reserved(word),
        }
    }

    /// Without the statements that only import: they say little, and tools rewrite them.
    pub(super) fn tokens(self, text: &str) -> Vec<Token> {
        let mut tokens = match self {
            Self::Java => tokenize(text),
            Self::C => c::tokenize(text).into_iter().map(|token| token.token).collect(),
        };
        let opens_import = |token: &Token| match self {
            Self::Java => matches!(token.kind, Kind::Import | Kind::Package),
            Self::C => token.kind == Kind::Identifier && &text[token.span()] == "using",
        };
        let mut is_in_import = false;
        tokens.retain(|token| {
            // A brace ends one whose semicolon is missing.
            let is_dropped = token.kind != Kind::OpenBrace && (is_in_import || opens_import(token));
            is_in_import = is_dropped && token.kind != Kind::Semicolon;
            !is_dropped
        });
        tokens
    }

    pub fn signatures(self, text: &str) -> Vec<Signature> {
        match self {
            Self::Java => {
                let file = JavaFile::parse(text.to_owned());
                let methods = file.methods().iter().filter(|method| !method.is_initialiser);
                methods.map(|method| Signature::of_method(&file, method)).collect()
            }
            Self::C => c::signatures(text, &c::tokenize(text)),
        }
    }
}
