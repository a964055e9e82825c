//! These tests check that posting brings the comments in line with the findings.

use super::state::Thread;
use super::{Pull, originals};
use crate::java::*;
use crate::repo::NOTHING;

fn reviewed() -> Pull {
    let pull = Pull::with_copy();
    pull.review(&[]);
    pull
}

fn reply(pull: &Pull) {
    let mut state = pull.fake.state();
    let reply = state.comment("reviewer", "Good catch.");
    state.threads[0].comments.push(reply);
}

/// Returns a pull request that copies each of `originals()` to a file of its own.
fn with_seven_copies() -> Pull {
    let pull = Pull::new();
    for (number, method) in originals().iter().enumerate() {
        pull.origin.class(&format!("src/C{number}.java"), &[method]);
    }
    pull.origin.commit();
    pull
}

#[test]
fn a_rerun_a_rebase_and_moved_lines_write_nothing() {
    let pull = reviewed();
    pull.review(&[]).assert_outputs("findings", 1);
    assert_eq!(pull.writes(), NOTHING);
    pull.on_main(|main| main.write("README.md", "shop"));
    pull.origin.git(&["rebase", "main"]);
    pull.origin.class("src/B.java", &[SMALL, TOTAL_RENAMED]).commit();
    pull.review(&[]).assert_outputs("findings", 1);
    assert_eq!(pull.writes(), NOTHING);
}

#[test]
fn a_comment_follows_an_edit_of_its_method() {
    let pull = reviewed();
    pull.origin.class("src/B.java", &[&starting_with("check(items);", TOTAL_RENAMED)]).commit();
    pull.review(&[]);
    assert_eq!(pull.writes(), ["PATCH /pulls/comments/"]);
    assert!(pull.first_comment().contains("an edited copy"));
}

#[test]
fn a_fixed_finding_loses_its_comment() {
    let pull = reviewed();
    pull.origin.class("src/B.java", &[SMALL]).commit();
    pull.review(&[]).assert_outputs("clean", 0);
    assert_eq!(pull.anchors(), NOTHING);
}

#[test]
fn a_fixed_finding_with_replies_is_marked_once_and_may_come_back() {
    let pull = reviewed();
    reply(&pull);
    pull.origin.class("src/B.java", &[SMALL]).commit();
    pull.review(&[]);
    assert!(pull.first_comment().contains("**Fixed:**") && pull.first_comment().contains("`B.amount`"));
    pull.review(&[]);
    assert_eq!(pull.writes(), NOTHING);

    pull.origin.class("src/B.java", &[TOTAL_RENAMED]).commit();
    pull.review(&[]);
    assert_eq!(pull.writes(), ["PATCH /pulls/comments/"]);
    assert!(!pull.first_comment().contains("Fixed"));
}

#[test]
fn resolving_a_thread_that_was_fixed_dismisses_nothing() {
    let pull = reviewed();
    reply(&pull);
    pull.origin.class("src/B.java", &[SMALL]).commit();
    pull.review(&[]);
    pull.fake.state().threads[0].is_resolved = true;
    pull.origin.class("src/B.java", &[TOTAL_RENAMED]).commit();
    pull.review(&[]).assert_outputs("findings", 1);
    assert_eq!(pull.anchors().len(), 2);
}

#[test]
fn a_resolved_thread_stays_dismissed_and_no_longer_fails_the_check() {
    let pull = Pull::with_copy();
    assert_eq!(pull.review(&["--fail-on-findings"]).run.code, 1);
    pull.fake.state().threads[0].is_resolved = true;
    for methods in [[TOTAL_RENAMED], [SMALL], [TOTAL_RENAMED]] {
        pull.origin.class("src/B.java", &methods).commit();
        let step = pull.review(&["--fail-on-findings"]);
        assert_eq!((step.assert_outputs("clean", 0).run.code, pull.writes()), (0, vec![]));
        assert!(step.outputs.ends_with(&format!("dismissed={}\n", u8::from(methods == [TOTAL_RENAMED]))));
    }
}

#[test]
fn other_peoples_comments_count_for_nothing_even_with_the_marker() {
    let (pull, summarised) = (reviewed(), Pull::with_copy());
    summarised.review(&["--comments=summary"]);
    let (inline, summary) = (pull.first_comment(), summarised.summary_comment());
    let theirs = {
        let mut state = pull.fake.state();
        state.threads = [true, false]
            .map(|is_resolved| Thread {
                is_resolved,
                comments: vec![state.comment("other", &inline)],
                ..Thread::default()
            })
            .into();
        // Other workflows write as the same account.
        let quoting = state.comment(super::state::BOT, &format!("Coverage fell.\n{summary}"));
        state.conversation = vec![state.comment("other", &summary), state.comment("other", "Nice."), quoting];
        (state.threads.clone(), state.conversation.clone())
    };
    pull.review(&[]).assert_outputs("findings", 1);
    assert_eq!(pull.writes(), ["POST /pulls/7/reviews"]);
    pull.origin.remove("src/B.java").commit();
    pull.review(&[]);
    let state = pull.fake.state();
    assert_eq!((state.threads.clone(), state.conversation.clone()), theirs);
}

