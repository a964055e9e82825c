//! These tests check that each event leads to the right commits, the right settings and the right audience.

use serde_json::{Value, json};

use super::fake::Effect;
use super::state::State;
use super::{Pull, Step, basic_authorization, schemas};
use crate::java::*;
use crate::repo::{NOTHING, items};

const ZERO: &str = "0000000000000000000000000000000000000000";

fn push(pull: &Pull, branch: &str, before: &str, forced: bool) -> Step {
    let after = pull.sha(branch);
    let event = json!({"ref": format!("refs/heads/{branch}"), "before": before, "after": after, "forced": forced, "repository": {"default_branch": "main"}});
    pull.run("push", &event, &after, &[])
}

fn without_pull_request() -> Pull {
    let pull = Pull::new();
    pull.fake.state().is_open = false;
    pull
}

#[test]
fn a_comment_is_numbered_as_in_the_head_though_the_base_changed_the_same_file() {
    let pull = Pull::new();
    pull.on_main(|main| main.class("src/B.java", &[SMALL, "int first;", "int last;"]));
    pull.origin.git(&["merge", "main"]);
    pull.origin.class("src/B.java", &[SMALL, "int first;", "int last;", TOTAL_RENAMED]).commit();
    pull.on_main(|main| {
        main.class("src/B.java", &["// one\n// two", SMALL, "int first;", "int last;"]).class("src/C.java", &[RETRY])
    });

    let step = pull.review(&[]);
    assert_eq!(pull.anchors(), ["src/B.java:12"]);
    assert_eq!(pull.writes(), ["POST /pulls/7/reviews"]);
    assert_eq!((step.assert_outputs("findings", 1).run.code, step.annotations().len()), (0, 0));
    assert!(step.summary.contains("`B.amount`"));
}

#[test]
fn a_method_whose_signature_is_outside_the_diff_is_anchored_on_what_was_written() {
    let pull = Pull::new();
    let with_body = |body: &str| {
        format!("BigDecimal total(List<Line> lines, BigDecimal rate) {{\n{}{body}}}", "// note\n".repeat(8))
    };
    pull.on_main(|main| main.class("src/B.java", &[&with_body("return null;\n")]));
    pull.origin.git(&["merge", "main"]);
    pull.origin.class("src/B.java", &[&with_body(body(TOTAL))]).commit();
    pull.review(&[]);
    assert_eq!(pull.anchors(), ["src/B.java:13"]);
}

#[test]
fn a_clean_pull_request_gets_no_comment_at_all() {
    let pull = Pull::new();
    pull.origin.class("src/B.java", &[SMALL]).commit();
    let step = pull.review(&["--fail-on-findings"]);
    assert_eq!((step.assert_outputs("clean", 0).run.code, pull.writes()), (0, vec![]));
}

#[test]
fn drafts_and_skipped_or_closed_pull_requests_are_left_alone_even_on_an_old_event() {
    let changes: [fn(&mut State); 3] =
        [|it| it.is_draft = true, |it| it.labels = vec!["bug", "clonebot:skip"], |it| it.is_open = false];
    for change in changes {
        let pull = Pull::with_copy();
        let event = pull.event();
        change(&mut pull.fake.state());
        let step = pull.run("pull_request", &event, &pull.test_merge(), &["--fail-on-findings"]);
        assert_eq!((step.assert_outputs("skipped", 0).run.code, pull.writes()), (0, vec![]));
    }
}

#[test]
fn a_run_whose_head_is_out_of_date_posts_nothing() {
    let pull = Pull::with_copy();
    let (event, merge) = (pull.event(), pull.test_merge());
    pull.origin.commit();
    pull.run("pull_request", &event, &merge, &[]).assert_outputs("skipped", 0);
    assert_eq!(pull.writes(), NOTHING);

    pull.fake.fail(
        "GET /pulls/7/files",
        1,
        Effect::Meanwhile(|state| drop(state.git(&["update-ref", "refs/heads/topic", "topic~"]))),
    );
    pull.review(&[]).assert_outputs("skipped", 0);
    assert_eq!(pull.writes(), NOTHING);
}

#[test]
fn a_retargeted_stacked_pull_request_is_blamed_only_for_its_own_code() {
    let pull = Pull::with_copy();
    pull.origin.git(&["branch", "stack/parent"]);
    pull.origin.class("src/C.java", &[RETRY]).commit();
    pull.fake.state().base = "stack/parent".into();
    pull.review(&[]);
    assert_eq!(pull.anchors(), ["src/C.java:4"]);

    pull.on_main(|main| main.class("src/B.java", &[TOTAL_RENAMED]));
    pull.fake.state().base = "main".into();
    pull.review(&[]).assert_outputs("findings", 1);
    assert_eq!(pull.writes(), NOTHING);
}

