//! Snapshots of a repository and what differs between two. Knows nothing of Java.
//!
//! git2 reads revisions and trees, and gix the staging area and blobs: each has holes that the
//! other covers (see `ARCHITECTURE.md`).

mod attributes;
mod blobs;
mod fetch;
mod filters;
mod promisor;
mod remote;
mod revisions;
mod staging;
mod trees;
mod trust;
mod work_tree;

use std::path::{Path, PathBuf};
use std::sync::{Arc, Once};

use anyhow::{Context, Result, anyhow, bail};
use bstr::BString;

pub use blobs::Blobs;
pub use remote::{CommitId, Credentials, Remote};
pub use revisions::Commit;

use crate::folder::slashed;
use crate::progress::Progress;
use crate::snapshot::{Content, ObjectId};

pub struct Repository {
    git2: git2::Repository,
    gix: gix::Repository,
    /// Hears of fetches, which may take long.
    progress: Arc<dyn Progress>,
    /// A partial clone may fetch many times, and says so once.
    fetch_note: Arc<Once>,
}

impl Repository {
    /// The repository that holds `folder`, if any does, obeying `GIT_DIR` and its kin as git does.
    pub fn discover(folder: &Path, progress: Arc<dyn Progress>) -> Result<Option<Self>> {
        let git2 = match open_with_git2(folder) {
            Ok(repository) => repository,
            Err(error) if error.code() == git2::ErrorCode::NotFound => return Ok(None),
            Err(error) if error.code() == git2::ErrorCode::Owner => {
                let fix = "if you trust it, run `git config --global --add safe.directory PATH` with that path";
                return Err(anyhow!("{}: {fix}", error.message()));
            }
            Err(error) => return Err(anyhow!("cannot open the git repository: {}", error.message())),
        };
        // Whether to trust the repository was decided above.
        let options = gix::open::Options::default().with_enforced_trust(gix::sec::Trust::Full);
        let mut gix = options.discover_with_environment_overrides(folder).context("cannot open the git repository")?;
        gix.make_paths_absolute()?;
        Ok(Some(Self { git2, gix, progress, fetch_note: Arc::new(Once::new()) }))
    }

    /// None in a bare repository.
    pub fn work_tree(&self) -> Option<&Path> {
        self.git2.workdir()
    }

    /// The `.git` folder that all linked work trees share.
    pub fn common_dir(&self) -> &Path {
        self.git2.commondir()
    }

    /// The paths of the submodules, if the work tree declares any.
    pub fn submodules(&self) -> Vec<BString> {
        if !self.work_tree().is_some_and(|root| root.join(".gitmodules").is_file()) {
            return Vec::new();
        }
        self.git2.submodules().unwrap_or_default().iter().map(|submodule| slashed(submodule.path())).collect()
    }

    /// Where git looks for hooks.
    pub fn hooks_folder(&self) -> Result<PathBuf> {
        match self.git2.config()?.get_path("core.hooksPath") {
            Ok(folder) => Ok(self.work_tree().unwrap_or(self.git2.path()).join(folder)),
            Err(error) if error.code() == git2::ErrorCode::NotFound => Ok(self.common_dir().join("hooks")),
            Err(error) => Err(anyhow!("cannot read core.hooksPath: {}", error.message())),
        }
    }

    /// The bytes at `path` in `tree`, if it has a file there. A symbolic link is refused.
    pub fn file_in(&self, tree: ObjectId, path: &Path) -> Result<Option<Vec<u8>>> {
        let path: PathBuf = path.components().filter(|part| *part != std::path::Component::CurDir).collect();
        let entry = match self.tree(tree)?.get_path(&path) {
            Err(error) if error.code() == git2::ErrorCode::NotFound => return Ok(None),
            entry => entry?,
        };
        let Node::File(Content::Blob(id)) = Node::new(entry.filemode() as u32, entry.id().as_bytes()) else {
            bail!("it is not a regular file");
        };
        Ok(Some(self.blobs().blob(id)??))
    }

    /// Whether some committed files are left out of the work tree on purpose.
    fn is_sparse(&self) -> bool {
        self.gix.config_snapshot().boolean("core.sparseCheckout").unwrap_or(false)
    }

    /// What is committed is not ignored, whatever the patterns say.
    pub fn ignores(&self, relative_path: &Path) -> bool {
        let is_committed = || self.git2.head().and_then(|head| head.peel_to_tree()?.get_path(relative_path)).is_ok();
        !relative_path.as_os_str().is_empty()
            && self.git2.is_path_ignored(relative_path).unwrap_or(false)
            && !is_committed()
    }

    fn require_work_tree(&self) -> Result<&Path> {
        self.work_tree().context("a bare repository has no uncommitted work: scan commits with `--since REV`")
    }

    fn git2_id(&self, id: ObjectId) -> Result<git2::Oid> {
        Ok(git2::Oid::from_bytes(id.digest(self.gix.object_hash().len_in_bytes()))?)
    }
}

fn open_with_git2(folder: &Path) -> Result<git2::Repository, git2::Error> {
    let start = std::env::var_os("GIT_DIR").map_or_else(|| folder.to_owned(), PathBuf::from);
    let open = || git2::Repository::open_ext(&start, git2::RepositoryOpenFlags::FROM_ENV, [] as [&Path; 0]);
    let is_trusted = || {
        let found = gix::discover_with_environment_overrides(folder);
        found.is_ok_and(|found| trust::is_trusted_by_environment(found.workdir().unwrap_or(found.git_dir())))
    };
    match open() {
        Err(error) if error.code() == git2::ErrorCode::Owner && is_trusted() => {
            // SAFETY: this sets a global of libgit2 without a lock. libgit2 reads it only while opening
            // a repository, and clonebot opens repositories on one thread.
            let verify_owners = |enabled| unsafe { git2::opts::set_verify_owner_validation(enabled) };
            verify_owners(false)?;
            let opened = open();
            verify_owners(true)?;
            opened
        }
        opened => opened,
    }
}

fn gix_id(id: ObjectId, hash: gix::hash::Kind) -> gix::ObjectId {
    let mut converted = hash.null();
    converted.as_mut_slice().copy_from_slice(id.digest(hash.len_in_bytes()));
    converted
}

/// What a git file mode means to us.
enum Node {
    Folder(ObjectId),
    File(Content),
    Submodule,
}

impl Node {
    fn new(mode: u32, id: &[u8]) -> Self {
        match mode & 0o170_000 {
            0o040_000 => Self::Folder(ObjectId::new(id)),
            0o120_000 => Self::File(Content::SymbolicLink),
            0o160_000 => Self::Submodule,
            _ => Self::File(Content::Blob(ObjectId::new(id))),
        }
    }
}
