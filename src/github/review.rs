//! Brings a pull request's comments in line with the findings, as far as GitHub lets it.

use bstr::ByteSlice;
use rustc_hash::{FxHashMap, FxHashSet};

use super::api::Thread;
use super::client::{Answer, Failure};
use super::execute::Executor;
use super::marker::digest;
use super::patch::anchor;
use super::plan::{Draft, dismissed, plan, plan_summary, thread_keys};
use super::target::{Audience, OUT_OF_DATE};
use super::{Api, Job};
use crate::config::Comments;
use crate::detect::Finding;
use crate::progress::Progress;
use crate::report::markdown::{self, Links};

/// GitHub documents no limit; its error names 65,536 characters.
const MOST_COMMENT_BYTES: usize = 60_000;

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
    /// Whether comments tell of them all, so that annotations would say it twice.
    pub is_commented: bool,
    /// Why this run's findings no longer count.
    pub overtaken: Option<&'static str>,
    /// What a dry run would have written.
    pub transcript: String,
}

impl Reviewer<'_> {
    /// What GitHub refuses is noted once, and is no failure: the findings reach the log all the same.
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
        let dismissed: FxHashSet<String> = dismissed(&threads).collect();
        let all = std::mem::take(&mut delivery.standing);
        let (total, keys) = (all.len(), thread_keys(&all, &threads));
        let (keys, standing): (Vec<_>, Vec<_>) =
            keys.into_iter().zip(all).filter(|(key, _)| !dismissed.contains(key)).unzip();
        (delivery.dismissed, delivery.standing) = (total - standing.len(), standing);
        if matches!(self.job.audience, Audience::Queued(_)) {
            return Ok(());
        }
        self.post(number, keys, &threads, delivery)
    }

    fn post(&self, number: u64, keys: Vec<String>, threads: &[Thread], delivery: &mut Delivery) -> Answer<()> {
        let findings = &delivery.standing;
        let drafts = self.drafts(number, keys, findings)?;
        let comments = self.api.own_comments(number)?;
        // Last of all, since the lists above describe the pull request as it is now.
        if self.api.pull(number)?.head.sha != self.job.head {
            delivery.overtaken = Some(OUT_OF_DATE);
            return Ok(());
        }

        let mut plan = plan(&drafts, threads);
        let mut executor =
            Executor { api: self.api, number, transcript: self.dry_run.then_some(&mut delivery.transcript) };
        plan.updates.iter().try_for_each(|update| executor.write(update))?;
        let (reviewed, inline): (Vec<_>, Vec<_>) = plan.review.into_iter().unzip();
        if !inline.is_empty() {
            match executor.review(&self.job.head, &inline) {
                // One bad line, or a draft review by this account, fails all of it, and nothing says which.
                Err(failure @ Failure::Rejected(_)) => {
                    self.progress.note(&format!("{failure}. Its findings go in the summary comment."));
                    plan.summarised.extend(reviewed);
                    plan.summarised.sort_unstable();
                }
                answer => answer?,
            }
        }

        let summarised: Vec<&Finding> = plan.summarised.iter().map(|&finding| &findings[finding]).collect();
        let text = |links: &Links| markdown::summary_comment(&summarised, findings.len(), links, MOST_COMMENT_BYTES);
        let is_wanted = self.comments != Comments::None;
        let wanted =
            (is_wanted && !summarised.is_empty()).then(|| (digest(&text(&Links::none())), text(&self.links())));
        plan_summary(wanted, &comments).iter().try_for_each(|write| executor.write(write))?;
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
        let draft = |(key, finding): (String, &Finding)| {
            let anchor = finding.location.path.to_str().ok().and_then(|path| {
                Some((path.to_owned(), anchor(patches.get(path)?, &finding.location.lines, finding.line)?))
            });
            let is_on_its_line = anchor.as_ref().is_some_and(|&(_, line)| line == finding.line);
            let text = |links: &Links| markdown::comment(finding, links, is_on_its_line);
            Draft { key, digest: digest(&text(&Links::none())), text: text(&links), anchor }
        };
        Ok(keys.into_iter().zip(findings).map(draft).collect())
    }
}
