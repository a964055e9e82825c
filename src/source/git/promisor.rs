//! Fetches the objects that a partial clone lacks, as git's own commands do when they need them.

use std::io::{Seek, Write};
use std::sync::{Arc, Once};

use anyhow::{Context, Result, ensure};

use super::Repository;
use super::fetch::Fetcher;
use crate::support::Progress;

pub(super) struct Promisor {
    fetcher: Fetcher,
    /// These remotes have promised objects. There is at least one, and `origin` comes first.
    remotes: Vec<String>,
    progress: Arc<dyn Progress>,
    note: Arc<Once>,
}

impl Repository {
    /// Returns `None` unless this is a partial clone.
    pub(super) fn promisor(&self) -> Option<Promisor> {
        let config = self.gix.config_snapshot();
        let mut remotes: Vec<String> = self.gix.remote_names().iter().map(ToString::to_string).collect();
        remotes.retain(|name| config.boolean(&format!("remote.{name}.promisor")) == Some(true));
        if remotes.is_empty() {
            return None;
        }
        remotes.sort_by_key(|name| name != "origin");
        Some(Promisor {
            fetcher: Fetcher::new(self),
            remotes,
            progress: self.progress.clone(),
            note: self.fetch_note.clone(),
        })
    }
}

impl Promisor {
    /// Fetches the objects from the first remote that can supply them. A tree comes with the trees below it.
    pub fn fetch(&self, ids: &[gix::ObjectId]) -> Result<()> {
        if ids.is_empty() {
            return Ok(());
        }
        let (first, others) = (&self.remotes[0], &self.remotes[1..]);
        let Err(error) = self.fetch_from(first, ids) else { return Ok(()) };
        for remote in others {
            if self.fetch_from(remote, ids).is_ok() {
                return Ok(());
            }
        }
        Err(error).with_context(|| {
            format!(
                "this partial clone lacks objects that cannot be fetched from `{first}`; when it can be reached, run \
                 clonebot again, or `git fetch --refetch --no-filter {first}`"
            )
        })
    }

    fn fetch_from(&self, remote: &str, ids: &[gix::ObjectId]) -> Result<()> {
        let is_forbidden = std::env::var_os("GIT_NO_LAZY_FETCH")
            .is_some_and(|value| gix::config::Boolean::try_from(value).is_ok_and(bool::from));
        ensure!(!is_forbidden, "GIT_NO_LAZY_FETCH is set");
        self.note.call_once(|| self.progress.note(&format!("fetching what this partial clone lacks from `{remote}`")));
        // The ids go through a file, because git may stop reading a pipe.
        let mut list = tempfile::tempfile()?;
        list.write_all(ids.iter().map(|id| format!("{id}\n")).collect::<String>().as_bytes())?;
        list.rewind()?;
        self.fetcher.fetch(&["-c", "fetch.negotiationAlgorithm=noop"], |git| {
            git.args(["--no-write-fetch-head", "--filter=blob:none", "--stdin", "--", remote]).stdin(list);
        })
    }
}
