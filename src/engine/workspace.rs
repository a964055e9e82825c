//! A workspace is where a command runs. It is the repository or plain folder that holds the command's paths, together
//! with its settings.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result};
use bstr::{BStr, BString, ByteSlice};

use crate::config::{Config, FILE_NAME, LeftOut, Scope};
use crate::lang::{ANY_SOURCE_FILE, is_source, language_of};
use crate::site::ParseCache;
use crate::source::git::{Commit, Repository};
use crate::source::{
    Content, FileChange, Files, Folder, ObjectId, Skip, Snapshot, Trees, compose, decode, is_within, slashed,
};
use crate::support::{Progress, Silent};

pub struct Workspace {
    /// Reported paths are relative to this folder.
    pub root: PathBuf,
    pub repository: Option<Repository>,
    /// These are the paths that were asked for, relative to the root. An empty path is the root itself.
    pub paths: Vec<BString>,
    pub config: Config,
    /// If this is set, settings are read from this tree instead of the work tree.
    settings: Option<ObjectId>,
}

impl Workspace {
    /// Finds the workspace that holds `paths`. If there are no paths, it is the whole repository around the current
    /// folder, or the current folder itself if that is in no repository.
    pub fn locate(paths: &[PathBuf], progress: Arc<dyn Progress>) -> Result<Self> {
        let here = [PathBuf::from(".")];
        let absolute = if paths.is_empty() { &here } else { paths }
            .iter()
            .map(|path| path.canonicalize().with_context(|| format!("cannot open {}", path.display())))
            .collect::<Result<Vec<_>>>()?;
        let folder = common_folder(&absolute).context("the paths have no folder in common")?;

        let mut repository = Repository::discover(folder, progress)?;
        let work_tree = repository.as_ref().and_then(Repository::work_tree).map(Path::canonicalize).transpose()?;
        // git knows nothing about the files that it ignores, so an ignored path is treated as a plain folder.
        let in_git = |path: &PathBuf| match (&repository, &work_tree) {
            (Some(repository), Some(root)) => path.strip_prefix(root).is_ok_and(|path| !repository.ignores(path)),
            _ => false,
        };
        if !paths.is_empty() && !absolute.iter().all(in_git) {
            repository = None;
        }
        let root = work_tree.filter(|_| repository.is_some()).unwrap_or_else(|| folder.to_owned());
        let paths = match paths {
            [] => vec![BString::default()],
            _ => absolute.iter().filter_map(|path| path.strip_prefix(&root).ok()).map(slashed).collect(),
        };
        let bare = repository.as_ref().filter(|repository| repository.work_tree().is_none());
        let settings = bare.map(Repository::head).transpose()?.flatten().map(|head| head.tree);
        Self { config: Config::default(), root, repository, paths, settings }.configured()
    }

    /// Returns a workspace for all of `repository`, with the settings that `commit` has. The work tree is never read.
    pub fn at(repository: Repository, commit: &Commit) -> Result<Self> {
        let (root, paths) = (PathBuf::new(), vec![BString::default()]);
        Self { config: Config::default(), root, repository: Some(repository), paths, settings: Some(commit.tree) }
            .configured()
    }

    /// Opens the current repository without reading its settings, for a command that must work whatever they say.
    pub fn repository_here() -> Result<Repository> {
        Repository::discover(Path::new("."), Arc::new(Silent))?
            .context("this folder is not in a git repository: run clonebot in one")
    }

    fn configured(self) -> Result<Self> {
        let config =
            self.setting(FILE_NAME.as_ref(), |bytes| bytes.map(|bytes| Config::parse(&decode(&bytes))).transpose())?;
        Ok(Self { config: config.unwrap_or_default(), ..self })
    }

    /// Parses a file that is part of the settings, such as a model. `parse` gets `None` if the file is absent.
    pub fn setting<T>(&self, path: &Path, parse: impl FnOnce(Option<Vec<u8>>) -> Result<T>) -> Result<T> {
        let on_disk = self.root.join(path);
        let bytes = match self.repository.as_ref().zip(self.settings) {
            Some((repository, tree)) => repository.file_in(tree, path),
            None => match std::fs::read(&on_disk) {
                Err(error) if error.kind() == std::io::ErrorKind::NotFound => self.outside_checkout(path),
                read => read.map(Some).map_err(Into::into),
            },
        };
        bytes.and_then(parse).with_context(|| format!("cannot use {}", on_disk.display()))
    }

    /// Reads a file from `HEAD` if a sparse checkout has left it out of the work tree.
    fn outside_checkout(&self, path: &Path) -> Result<Option<Vec<u8>>> {
        let Some(repository) = &self.repository else { return Ok(None) };
        let is_left_out = repository.left_out()?;
        if !is_left_out(slashed(path).as_ref()) {
            return Ok(None);
        }
        let Some(head) = repository.head()? else { return Ok(None) };
        repository.file_in(head.tree, path)
    }

