//! Carries out writes, or in a dry run describes them.

use super::Api;
use super::client::{Answer, Failure};
use crate::output::counted;
use crate::review::marker::{Marker, nonce};
use crate::review::plan::Write;
use crate::review::thread::LineComment;
use crate::source::git::CommitId;

pub(super) struct Executor<'a> {
    pub api: &'a Api<'a>,
    pub number: u64,
    /// A dry run has a transcript, and describes each write there in place of sending it.
    pub transcript: Option<&'a mut String>,
}

impl Executor<'_> {
    pub fn write(&mut self, write: &Write) -> Answer<()> {
        if let Some(transcript) = &mut self.transcript {
            transcript.push_str(&match write {
                Write::Edit(_, id, body) => format!("Would change comment {id} to:\n{body}\n\n"),
                Write::Delete(_, id) => format!("Would delete comment {id}.\n\n"),
                Write::Create(body) => format!("Would comment:\n{body}\n\n"),
            });
            return Ok(());
        }
        match write {
            Write::Edit(kind, id, body) => self.api.edit(*kind, *id, body),
            Write::Delete(kind, id) => self.api.delete(*kind, *id),
            Write::Create(body) => self.api.create_comment(self.number, body),
        }
    }

    /// A review that got no answer may exist all the same, and cannot be deleted. It is sent once
    /// more only when the list of reviews proves it absent.
    pub fn review(&mut self, head: &CommitId, comments: &[LineComment]) -> Answer<()> {
        if let Some(transcript) = &mut self.transcript {
            for LineComment { path, line, body } in comments {
                transcript.push_str(&format!("Would comment on {path}:{line}:\n{body}\n\n"));
            }
            return Ok(());
        }
        let marker = Marker::Review { nonce: nonce() };
        let body = marker.above(&format!("clonebot found duplicated code in {}.", counted(comments.len(), "place")));
        let mut may_send_again = true;
        loop {
            let cause = match self.api.create_review(self.number, head, &body, comments) {
                Err(Failure::NoAnswer(cause)) => cause,
                answer => return answer,
            };
            self.api.pause();
            let Ok(reviews) = self.api.own_reviews(self.number) else { return Err(Failure::NoAnswer(cause)) };
            if reviews.iter().any(|review| Marker::of(&review.body).as_ref() == Some(&marker)) {
                return Ok(());
            }
            if !may_send_again {
                return Err(Failure::NoAnswer(cause));
            }
            may_send_again = false;
        }
    }
}
