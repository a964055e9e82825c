//! These tests cover `clonebot compare`.

use crate::java::*;
use crate::repo::Repo;

#[test]
fn two_methods_stand_side_by_side_with_the_score_that_a_scan_gives() {
    let repo = Repo::with(&[TOTAL, SETTINGS]);
    let scan = repo.class("src/B.java", &[TOTAL_EDITED]).scan_json(&[]).json();
    let compared = repo.run_in("src", &["compare", "A.java:9", "B.java:4", "--format=json"]).json();
    assert_eq!(
        (&compared["score"], &compared["kind"]),
        (&scan["findings"][0]["matches"][0]["score"], &"edited".into())
    );
    let run = repo.run(&["compare", "src/A.java:9", "src/B.java:4"]);
    assert_eq!(run.code, 0);
    insta::assert_snapshot!("compared", run.stdout);
}

#[test]
fn it_says_why_a_scan_is_silent_and_shows_a_shared_block() {
    let folder = Repo::plain();
    folder
        .class("A.java", &[&format!("@Deprecated void both() {{ {} {} {} }}", body(RETRY), body(SEARCH), body(TOTAL))]);
    folder.class("B.java", &[&format!("void run() {{\n{} {} {} }}", body(TOTAL), body(SETTINGS), body(REACH)), SMALL]);
    let shown = folder.run(&["compare", "A.java:5", "B.java:5"]).stdout;
    for phrase in ["The pair is not a clone", "and 5-16 is a clone (partial)", "`A.both` is ignored (deprecated)"] {
        assert!(shown.contains(phrase), "{phrase} is not in {shown}");
    }
}

#[test]
fn a_place_that_holds_no_method_is_named() {
    let repo = Repo::with(&[TOTAL]);
    let compare =
        |other: &str| repo.write("notes.txt", "").write("Bad.java", [0; 9]).run(&["compare", "src/A.java:5", other]);
    compare("src/A.java:1").assert_fails_with(&["src/A.java has no method at line 1"]);
    compare("src/B.java:5").assert_fails_with(&["cannot open src/B.java"]);
    compare("notes.txt:1").assert_fails_with(&["notes.txt is not a Java file"]);
    compare("Bad.java:1").assert_fails_with(&["Bad.java", "binary"]);
    compare("src/A.java").assert_fails_with(&["a file and a line"]);
}
