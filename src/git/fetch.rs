//! Runs `git fetch`, which has the user's proxy, certificates and credentials.

use std::path::PathBuf;
use std::process::Command;

use anyhow::{Context, Result, ensure};

use super::Repository;

pub(super) struct Fetcher {
    git_dir: PathBuf,
    /// Where git itself would run it, so that a remote's relative path means the same.
    folder: PathBuf,
}

impl Fetcher {
    pub fn new(repository: &Repository) -> Self {
        let git_dir = repository.gix.git_dir();
        Self { git_dir: git_dir.to_owned(), folder: repository.work_tree().unwrap_or(git_dir).to_owned() }
    }

    /// `settings` come before `fetch`, and `finish` adds what to fetch.
    pub fn fetch(&self, settings: &[&str], finish: impl FnOnce(&mut Command)) -> Result<()> {
        let mut git = Command::new("git");
        git.current_dir(&self.folder)
            .env("GIT_TERMINAL_PROMPT", "0")
            .arg("--git-dir")
            .arg(&self.git_dir)
            .args(settings);
        finish(git.args(["fetch", "--quiet", "--no-tags", "--no-recurse-submodules", "--no-auto-maintenance"]));
        let output = git.output().context("cannot run `git`")?;
        ensure!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr).trim());
        Ok(())
    }
}
