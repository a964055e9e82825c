//! The few fields of an event that matter.

use std::path::Path;

use anyhow::{Context, Result, bail};
use serde::Deserialize;

use crate::source::git::CommitId;

pub(super) enum Event {
    /// A privileged run has a write token although a stranger may have written the change.
    PullRequest {
        pull: Pull,
        privileged: bool,
    },
    Push(Push),
    MergeGroup(MergeGroup),
    WorkflowRun(WorkflowRun),
}

/// A pull request has the same fields in events and in the API.
#[derive(Clone, Deserialize)]
pub(super) struct Pull {
    pub number: u64,
    pub state: String,
    #[serde(default)]
    pub draft: bool,
    #[serde(default)]
    pub labels: Vec<PullRequestLabel>,
    pub head: Branch,
    pub base: Branch,
}

#[derive(Clone, Deserialize)]
pub(super) struct PullRequestLabel {
    pub name: String,
}

#[derive(Clone, Deserialize)]
pub(super) struct Branch {
    pub r#ref: String,
    pub sha: CommitId,
    /// This is `None` once a fork is deleted.
    pub repo: Option<Named>,
}

#[derive(Clone, PartialEq, Deserialize)]
pub(super) struct Named {
    pub full_name: String,
}

#[derive(Deserialize)]
pub(super) struct Push {
    pub r#ref: String,
    pub before: CommitId,
    pub after: CommitId,
    #[serde(default)]
    pub forced: bool,
    pub repository: Home,
}

#[derive(Deserialize)]
pub(super) struct Home {
    pub default_branch: String,
}

#[derive(Deserialize)]
pub(super) struct MergeGroup {
    pub base_sha: CommitId,
    pub head_sha: CommitId,
    head_ref: String,
}

impl MergeGroup {
    /// The queue names its branches `gh-readonly-queue/BASE/pr-NUMBER-SHA`.
    pub fn pull_number(&self) -> Option<u64> {
        self.head_ref.rsplit('/').next()?.strip_prefix("pr-")?.split('-').next()?.parse().ok()
    }
}

#[derive(Deserialize)]
pub(super) struct WorkflowRun {
    pub head_sha: CommitId,
    pub head_branch: Option<String>,
    pub head_repository: Option<Named>,
}

impl Event {
    pub fn read(name: &str, path: &Path) -> Result<Self> {
        let parse = || {
            let mut payload: serde_json::Value = serde_json::from_slice(&std::fs::read(path)?)?;
            let mut field = |key: &str| {
                payload.get_mut(key).map(serde_json::Value::take).with_context(|| format!("it has no `{key}`"))
            };
            Ok(match name {
                "pull_request" | "pull_request_target" => Self::PullRequest {
                    pull: serde_json::from_value(field("pull_request")?)?,
                    privileged: name == "pull_request_target",
                },
                "merge_group" => Self::MergeGroup(serde_json::from_value(field(name)?)?),
                "workflow_run" => Self::WorkflowRun(serde_json::from_value(field(name)?)?),
                "push" => Self::Push(serde_json::from_value(payload)?),
                _ => bail!(
                    "it names no change: run clonebot on pull_request, pull_request_target, workflow_run, push or merge_group"
                ),
            })
        };
        parse().with_context(|| format!("cannot use the `{name}` event in {}", path.display()))
    }
}
