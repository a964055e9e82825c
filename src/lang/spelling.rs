//! Compares tokens by how they are written. Hashes can collide, so they only speed up the comparison.

use std::hash::{Hash, Hasher};

use heck::ToSnakeCase;

use super::{Language, Token, TokenKind};

/// A spelling is a token without its position. Two are equal if the compiler would read the same from both.
#[derive(Clone, Copy)]
pub struct Spelling<'a> {
    pub kind: TokenKind,
    pub hash: u32,
    pub written: &'a str,
    language: &'static dyn Language,
}

impl<'a> Spelling<'a> {
    pub fn of(token: &Token, text: &'a str, language: &'static dyn Language) -> Self {
        Self { kind: token.kind, hash: token.hash, written: &text[token.span()], language }
    }
}

impl PartialEq for Spelling<'_> {
    fn eq(&self, other: &Self) -> bool {
        (self.kind, self.hash) == (other.kind, other.hash)
            && (self.written == other.written
                || self.language.canonical_text(self.written) == other.language.canonical_text(other.written))
    }
}

impl Eq for Spelling<'_> {}

impl Hash for Spelling<'_> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (self.kind, self.hash).hash(state);
    }
}

/// Splits a name into its words, in lower case: `parseHTTPHeader` gives `parse`, `http` and `header`.
pub fn sub_words(name: &str) -> Vec<String> {
    name.to_snake_case().split('_').map(str::to_owned).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::lang::JAVA;

    fn spelling(text: &str) -> Spelling<'_> {
        Spelling::of(&JAVA.tokenize(text)[0], text, JAVA)
    }

    #[test]
    fn literals_with_one_hash_still_differ() {
        assert_eq!(spelling("50446").hash, spelling("129050").hash);
        assert!(spelling("50446") != spelling("129050"));
    }

    #[test]
    fn only_what_the_compiler_drops_is_ignored() {
        assert!(spelling("caf\\u00e9") == spelling("café"));
        let block = spelling("\"\"\"\n  a:\n    b\n  \"\"\"");
        assert!(block == spelling("\"\"\" \r\n      a:  \r\n        b\r\n      \"\"\""));
        assert!(block != spelling("\"\"\"\n  a:\n  b\n  \"\"\""));
        assert!(block != spelling("\"\"\"\n  a:\n    b\n\"\"\""));
    }

    #[test]
    fn names_of_any_style_split_into_the_same_words() {
        for name in ["parseHTTPHeader", "PARSE_HTTP_HEADER", "ParseHttpHeader"] {
            assert_eq!(sub_words(name), ["parse", "http", "header"]);
        }
    }
}
