//! Brings a pull request's comments in line with the findings, as far as GitHub lets it.

use bstr::ByteSlice;
use rustc_hash::FxHashMap;

use super::client::{Answer, Failure};
use super::execute::Executor;
use super::patch::anchor;
use super::target::{Audience, OUT_OF_DATE};
use super::{Api, Job};
use crate::config::Comments;
use crate::finding::Finding;
use crate::output::markdown::{self, Links};
use crate::review::marker::digest;
use crate::review::plan::{Draft, Summary, dismissed_keys, plan, plan_summary, thread_keys};
use crate::review::thread::Thread;
use crate::support::Progress;

/// GitHub documents no limit; its error names 65,536 characters.
const MAX_COMMENT_BYTES: usize = 60_000;

pub struct Reviewer<'a> {
    pub api: &'a Api<'a>,
    pub job: &'a Job,
    pub comments: Comments,
    pub dry_run: bool,
    pub progress: &'a dyn Progress,
}

#[derive(Default)]
pub struct Delivery {
    /// The findings that nobody has dismissed.
    pub standing: Vec<Finding>,
    pub dismissed: usize,
    /// Whether comments cover all findings, so that annotations would only repeat them.
    pub is_commented: bool,
    /// Why this run's findings no longer count.
    pub overtaken: Option<&'static str>,
    /// What a dry run would have written.
    pub transcript: String,
}

impl Reviewer<'_> {
    /// If GitHub refuses a request, that is a note and not a failure, since the findings still reach the log.
    pub fn deliver(&self, findings: Vec<Finding>) -> Delivery {
        let mut delivery = Delivery { standing: findings, ..Delivery::default() };
        if let Err(failure) = self.try_deliver(&mut delivery) {
            self.progress.note(&format!("{failure}. Findings are in the annotations and the step summary."));
        }
        delivery
    }

    pub fn links(&self) -> Links {
        Links::to_commit(&self.api.environment.repository_url(), &self.job.head.to_string())
    }

    fn try_deliver(&self, delivery: &mut Delivery) -> Answer<()> {
        let (Audience::Pull(number) | Audience::Queued(number)) = self.job.audience else { return Ok(()) };
        let threads = self.api.own_threads(number)?;
        let dismissed = dismissed_keys(&threads);
        let findings = std::mem::take(&mut delivery.standing);
        let mut keys = Vec::new();
        for (key, finding) in thread_keys(&findings, &threads).into_iter().zip(findings) {
            if dismissed.contains(&key) {
                delivery.dismissed += 1;
            } else {
                keys.push(key);
                delivery.standing.push(finding);
            }
        }
        if matches!(self.job.audience, Audience::Queued(_)) {
            return Ok(());
        }
        self.post(number, keys, &threads, delivery)
    }

    fn post(&self, number: u64, keys: Vec<String>, threads: &[Thread], delivery: &mut Delivery) -> Answer<()> {
        let findings = &delivery.standing;
        let drafts = self.drafts(number, keys, findings)?;
        let comments = self.api.own_comments(number)?;
        // The head is checked last, since the lists above describe the pull request as it is now.
        if self.api.pull(number)?.head.sha != self.job.head {
            delivery.overtaken = Some(OUT_OF_DATE);
            return Ok(());
        }

        let mut plan = plan(&drafts, threads);
        let mut executor =
            Executor { api: self.api, number, transcript: self.dry_run.then_some(&mut delivery.transcript) };
        for update in &plan.updates {
            executor.write(update)?;
        }
        let (reviewed, inline): (Vec<_>, Vec<_>) = plan.review.into_iter().unzip();
        if !inline.is_empty() {
            match executor.review(&self.job.head, &inline) {
                // One bad line, or a draft review by this account, fails the whole review. GitHub does not say which.
                Err(failure @ Failure::Rejected(_)) => {
                    self.progress.note(&format!("{failure}. Its findings go in the summary comment."));
                    plan.summarised.extend(reviewed);
                    plan.summarised.sort_unstable();
                }
                answer => answer?,
            }
        }

        let summarised: Vec<&Finding> = plan.summarised.iter().map(|&finding| &findings[finding]).collect();
        let is_wanted = self.comments != Comments::None;
        let mut summary = None;
        if is_wanted && !summarised.is_empty() {
            // Links take up room, so the digest needs a list of its own to be cut at the same finding on every push.
            let text = |links: &Links| markdown::summary_comment(&summarised, findings.len(), links, MAX_COMMENT_BYTES);
            summary = Some(Summary { digest: digest(&text(&Links::none())), text: text(&self.links()) });
        }
        for write in plan_summary(summary, &comments) {
            executor.write(&write)?;
        }
        delivery.is_commented = is_wanted;
        Ok(())
    }

    fn drafts(&self, number: u64, keys: Vec<String>, findings: &[Finding]) -> Answer<Vec<Draft>> {
        let files = if self.comments == Comments::Inline && !findings.is_empty() {
            self.api.files(number)?
        } else {
            Vec::new()
        };
        let patches: FxHashMap<String, String> =
            files.into_iter().filter_map(|file| Some((file.filename, file.patch?))).collect();
        let links = self.links();
        let anchor_of = |finding: &Finding| {
            let path = finding.location.path().to_str().ok()?;
            let line = anchor(patches.get(path)?, &finding.location.span.lines, finding.line)?;
            Some((path.to_owned(), line))
        };
        let mut drafts = Vec::new();
        for (key, finding) in keys.into_iter().zip(findings) {
            let anchor = anchor_of(finding);
            let is_on_its_line = anchor.as_ref().is_some_and(|&(_, line)| line == finding.line);
            let text = markdown::comment(finding, &links, is_on_its_line);
            drafts.push(Draft { key, digest: digest(&text.unlinked), text: text.linked, anchor });
        }
        Ok(drafts)
    }
}
