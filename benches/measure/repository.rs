//! A scratch repository made from a folder of Java source, and the commands that run in it.

use std::ops::RangeInclusive;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, ensure};
use clonebot::folder::Folder;
use serde_json::Value;
use tempfile::TempDir;

pub const CLONEBOT: &str = env!("CARGO_BIN_EXE_clonebot");

pub struct Repository {
    folder: TempDir,
}

impl Repository {
    /// One packed commit on `main`, with every source file of `source`.
    pub fn of(source: &Path) -> Result<Self> {
        let repository = Self { folder: tempfile::tempdir()? };
        for path in source_files(source)? {
            let copy = repository.path().join(&path);
            std::fs::create_dir_all(copy.parent().context("a file has a folder")?)?;
            std::fs::copy(source.join(&path), copy)?;
        }
        repository.git(&["init", "--quiet", "--initial-branch=main"])?;
        repository.commit()?;
        repository.git(&["gc", "--quiet"])?;
        Ok(repository)
    }

    pub fn path(&self) -> &Path {
        self.folder.path()
    }

    pub fn command(&self, program: impl AsRef<Path>, arguments: &[&str]) -> Command {
        let mut command = Command::new(program.as_ref());
        command.current_dir(self.path()).args(arguments);
        command
    }

    pub fn git(&self, arguments: &[&str]) -> Result<()> {
        let settings = ["-c", "user.name=clonebot", "-c", "user.email=clonebot@example.com", "-c", "gc.auto=0"];
        output(self.command("git", &settings).args(arguments)).map(drop)
    }

    pub fn commit(&self) -> Result<()> {
        self.git(&["add", "--all"])?;
        self.git(&["commit", "--quiet", "--no-verify", "--message=change"])
    }
}

/// Relative to `source`.
pub fn source_files(source: &Path) -> Result<Vec<String>> {
    let snapshot = Folder { root: source.to_owned() }.snapshot(&["".into()])?;
    ensure!(!snapshot.uncommitted.is_empty(), "{} holds no Java", source.display());
    Ok(snapshot.uncommitted.into_iter().map(|file| file.path.to_string()).collect())
}

/// The stdout of a command that must succeed.
pub fn output(command: &mut Command) -> Result<String> {
    let output = command.output().with_context(|| format!("cannot run {:?}", command.get_program()))?;
    ensure!(output.status.success(), "{command:?} failed: {}", String::from_utf8_lossy(&output.stderr));
    Ok(String::from_utf8(output.stdout)?)
}

/// The items of a JSON array; none of anything else.
pub fn items(value: &Value) -> impl Iterator<Item = &Value> {
    value.as_array().into_iter().flatten()
}

/// Of a place in a JSON report.
pub fn lines(place: &Value) -> RangeInclusive<u32> {
    let line = |name: &str| place[name].as_u64().unwrap_or_default() as u32;
    line("start_line")..=line("end_line")
}
