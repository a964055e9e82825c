//! Carries out writes, or in a dry run describes them.

use super::Api;
use super::api::LineComment;
use super::client::{Answer, Failure};
use super::marker::{Marker, nonce};
use super::plan::Write;
use crate::git::CommitId;
use crate::report::counted;

pub(super) struct Executor<'a> {
    pub api: &'a Api<'a>,
    pub number: u64,
    /// Present in a dry run, which only adds to it.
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
            transcript.extend(
                comments
                    .iter()
                    .map(|LineComment { path, line, body, .. }| format!("Would comment on {path}:{line}:\n{body}\n\n")),
            );
            return Ok(());
        }
        let marker = Marker::Review { nonce: nonce() };
        let body = marker.above(&format!("clonebot found duplicated code in {}.", counted(comments.len(), "place")));
        let send = || match self.api.create_review(self.number, head, &body, comments) {
            Err(Failure::NoAnswer(cause)) => {
                self.api.pause();
                let reviews = self.api.own_reviews(self.number).map_err(|_| Failure::NoAnswer(cause.clone()))?;
                Ok((!reviews.iter().any(|review| Marker::of(&review.body).as_ref() == Some(&marker))).then_some(cause))
            }
            answer => answer.map(|()| None),
        };
        match send()? {
            None => Ok(()),
            Some(_lost) => send()?.map_or(Ok(()), |cause| Err(Failure::NoAnswer(cause))),
        }
    }
}
