//! What should be on a pull request, against what is. Pure: nothing here talks to GitHub.

use rustc_hash::{FxHashMap, FxHashSet};

use super::api::{Comment, CommentKind, LineComment, Thread};
use super::marker::{Marker, digest};
use crate::detect::{Finding, keys};

/// More would bury the people's own review.
const MOST_OPEN_THREADS: usize = 5;

/// A finding, ready to post.
pub(super) struct Draft {
    pub key: String,
    pub digest: String,
    pub text: String,
    /// Path and line, if it may go inline.
    pub anchor: Option<(String, u32)>,
}

impl Draft {
    fn body(&self) -> String {
        Marker::Finding { key: self.key.clone(), digest: self.digest.clone() }.above(&self.text)
    }
}

pub(super) enum Write {
    Edit(CommentKind, u64, String),
    Delete(CommentKind, u64),
    /// In the conversation.
    Create(String),
}

/// Numbers are positions among the drafts.
#[derive(Default)]
pub(super) struct Plan {
    pub updates: Vec<Write>,
    pub review: Vec<(usize, LineComment)>,
    pub summarised: Vec<usize>,
}

/// For each finding, the key that its thread has or will have. When one more copy joins a group,
/// another of its methods may come to lead it, and the group keeps the thread that it had.
pub(super) fn thread_keys(findings: &[Finding], threads: &[Thread]) -> Vec<String> {
    let mut keys = keys(findings);
    // A thread cannot move, and a suggestion for another line would overwrite the one that it stands on.
    for (key, finding) in keys.iter_mut().zip(findings) {
        if let Some(line) = finding.fixed_line() {
            *key = digest(&format!("{key}{}", line.trim()));
        }
    }
    let mut unclaimed: FxHashSet<String> = threads.iter().filter_map(finding_key).collect();
    let has_thread: Vec<bool> = keys.iter().map(|key| unclaimed.remove(key)).collect();
    for ((key, finding), _) in keys.iter_mut().zip(findings).zip(has_thread).filter(|(_, has_thread)| !has_thread) {
        if let Some(inherited) = finding.peer_ids().find(|id| unclaimed.remove(id)) {
            *key = inherited;
        }
    }
    keys
}

fn finding_key(thread: &Thread) -> Option<String> {
    match Marker::of(&thread.first.body)? {
        Marker::Finding { key, .. } => Some(key),
        _ => None,
    }
}

/// The keys of the findings whose threads a person has resolved.
pub(super) fn dismissed(threads: &[Thread]) -> impl Iterator<Item = String> {
    threads.iter().filter(|thread| thread.is_resolved).filter_map(finding_key)
}

/// `drafts` come most valuable first, and without those that were dismissed. A resolved thread is
/// never touched, so that its finding stays dismissed if it comes back.
pub(super) fn plan(drafts: &[Draft], threads: &[Thread]) -> Plan {
    let mut plan = Plan::default();
    let mut unposted: FxHashMap<&str, &Draft> = drafts.iter().map(|draft| (draft.key.as_str(), draft)).collect();
    let mut open_threads: Vec<&Thread> = threads.iter().filter(|thread| !thread.is_resolved).collect();
    // Where two runs at once posted a finding twice, the thread with a discussion stays.
    open_threads.sort_by_key(|thread| !thread.has_replies);
    let mut revivable = FxHashMap::default();
    let mut open = 0;
    for Thread { first: Comment { id, body }, has_replies, .. } in open_threads {
        match Marker::of(body) {
            Some(Marker::Finding { key, digest }) => match unposted.remove(key.as_str()) {
                Some(draft) => {
                    open += 1;
                    plan.updates
                        .extend((draft.digest != digest).then(|| Write::Edit(CommentKind::OnLine, *id, draft.body())));
                }
                None if *has_replies => plan.updates.push(Write::Edit(CommentKind::OnLine, *id, fixed(key, body))),
                None => plan.updates.push(Write::Delete(CommentKind::OnLine, *id)),
            },
            Some(Marker::Fixed { key }) => drop(revivable.insert(key, *id)),
            _ => {}
        }
    }
    for (number, draft) in drafts.iter().enumerate().filter(|(_, draft)| unposted.contains_key(draft.key.as_str())) {
        match (revivable.get(&draft.key), draft.anchor.clone()) {
            (Some(&id), _) if open < MOST_OPEN_THREADS => {
                plan.updates.push(Write::Edit(CommentKind::OnLine, id, draft.body()))
            }
            (None, Some((path, line))) if open < MOST_OPEN_THREADS => {
                plan.review.push((number, LineComment { path, line, side: "RIGHT", body: draft.body() }));
            }
            _ => {
                plan.summarised.push(number);
                continue;
            }
        }
        open += 1;
    }
    plan
}

/// Keeps the first sentence, which the replies are about.
fn fixed(key: String, body: &str) -> String {
    let sentence = body.lines().nth(1).unwrap_or_default();
    Marker::Fixed { key }.above(&format!("**Fixed:** clonebot no longer finds this.\n\n> {sentence}"))
}

/// Makes the bot's `comments` hold exactly the `wanted` summary, given as digest and text.
pub(super) fn plan_summary(wanted: Option<(String, String)>, comments: &[Comment]) -> Vec<Write> {
    let mut summaries = comments.iter().filter_map(|comment| match Marker::of(&comment.body)? {
        marker @ Marker::Summary { .. } => Some((comment.id, marker)),
        _ => None,
    });
    let write = wanted.and_then(|(digest, text)| {
        let marker = Marker::Summary { digest };
        match summaries.next() {
            None => Some(Write::Create(marker.above(&text))),
            Some((id, existing)) => {
                (existing != marker).then(|| Write::Edit(CommentKind::InConversation, id, marker.above(&text)))
            }
        }
    });
    write.into_iter().chain(summaries.map(|(id, _)| Write::Delete(CommentKind::InConversation, id))).collect()
}
