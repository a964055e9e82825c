//! Whether two tokens are the same. Their hashes only speed up the answer, since hashes can collide.

use std::borrow::Cow;
use std::hash::{Hash, Hasher};

use super::closers::TEXT_BLOCK_QUOTES;
use super::escapes::Unescaped;
use super::{Kind, Token};

/// A token apart from its position. Two are equal if the compiler would read the same from both.
#[derive(Clone, Copy, Debug)]
pub struct Spelling<'a> {
    pub kind: Kind,
    pub hash: u32,
    pub written: &'a str,
}

impl<'a> Spelling<'a> {
    pub fn of(token: &Token, text: &'a str) -> Self {
        Self { kind: token.kind, hash: token.spelling, written: &text[token.span()] }
    }

    fn canonical(&self) -> Cow<'a, str> {
        let text = Unescaped::new(self.written).into_text();
        if text.starts_with(TEXT_BLOCK_QUOTES) { without_incidental_space(&text).into() } else { text }
    }
}

impl PartialEq for Spelling<'_> {
    fn eq(&self, other: &Self) -> bool {
        (self.kind, self.hash) == (other.kind, other.hash)
            && (self.written == other.written || self.canonical() == other.canonical())
    }
}

impl Eq for Spelling<'_> {}

impl Hash for Spelling<'_> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (self.kind, self.hash).hash(state);
    }
}

/// Removes a text block's common indentation and the spaces at its line ends (JLS §3.10.6).
fn without_incidental_space(block: &str) -> String {
    let block = block.replace("\r\n", "\n");
    let lines: Vec<&str> = block.split(['\n', '\r']).skip(1).map(str::trim_ascii_end).collect();
    // The last line holds the closing quotes, and so is never blank.
    let indented = lines.iter().filter(|line| !line.is_empty());
    let indentation = indented.map(|line| line.len() - line.trim_ascii_start().len()).min().unwrap_or(0);
    lines.iter().map(|line| line.get(indentation..).unwrap_or_default()).collect::<Vec<_>>().join("\n")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::syntax::tokenize;

    fn spelling(text: &str) -> Spelling<'_> {
        Spelling::of(&tokenize(text)[0], text)
    }

    #[test]
    fn literals_with_one_hash_still_differ() {
        assert_eq!(spelling("50446").hash, spelling("129050").hash);
        assert_ne!(spelling("50446"), spelling("129050"));
    }

    #[test]
    fn only_what_the_compiler_drops_is_ignored() {
        assert_eq!(spelling("caf\\u00e9"), spelling("café"));
        let block = spelling("\"\"\"\n  a:\n    b\n  \"\"\"");
        assert_eq!(block, spelling("\"\"\" \r\n      a:  \r\n        b\r\n      \"\"\""));
        assert_ne!(block, spelling("\"\"\"\n  a:\n  b\n  \"\"\""));
        assert_ne!(block, spelling("\"\"\"\n  a:\n    b\n\"\"\""));
    }
}
