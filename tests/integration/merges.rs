//! These tests cover merges and rebases, while they are being made and afterwards.

use crate::java::*;
use crate::repo::{NOTHING, Repo};

/// Returns a repository on `main`. It has a branch for each name, and each branch adds a clone.
fn with_branches(names: &[&str]) -> Repo {
    let repo = Repo::with(&[TOTAL, SETTINGS]);
    for name in names {
        repo.git(&["switch", "--create", name, "main"]);
        repo.class(&format!("src/{name}.java"), &[TOTAL]).commit();
    }
    repo.git(&["switch", "main"]);
    repo.class("src/Main.java", &[REACH]).commit();
    repo
}

#[test]
fn a_merge_in_progress_is_not_blamed_for_what_either_parent_has() {
    let repo = Repo::with(&[TOTAL, SETTINGS]);
    repo.git(&["switch", "--create", "topic"]);
    repo.class("src/B.java", &[TOTAL]).class("src/Both.java", &[RETRY]).commit();
    repo.git(&["switch", "main"]);
    repo.class("src/Both.java", &[SEARCH]).commit();
    assert_eq!(repo.try_git(&["merge", "topic"]).code, 1, "a conflict");
    assert_eq!(repo.scan(&[]), NOTHING);
    assert_eq!(repo.scan(&["--staged"]), NOTHING);
    repo.class("src/Both.java", &[RETRY, SEARCH, SETTINGS]).git(&["add", "--all"]);
    assert_eq!(repo.scan(&["--staged"]), ["exact Both.settings ~ A.settings"]);
}

#[test]
fn an_octopus_merge_has_all_its_parents_as_bases() {
    let repo = with_branches(&["B", "C"]);
    repo.git(&["merge", "--no-commit", "B", "C"]);
    assert_eq!([repo.scan(&[]), repo.scan(&["--staged"])], [NOTHING; 2]);
}

#[test]
fn a_merge_of_unrelated_histories_is_not_blamed_either() {
    let repo = Repo::with(&[TOTAL]);
    repo.git(&["switch", "--orphan", "other"]);
    repo.class("lib/B.java", &[TOTAL]).commit().git(&["merge", "--no-commit", "--allow-unrelated-histories", "main"]);
    assert_eq!([repo.scan(&[]), repo.scan(&["--staged"])], [NOTHING; 2]);
}

#[test]
fn a_branch_is_not_blamed_for_the_main_line_that_it_merged() {
    let repo = with_branches(&["B"]);
    repo.git(&["merge", "--no-edit", "B"]);
    assert_eq!(repo.scan(&["--since=B"]), NOTHING);
}

#[test]
fn a_rebase_in_progress_is_told_only_of_the_commit_being_picked() {
    let repo = with_branches(&["B"]);
    repo.class("src/Main.java", &[RETRY]).class("src/C.java", &[SETTINGS]).git(&["add", "--all"]);
    repo.git(&["commit", "--amend", "--no-edit"]);
    repo.git(&["switch", "B"]);
    repo.class("src/Main.java", &[SEARCH]).commit().git(&["switch", "main"]);
    assert_eq!(repo.try_git(&["rebase", "B"]).code, 1, "a conflict");
    assert_eq!([repo.scan(&[]), repo.scan(&["--staged"])], [["exact C.settings ~ A.settings"]; 2]);
}

#[test]
fn the_sides_of_a_conflict_are_no_clones_and_the_rest_of_the_file_is_read() {
    for style in ["merge", "diff3"] {
        let repo = Repo::with(&[TOTAL]);
        let laid_out = |indent: &str| RETRY.replace("    ", indent);
        repo.class("src/B.java", &[RETRY, SEARCH]).commit().git(&["switch", "--create", "topic"]);
        repo.class("src/B.java", &[&laid_out("\t").replace("50", "60"), SEARCH]).commit().git(&["switch", "main"]);
        repo.class("src/B.java", &[&laid_out("  "), SEARCH]).commit().git(&["config", "merge.conflictStyle", style]);
        assert_eq!(repo.try_git(&["merge", "topic"]).code, 1, "a conflict");
        assert_eq!(repo.scan(&[]), NOTHING);
        let conflicted = std::fs::read_to_string(repo.root.join("src/B.java")).unwrap();
        repo.write("src/B.java", conflicted.replace(SEARCH, TOTAL));
        assert_eq!(repo.scan(&[]), ["exact B.total ~ A.total"]);
    }
}