#[test]
fn settings_come_from_the_head_commit_but_from_the_base_in_a_privileged_run() {
    for (file, silence) in
        [("clonebot.toml", "exclude = [\"B.java\"]"), (".gitattributes", "B.java linguist-generated")]
    {
        let pull = Pull::with_copy();
        pull.origin.write(file, silence).commit();
        pull.run("pull_request", &pull.event(), &pull.sha("main"), &[]).assert_outputs("clean", 0);
        pull.run("pull_request_target", &pull.event(), &pull.sha("topic"), &[]).assert_outputs("findings", 1);
        assert_eq!(pull.anchors(), ["src/B.java:4"]);
    }
}

#[test]
fn workflow_run_finds_a_forks_pull_request_by_head_and_repository() {
    let pull = Pull::with_copy();
    pull.origin.write("clonebot.toml", "exclude = [\"*\"]").commit();
    pull.fake.state().head_repository = "stranger/shop".into();
    let run = |sha: &str, repository: &str| {
        let run = json!({"head_sha": pull.sha(sha), "head_branch": "topic", "head_repository": {"full_name": repository}, "pull_requests": []});
        pull.run("workflow_run", &json!({"workflow_run": run}), &pull.sha("main"), &[])
    };
    run("topic~", "stranger/shop").assert_outputs("skipped", 0);
    run("topic", "stranger/other").assert_outputs("skipped", 0);
    assert_eq!(pull.anchors(), NOTHING);
    run("topic", "stranger/shop").assert_outputs("findings", 1);
    assert_eq!(pull.anchors(), ["src/B.java:4"]);
}

#[test]
fn a_push_to_a_branch_with_an_open_pull_request_reviews_all_of_that() {
    let pull = Pull::with_copy();
    pull.origin.commit();
    assert_eq!(push(&pull, "topic", &pull.sha("topic~"), false).annotations(), NOTHING);
    assert_eq!(pull.anchors(), ["src/B.java:4"]);
}

#[test]
fn a_push_that_its_pull_request_has_not_caught_up_with_gets_annotations() {
    let pull = Pull::with_copy();
    let (before, after) = (pull.sha("topic~"), pull.sha("topic"));
    pull.origin.git(&["branch", "pushed"]);
    pull.origin.git(&["reset", "--hard", &before]);
    let event =
        json!({"ref": "refs/heads/topic", "before": before, "after": after, "repository": {"default_branch": "main"}});
    assert_eq!(pull.run("push", &event, &after, &[]).annotations().len(), 1);
}

#[test]
fn any_other_push_gets_annotations_for_its_own_commits() {
    let pull = without_pull_request();
    pull.origin.class("src/B.java", &[TOTAL_RENAMED]).commit();
    let before = pull.sha("topic");
    pull.on_main(|main| main.class("src/Theirs.java", &[SEARCH]));
    pull.origin.class("src/C.java", &[RETRY]).commit().git(&["merge", "--no-edit", "main"]);

    let step = push(&pull, "topic", &before, false);
    assert!(step.assert_outputs("findings", 1).annotations()[0].starts_with("::warning file=src/C.java,line=4,"));
    push(&pull, "topic", ZERO, false).assert_outputs("findings", 2);
    push(&pull, "topic", &"1".repeat(40), true).assert_outputs("findings", 2);
    assert_eq!(pull.writes(), NOTHING);
}

#[test]
fn pushes_to_the_default_branch() {
    let pull = without_pull_request();
    let first = pull.sha("main");
    pull.on_main(|main| main.class("src/B.java", &[TOTAL]));
    pull.on_main(|main| main.class("src/C.java", &[RETRY]));
    push(&pull, "main", &pull.sha("main~"), false).assert_outputs("findings", 1);
    push(&pull, "main", ZERO, false).assert_outputs("findings", 2);
    push(&pull, "main", &first, true).assert_outputs("findings", 2);
    push(&pull, "main", &"1".repeat(40), true).assert_outputs("findings", 1);
}

#[test]
fn deleted_branches_and_tags_need_nothing() {
    let pull = Pull::with_copy();
    for (name, after) in [("refs/heads/topic", ZERO.to_owned()), ("refs/tags/v1", pull.sha("topic"))] {
        let event =
            json!({"ref": name, "before": pull.sha("main"), "after": after, "repository": {"default_branch": "main"}});
        pull.run("push", &event, &pull.sha("main"), &[]).assert_outputs("skipped", 0);
        assert_eq!(pull.fake.state().requests.len(), 0);
    }
}

#[test]
fn a_merge_group_posts_nothing_and_respects_what_was_dismissed() {
    let pull = Pull::with_copy();
    let (base, head) = (pull.sha("main"), pull.test_merge());
    let event = json!({"merge_group": {"base_sha": base, "head_sha": head, "head_ref": format!("refs/heads/gh-readonly-queue/main/pr-7-{base}")}});
    let queue = || pull.run("merge_group", &event, &head, &["--fail-on-findings"]);
    let step = queue();
    assert_eq!((step.run.code, step.annotations().len(), pull.writes()), (1, 1, vec![]));
    pull.review(&[]);
    pull.fake.state().threads[0].is_resolved = true;
    assert_eq!(queue().run.code, 0);
}

