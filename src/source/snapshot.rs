//! Defines the types for snapshots and files. They use no git library, so other modules need none either.

use anyhow::Result;
use bstr::{BStr, BString};
use serde::{Deserialize, Serialize};
use zerocopy::{FromBytes, Immutable, IntoBytes, KnownLayout, Unaligned};

use super::Skip;

/// An object id is either a SHA-256 hash, or a SHA-1 hash padded with zeros.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    FromBytes,
    IntoBytes,
    Immutable,
    KnownLayout,
    Unaligned,
    Serialize,
    Deserialize,
)]
#[repr(transparent)]
pub struct ObjectId([u8; 32]);

impl ObjectId {
    pub fn new(digest: &[u8]) -> Self {
        let mut padded = [0; 32];
        padded[..digest.len()].copy_from_slice(digest);
        Self(padded)
    }

    pub fn digest(&self, length: usize) -> &[u8] {
        &self.0[..length]
    }
}

/// Identifies what a snapshot has at a path.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Content {
    Blob(ObjectId),
    SymbolicLink,
    /// Git does not have this content, so it is read from the file on disk.
    OnDisk,
    /// The content is the text of a [`Buffer`](super::Buffer), and the id is a hash of that text.
    Unsaved(ObjectId),
}

/// Tells apart the repositories that one engine reads.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct RepositoryId(pub usize);

impl RepositoryId {
    /// This is the repository or plain folder that is being scanned.
    pub const SCANNED: Self = Self(0);
}

/// Identifies one version of one file. A snapshot has only one version at each path, so within a snapshot this also
/// identifies the file.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct SourceFile {
    pub repository: RepositoryId,
    pub path: BString,
    pub content: Content,
}

impl SourceFile {
    /// Names a file of the repository that is being scanned.
    pub fn scanned(path: &BStr, content: Content) -> Self {
        Self { repository: RepositoryId::SCANNED, path: path.to_owned(), content }
    }
}

/// Records a path at which two snapshots differ. The path is relative to the root, with `/` between folders.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FileChange {
    pub path: BString,
    pub old: Option<Content>,
    pub new: Option<Content>,
}

/// A snapshot is a committed tree, plus the changes that the staging area or the work tree makes to it.
#[derive(Clone, Debug, Default)]
pub struct Snapshot {
    /// There is no tree before the first commit, or in a plain folder.
    pub tree: Option<ObjectId>,
    pub uncommitted: Vec<FileChange>,
}

impl Snapshot {
    pub fn committed(tree: Option<ObjectId>) -> Self {
        Self { tree, uncommitted: Vec::new() }
    }
}

/// Reads the files of snapshots from a repository or a plain folder.
pub trait Files: Send + Sync {
    /// Returns the file's bytes. The outer error means that the snapshot itself is broken; one bad file is only
    /// skipped.
    fn read(&self, path: &BStr, content: Content) -> Result<Result<Vec<u8>, Skip>>;

    /// Announces what is about to be read, so that a partial clone can fetch it all at once.
    fn expect(&self, _contents: &mut dyn Iterator<Item = Content>) -> Result<()> {
        Ok(())
    }
}

/// Compares committed trees. `None` stands for the empty tree.
pub trait Trees {
    /// Returns true if the tree can be read without asking a remote.
    fn has(&self, tree: ObjectId) -> bool;

    fn diff(&self, old: Option<ObjectId>, new: Option<ObjectId>) -> Result<Vec<FileChange>>;
}

/// Joins the changes from A to B and from B to C into those from A to C, sorted by path.
pub fn compose(first: Vec<FileChange>, second: impl IntoIterator<Item = FileChange>) -> Vec<FileChange> {
    let mut changes = first;
    changes.extend(second);
    changes.sort_by(|a, b| a.path.cmp(&b.path));
    changes.dedup_by(|later, earlier| {
        let same_path = later.path == earlier.path;
        if same_path {
            earlier.new = later.new;
        }
        same_path
    });
    changes.retain(|change| change.old != change.new);
    changes
}
