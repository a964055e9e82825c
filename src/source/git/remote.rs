//! Fetches the commits that a CI checkout lacks.

use std::fmt;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use base64::prelude::{BASE64_STANDARD, Engine};
use serde::Deserialize;

use super::Repository;
use super::fetch::Fetcher;
use crate::support::Progress;

/// A commit id is a full hash in hexadecimal, so it is safe in a command line or a URL.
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
    /// The token is sent to this address and no other.
    pub server: &'a str,
    /// This URL is used if the repository has no `origin`.
    pub fallback_url: String,
    /// This is the user name that the host expects beside a token.
    pub user: &'a str,
    pub token: Option<&'a str>,
    /// A failed fetch shows this hint, which says what the token must be allowed to do.
    pub permission_hint: &'a str,
}

pub struct Remote<'a> {
    folder: &'a Path,
    credentials: Credentials<'a>,
    checkout_hint: &'a str,
    progress: Arc<dyn Progress>,
}

impl<'a> Remote<'a> {
    /// Prepares to fetch into the repository that holds `folder`. If there is none, the error shows `checkout_hint`,
    /// which says how a job on this host gets one.
    pub fn new(
        folder: &'a Path,
        credentials: Credentials<'a>,
        checkout_hint: &'a str,
        progress: Arc<dyn Progress>,
    ) -> Self {
        Self { folder, credentials, checkout_hint, progress }
    }

    /// Opens the repository again on each call, because libgit2 caches where a shallow clone ends.
    pub fn repository(&self) -> Result<Repository> {
        Repository::discover(self.folder, self.progress.clone())?
            .with_context(|| format!("this is not a git repository: {}", self.checkout_hint))
    }

    /// Fetches these commits and all their files if they are missing. Their history may still be missing afterwards.
    pub fn fetch<'c>(&self, commits: impl IntoIterator<Item = &'c CommitId>) -> Result<()> {
        let repository = self.repository()?;
        let is_partial = repository.promisor().is_some();
        let missing: Vec<&str> = commits
            .into_iter()
            .map(|id| id.0.as_str())
            .filter(|id| is_partial || repository.resolve(id).is_err())
            .collect();
        if missing.is_empty() {
            return Ok(());
        }
        let mut options = Vec::new();
        // `--depth` would cut the history of a full clone.
        if repository.git2.is_shallow() {
            options.push("--depth=1");
        }
        if is_partial {
            options.extend(["--refetch", "--no-filter"]);
        }
        self.run_fetch(&repository, options, &missing)
    }

    /// Fetches the history of `branch` and `head`. Returns their merge base, if they have one, and the tip of `branch`.
    pub fn fork_point(&self, branch: &str, head: &CommitId) -> Result<(Option<CommitId>, CommitId)> {
        let tracking = format!("refs/remotes/origin/{branch}");
        let repository = self.repository()?;
        let deepen = repository.git2.is_shallow().then_some("--unshallow");
        self.run_fetch(&repository, deepen, &[&format!("+refs/heads/{branch}:{tracking}"), &head.0])?;

        let repository = self.repository()?;
        let tip = repository.resolve(&tracking)?;
        let bases = repository.merge_bases(&tip, &repository.resolve(&head.0)?).unwrap_or_default();
        Ok((bases.first().map(|base| CommitId(base.hex())), CommitId(tip.hex())))
    }

    /// Returns the first parent. It is read from the raw commit, which names its parents even where a shallow clone
    /// ends.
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
        let Credentials { server, fallback_url, user, token, permission_hint } = &self.credentials;
        let remote = if repository.git2.find_remote("origin").is_ok() { "origin" } else { fallback_url };
        let fetched = Fetcher::new(repository).fetch(&[], |git| {
            git.args(options).arg("--").arg(remote).args(wanted);
            let Some(token) = token else { return };
            // The token goes in the environment, which other users cannot list. The empty value clears any header that
            // a checkout has left, because a server refuses a request with two.
            let header = format!("Authorization: Basic {}", BASE64_STANDARD.encode(format!("{user}:{token}")));
            let earlier: usize =
                std::env::var("GIT_CONFIG_COUNT").ok().and_then(|count| count.parse().ok()).unwrap_or(0);
            for (number, value) in (earlier..).zip(["", &header]) {
                git.env(format!("GIT_CONFIG_KEY_{number}"), format!("http.{server}/.extraheader"));
                git.env(format!("GIT_CONFIG_VALUE_{number}"), value).env("GIT_CONFIG_COUNT", (number + 1).to_string());
            }
        });
        fetched.with_context(|| format!("cannot fetch {} ({permission_hint})", wanted.join(" ")))
    }
}
