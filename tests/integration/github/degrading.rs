//! When GitHub refuses, stalls or fails, the findings still reach people and the job goes on.

use std::time::{Duration, SystemTime};

use serde_json::json;

use super::fake::Effect;
use super::state::Reply;
use super::{Pull, Step};
use crate::repo::NOTHING;

const REVIEW: &str = "POST /pulls/7/reviews";

fn review_with(faults: &[(&'static str, usize, Effect)], arguments: &[&str]) -> (Pull, Step) {
    let pull = Pull::with_copy();
    for (at, times, effect) in faults {
        pull.fake.fail(at, *times, effect.clone());
    }
    let step = pull.review(arguments);
    assert_eq!(step.assert_outputs("findings", 1).run.code, 0);
    (pull, step)
}

#[track_caller]
fn assert_degraded(step: &Step, cause: &str) {
    assert_eq!((step.annotations().len(), step.run.stderr.matches("note:").count()), (1, 1), "{}", step.run.stderr);
    assert!(step.run.stderr.contains(cause) && step.summary.contains("`B.amount`"), "{}", step.run.stderr);
}

fn server_error() -> Effect {
    Effect::Refuse(Reply::message(502, "Server Error"))
}

#[test]
fn a_read_only_token_is_explained_once() {
    let pull = Pull::with_copy();
    pull.fake.state().is_read_only = true;
    let step = pull.review(&[]);
    assert_degraded(&step, "pull-requests: write");
    assert_eq!((step.run.code, pull.writes()), (0, vec![REVIEW.to_owned()]));
    assert_eq!(pull.review(&["--fail-on-findings"]).run.code, 1);
}

#[test]
fn with_no_api_at_all_git_finds_the_merge_base() {
    for refusal in [server_error(), Effect::Refuse(Reply::message(404, "Not Found"))] {
        assert_degraded(&review_with(&[("", usize::MAX, refusal)], &[]).1, "GitHub");
    }
}

#[test]
fn graphql_refuses_with_status_200() {
    let refusal = Reply::new(
        200,
        json!({"data": null, "errors": [{"type": "FORBIDDEN", "message": "Resource not accessible by integration"}]}),
    );
    let (pull, step) = review_with(&[("POST /graphql", 1, Effect::Refuse(refusal))], &[]);
    assert_degraded(&step, "not accessible");
    assert_eq!(pull.writes(), NOTHING, "what is there already is unknown");
}

#[test]
fn a_read_that_fails_or_stalls_is_tried_again() {
    let faults =
        [("GET /pulls/7/files", 2, server_error()), ("POST /graphql", 1, Effect::Delay(Duration::from_secs(30)))];
    let (pull, _) = review_with(&faults, &["--timeout=3"]);
    assert_eq!(pull.anchors(), ["src/B.java:4"]);
}

#[test]
fn a_review_that_was_made_though_its_answer_was_lost_is_not_sent_again() {
    for effect in [Effect::LoseAnswer, Effect::Delay(Duration::from_secs(30))] {
        let (pull, step) = review_with(&[(REVIEW, 1, effect)], &["--timeout=3"]);
        assert_eq!((pull.writes(), pull.anchors().len(), step.annotations().len()), (vec![REVIEW.to_owned()], 1, 0));
    }
}

#[test]
fn a_review_that_never_arrived_is_sent_once_more() {
    let (pull, _) = review_with(&[(REVIEW, 1, server_error())], &[]);
    assert_eq!((pull.writes().len(), pull.anchors().len()), (2, 1));
    let (pull, step) = review_with(&[(REVIEW, 9, server_error())], &[]);
    assert_eq!(pull.writes(), [REVIEW, REVIEW]);
    assert_degraded(&step, "502");
}

#[test]
fn where_nothing_can_tell_whether_a_review_arrived_it_stops() {
    let (pull, step) =
        review_with(&[(REVIEW, 1, Effect::LoseAnswer), ("GET /pulls/7/reviews", 9, server_error())], &[]);
    assert_eq!(pull.writes(), [REVIEW]);
    assert_degraded(&step, "did not answer");
}

#[test]
fn a_rejected_review_moves_to_the_summary_and_stays_there() {
    let (pull, _) = review_with(&[(REVIEW, 2, Effect::Refuse(Reply::invalid("Line could not be resolved")))], &[]);
    assert!(pull.summary_comment().contains("`B.amount`"));
    pull.review(&[]);
    assert_eq!((pull.writes(), pull.anchors()), (vec![REVIEW.to_owned()], vec![]));

    let pull = Pull::with_copy();
    pull.fake.state().has_pending_review = true;
    pull.review(&[]);
    assert_eq!(pull.writes(), [REVIEW, "POST /issues/7/comments"]);
}

#[test]
fn both_rate_limits_are_waited_out() {
    let reset = SystemTime::UNIX_EPOCH.elapsed().unwrap().as_secs() + 1;
    let graphql = Reply::new(200, json!({"errors": [{"type": "RATE_LIMITED", "message": "API rate limit exceeded"}]}));
    let limits = [
        (
            "GET /pulls/7/files",
            Reply::message(403, "API rate limit exceeded")
                .with("x-ratelimit-remaining", 0)
                .with("x-ratelimit-reset", reset),
        ),
        (REVIEW, Reply::message(403, "You have exceeded a secondary rate limit").with("retry-after", 1)),
        (REVIEW, Reply::message(429, "Too Many Requests").with("retry-after", 1)),
        ("POST /graphql", graphql.with("retry-after", 1)),
    ];
    for (at, limit) in limits {
        let (pull, _) = review_with(&[(at, 1, Effect::Refuse(limit))], &[]);
        assert_eq!(pull.anchors(), ["src/B.java:4"]);
        let times: Vec<_> = pull
            .fake
            .state()
            .requests
            .iter()
            .filter(|request| request.line.starts_with(at))
            .map(|request| request.time)
            .collect();
        assert!((times[1] - times[0]).as_secs() >= 1, "{at}");
    }
}

#[test]
fn the_wait_for_a_rate_limit_is_capped() {
    let in_an_hour = SystemTime::UNIX_EPOCH.elapsed().unwrap().as_secs() + 3600;
    let primary = Reply::message(403, "API rate limit exceeded")
        .with("x-ratelimit-remaining", 0)
        .with("x-ratelimit-reset", in_an_hour);
    for limit in [primary, Reply::message(403, "secondary rate limit"), Reply::invalid("was submitted too quickly")] {
        let (pull, step) = review_with(&[(REVIEW, 1, Effect::Refuse(limit))], &["--max-wait=30"]);
        assert_eq!(pull.writes(), [REVIEW]);
        assert_degraded(&step, "rate limit");
    }
}

#[test]
fn a_comment_that_is_already_gone_is_no_failure() {
    let pull = Pull::with_copy();
    pull.review(&[]);
    pull.origin.remove("src/B.java").commit();
    pull.fake.fail("POST /graphql", 1, Effect::Meanwhile(|state| state.threads.clear()));
    assert!(!pull.review(&[]).run.stderr.contains("note:"));
    assert_eq!(pull.writes(), ["DELETE /pulls/comments/"]);
}
