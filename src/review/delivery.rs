//! Brings a pull request's comments in line with the findings, as far as the code host allows.

use bstr::ByteSlice;

use super::host::{Host, ReviewOutcome};
use super::marker::digest;
use super::patch::{Patches, anchor};
use super::plan::{Draft, Summary, Write, dismissed_keys, plan, plan_summary, thread_keys};
use super::thread::{LineComment, Thread};
use crate::config::Comments;
use crate::finding::Finding;
use crate::output::markdown::{self, Links};
use crate::support::Progress;

#[derive(Clone, Copy)]
pub struct DeliveryOptions<'a> {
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

impl Delivery {
    /// Returns a delivery in which nothing was dismissed and nothing was posted.
    pub(super) fn unposted(findings: Vec<Finding>) -> Self {
        Self { standing: findings, ..Self::default() }
    }
}

/// Reads the pull request, drops the findings that were dismissed, and has `host` write the comments for the rest.
///
/// If the host refuses a request, that is a note and not a failure, since the findings still reach the log.
pub(super) fn deliver<H: Host>(host: &H, findings: Vec<Finding>, options: DeliveryOptions) -> Delivery {
    let mut run = Run { host, options, delivery: Delivery::unposted(findings) };
    if let Err(failure) = run.try_deliver() {
        options.progress.note(&format!("{failure}. {}", H::FALLBACK_HINT));
    }
    run.delivery
}

/// A delivery in progress. What it has learned before a failure still counts.
struct Run<'a, H> {
    host: &'a H,
    options: DeliveryOptions<'a>,
    delivery: Delivery,
}

impl<H: Host> Run<'_, H> {
    fn try_deliver(&mut self) -> Result<(), H::Failure> {
        let threads = self.host.own_threads()?;
        let keys = self.drop_dismissed(&threads);
        if !self.host.takes_comments() {
            return Ok(());
        }
        let drafts = self.drafts(keys)?;
        let comments = self.host.own_comments()?;
        // The head is checked last, since the lists above describe the pull request as it is now.
        self.delivery.overtaken = self.host.overtaken()?;
        if self.delivery.overtaken.is_some() {
            return Ok(());
        }

        let mut plan = plan(&drafts, &threads);
        for update in &plan.updates {
            self.write(update)?;
        }
        let (reviewed, inline): (Vec<_>, Vec<_>) = plan.review.into_iter().unzip();
        if !inline.is_empty()
            && let ReviewOutcome::Rejected(failure) = self.post_review(&inline)?
        {
            self.options.progress.note(&format!("{failure}. Its findings go in the summary comment."));
            plan.summarised.extend(reviewed);
            plan.summarised.sort_unstable();
        }
        for write in plan_summary(self.summary(&plan.summarised), &comments) {
            self.write(&write)?;
        }
        self.delivery.is_commented = self.options.comments != Comments::None;
        Ok(())
    }

    /// Returns the thread key of each finding that still stands.
    fn drop_dismissed(&mut self, threads: &[Thread]) -> Vec<String> {
        let dismissed = dismissed_keys(threads);
        let findings = std::mem::take(&mut self.delivery.standing);
        let mut keys = Vec::new();
        for (key, finding) in thread_keys(&findings, threads).into_iter().zip(findings) {
            if dismissed.contains(&key) {
                self.delivery.dismissed += 1;
            } else {
                keys.push(key);
                self.delivery.standing.push(finding);
            }
        }
        keys
    }

    fn drafts(&self, keys: Vec<String>) -> Result<Vec<Draft>, H::Failure> {
        let findings = &self.delivery.standing;
        let needs_patches = self.options.comments == Comments::Inline && !findings.is_empty();
        let patches = if needs_patches { self.host.patches()? } else { Patches::default() };
        let links = self.host.links();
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

    /// `summarised` holds positions among the standing findings.
    fn summary(&self, summarised: &[usize]) -> Option<Summary> {
        if self.options.comments == Comments::None || summarised.is_empty() {
            return None;
        }
        let findings = &self.delivery.standing;
        let summarised: Vec<&Finding> = summarised.iter().map(|&finding| &findings[finding]).collect();
        // Links take up room, so the digest needs a list of its own to be cut at the same finding on every push.
        let text = |links: &Links| markdown::summary_comment(&summarised, findings.len(), links, H::MAX_COMMENT_BYTES);
        Some(Summary { digest: digest(&text(&Links::none())), text: text(&self.host.links()) })
    }

    fn write(&mut self, write: &Write) -> Result<(), H::Failure> {
        if !self.options.dry_run {
            return self.host.write(write);
        }
        self.delivery.transcript += &match write {
            Write::Edit(_, id, body) => format!("Would change comment {id} to:\n{body}\n\n"),
            Write::Delete(_, id) => format!("Would delete comment {id}.\n\n"),
            Write::Create(body) => format!("Would comment:\n{body}\n\n"),
        };
        Ok(())
    }

    fn post_review(&mut self, comments: &[LineComment]) -> Result<ReviewOutcome<H::Failure>, H::Failure> {
        if !self.options.dry_run {
            return self.host.post_review(comments);
        }
        for LineComment { path, line, body } in comments {
            self.delivery.transcript += &format!("Would comment on {path}:{line}:\n{body}\n\n");
        }
        Ok(ReviewOutcome::Posted)
    }
}
