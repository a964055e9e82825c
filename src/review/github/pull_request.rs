//! Reads and writes the comments of one pull request.

use super::client::{Answer, Failure};
use super::target::{Audience, OUT_OF_DATE};
use super::{Api, Job};
use crate::finding::Finding;
use crate::output::counted;
use crate::output::markdown::Links;
use crate::review::delivery::{self, Delivery, DeliveryOptions};
use crate::review::host::{Host, ReviewOutcome};
use crate::review::marker::{Marker, nonce};
use crate::review::patch::Patches;
use crate::review::plan::Write;
use crate::review::thread::{Comment, LineComment, Thread};

/// Delivers the findings to the job's pull request, if it has one.
pub fn deliver(api: &Api, job: &Job, findings: Vec<Finding>, options: DeliveryOptions) -> Delivery {
    match job.audience {
        Audience::Pull(number) | Audience::Queued(number) => {
            delivery::deliver(&PullRequest { api, job, number }, findings, options)
        }
        Audience::Log => Delivery::unposted(findings),
    }
}

struct PullRequest<'a> {
    api: &'a Api<'a>,
    job: &'a Job,
    number: u64,
}

impl Host for PullRequest<'_> {
    type Failure = Failure;

    /// GitHub documents no limit; its error names 65,536 characters.
    const MAX_COMMENT_BYTES: usize = 60_000;
    const FALLBACK_HINT: &'static str = "Findings are in the annotations and the step summary.";

    fn takes_comments(&self) -> bool {
        !matches!(self.job.audience, Audience::Queued(_))
    }

    fn links(&self) -> Links {
        self.api.environment.links(&self.job.head)
    }

    fn own_threads(&self) -> Answer<Vec<Thread>> {
        self.api.own_threads(self.number)
    }

    fn own_comments(&self) -> Answer<Vec<Comment>> {
        self.api.own_comments(self.number)
    }

    fn patches(&self) -> Answer<Patches> {
        Ok(self.api.files(self.number)?.into_iter().filter_map(|file| Some((file.filename, file.patch?))).collect())
    }

    fn overtaken(&self) -> Answer<Option<&'static str>> {
        Ok((self.api.pull(self.number)?.head.sha != self.job.head).then_some(OUT_OF_DATE))
    }

    fn write(&self, write: &Write) -> Answer<()> {
        match write {
            Write::Edit(kind, id, body) => self.api.edit(*kind, *id, body),
            Write::Delete(kind, id) => self.api.delete(*kind, *id),
            Write::Create(body) => self.api.create_comment(self.number, body),
        }
    }

    /// A review that got no answer may exist all the same, and cannot be deleted. It is sent once
    /// more only when the list of reviews proves it absent.
    fn post_review(&self, comments: &[LineComment]) -> Answer<ReviewOutcome<Failure>> {
        let marker = Marker::Review { nonce: nonce() };
        let body = marker.above(&format!("clonebot found duplicated code in {}.", counted(comments.len(), "place")));
        let mut may_send_again = true;
        loop {
            let cause = match self.api.create_review(self.number, &self.job.head, &body, comments) {
                Ok(()) => return Ok(ReviewOutcome::Posted),
                // One bad line, or a draft review by this account, fails the whole review. GitHub does not say which.
                Err(failure @ Failure::Rejected(_)) => return Ok(ReviewOutcome::Rejected(failure)),
                Err(Failure::NoAnswer(cause)) => cause,
                Err(failure) => return Err(failure),
            };
            self.api.pause();
            let Ok(reviews) = self.api.own_reviews(self.number) else { return Err(Failure::NoAnswer(cause)) };
            if reviews.iter().any(|review| Marker::of(&review.body).as_ref() == Some(&marker)) {
                return Ok(ReviewOutcome::Posted);
            }
            if !may_send_again {
                return Err(Failure::NoAnswer(cause));
            }
            may_send_again = false;
        }
    }
}
