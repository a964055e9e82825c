//! Turns a file's bytes into text, or gives the reason why it is not read.

use std::io::Read;
use std::path::Path;

pub const MAX_FILE_BYTES: u64 = 16 << 20;
const MAX_STRAY_NULS: usize = 4;

/// Explains why a file is not read.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error, serde::Serialize, serde::Deserialize)]
pub enum Skip {
    #[error("larger than 16 MiB")]
    TooLarge,
    #[error("in a language that is not checked")]
    OtherLanguage,
    #[error("binary, not source code")]
    Binary,
    #[error("a Git LFS pointer, not source code")]
    LfsPointer,
    #[error("a symbolic link, which is not followed")]
    SymbolicLink,
    #[error("a submodule, which is not entered")]
    Submodule,
    #[error("cannot be read: {0}")]
    Unreadable(String),
}

/// Names the character encoding of source files. A byte-order mark in a file takes precedence.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Deserialize)]
#[serde(try_from = "String")]
pub struct Encoding(&'static encoding_rs::Encoding);

impl Default for Encoding {
    fn default() -> Self {
        Self(encoding_rs::UTF_8)
    }
}

impl std::str::FromStr for Encoding {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        let examples = "UTF-8, ISO-8859-1, windows-1251, Shift_JIS, EUC-KR, GBK or Big5";
        let known = encoding_rs::Encoding::for_label_no_replacement(name.as_bytes());
        known.map(Self).ok_or_else(|| format!("unknown encoding `{name}`: write a name such as {examples}"))
    }
}

impl TryFrom<String> for Encoding {
    type Error = String;

    fn try_from(name: String) -> Result<Self, String> {
        name.parse()
    }
}

pub struct Decoded {
    pub text: String,
    /// This is true if some bytes were invalid in the encoding, and became U+FFFD.
    pub has_invalid_bytes: bool,
}

pub fn decode_source(bytes: &[u8], encoding: Encoding) -> Result<Decoded, Skip> {
    if bytes.len() as u64 > MAX_FILE_BYTES {
        return Err(Skip::TooLarge);
    }
    let (text, _, has_invalid_bytes) = encoding.0.decode(bytes);
    // A few NULs, as in a character literal, do not make a file binary.
    if memchr::memchr_iter(0, text.as_bytes()).nth(MAX_STRAY_NULS).is_some() {
        return Err(Skip::Binary);
    }
    if text.starts_with("version https://git-lfs.") {
        return Err(Skip::LfsPointer);
    }
    Ok(Decoded { text: text.into_owned(), has_invalid_bytes })
}

/// Decodes UTF-8, unless a byte-order mark names another encoding. Bytes of a legacy encoding become U+FFFD.
pub fn decode(bytes: &[u8]) -> String {
    encoding_rs::UTF_8.decode(bytes).0.into_owned()
}

/// Returns the bytes of a regular file on disk.
pub fn read(path: &Path) -> Result<Vec<u8>, Skip> {
    let unreadable = |error: std::io::Error| Skip::Unreadable(error.to_string());
    let metadata = path.symlink_metadata().map_err(unreadable)?;
    if metadata.is_symlink() {
        return Err(Skip::SymbolicLink);
    }
    if !metadata.is_file() {
        return Err(Skip::Unreadable("not a regular file".into()));
    }
    if metadata.len() > MAX_FILE_BYTES {
        return Err(Skip::TooLarge);
    }
    let mut bytes = Vec::with_capacity(metadata.len() as usize);
    let file = std::fs::File::open(path).map_err(unreadable)?;
    file.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes).map_err(unreadable)?;
    Ok(bytes)
}
