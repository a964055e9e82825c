//! These tests cover `clonebot replay`.

use crate::java::*;
use crate::repo::{Repo, items, summaries};

#[test]
fn each_commit_on_the_main_line_is_told_what_a_scan_would_have_said() {
    let repo = Repo::with(&[TOTAL, SETTINGS]);
    repo.class("src/B.java", &[TOTAL]).commit().git(&["switch", "--create", "topic"]);
    repo.class("src/C.java", &[RETRY]).commit().class("src/D.java", &[SETTINGS]).commit().git(&["switch", "main"]);
    repo.remove("src/B.java").commit().git(&["merge", "--no-edit", "topic"]);

    let told = |last: &str| -> Vec<Vec<String>> {
        let replay = repo.run(&["replay", "--format=json", "--last", last]).json();
        items(&replay["commits"]).iter().map(|commit| summaries(&commit["findings"])).collect()
    };
    assert_eq!(told("200"), [vec![], vec!["exact B.total ~ A.total"], vec![], vec!["exact D.settings ~ A.settings"]]);
    assert_eq!(told("1"), [["exact D.settings ~ A.settings"]]);

    let replay = repo.run(&["replay"]);
    assert_eq!(
        replay.stderr,
        "2 of 4 commits (50%) would have had a comment, with 2 findings in 4 changed Java files.\n"
    );
    assert!(
        replay.stdout.contains(&format!(
            "commit {:.10} Merge branch 'topic'\n\nwarning[clone]",
            repo.git(&["rev-parse", "HEAD"])
        ))
    );
    assert_eq!(replay.code, 1);
}
