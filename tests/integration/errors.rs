//! Bad input: exit 2, and one message with the cause and the fix.

use crate::java::*;
use crate::repo::Repo;

#[test]
fn no_repository() {
    let folder = Repo::plain();
    for command in [&["scan"][..], &["scan", "--staged"], &["scan", "--since", "HEAD"], &["index"], &["replay"]] {
        folder.run(command).assert_fails_with(&["not in a git repository", "scan --all"]);
    }
}

#[test]
fn unknown_revisions() {
    let repo = Repo::with(&[TOTAL]);
    repo.run(&["scan", "--since", "nowhere"]).assert_fails_with(&["unknown revision `nowhere`", "git fetch"]);
    repo.run(&["scan", "--since", "HEAD~5"]).assert_fails_with(&["unknown revision `HEAD~5`"]);
    repo.run(&["scan", "--since", "HEAD", "--head", "gone"]).assert_fails_with(&["unknown revision `gone`"]);
    repo.run(&["scan", "--since", "HEAD:src"]).assert_fails_with(&["does not name one commit"]);
    repo.run(&["scan", "--since", "main..HEAD"]).assert_fails_with(&["does not name one commit"]);
    Repo::new().run(&["scan", "--since", "HEAD"]).assert_fails_with(&["no commits yet"]);
}

#[test]
fn a_shallow_clone_that_lacks_the_base() {
    let repo = Repo::with(&[TOTAL]);
    repo.git(&["switch", "--create", "topic"]);
    repo.class("src/B.java", &[TOTAL]).commit().git(&["switch", "main"]);
    repo.commit().git(&["clone", "--depth=1", "--no-single-branch", "--no-local", ".", "../shallow"]);
    for since in ["HEAD~1", "origin/topic"] {
        repo.run_in("../shallow", &["scan", "--since", since])
            .assert_fails_with(&["shallow clone", "git fetch --unshallow"]);
    }
    repo.run_in("../shallow", &["replay"]).assert_fails_with(&["shallow clone"]);
}

#[test]
fn a_partial_clone_that_lacks_a_blob_names_a_fix_that_works() {
    let repo = Repo::with(&[TOTAL]);
    repo.class("src/A.java", &[TOTAL, TOTAL_RENAMED]).commit().git(&["config", "uploadpack.allowFilter", "true"]);
    repo.git(&["clone", "--filter=blob:none", "--no-local", ".", "../partial"]);
    let scan = || repo.run_in("../partial", &["scan", "--since=HEAD~", "--format=json"]);
    scan().assert_fails_with(&["src/A.java", "`git fetch --refetch --no-filter`"]);
    repo.git(&["-C", "../partial", "fetch", "--refetch", "--no-filter"]);
    assert_eq!(scan().findings(), ["renamed A.amount ~ A.total"]);
}

#[test]
fn unrelated_histories() {
    let repo = Repo::with(&[TOTAL]);
    repo.git(&["switch", "--orphan", "other"]);
    repo.commit().run(&["scan", "--since", "main"]).assert_fails_with(&["no commit in common", "--all"]);
}

#[test]
fn a_path_that_does_not_exist() {
    let repo = Repo::with(&[TOTAL]);
    repo.run(&["scan", "--all", "missing"]).assert_fails_with(&["cannot open missing"]);
    repo.run(&["methods", "missing"]).assert_fails_with(&["cannot open missing"]);
}

#[test]
fn options_that_contradict_each_other() {
    let repo = Repo::with(&[TOTAL]);
    for options in [
        &["--staged", "--all"][..],
        &["--head", "HEAD"],
        &["--staged", "--head", "HEAD"],
        &["src"],
        &["--staged", "src"],
    ] {
        repo.run(&[&["scan"], options].concat()).assert_fails_with(&["--"]);
    }
}
