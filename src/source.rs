//! A file's bytes → a parsed Java file, or the reason why it is not read.

use std::io::Read;
use std::path::Path;

use crate::syntax::JavaFile;

pub const MAX_FILE_BYTES: u64 = 16 << 20;
const STRAY_NULS: usize = 4;

/// Why a file is not read.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error, serde::Serialize, serde::Deserialize)]
pub enum Skip {
    #[error("larger than 16 MiB")]
    TooLarge,
    #[error("binary, not source code")]
    Binary,
    #[error("a Git LFS pointer, not source code")]
    LfsPointer,
    #[error("a symbolic link, which is not followed")]
    SymbolicLink,
    #[error("cannot be read: {0}")]
    Unreadable(String),
}

pub type Source = Result<JavaFile, Skip>;

pub fn parse(bytes: &[u8]) -> Source {
    text(bytes).map(JavaFile::parse)
}

pub fn text(bytes: &[u8]) -> Result<String, Skip> {
    if bytes.len() as u64 > MAX_FILE_BYTES {
        return Err(Skip::TooLarge);
    }
    let text = decode(bytes);
    // A few NULs, as in a character literal, do not make a file binary.
    if memchr::memchr_iter(0, text.as_bytes()).nth(STRAY_NULS).is_some() {
        return Err(Skip::Binary);
    }
    if text.starts_with("version https://git-lfs.") {
        return Err(Skip::LfsPointer);
    }
    Ok(text)
}

/// UTF-8, or what a byte-order mark says. Bytes of a legacy encoding become U+FFFD.
pub fn decode(bytes: &[u8]) -> String {
    encoding_rs::UTF_8.decode(bytes).0.into_owned()
}

/// The bytes of a file on disk.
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

pub fn load(path: &Path) -> Source {
    parse(&read(path)?)
}