#[test]
fn a_finding_that_two_runs_posted_at_once_keeps_the_thread_with_replies() {
    let pull = reviewed();
    let first = pull.fake.state().threads.remove(0);
    pull.review(&[]);
    reply(&pull);
    pull.fake.state().threads.insert(0, first);
    pull.review(&[]);
    assert_eq!(pull.fake.state().threads.iter().map(|thread| thread.comments.len()).collect::<Vec<_>>(), [2]);
}

#[test]
fn five_are_inline_and_the_least_valuable_in_one_summary_that_is_edited_in_place() {
    let pull = with_seven_copies();
    let mut by_size: Vec<usize> = (0..7).collect();
    by_size.sort_by_key(|&number| std::cmp::Reverse(clonebot::lang::JAVA.tokenize(&originals()[number]).len()));
    let files: Vec<String> = by_size.iter().map(|number| format!("src/C{number}.java")).collect();

    pull.review(&[]).assert_outputs("findings", 7);
    assert_eq!(pull.writes(), ["POST /pulls/7/reviews", "POST /issues/7/comments"]);
    assert_eq!(pull.anchors(), files[..5].iter().map(|file| format!("{file}:4")).collect::<Vec<_>>());
    assert!(
        pull.summary_comment().contains("2 more places")
            && files[5..].iter().all(|file| pull.summary_comment().contains(file))
    );
    pull.origin.commit();
    pull.review(&[]);
    assert_eq!(pull.writes(), NOTHING);

    pull.origin.remove(&files[0]).commit();
    pull.review(&[]);
    assert_eq!(pull.writes(), ["DELETE /pulls/comments/", "POST /pulls/7/reviews", "PATCH /issues/comments/"]);
    assert!(pull.anchors().len() == 5 && !pull.summary_comment().contains(&files[5]));
    pull.origin.remove(&files[6]).commit();
    pull.review(&[]);
    assert_eq!(pull.writes(), ["DELETE /issues/comments/"]);
}

#[test]
fn a_file_without_a_patch_goes_in_the_summary() {
    let pull = Pull::with_copy();
    pull.fake.state().files_without_patch = vec!["src/B.java"];
    pull.review(&[]);
    assert_eq!(pull.writes(), ["POST /issues/7/comments"]);
}

#[test]
fn comments_may_be_summary_or_none_by_option_or_by_setting() {
    let pull = Pull::with_copy();
    pull.origin.write("clonebot.toml", "comments = \"none\"").commit();
    assert_eq!((pull.review(&[]).annotations().len(), pull.writes()), (1, vec![]));
    pull.review(&["--comments=summary"]);
    assert_eq!(pull.writes(), ["POST /issues/7/comments"]);
    pull.review(&["--comments=inline"]);
    assert_eq!(pull.writes(), ["POST /pulls/7/reviews", "DELETE /issues/comments/"]);
}

#[test]
fn one_qualified_class_in_two_modules_gets_two_comments() {
    let pull = Pull::new();
    let as_run = |method: &str| format!("void run() {{\n{}}}", body(method));
    pull.origin.class("billing/Main.java", &[&as_run(TOTAL)]).class("search/Main.java", &[&as_run(SETTINGS)]).commit();
    pull.review(&[]);
    pull.review(&[]);
    assert_eq!((pull.anchors().len(), pull.writes()), (2, vec![]));
}

#[test]
fn a_dry_run_prints_what_it_would_post() {
    let pull = with_seven_copies();
    let said = pull.review(&["--dry-run"]).run.stdout;
    assert_eq!((said.matches("Would comment on src/C").count(), said.matches("Would comment:").count()), (5, 1));
    assert_eq!(pull.writes(), NOTHING);
}

#[test]
fn writes_are_a_second_apart() {
    let pull = with_seven_copies();
    pull.checkout(&pull.test_merge(), &["--depth=1"]);
    pull.finish(&mut pull.command("pull_request", &pull.event()));
    let times: Vec<_> = pull.fake.state().writes().map(|request| request.time).collect();
    assert!((times[1] - times[0]).as_secs() >= 1);
}

#[test]
fn a_group_keeps_its_thread_when_a_new_copy_comes_to_lead_it() {
    let pull = reviewed();
    pull.origin.class("lib/Another.java", &[TOTAL]).commit();
    pull.review(&[]);
    assert_eq!(pull.writes(), ["PATCH /pulls/comments/"]);
    assert!(pull.first_comment().contains("`Another.total`") && pull.first_comment().contains("`B.amount`"));
}

#[test]
fn with_comments_switched_off_old_ones_are_still_cleared_away() {
    let pull = reviewed();
    pull.origin.class("src/B.java", &[RETRY]).commit();
    assert_eq!(pull.review(&["--comments=none"]).annotations().len(), 1);
    assert_eq!(pull.writes(), ["DELETE /pulls/comments/"]);
}
