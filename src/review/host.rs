//! What a code host must be able to read and write.

use std::fmt::Display;

use super::patch::Patches;
use super::plan::Write;
use super::thread::{Comment, LineComment, Thread};
use crate::output::markdown::Links;

/// One pull request on a code host. A dry run calls neither `write` nor `post_review`.
pub(super) trait Host {
    type Failure: Display;

    const MAX_COMMENT_BYTES: usize;
    /// This sentence follows a failure, and tells the user where else to read the findings.
    const FALLBACK_HINT: &str;

    /// Returns false if this run should post nothing, and only leave out the findings that were dismissed.
    fn takes_comments(&self) -> bool;

    /// Returns the links to the commit that was scanned.
    fn links(&self) -> Links;

    fn own_threads(&self) -> Result<Vec<Thread>, Self::Failure>;

    /// Returns the bot's comments in the pull request's conversation.
    fn own_comments(&self) -> Result<Vec<Comment>, Self::Failure>;

    fn patches(&self) -> Result<Patches, Self::Failure>;

    /// Returns the reason to show, if the pull request has moved on from the commit that was scanned.
    fn overtaken(&self) -> Result<Option<&'static str>, Self::Failure>;

    fn write(&self, write: &Write) -> Result<(), Self::Failure>;

    /// Opens a thread for each of `comments`, of which there is at least one.
    fn post_review(&self, comments: &[LineComment]) -> Result<ReviewOutcome<Self::Failure>, Self::Failure>;
}

pub(super) enum ReviewOutcome<Failure> {
    Posted,
    /// The host took none of the comments, but it may still take a summary.
    Rejected(Failure),
}
