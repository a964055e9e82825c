//! Fetches the commits that a CI checkout lacks.

use std::fmt;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use base64::prelude::{BASE64_STANDARD, Engine};
use serde::Deserialize;

use super::Repository;
use super::fetch::Fetcher;
use crate::progress::Progress;

/// A full id in hex, and so safe in a command line or an address.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
#[serde(try_from = "String")]
pub struct CommitId(String);

impl CommitId {
    pub fn is_zero(&self) -> bool {
        self.0.bytes().all(|digit| digit == b'0')
    }
}

impl TryFrom<String> for CommitId {
    type Error = anyhow::Error;

    fn try_from(hex: String) -> Result<Self> {
        ensure!(
            matches!(hex.len(), 40 | 64) && hex.bytes().all(|digit| digit.is_ascii_hexdigit()),
            "{hex:?} is not a full commit id"
        );
        Ok(Self(hex))
    }
}

impl fmt::Display for CommitId {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.0)
    }
}

pub struct Credentials<'a> {
    /// The only address that the token is sent to.
    pub server: &'a str,
    /// For a repository without an `origin`.
    pub fallback_url: String,
    pub token: Option<&'a str>,
}

pub struct Remote<'a> {
    folder: &'a Path,
    credentials: Credentials<'a>,
    progress: Arc<dyn Progress>,
}

impl<'a> Remote<'a> {
    /// Of the repository that holds `folder`.
    pub fn new(folder: &'a Path, credentials: Credentials<'a>, progress: Arc<dyn Progress>) -> Self {
        Self { folder, credentials, progress }
    }

    /// Afresh each time, since libgit2 remembers where a shallow clone ends.
    pub fn repository(&self) -> Result<Repository> {
        Repository::discover(self.folder, self.progress.clone())?
            .context("this is not a git repository: run actions/checkout first, with git on the PATH")
    }

    /// Makes sure of these commits and all their files, but not of their history.
    pub fn fetch<'c>(&self, commits: impl IntoIterator<Item = &'c CommitId>) -> Result<()> {
        let repository = self.repository()?;
        let is_partial = repository.promisor().is_some();
        let missing: Vec<&str> = commits
            .into_iter()
            .map(|id| id.0.as_str())
            .filter(|id| is_partial || repository.resolve(id).is_err())
            .collect();
        // `--depth` would cut the history of a full clone.
        let depth = repository.git2.is_shallow().then_some("--depth=1");
        let unfiltered = ["--refetch", "--no-filter"].into_iter().filter(|_| is_partial);
        if missing.is_empty() {
            Ok(())
        } else {
            self.run_fetch(&repository, depth.into_iter().chain(unfiltered), &missing)
        }
    }

    /// The merge base of `branch` and `head`, if they have one, and the tip of `branch`. Fetches their history.
    pub fn fork_point(&self, branch: &str, head: &CommitId) -> Result<(Option<CommitId>, CommitId)> {
        let tracking = format!("refs/remotes/origin/{branch}");
        let repository = self.repository()?;
        let deepen = repository.git2.is_shallow().then_some("--unshallow");
        self.run_fetch(&repository, deepen, &[&format!("+refs/heads/{branch}:{tracking}"), &head.0])?;

        let repository = self.repository()?;
        let tip = repository.resolve(&tracking)?;
        let base =
            repository.merge_bases(&tip, &repository.resolve(&head.0)?).ok().and_then(|bases| bases.into_iter().next());
        Ok((base.map(|base| CommitId(base.hex())), CommitId(tip.hex())))
    }

    /// Read from the commit's own text, which names its parents even where a shallow clone ends.
    pub fn first_parent(&self, commit: &CommitId) -> Result<Option<CommitId>> {
        self.fetch([commit])?;
        let repository = self.repository()?;
        let commit = repository.gix.find_commit(gix::ObjectId::from_hex(commit.0.as_bytes())?)?;
        Ok(commit.parent_ids().next().map(|parent| CommitId(parent.to_string())))
    }

    fn run_fetch<'o>(
        &self,
        repository: &Repository,
        options: impl IntoIterator<Item = &'o str>,
        wanted: &[&str],
    ) -> Result<()> {
        let Credentials { server, fallback_url, token } = &self.credentials;
        let remote = if repository.git2.find_remote("origin").is_ok() { "origin" } else { fallback_url };
        let fetched = Fetcher::new(repository).fetch(&[], |git| {
            git.args(options).arg("--").arg(remote).args(wanted);
            let Some(token) = token else { return };
            // In the environment, which other users cannot list. The empty value drops the header that
            // a checkout may have left, since a server refuses two.
            let header = format!("Authorization: Basic {}", BASE64_STANDARD.encode(format!("x-access-token:{token}")));
            let earlier: usize =
                std::env::var("GIT_CONFIG_COUNT").ok().and_then(|count| count.parse().ok()).unwrap_or(0);
            for (number, value) in (earlier..).zip(["", &header]) {
                git.env(format!("GIT_CONFIG_KEY_{number}"), format!("http.{server}/.extraheader"));
                git.env(format!("GIT_CONFIG_VALUE_{number}"), value).env("GIT_CONFIG_COUNT", (number + 1).to_string());
            }
        });
        fetched.with_context(|| format!("cannot fetch {} (the token needs `contents: read`)", wanted.join(" ")))
    }
}
