//! Works out from the event which commits to compare, and which pull request gets the comments.

use anyhow::Result;

use super::Api;
use super::event::{Event, Pull, Push, WorkflowRun};
use crate::source::git::{CommitId, Remote};
use crate::support::Progress;

const SKIP_LABEL: &str = "clonebot:skip";

pub enum Target {
    /// There is nothing to scan, for this reason.
    Nothing(&'static str),
    Scan(Job),
}

pub struct Job {
    /// This is `None` for a first push.
    pub base: Option<CommitId>,
    /// This is the tip of the branch that the change will be merged into. Its code counts as old too, because the
    /// squashed parent of a stacked pull request is there but not in the merge base.
    pub destination: Option<CommitId>,
    pub head: CommitId,
    /// `clonebot.toml` and `.gitattributes` are read from this commit. In a privileged run it is never a stranger's.
    pub settings: CommitId,
    pub(super) audience: Audience,
}

#[derive(Clone, Copy)]
pub(super) enum Audience {
    Pull(u64),
    /// The pull request is in the merge queue. Nothing is posted, and dismissed findings stay dismissed.
    Queued(u64),
    Log,
}

impl Job {
    pub fn commits(&self) -> impl Iterator<Item = &CommitId> {
        [&self.head, &self.settings].into_iter().chain(&self.base).chain(&self.destination)
    }

    fn unreviewed(
        base: Option<CommitId>,
        destination: Option<CommitId>,
        head: &CommitId,
        audience: Audience,
    ) -> Target {
        Target::Scan(Self { base, destination, head: head.clone(), settings: head.clone(), audience })
    }
}

pub fn target(api: &Api, remote: &Remote, progress: &dyn Progress) -> Result<Target> {
    let resolver = Resolver { api, remote, progress };
    match &api.environment.event {
        Event::PullRequest { pull, privileged } => {
            // A rerun's event is old, and labels or the base may have changed since.
            let current = api.pull(pull.number).unwrap_or_else(|_| pull.clone());
            resolver.pull(&current, &pull.head.sha, *privileged)
        }
        Event::Push(push) => resolver.push(push),
        Event::WorkflowRun(run) => resolver.workflow_run(run),
        Event::MergeGroup(group) => {
            let number = group.pull_number();
            if number.and_then(|number| api.pull(number).ok()).is_some_and(|pull| is_skipped(&pull)) {
                return Ok(Target::Nothing(SKIPPED));
            }
            Ok(Job::unreviewed(
                Some(group.base_sha.clone()),
                None,
                &group.head_sha,
                number.map_or(Audience::Log, Audience::Queued),
            ))
        }
    }
}

const SKIPPED: &str = "the pull request has the label clonebot:skip";
pub(super) const OUT_OF_DATE: &str = "the pull request has a newer head, which has a run of its own";

fn is_skipped(pull: &Pull) -> bool {
    pull.labels.iter().any(|label| label.name.eq_ignore_ascii_case(SKIP_LABEL))
}

struct Resolver<'a> {
    api: &'a Api<'a>,
    remote: &'a Remote<'a>,
    progress: &'a dyn Progress,
}

impl Resolver<'_> {
    fn pull(&self, pull: &Pull, head: &CommitId, privileged: bool) -> Result<Target> {
        let reasons = [
            (pull.state != "open", "the pull request is closed"),
            (pull.draft, "the pull request is a draft"),
            (is_skipped(pull), SKIPPED),
            (pull.head.sha != *head, OUT_OF_DATE),
        ];
        if let Some((_, reason)) = reasons.into_iter().find(|(holds, _)| *holds) {
            return Ok(Target::Nothing(reason));
        }
        // The event's `base.sha` is no merge base, and may lag behind the branch.
        let (base, tip) = self.fork_point(&pull.base.r#ref, head)?;
        let settings = if privileged { tip.clone() } else { head.clone() };
        Ok(Target::Scan(Job {
            base,
            destination: Some(tip),
            head: head.clone(),
            settings,
            audience: Audience::Pull(pull.number),
        }))
    }

    fn push(&self, push: &Push) -> Result<Target> {
        let Push { before, after, forced, .. } = push;
        let Some(branch) = push.r#ref.strip_prefix("refs/heads/") else {
            return Ok(Target::Nothing("a tag changes no code"));
        };
        if after.is_zero() {
            return Ok(Target::Nothing("the branch was deleted"));
        }
        let default_branch = &push.repository.default_branch;
        let follows_on = !before.is_zero() && !forced;
        // A push to the default branch has landed, even if a pull request is open from that branch.
        if branch == default_branch {
            // The commit that a forced push replaced may be gone. Then only the newest commit's own change is checked.
            let base = if before.is_zero() {
                None
            } else if follows_on || self.remote.fetch([before]).is_ok() {
                Some(before.clone())
            } else {
                self.remote.first_parent(after)?
            };
            return Ok(Job::unreviewed(base, None, after, Audience::Log));
        }

        let pulls = self.open_pulls_from(&self.api.environment.owner, branch);
        if let Some(mut pull) = pulls.into_iter().min_by_key(|pull| pull.draft) {
            // GitHub moves a pull request's head a moment after the push. Until then, this is a plain push.
            if pull.head.sha == *before {
                self.api.pause();
                pull = self.api.pull(pull.number).unwrap_or(pull);
            }
            if pull.head.sha != *before {
                return self.pull(&pull, after, false);
            }
        }
        let (fork_point, tip) = self.fork_point(default_branch, after)?;
        Ok(Job::unreviewed(if follows_on { Some(before.clone()) } else { fork_point }, Some(tip), after, Audience::Log))
    }

    /// The run's own list of pull requests is empty for forks, and its artifacts are a stranger's.
    fn workflow_run(&self, run: &WorkflowRun) -> Result<Target> {
        const NO_PULL: Target = Target::Nothing("no open pull request was found whose head is this run's commit");
        let (Some(repository), Some(branch)) = (&run.head_repository, &run.head_branch) else { return Ok(NO_PULL) };
        let owner = repository.full_name.split('/').next().unwrap_or_default();
        let pulls = self.open_pulls_from(owner, branch);
        let pull =
            pulls.iter().find(|pull| pull.head.sha == run.head_sha && pull.head.repo.as_ref() == Some(repository));
        pull.map_or(Ok(NO_PULL), |pull| self.pull(pull, &run.head_sha, true))
    }

    fn open_pulls_from(&self, owner: &str, branch: &str) -> Vec<Pull> {
        self.api.open_pulls_from(owner, branch).unwrap_or_else(|failure| {
            self.progress.note(&format!("cannot tell whether this branch has a pull request: {failure}"));
            Vec::new()
        })
    }

    /// Returns the merge base of `branch` and `head`, and the tip of `branch`. Asking GitHub saves fetching the history.
    fn fork_point(&self, branch: &str, head: &CommitId) -> Result<(Option<CommitId>, CommitId)> {
        match self.api.compare(branch, head) {
            Ok(comparison) => Ok((Some(comparison.merge_base_commit.sha), comparison.base_commit.sha)),
            Err(_) => self.remote.fork_point(branch, head),
        }
    }
}
