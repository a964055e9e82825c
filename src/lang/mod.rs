//! Reads source text into a [`ParsedFile`], which is the same type for every language.
//!
//! All that is particular to a language stands in its own folder, behind the [`Language`] trait.

mod c;
mod code;
mod features;
mod fragment;
mod ignored;
mod java;
mod language;
mod lines;
mod method;
mod parsed_file;
mod signature;
mod spelling;
mod token;
mod token_kind;
mod word;

use bstr::{BStr, ByteSlice};
pub use code::{Code, CodeId};
pub use features::{Feature, Frequencies, rarity};
pub use fragment::{Fragment, PlacedWord, Statement};
pub use ignored::{Ignored, Marks};
pub use language::{EditClass, Language, MethodInFile, Obstacle, PathKind};
pub use lines::Lines;
pub use method::{Access, Class, Declaration, Method, Visibility};
pub use parsed_file::{ParsedFile, Span};
pub use signature::Signature;
pub use spelling::{Spelling, sub_words};
pub use token::{Role, Token};
pub use token_kind::TokenKind;
pub use word::{Word, hash_values, hash_windows, hash_words};

pub const JAVA: &dyn Language = &java::Java;
/// Only `clonebot reuse` reads C.
pub const C: &dyn Language = &c::C;

/// A scan checks these languages, and recognises their files by these endings.
const CHECKED: [(&str, &dyn Language); 1] = [(".java", JAVA)];
/// Files with these endings often stand beside checked ones, so a scan says that it did not check them.
const UNCHECKED: [&str; 3] = [".kt", ".scala", ".groovy"];
/// This name stands for the files of a folder that cannot be listed.
pub const ANY_SOURCE_FILE: &str = "*.java";

/// Returns the language in which a scan reads the file at `path`, if it does.
pub fn language_of(path: &BStr) -> Option<&'static dyn Language> {
    CHECKED.iter().find(|(ending, _)| path.ends_with_str(ending)).map(|&(_, language)| language)
}

/// Returns true if a scan either checks the file, or should say that it does not.
pub fn is_source(path: &BStr) -> bool {
    language_of(path).is_some() || UNCHECKED.iter().any(|ending| path.ends_with_str(ending))
}
