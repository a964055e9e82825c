//! Compares the comments that a pull request should have with those that it has. Nothing here talks to a code host.

use rustc_hash::{FxHashMap, FxHashSet};

use super::marker::{Marker, digest};
use super::thread::{Comment, CommentKind, LineComment, Thread};
use crate::finding::{Finding, unique_ids};

/// More threads would bury the comments of human reviewers.
const MAX_OPEN_THREADS: usize = 5;

/// A finding that is ready to post.
pub(super) struct Draft {
    pub key: String,
    pub digest: String,
    pub text: String,
    /// This is the path and the line, if the comment can go on a line.
    pub anchor: Option<(String, u32)>,
}

impl Draft {
    fn body(&self) -> String {
        Marker::Finding { key: self.key.clone(), digest: self.digest.clone() }.above(&self.text)
    }
}

/// The one comment that lists the findings without a thread.
pub(super) struct Summary {
    pub digest: String,
    pub text: String,
}

#[derive(Debug, PartialEq)]
pub(super) enum Write {
    Edit(CommentKind, u64, String),
    Delete(CommentKind, u64),
    /// Adds a comment to the conversation.
    Create(String),
}

/// Each number in a plan is an index into the drafts.
#[derive(Debug, Default, PartialEq)]
pub(super) struct Plan {
    pub updates: Vec<Write>,
    pub review: Vec<(usize, LineComment)>,
    pub summarised: Vec<usize>,
}

