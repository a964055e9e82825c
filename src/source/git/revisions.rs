//! Resolves revisions to commits, and finds merge bases.

use anyhow::{Context, Result, anyhow, bail, ensure};
use git2::ErrorCode;
use rustc_hash::FxHashSet;

use super::Repository;
use crate::source::ObjectId;

/// This names GitHub Actions because commands such as `scan` show it, and they do not know which host they run on.
const SHALLOW_CLONE_ADVICE: &str = "this is a shallow clone: fetch the history with `git fetch --unshallow` \
                      (in GitHub Actions, set `fetch-depth: 0`)";

#[derive(Clone, Debug)]
pub struct Commit {
    id: git2::Oid,
    pub tree: ObjectId,
    pub subject: String,
}

impl Commit {
    fn new(commit: &git2::Commit) -> Self {
        let subject = String::from_utf8_lossy(commit.summary_bytes().unwrap_or_default());
        Self { id: commit.id(), tree: ObjectId::new(commit.tree_id().as_bytes()), subject: subject.into_owned() }
    }

    pub fn hex(&self) -> String {
        self.id.to_string()
    }
}

impl Repository {
    /// Returns the commit at `HEAD`, or `None` before the first commit.
    pub fn head(&self) -> Result<Option<Commit>> {
        match self.git2.head() {
            Ok(head) => Ok(Some(Commit::new(&head.peel_to_commit()?))),
            Err(error) if error.code() == ErrorCode::UnbornBranch => Ok(None),
            Err(error) => Err(anyhow!("cannot read HEAD: {}", error.message())),
        }
    }

    pub fn resolve(&self, revision: &str) -> Result<Commit> {
        let found = self.git2.revparse_single(revision).and_then(|object| object.peel_to_commit());
        match found {
            Ok(commit) => Ok(Commit::new(&commit)),
            Err(_) if let Some(fetch) = self.fetch_command_for(revision) => {
                bail!("unknown revision `{revision}`: fetch it with `{fetch}`")
            }
            Err(_) if self.git2.is_shallow() => bail!("unknown revision `{revision}`; {SHALLOW_CLONE_ADVICE}"),
            Err(_) if self.head()?.is_none() => {
                bail!(
                    "unknown revision `{revision}`: this branch has no commits yet; `clonebot scan` checks uncommitted work"
                )
            }
            Err(error) if error.code() == ErrorCode::NotFound => {
                bail!("unknown revision `{revision}`: check it with `git log`, or fetch it with `git fetch`")
            }
            Err(error) => {
                bail!(
                    "`{revision}` does not name one commit ({}): give a branch, a tag or a commit id",
                    error.message()
                )
            }
        }
    }

    /// Returns the command that fetches `revision`, if it names a remote's branch that the clone lacks. A plain `git
    /// fetch` would not bring it into a single-branch clone.
    fn fetch_command_for(&self, revision: &str) -> Option<String> {
        let name = revision.split(['~', '^']).next()?;
        let (remote, branch) = name.split_once('/')?;
        let is_missing_branch = self.git2.revparse_single(name).is_err() && self.git2.find_remote(remote).is_ok();
        let is_plain = name.chars().all(|letter| letter.is_alphanumeric() || "/._-".contains(letter));
        if !is_missing_branch || !is_plain {
            return None;
        }
        let deepen = if self.git2.is_shallow() { " --unshallow" } else { "" };
        Some(format!("git fetch{deepen} {remote} {branch}:refs/remotes/{name}"))
    }

    /// Returns the best common ancestors. There is usually one, but criss-cross merges leave several.
    pub fn merge_bases(&self, a: &Commit, b: &Commit) -> Result<Vec<Commit>> {
        match self.git2.merge_bases(a.id, b.id) {
            Ok(bases) => bases.iter().map(|&id| self.commit(id)).collect(),
            Err(error) if error.code() != ErrorCode::NotFound => Err(error.into()),
            Err(_) if self.git2.is_shallow() => {
                bail!("the merge base of {:.10} and {:.10} is missing; {SHALLOW_CLONE_ADVICE}", a.hex(), b.hex())
            }
            Err(_) => bail!(
                "{:.10} and {:.10} have no commit in common: give `--since` a revision that the head grew from, or use `--all`",
                a.hex(),
                b.hex()
            ),
        }
    }

    /// Returns the other parents of the merge in progress, if there is one.
    pub fn merge_heads(&self) -> Result<Vec<Commit>> {
        match std::fs::read_to_string(self.git2.path().join("MERGE_HEAD")) {
            Ok(ids) => ids.lines().map(|id| self.resolve(id)).collect(),
            Err(error) if error.kind() == std::io::ErrorKind::NotFound => Ok(Vec::new()),
            Err(error) => Err(error).context("cannot read MERGE_HEAD"),
        }
    }

    /// Returns up to `count` commits along first parents from `head`, oldest first, as pairs of parent and commit. The
    /// commit at which a shallow clone ends is left out, because what it changed is unknown.
    pub fn main_line(&self, head: &Commit, count: usize) -> Result<Vec<(Option<Commit>, Commit)>> {
        let mut line = Vec::new();
        let mut next = Some(head.clone());
        while line.len() < count
            && let Some(commit) = next
        {
            next = match self.git2.find_commit(commit.id)?.parent_ids().next() {
                Some(parent) => Some(self.commit(parent)?),
                None => None,
            };
            if next.is_some() || !self.git2.is_shallow() {
                line.push((next.clone(), commit));
            }
        }
        ensure!(!line.is_empty(), "there is no history to replay; {SHALLOW_CLONE_ADVICE}");
        line.reverse();
        Ok(line)
    }

    /// Returns the commits from which the unpushed commits of `head` branch off, or `None` if all are pushed. `known`
    /// is one more commit that a remote has, which this clone may lack.
    pub fn unpushed_bases(&self, head: &Commit, known: &str) -> Result<Option<Vec<Commit>>> {
        let mut walk = self.git2.revwalk()?;
        walk.push(head.id)?;
        walk.hide_glob("refs/remotes/*")?;
        if let Ok(known) = self.resolve(known) {
            walk.hide(known.id)?;
        }
        let unpushed = walk.collect::<Result<Vec<_>, _>>()?;
        if unpushed.is_empty() {
            return Ok(None);
        }
        let mut seen: FxHashSet<git2::Oid> = unpushed.iter().copied().collect();
        let mut bases = Vec::new();
        for &id in &unpushed {
            for parent in self.git2.find_commit(id)?.parent_ids() {
                if seen.insert(parent) {
                    bases.push(self.commit(parent)?);
                }
            }
        }
        Ok(Some(bases))
    }

    fn commit(&self, id: git2::Oid) -> Result<Commit> {
        Ok(Commit::new(&self.git2.find_commit(id)?))
    }
}
