//! Makes scratch repositories, and runs commands in them.

use std::io::{BufWriter, Write};
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};
use clonebot::config::{Config, MethodRules, Scope};
use clonebot::lang::{ANY_SOURCE_FILE, Ignored, JAVA, ParsedFile, is_source};
use clonebot::source::{self, Encoding, Folder, Skip};
use serde_json::Value;
use tempfile::TempDir;

pub const CLONEBOT: &str = env!("CARGO_BIN_EXE_clonebot");

pub struct Repository {
    folder: TempDir,
}

/// Describes a commit that writes some files. Without a `parent`, it follows the previous commit on its branch.
pub struct Change {
    pub branch: String,
    pub parent: Option<&'static str>,
    pub files: Vec<(String, String)>,
}

impl Repository {
    pub fn empty() -> Result<Self> {
        let repository = Self { folder: tempfile::tempdir()? };
        repository.git(&["init", "--quiet", "--initial-branch=main"])?;
        Ok(repository)
    }

    /// Makes a repository with one packed commit on `main`, which has every source file of `source`.
    pub fn of(source: &Path) -> Result<Self> {
        let repository = Self::empty()?;
        for path in source_files(source)? {
            let copy = repository.path().join(&path);
            std::fs::create_dir_all(copy.parent().context("a file has a folder")?)?;
            std::fs::copy(source.join(&path), copy)?;
        }
        repository.commit()?;
        repository.git(&["gc", "--quiet"])?;
        Ok(repository)
    }

    /// Clones `origin` and shares its packs, so that their deltas stay as they are.
    pub fn clone_of(origin: &Path) -> Result<Self> {
        let repository = Self { folder: tempfile::tempdir()? };
        repository.git(&["clone", "--quiet", "--shared", &std::path::absolute(origin)?.to_string_lossy(), "."])?;
        Ok(repository)
    }

    pub fn path(&self) -> &Path {
        self.folder.path()
    }

    pub fn write(&self, path: &str, text: &str) -> Result<()> {
        let path = self.path().join(path);
        std::fs::create_dir_all(path.parent().context("a file has a folder")?)?;
        Ok(std::fs::write(path, text)?)
    }

    pub fn clonebot(&self, arguments: &[&str]) -> Command {
        clonebot(self.path(), arguments)
    }

    pub fn git_command(&self, arguments: &[&str]) -> Command {
        let settings = ["user.name=clonebot", "user.email=clonebot@example.com", "gc.auto=0", "maintenance.auto=false"];
        let mut command = Command::new("git");
        command.current_dir(self.path()).args(settings.iter().flat_map(|setting| ["-c", setting])).args(arguments);
        command
    }

    pub fn git(&self, arguments: &[&str]) -> Result<()> {
        output(&mut self.git_command(arguments)).map(drop)
    }

    pub fn commit(&self) -> Result<()> {
        self.git(&["add", "--all"])?;
        self.git(&["commit", "--quiet", "--no-verify", "--message=change"])
    }

    /// Adds commits with `git fast-import`, which is much quicker than committing each and leaves the work tree alone.
    pub fn import(&self, changes: impl Iterator<Item = Change>) -> Result<()> {
        let import = ["-c", "pack.compression=1", "fast-import", "--quiet", "--force"];
        let mut git = self.git_command(&import).stdin(Stdio::piped()).spawn()?;
        let mut stream = BufWriter::new(git.stdin.take().context("git has a pipe")?);
        for Change { branch, parent, files } in changes {
            writeln!(stream, "commit refs/heads/{branch}\ncommitter clonebot <clonebot@example.com> 0 +0000\ndata 0")?;
            if let Some(parent) = parent {
                writeln!(stream, "from refs/heads/{parent}")?;
            }
            for (path, text) in files {
                writeln!(stream, "M 100644 inline {path}\ndata {}\n{text}", text.len())?;
            }
        }
        drop(stream.into_inner()?);
        ensure!(git.wait()?.success(), "git fast-import failed");
        self.git(&["pack-refs", "--all"])
    }

    pub fn index_folder(&self) -> PathBuf {
        self.path().join(".git/clonebot")
    }

    pub fn drop_index(&self) -> Result<()> {
        let folder = self.index_folder();
        if folder.exists() { Ok(std::fs::remove_dir_all(folder)?) } else { Ok(()) }
    }

    /// Leaves an index that knows this commit and no other. Each such index is built once, and then hard-linked into
    /// place.
    pub fn indexed_at(&self, revision: &str) -> Result<()> {
        let tree = output(&mut self.git_command(&["rev-parse", &format!("{revision}^{{tree}}")]))?;
        let kept = self.path().join(format!(".git/index-{}", tree.trim()));
        if !kept.exists() {
            output(self.clonebot(&["scan", "--since", revision, "--head", revision, "--index-dir"]).arg(&kept))?;
        }
        self.drop_index()?;
        std::fs::create_dir(self.index_folder())?;
        for file in std::fs::read_dir(kept)? {
            let file = file?;
            std::fs::hard_link(file.path(), self.index_folder().join(file.file_name()))?;
        }
        Ok(())
    }
}

pub fn clonebot(folder: &Path, arguments: &[&str]) -> Command {
    let mut command = Command::new(CLONEBOT);
    command.current_dir(folder).args(arguments);
    command
}

/// Returns the paths of the source files, relative to `source`.
pub fn source_files(source: &Path) -> Result<Vec<String>> {
    let files = Folder { root: source.to_owned() }.list(&["".into()], is_source, ANY_SOURCE_FILE)?;
    ensure!(!files.is_empty(), "{} holds no Java", source.display());
    // The list also names linked folders, which a scan reports as skipped.
    Ok(files.iter().map(ToString::to_string).filter(|path| source.join(path).is_file()).collect())
}

/// Returns the source files that the default settings check.
pub fn checked_files(source: &Path) -> Result<Vec<String>> {
    let scope = Scope::new(&Config::default());
    Ok(source_files(source)?.into_iter().filter(|path| scope.checks(path.as_str().into())).collect())
}

pub fn parse_file(path: &Path) -> Result<ParsedFile, Skip> {
    let decoded = source::decode_source(&source::read(path)?, Encoding::default())?;
    Ok(JAVA.parse(decoded.text))
}

/// Returns, for each of the file's methods, why the default settings ignore it, if they do. Tests are not ignored.
pub fn verdicts(file: &ParsedFile) -> Vec<Option<Ignored>> {
    let rules = MethodRules { include_tests: true, ..Scope::new(&Config::default()).methods };
    // The path serves only to recognise tests, so none is needed.
    rules.survey("".into(), file).verdicts
}

pub fn folder_bytes(folder: &Path) -> Result<u64> {
    std::fs::read_dir(folder)?.map(|file| Ok(file?.metadata()?.len())).sum()
}

/// Returns the stdout of a command that must succeed.
pub fn output(command: &mut Command) -> Result<String> {
    let output = command.output().with_context(|| format!("cannot run {:?}", command.get_program()))?;
    ensure!(output.status.success(), "{command:?} failed: {}", String::from_utf8_lossy(&output.stderr));
    Ok(String::from_utf8(output.stdout)?)
}

/// Returns the items of a JSON array. Any other value has none.
pub fn items(value: &Value) -> impl Iterator<Item = &Value> {
    value.as_array().into_iter().flatten()
}

/// Returns the lines of a place in a JSON report.
pub fn lines(place: &Value) -> RangeInclusive<u32> {
    let line = |name: &str| place[name].as_u64().unwrap_or_default() as u32;
    line("start_line")..=line("end_line")
}