#[test]
fn a_full_clone_stays_whole_and_a_partial_one_gets_its_blobs() {
    let pull = Pull::with_copy();
    pull.origin.class("src/A.java", &[TOTAL]).commit();
    for (options, is_shallow) in [(&[][..], false), (&["--depth=1", "--filter=blob:none"], true)] {
        let folder = pull.checkout(&pull.sha("main"), options);
        pull.finish(pull.command("pull_request", &pull.event()).arg("--dry-run")).assert_outputs("findings", 1);
        assert_eq!(folder.join(".git/shallow").exists(), is_shallow);
    }
}

#[test]
fn credentials_that_the_checkout_left_are_not_sent_twice() {
    let pull = Pull::with_copy();
    let folder = pull.checkout(&pull.test_merge(), &["--depth=1"]);
    let left = pull.origin.outside("credentials");
    std::fs::write(&left, format!("[http \"{}/\"]\nextraheader = {}\n", pull.fake.url, basic_authorization())).unwrap();
    pull.origin.git(&["-C", folder.to_str().unwrap(), "config", "include.path", &left]);
    pull.finish(&mut pull.command("pull_request", &pull.event())).assert_outputs("findings", 1);
}

#[test]
fn requests_go_through_the_proxy() {
    let pull = Pull::with_copy();
    // The fake also acts as the proxy, and clonebot is given an API address at which nothing listens.
    let closed = format!("http://{}", std::net::TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap());
    pull.checkout(&pull.test_merge(), &[]);
    pull.fake.state().url = closed.clone();
    let mut command = pull.command("pull_request", &pull.event());
    command
        .env("HTTP_PROXY", &pull.fake.url)
        .env("GITHUB_API_URL", format!("{closed}/api/v3"))
        .env("GITHUB_GRAPHQL_URL", format!("{closed}/api/graphql"));
    pull.finish(&mut command);
    assert_eq!(pull.anchors(), ["src/B.java:4"]);
}

#[test]
fn a_step_that_cannot_work_fails_with_the_cause_and_still_writes_its_outputs() {
    let pull = Pull::with_copy();
    let folder = pull.checkout(&pull.test_merge(), &["--depth=1"]);
    let fails = |command: &mut std::process::Command, phrase: &str| {
        pull.finish(command).assert_outputs("failed", 0).run.assert_fails_with(&[phrase])
    };
    fails(&mut pull.command("schedule", &json!({})), "run clonebot on pull_request");
    fails(&mut pull.command("pull_request", &json!({})), "no `pull_request`");
    fails(pull.command("pull_request", &pull.event()).env_remove("GITHUB_EVENT_PATH"), "GITHUB_EVENT_PATH is not set");
    let mut event = pull.event();
    event["pull_request"]["head"]["sha"] = "--upload-pack=x".into();
    fails(&mut pull.command("pull_request", &event), "not a full commit id");
    // The event is one that needs no request, so nothing would be sent even if this guard were gone.
    let tag = json!({"ref": "refs/tags/v1", "before": ZERO, "after": ZERO, "repository": {"default_branch": "main"}});
    fails(pull.command("push", &tag).env_remove("GITHUB_GRAPHQL_URL"), "GITHUB_GRAPHQL_URL is not set");
    pull.origin.write("clonebot.toml", "comments = \"loud\"").commit();
    fails(&mut pull.command("pull_request", &pull.event()), "clonebot.toml");
    std::fs::remove_dir_all(folder.join(".git")).unwrap();
    fails(&mut pull.command("pull_request", &pull.event()), "actions/checkout");
}

#[test]
#[ignore = "needs OCTOKIT_PACKAGES"]
fn real_payloads_parse() {
    let examples: Value =
        serde_json::from_str(&schemas::package_file("webhooks-examples/api.github.com/index.json").unwrap()).unwrap();
    let pull = Pull::with_copy();
    pull.checkout(&pull.sha("main"), &["--depth=1"]);
    pull.fake.fail("", usize::MAX, Effect::Refuse(super::state::Reply::message(404, "Not Found")));
    let mut parsed = 0;
    for name in ["pull_request", "push", "merge_group", "workflow_run"] {
        for payload in items(&examples).iter().filter(|it| it["name"] == name).flat_map(|it| items(&it["examples"])) {
            // The examples' commits are not in this repository, so a run may fail later on.
            let said = pull.finish(&mut pull.command(name, payload)).run.stderr;
            assert!(["nothing to do", "cannot fetch"].iter().any(|phrase| said.contains(phrase)), "{name}: {said}");
            parsed += 1;
        }
    }
    assert_eq!(parsed, 43);
}