    /// Returns a name for use in a title. It is only the last part of the root, so it reveals no more about the
    /// machine.
    pub fn name(&self) -> String {
        self.root.file_name().unwrap_or_default().to_string_lossy().into_owned()
    }

    pub fn parse_cache(&self) -> Arc<ParseCache> {
        let files: Box<dyn Files> = match &self.repository {
            Some(repository) => Box::new(repository.blobs()),
            None => Box::new(Folder { root: self.root.clone() }),
        };
        ParseCache::new(files, self.config.encoding)
    }

    /// Returns those of `files` that are links to folders with source in them.
    pub fn linked_folders(&self, files: &[FileChange], scope: &Scope) -> Vec<(BString, Skip)> {
        let mut folders = Vec::new();
        for FileChange { path, new, .. } in files {
            let may_be_link = matches!(new, Some(Content::SymbolicLink | Content::OnDisk)) && !is_source(path.as_ref());
            if may_be_link && is_checked_folder(path, scope) && may_hold_source(&self.root.join(path.to_path_lossy())) {
                folders.push((path.clone(), Skip::SymbolicLink));
            }
        }
        folders
    }

    /// Returns the submodules in the paths that were asked for.
    pub fn submodules(&self, scope: &Scope) -> Vec<(BString, Skip)> {
        let all = self.repository.iter().flat_map(Repository::submodules);
        let asked_for = all.filter(|path| is_within(path, &self.paths) && is_checked_folder(path, scope));
        asked_for.map(|path| (path, Skip::Submodule)).collect()
    }

    /// Returns the files as they are now, from the work tree, a bare repository's `HEAD`, or the plain folder.
    pub fn current(&self) -> Result<Snapshot> {
        match &self.repository {
            Some(repository) if repository.work_tree().is_some() => repository.uncommitted(is_source),
            Some(bare) => Ok(Snapshot::committed(bare.head()?.map(|head| head.tree))),
            None => Folder { root: self.root.clone() }.snapshot(&self.paths, is_source, ANY_SOURCE_FILE),
        }
    }

    /// Returns the files of `snapshot` that are in the paths that were asked for. Each is listed as an added file.
    pub fn list(&self, snapshot: &Snapshot) -> Result<Vec<FileChange>> {
        let committed = self.repository.as_ref().map(|repository| repository.diff(None, snapshot.tree)).transpose()?;
        let mut files = compose(committed.unwrap_or_default(), snapshot.uncommitted.iter().cloned());
        files.retain(|file| is_within(&file.path, &self.paths));
        Ok(files)
    }

    /// Returns a function that says why a source file is left out, going by what `.gitattributes` tells GitHub of it.
    pub fn marked_files(&self) -> Result<impl Fn(&BStr) -> Option<LeftOut> + Sync + use<>> {
        let names = ["linguist-generated", "linguist-vendored"];
        let repository = self.repository.as_ref().filter(|_| !self.config.ignore_marks);
        let attributes = repository.map(|repository| repository.attributes(&names, self.settings)).transpose()?;
        Ok(move |path: &BStr| {
            let attributes = attributes.as_ref().filter(|_| language_of(path).is_some())?;
            Some([LeftOut::Generated, LeftOut::Vendored][attributes.first_set(path)?])
        })
    }

    pub fn require_repository(&self) -> Result<&Repository> {
        self.repository.as_ref().with_context(|| {
            format!(
                "{} is not in a git repository: run clonebot in one, or check a plain folder with `clonebot scan --all`",
                self.root.display()
            )
        })
    }
}

fn is_checked_folder(path: &BString, scope: &Scope) -> bool {
    scope.checks([path.as_slice(), b"/", ANY_SOURCE_FILE.as_bytes()].concat().as_bstr())
}

/// A link to a folder of pictures or translations is not worth a note. The bound keeps a link to a huge folder cheap.
fn may_hold_source(folder: &Path) -> bool {
    const MAX_ENTRIES: usize = 1000;
    let entries = ignore::WalkBuilder::new(folder).standard_filters(false).build().flatten();
    let mut names = entries.map(|entry| slashed(entry.path())).enumerate();
    folder.is_dir() && names.any(|(seen, name)| seen == MAX_ENTRIES || is_source(name.as_ref()))
}

fn common_folder(paths: &[PathBuf]) -> Option<&Path> {
    let holds_all = |folder: &&Path| folder.is_dir() && paths.iter().all(|path| path.starts_with(folder));
    paths.first()?.ancestors().find(holds_all)
}
