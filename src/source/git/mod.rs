//! Reads snapshots of a git repository, and the differences between them. This module knows nothing of Java.
//!
//! git2 reads revisions and trees, and gix reads the staging area and blobs, because each library has gaps that the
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

use std::path::{Component, Path, PathBuf};
use std::sync::{Arc, Once};

use anyhow::{Context, Result, anyhow, bail};
use bstr::BString;

pub use self::blobs::Blobs;
pub use self::remote::{CommitId, Credentials, Remote};
pub use self::revisions::Commit;
use crate::source::{Content, ObjectId, slashed};
use crate::support::Progress;

pub struct Repository {
    git2: git2::Repository,
    gix: gix::Repository,
    /// Fetches are reported here, because they may take long.
    progress: Arc<dyn Progress>,
    /// A partial clone may fetch many times, but the user is told only once.
    fetch_note: Arc<Once>,
}

impl Repository {
    /// Returns the repository that holds `folder`, if there is one. Like git, it obeys `GIT_DIR` and the related
    /// variables.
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
        // git2 has already decided that the repository is trusted.
        let options = gix::open::Options::default().with_enforced_trust(gix::sec::Trust::Full);
        let mut gix = options.discover_with_environment_overrides(folder).context("cannot open the git repository")?;
        gix.make_paths_absolute()?;
        Ok(Some(Self { git2, gix, progress, fetch_note: Arc::new(Once::new()) }))
    }

    /// Returns the root of the work tree, or `None` in a bare repository.
    pub fn work_tree(&self) -> Option<&Path> {
        self.git2.workdir()
    }

    /// Returns the `.git` folder that all linked work trees share.
    pub fn common_dir(&self) -> &Path {
        self.git2.commondir()
    }

    /// Returns the paths of the submodules, if the work tree declares any.
    pub fn submodules(&self) -> Vec<BString> {
        if !self.work_tree().is_some_and(|root| root.join(".gitmodules").is_file()) {
            return Vec::new();
        }
        self.git2.submodules().unwrap_or_default().iter().map(|submodule| slashed(submodule.path())).collect()
    }

    /// Returns the folder in which git looks for hooks.
    pub fn hooks_folder(&self) -> Result<PathBuf> {
        match self.git2.config()?.get_path("core.hooksPath") {
            Ok(folder) => Ok(self.work_tree().unwrap_or(self.git2.path()).join(folder)),
            Err(error) if error.code() == git2::ErrorCode::NotFound => Ok(self.common_dir().join("hooks")),
            Err(error) => Err(anyhow!("cannot read core.hooksPath: {}", error.message())),
        }
    }

    /// Returns the bytes at `path` in `tree`, if it has a file there. A symbolic link is an error.
    pub fn file_in(&self, tree: ObjectId, path: &Path) -> Result<Option<Vec<u8>>> {
        match self.node_in(tree, path)? {
            None => Ok(None),
            Some(TreeEntry::File(Content::Blob(id))) => Ok(Some(self.blobs().blob(id)??)),
            Some(_) => bail!("it is not a regular file"),
        }
    }

    /// Returns what `tree` has at `path`, if that is a file or a link.
    pub fn content_in(&self, tree: ObjectId, path: &Path) -> Result<Option<Content>> {
        match self.node_in(tree, path)? {
            Some(TreeEntry::File(content)) => Ok(Some(content)),
            _ => Ok(None),
        }
    }

    fn node_in(&self, tree: ObjectId, path: &Path) -> Result<Option<TreeEntry>> {
        let path: PathBuf = path.components().filter(|part| *part != Component::CurDir).collect();
        match self.tree(tree)?.get_path(&path) {
            Ok(entry) => Ok(Some(TreeEntry::new(entry.filemode() as u32, entry.id().as_bytes()))),
            Err(error) if error.code() == git2::ErrorCode::NotFound => Ok(None),
            Err(error) => Err(error.into()),
        }
    }

    /// Returns true in a sparse checkout, which leaves some committed files out of the work tree on purpose.
    fn is_sparse(&self) -> bool {
        self.gix.config_snapshot().boolean("core.sparseCheckout").unwrap_or(false)
    }

    /// Returns true if git ignores the path. A committed path is never ignored, whatever the patterns say.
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
    let start = match std::env::var_os("GIT_DIR") {
        Some(git_dir) => PathBuf::from(git_dir),
        None => folder.to_owned(),
    };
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

/// Classifies an entry of a tree or of the staging area by its file mode.
enum TreeEntry {
    Folder(ObjectId),
    File(Content),
    Submodule,
}

impl TreeEntry {
    fn new(mode: u32, id: &[u8]) -> Self {
        match mode & 0o170_000 {
            0o040_000 => Self::Folder(ObjectId::new(id)),
            0o120_000 => Self::File(Content::SymbolicLink),
            0o160_000 => Self::Submodule,
            _ => Self::File(Content::Blob(ObjectId::new(id))),
        }
    }
}