/// Returns the key that each finding's thread has or will have.
///
/// When another copy joins a group, a different method may come to lead it. The group then keeps its old thread.
pub(super) fn thread_keys(findings: &[Finding], threads: &[Thread]) -> Vec<String> {
    let mut keys = unique_ids(findings);
    // A thread cannot move, and a suggestion for another line would overwrite the line that the thread is on.
    for (key, finding) in keys.iter_mut().zip(findings) {
        if let Some(line) = finding.fixed_line() {
            *key = digest(&format!("{key}{}", line.trim()));
        }
    }
    let mut unclaimed: FxHashSet<String> = threads.iter().filter_map(finding_key).collect();
    let has_thread: Vec<bool> = keys.iter().map(|key| unclaimed.remove(key)).collect();
    for (number, finding) in findings.iter().enumerate() {
        if !has_thread[number]
            && let Some(inherited) = finding.peer_ids().find(|id| unclaimed.contains(id))
        {
            unclaimed.remove(&inherited);
            keys[number] = inherited;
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

/// Returns the keys of the findings whose threads a person has resolved.
pub(super) fn dismissed_keys(threads: &[Thread]) -> FxHashSet<String> {
    threads.iter().filter(|thread| thread.is_resolved).filter_map(finding_key).collect()
}

/// `drafts` holds the most valuable finding first, and none that was dismissed.
///
/// A resolved thread is never touched, so that its finding stays dismissed if it comes back.
pub(super) fn plan(drafts: &[Draft], threads: &[Thread]) -> Plan {
    let mut plan = Plan::default();
    let mut unposted: FxHashMap<&str, &Draft> = drafts.iter().map(|draft| (draft.key.as_str(), draft)).collect();
    let mut open_threads: Vec<&Thread> = threads.iter().filter(|thread| !thread.is_resolved).collect();
    // If two runs posted the same finding at once, the thread with a discussion is the one that stays.
    open_threads.sort_by_key(|thread| !thread.has_replies);
    let mut fixed_comments = FxHashMap::default();
    let mut open = 0;
    for Thread { first: Comment { id, body }, has_replies, .. } in open_threads {
        match Marker::of(body) {
            Some(Marker::Finding { key, digest }) => match unposted.remove(key.as_str()) {
                Some(draft) => {
                    open += 1;
                    if draft.digest != digest {
                        plan.updates.push(Write::Edit(CommentKind::OnLine, *id, draft.body()));
                    }
                }
                None if *has_replies => plan.updates.push(Write::Edit(CommentKind::OnLine, *id, fixed_body(key, body))),
                None => plan.updates.push(Write::Delete(CommentKind::OnLine, *id)),
            },
            Some(Marker::Fixed { key }) => {
                fixed_comments.insert(key, *id);
            }
            _ => {}
        }
    }
    for (number, draft) in drafts.iter().enumerate() {
        if !unposted.contains_key(draft.key.as_str()) {
            continue;
        }
        if open >= MAX_OPEN_THREADS {
            plan.summarised.push(number);
        } else if let Some(&id) = fixed_comments.get(&draft.key) {
            plan.updates.push(Write::Edit(CommentKind::OnLine, id, draft.body()));
            open += 1;
        } else if let Some((path, line)) = draft.anchor.clone() {
            plan.review.push((number, LineComment { path, line, body: draft.body() }));
            open += 1;
        } else {
            plan.summarised.push(number);
        }
    }
    plan
}

/// The new body quotes the old first sentence, since the replies are about that.
fn fixed_body(key: String, body: &str) -> String {
    let sentence = body.lines().nth(1).unwrap_or_default();
    Marker::Fixed { key }.above(&format!("**Fixed:** clonebot no longer finds this.\n\n> {sentence}"))
}

/// Returns the writes after which the bot's `comments` hold the `wanted` summary and no other.
pub(super) fn plan_summary(wanted: Option<Summary>, comments: &[Comment]) -> Vec<Write> {
    let mut summaries = comments.iter().filter_map(|comment| match Marker::of(&comment.body)? {
        marker @ Marker::Summary { .. } => Some((comment.id, marker)),
        _ => None,
    });
    let mut writes = Vec::new();
    if let Some(Summary { digest, text }) = wanted {
        let marker = Marker::Summary { digest };
        match summaries.next() {
            None => writes.push(Write::Create(marker.above(&text))),
            Some((_, existing)) if existing == marker => {}
            Some((id, _)) => writes.push(Write::Edit(CommentKind::InConversation, id, marker.above(&text))),
        }
    }
    writes.extend(summaries.map(|(id, _)| Write::Delete(CommentKind::InConversation, id)));
    writes
}

#[cfg(test)]
mod tests {
    use super::CommentKind::{InConversation, OnLine};
    use super::*;

    fn draft(key: &str) -> Draft {
        Draft {
            key: key.into(),
            digest: "d1".into(),
            text: "A copy.\n\nMore.".into(),
            anchor: Some(("A.java".into(), 7)),
        }
    }

    fn thread(id: u64, key: &str) -> Thread {
        Thread { first: Comment { id, body: draft(key).body() }, is_resolved: false, has_replies: false }
    }

    fn posted(plan: &Plan) -> Vec<usize> {
        plan.review.iter().map(|(number, _)| *number).collect()
    }

    #[test]
    fn a_new_finding_is_posted_on_its_line_below_the_released_marker() {
        let body = "<!-- clonebot:finding a d1 -->\nA copy.\n\nMore.".into();
        let review = vec![(0, LineComment { path: "A.java".into(), line: 7, body })];
        assert_eq!(plan(&[draft("a")], &[]), Plan { review, ..Plan::default() });
    }

    #[test]
    fn a_comment_is_edited_only_when_its_digest_changes() {
        let with_new_links = Draft { text: "Other links.".into(), ..draft("a") };
        assert_eq!(plan(&[with_new_links], &[thread(1, "a")]), Plan::default());

        let changed = [Draft { digest: "d2".into(), ..draft("a") }];
        assert_eq!(plan(&changed, &[thread(1, "a")]).updates, [Write::Edit(OnLine, 1, changed[0].body())]);
    }

    #[test]
    fn a_fixed_finding_is_deleted_unless_someone_replied() {
        let threads = [Thread { has_replies: true, ..thread(1, "a") }, thread(2, "b")];
        let fixed = "<!-- clonebot:fixed a -->\n**Fixed:** clonebot no longer finds this.\n\n> A copy.";
        assert_eq!(plan(&[], &threads).updates, [Write::Edit(OnLine, 1, fixed.into()), Write::Delete(OnLine, 2)]);
    }

    #[test]
    fn a_finding_that_comes_back_reuses_its_fixed_thread() {
        let first = Comment { id: 1, body: fixed_body("a".into(), &draft("a").body()) };
        let threads = [Thread { first, is_resolved: false, has_replies: true }];
        let updates = vec![Write::Edit(OnLine, 1, draft("a").body())];
        assert_eq!(plan(&[draft("a")], &threads), Plan { updates, ..Plan::default() });
    }

    #[test]
    fn a_resolved_thread_dismisses_its_finding_and_is_never_touched() {
        let threads = [Thread { is_resolved: true, ..thread(1, "a") }, thread(2, "b")];
        assert_eq!(Vec::from_iter(dismissed_keys(&threads)), ["a"]);
        assert_eq!(plan(&[draft("b")], &threads), Plan::default());
    }

    #[test]
    fn of_two_threads_for_one_finding_the_one_with_replies_stays() {
        let threads = [thread(1, "a"), Thread { has_replies: true, ..thread(2, "a") }];
        assert_eq!(plan(&[draft("a")], &threads).updates, [Write::Delete(OnLine, 1)]);
    }

    #[test]
    fn old_threads_count_towards_the_limit_and_the_rest_goes_in_the_summary() {
        let drafts = ["a", "b", "c", "d", "e", "f", "g"].map(draft);
        let plan = plan(&drafts, &[thread(1, "g")]);
        assert_eq!((posted(&plan), plan.summarised), (vec![0, 1, 2, 3], vec![4, 5]));
    }

    #[test]
    fn a_finding_without_a_line_goes_in_the_summary() {
        let plan = plan(&[Draft { anchor: None, ..draft("a") }, draft("b")], &[]);
        assert_eq!((posted(&plan), plan.summarised), (vec![1], vec![0]));
    }

    #[test]
    fn a_marker_below_the_first_line_does_not_count() {
        let first = Comment { id: 1, body: format!("Quoted:\n{}", draft("a").body()) };
        assert_eq!(plan(&[], &[Thread { first, is_resolved: false, has_replies: false }]), Plan::default());
    }

    #[test]
    fn there_is_at_most_one_summary() {
        let wanted = |digest: &str| Some(Summary { digest: digest.into(), text: "List.".into() });
        let body = |digest: &str| format!("<!-- clonebot:summary {digest} -->\nList.");
        let comments = [(1, "Hello.".into()), (2, body("d1")), (3, body("d1"))].map(|(id, body)| Comment { id, body });
        let delete = |id| Write::Delete(InConversation, id);

        assert_eq!(plan_summary(wanted("d1"), &comments[..1]), [Write::Create(body("d1"))]);
        assert_eq!(plan_summary(wanted("d1"), &comments), [delete(3)]);
        assert_eq!(plan_summary(wanted("d2"), &comments), [Write::Edit(InConversation, 2, body("d2")), delete(3)]);
        assert_eq!(plan_summary(None, &comments), [delete(2), delete(3)]);
    }
}
