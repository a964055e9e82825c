//! Reads snapshots of a project, and their differences, from git, a plain folder or an editor's buffers.

mod buffer;
mod folder;
pub mod git;
mod snapshot;
mod text;

pub use buffer::Buffer;
pub use folder::{Folder, is_within, slashed};
pub use snapshot::{Content, FileChange, Files, ObjectId, RepositoryId, Snapshot, SourceFile, Trees, compose};
pub use text::{Decoded, Encoding, MAX_FILE_BYTES, Skip, decode, decode_source, read};
