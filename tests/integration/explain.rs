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

#[test]
fn a_changed_method_that_is_in_no_pair_says_why() {
    let repo = Repo::with(&[TOTAL]);
    repo.class("src/A.java", &[&TOTAL.replacen("return", "audit(); return", 1)]);
    repo.class("src/B.java", &["int one() { return 1; }", RETRY]);
    insta::assert_snapshot!("alone", repo.run(&["scan", "--explain"]).stdout);
}

#[test]
fn a_pair_that_is_reported_from_one_side_is_not_listed_as_dropped_from_the_other() {
    let repo = Repo::with(&[TOTAL]);
    repo.class("src/A.java", &[TOTAL_EDITED]).class("src/B.java", &[TOTAL_EDITED]).class("src/C.java", &[TOTAL_EDITED]);
    assert_eq!(repo.scan(&[]).len(), 1);
    let of_clones: Vec<String> = dropped(&repo).into_iter().filter(|pair| pair.starts_with("clone ")).collect();
    assert!(of_clones.is_empty(), "{of_clones:?}");
}
