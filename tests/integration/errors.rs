//! Bad input must give exit code 2, and one message with the cause and the fix.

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
fn a_branch_that_a_clone_lacks_comes_with_a_fetch_that_works() {
    for option in ["--depth=1", "--single-branch"] {
        let repo = Repo::with(&[TOTAL]);
        repo.git(&["branch", "release/1"]);
        repo.class("src/B.java", &[TOTAL]).commit().git(&["clone", option, "--no-local", ".", "../clone"]);
        let scan = || repo.run_in("../clone", &["scan", "--since=origin/release/1", "--format=json"]);
        let said = scan().stderr;
        let fetch = said.split("`git ").nth(1).unwrap().trim_end_matches(['`', '\n']);
        repo.git(&Vec::from_iter(["-C", "../clone"].into_iter().chain(fetch.split(' '))));
        assert_eq!(scan().findings(), ["exact B.total ~ A.total"]);
    }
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
