//! Fetches the objects that a partial clone lacks, as git's own commands do when they need them.

use std::io::{Seek, Write};
use std::path::PathBuf;
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};

use super::Repository;

/// The remote that has promised them.
pub(super) struct Promisor {
    git_dir: PathBuf,
    remote: String,
}

impl Repository {
    /// None unless this is a partial clone.
    pub(super) fn promisor(&self) -> Option<Promisor> {
        let config = self.gix.config_snapshot();
        let mut remotes = self.gix.remote_names().into_iter().map(|name| name.to_string());
        let remote = remotes.find(|name| config.boolean(&format!("remote.{name}.promisor")) == Some(true))?;
        Some(Promisor { git_dir: self.gix.git_dir().to_owned(), remote })
    }
}

impl Promisor {
    /// A tree comes with the trees below it.
    pub fn fetch(&self, ids: &[gix::ObjectId]) -> Result<()> {
        if ids.is_empty() {
            return Ok(());
        }
        let remote = &self.remote;
        self.try_fetch(ids).with_context(|| {
            format!(
                "this partial clone lacks objects that cannot be fetched from `{remote}`; when it can be reached, run \
                 clonebot again, or `git fetch --refetch --no-filter {remote}`"
            )
        })
    }

    fn try_fetch(&self, ids: &[gix::ObjectId]) -> Result<()> {
        let is_forbidden = std::env::var_os("GIT_NO_LAZY_FETCH")
            .is_some_and(|value| gix::config::Boolean::try_from(value).is_ok_and(bool::from));
        ensure!(!is_forbidden, "GIT_NO_LAZY_FETCH is set");
        // A file, since git may stop reading a pipe.
        let mut list = tempfile::tempfile()?;
        list.write_all(ids.iter().map(|id| format!("{id}\n")).collect::<String>().as_bytes())?;
        list.rewind()?;
        let output = Command::new("git")
            .env("GIT_TERMINAL_PROMPT", "0")
            .arg("--git-dir")
            .arg(&self.git_dir)
            .args(["-c", "fetch.negotiationAlgorithm=noop", "fetch", "--quiet", "--no-tags", "--no-write-fetch-head"])
            .args([
                "--no-recurse-submodules",
                "--no-auto-maintenance",
                "--filter=blob:none",
                "--stdin",
                "--",
                &self.remote,
            ])
            .stdin(Stdio::from(list))
            .output()
            .context("cannot run `git`")?;
        ensure!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr).trim());
        Ok(())
    }
}
