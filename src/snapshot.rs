//! The words in which `git` tells the other modules about snapshots, free of any git library.

use anyhow::Result;
use bstr::{BStr, BString};
use zerocopy::{FromBytes, Immutable, IntoBytes, KnownLayout, Unaligned};

use crate::source::{self, Encoding, Skip, Source};

/// A SHA-256 id, or a SHA-1 id followed by zeros.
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
    serde::Serialize,
    serde::Deserialize,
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

/// What a snapshot has at a path.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Content {
    Blob(ObjectId),
    SymbolicLink,
    /// Whatever the file on disk holds; git does not have it.
    OnDisk,
}

/// A path at which two snapshots differ. Paths are relative to the root, with `/`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FileChange {
    pub path: BString,
    pub old: Option<Content>,
    pub new: Option<Content>,
}

/// A committed tree, and what the staging area or the work tree has in its place.
#[derive(Clone, Debug, Default)]
pub struct Snapshot {
    /// None before the first commit, and in a plain folder.
    pub tree: Option<ObjectId>,
    pub uncommitted: Vec<FileChange>,
}

impl Snapshot {
    pub fn committed(tree: Option<ObjectId>) -> Self {
        Self { tree, uncommitted: Vec::new() }
    }
}

/// Where the files of snapshots come from: a repository or a plain folder.
pub trait Files: Sync {
    /// Fails where the snapshot itself is broken; one bad file is only skipped.
    fn read(&self, path: &BStr, content: Content) -> Result<Result<Vec<u8>, Skip>>;

    /// Says what is about to be read, so that a partial clone can fetch it all at once.
    fn expect(&self, _contents: &mut dyn Iterator<Item = Content>) -> Result<()> {
        Ok(())
    }

    fn encoding(&self) -> Encoding {
        Encoding::default()
    }

    fn parse(&self, path: &BStr, content: Content) -> Result<Source> {
        Ok(self.read(path, content)?.and_then(|bytes| source::parse(&bytes, self.encoding())))
    }
}

/// Files that are saved in some encoding.
pub struct Encoded(pub Box<dyn Files>, pub Encoding);

impl Files for Encoded {
    fn read(&self, path: &BStr, content: Content) -> Result<Result<Vec<u8>, Skip>> {
        self.0.read(path, content)
    }

    fn expect(&self, contents: &mut dyn Iterator<Item = Content>) -> Result<()> {
        self.0.expect(contents)
    }

    fn encoding(&self) -> Encoding {
        self.1
    }
}

/// The differences between committed trees; none is the empty tree.
pub trait Trees {
    /// Whether it is at hand, without asking a remote.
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
