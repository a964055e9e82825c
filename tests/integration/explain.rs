//! `scan --explain`.

use crate::java::*;
use crate::repo::{Repo, items, text};

/// Each dropped pair is written as `rule a ~ b: reason`.
fn dropped(repo: &Repo) -> Vec<String> {
    let report = repo.scan_json(&["--explain"]).json();
    let describe = |pair: &serde_json::Value| {
        let [a, b] = ["a", "b"].map(|side| pair[side]["path"].as_str().unwrap_or("nothing"));
        format!("{} {a} ~ {b}: {}", text(&pair["rule"]), text(&pair["reason"]))
    };
    items(&report["dropped"]).iter().map(describe).collect()
}

#[test]
fn an_accepted_pair_is_listed_with_its_reason_in_text_and_json() {
    let repo = Repo::with(&[TOTAL]);
    repo.write("clonebot.toml", "accepted = [{ methods = ['*.total'] }]").class("src/B.java", &[TOTAL]);
    let [pair] = &dropped(&repo)[..] else { panic!("{:?}", dropped(&repo)) };
    assert!(pair.starts_with("clone src/B.java ~ src/A.java: ") && pair.contains("accept"), "{pair}");

    let run = repo.run(&["scan", "--explain"]);
    assert_eq!(run.code, 0);
    insta::assert_snapshot!("accepted", run.stdout);
}

#[test]
fn an_edit_that_the_copy_does_not_need_says_why() {
    let repo = Repo::with(&[TOTAL]);
    repo.class("src/B.java", &[TOTAL]).commit();
    repo.class("src/A.java", &[TOTAL_RENAMED]);
    assert_eq!(dropped(&repo), ["missed-edit src/A.java ~ src/B.java: the edit only changes names, style or logging"]);
}

#[test]
fn explaining_changes_no_finding() {
    let repo = Repo::with(&[TOTAL, SETTINGS, SEARCH]);
    repo.class("src/B.java", &[TOTAL_EDITED, RETRY, SETTINGS]);
    for mode in [&[][..], &["--all"]] {
        let plain = repo.scan_json(mode).json();
        let mut explained = repo.scan_json(&[mode, &["--explain"]].concat()).json();
        assert!(explained.as_object_mut().unwrap().remove("dropped").is_some());
        assert_eq!(explained, plain);
    }
}

#[test]
fn a_format_that_has_no_place_for_reasons_is_refused() {
    Repo::with(&[TOTAL]).run(&["scan", "--explain", "--format=sarif"]).assert_fails_with(&["--explain"]);
}
