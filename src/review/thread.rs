//! The comments on a pull request, in a form that fits any code host.

#[derive(Clone)]
pub(super) struct Comment {
    pub id: u64,
    pub body: String,
}

/// A thread that the bot's own account opened.
pub(super) struct Thread {
    pub first: Comment,
    pub is_resolved: bool,
    pub has_replies: bool,
}

/// A comment that is still to be posted on a line of the new code.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct LineComment {
    pub path: String,
    pub line: u32,
    pub body: String,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum CommentKind {
    OnLine,
    InConversation,
}
