//! Revisions → commits, and the merge base of two.

use anyhow::{Context, Result, anyhow, bail, ensure};
use git2::ErrorCode;
use rustc_hash::FxHashSet;

use super::Repository;
use crate::snapshot::ObjectId;

const DEEPEN: &str = "this is a shallow clone: fetch the history with `git fetch --unshallow` \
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
    /// None before the first commit.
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
            Err(_) if let Some(fetch) = self.fetch_of_branch(revision) => {
                bail!("unknown revision `{revision}`: fetch it with `{fetch}`")
            }
            Err(_) if self.git2.is_shallow() => bail!("unknown revision `{revision}`; {DEEPEN}"),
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

    /// For a remote's branch that the clone lacks. A plain fetch would not bring it to a clone of one branch.
    fn fetch_of_branch(&self, revision: &str) -> Option<String> {
        let name = revision.split(['~', '^']).next().filter(|name| self.git2.revparse_single(name).is_err())?;
        let (remote, branch) = name.split_once('/').filter(|(remote, _)| self.git2.find_remote(remote).is_ok())?;
        let deepen = if self.git2.is_shallow() { " --unshallow" } else { "" };
        let is_plain = name.chars().all(|letter| letter.is_alphanumeric() || "/._-".contains(letter));
        is_plain.then(|| format!("git fetch{deepen} {remote} {branch}:refs/remotes/{name}"))
    }

    /// The best common ancestors: one, or several after criss-cross merges.
    pub fn merge_bases(&self, a: &Commit, b: &Commit) -> Result<Vec<Commit>> {
        match self.git2.merge_bases(a.id, b.id) {
            Ok(bases) => bases.iter().map(|&id| self.commit(id)).collect(),
            Err(error) if error.code() != ErrorCode::NotFound => Err(error.into()),
            Err(_) if self.git2.is_shallow() => {
                bail!("the merge base of {:.10} and {:.10} is missing; {DEEPEN}", a.hex(), b.hex())
            }
            Err(_) => bail!(
                "{:.10} and {:.10} have no commit in common: give `--since` a revision that the head grew from, or use `--all`",
                a.hex(),
                b.hex()
            ),
        }
    }

    /// The other parents of the merge that is being made, if one is.
    pub fn merge_heads(&self) -> Result<Vec<Commit>> {
        match std::fs::read_to_string(self.git2.path().join("MERGE_HEAD")) {
            Ok(ids) => ids.lines().map(|id| self.resolve(id)).collect(),
            Err(error) if error.kind() == std::io::ErrorKind::NotFound => Ok(Vec::new()),
            Err(error) => Err(error).context("cannot read MERGE_HEAD"),
        }
    }

    /// Up to `count` commits along first parents from `head`, oldest first, each after its parent.
    /// The commit at which a shallow clone ends is left out, since what it changed is unknown.
    pub fn main_line(&self, head: &Commit, count: usize) -> Result<Vec<(Option<Commit>, Commit)>> {
        let mut line = Vec::new();
        let mut next = Some(head.clone());
        while let Some(commit) = next.take().filter(|_| line.len() < count) {
            next = self.git2.find_commit(commit.id)?.parent_ids().next().map(|id| self.commit(id)).transpose()?;
            if next.is_some() || !self.git2.is_shallow() {
                line.push((next.clone(), commit));
            }
        }
        ensure!(!line.is_empty(), "there is no history to replay; {DEEPEN}");
        line.reverse();
        Ok(line)
    }

    /// Where the commits of `head` that no remote has branch off; none if a remote has them all.
    /// `known` is one more commit that a remote has, which this clone may lack.
    pub fn unpushed_bases(&self, head: &Commit, known: &str) -> Result<Option<Vec<Commit>>> {
        let mut walk = self.git2.revwalk()?;
        walk.push(head.id)?;
        walk.hide_glob("refs/remotes/*")?;
        if let Ok(known) = self.resolve(known) {
            walk.hide(known.id)?;
        }
        let own = walk.collect::<Result<Vec<_>, _>>()?;
        let mut seen: FxHashSet<git2::Oid> = own.iter().copied().collect();
        let mut bases = Vec::new();
        for &id in &own {
            for parent in self.git2.find_commit(id)?.parent_ids().filter(|&parent| seen.insert(parent)) {
                bases.push(self.commit(parent)?);
            }
        }
        Ok((!own.is_empty()).then_some(bases))
    }

    fn commit(&self, id: git2::Oid) -> Result<Commit> {
        Ok(Commit::new(&self.git2.find_commit(id)?))
    }
}
