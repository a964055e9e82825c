//! These tests run the git hooks through real commits and pushes.
#![cfg(unix)]

use crate::java::*;
use crate::repo::{CLONEBOT, Repo, Run};

const WARNING: &str = "`B.total` is an exact copy of `A.total`";

fn with_hooks(arguments: &[&str]) -> Repo {
    let repo = Repo::with(&[TOTAL, SETTINGS]);
    repo.class("src/B.java", &[SMALL]).commit();
    assert_eq!(repo.run(&[&["hook", "install"], arguments].concat()).code, 0);
    repo
}

/// Returns a repository with `main` pushed to `origin`, and `topic` checked out.
fn with_remote(arguments: &[&str]) -> Repo {
    let repo = with_hooks(arguments);
    repo.git(&["init", "--bare", "../remote"]);
    repo.git(&["remote", "add", "origin", &repo.outside("remote")]);
    repo.git(&["push", "origin", "main"]);
    repo.git(&["switch", "--create", "topic"]);
    repo
}

fn said(run: &Run) -> String {
    format!("{}{}", run.stdout, run.stderr)
}

#[test]
fn every_kind_of_commit_is_checked_for_what_it_will_hold() {
    for arguments in [&[][..], &["--all"], &["src/B.java"]] {
        let repo = with_hooks(&[]);
        repo.class("src/B.java", &[TOTAL]);
        if arguments.is_empty() {
            repo.git(&["add", "--all"]);
        } else if arguments == ["src/B.java"] {
            repo.class("src/Later.java", &[SETTINGS]).git(&["add", "src/Later.java"]);
        }
        let commit = repo.try_git(&[&["commit", "--message=copy"], arguments].concat());
        assert!(
            commit.code == 0 && commit.stderr.contains(WARNING) && !commit.stderr.contains("Later"),
            "{arguments:?}: {}",
            commit.stderr
        );
    }
}

#[test]
fn hooks_run_in_a_linked_work_tree_from_a_subfolder() {
    let repo = with_remote(&["pre-commit", "pre-push"]);
    repo.git(&["worktree", "add", "../linked"]);
    repo.class("../linked/src/B.java", &[TOTAL]);
    for arguments in [&["commit", "--all", "--message=copy"][..], &["push", "origin", "linked"]] {
        let run = repo.try_git(&[&["-C", "../linked/src"], arguments].concat());
        assert!(run.code == 0 && said(&run).contains(WARNING), "{}", said(&run));
    }
}

#[test]
fn block_stops_a_commit_with_findings_and_no_other() {
    let repo = with_hooks(&["--block"]);
    let stopped = repo.class("src/B.java", &[TOTAL]).try_git(&["commit", "--all", "--message=copy"]);
    assert_eq!(stopped.code, 1);
    assert!(stopped.stderr.ends_with("clonebot stopped the commit. To commit anyway, run `git commit --no-verify`.\n"));
    assert_eq!(repo.class("src/B.java", &[RETRY]).try_git(&["commit", "--all", "--message=new"]).code, 0);
    repo.write("notes.txt", "").git(&["add", "--all"]);
    assert_eq!(repo.try_git(&["commit", "--message=notes"]).stderr, "", "a commit without source gets no word");
}

#[test]
fn amending_a_commit_does_not_make_its_clone_look_fixed() {
    let repo = with_hooks(&[]);
    repo.class("src/B.java", &[TOTAL]).commit().class("src/B.java", &[&format!("// Kept for now.\n{TOTAL}")]);
    let said = repo.try_git(&["commit", "--all", "--amend", "--no-edit"]).stderr;
    assert_eq!(
        said,
        "This change adds no clones to 1 changed Java file; clones from earlier commits are not listed.\n"
    );
}

#[test]
fn a_missed_edit_is_not_told_to_add_a_lasting_mark() {
    let repo = with_hooks(&["--block"]);
    repo.class("src/B.java", &[TOTAL]).git(&["commit", "--all", "--no-verify", "--message=copy"]);
    let said = repo
        .class("src/B.java", &[&TOTAL.replace("< 0", "<= 0")])
        .try_git(&["commit", "--all", "--message=fix"])
        .stderr;
    assert!(
        said.contains("missed-edit") && said.contains("--no-verify") && !said.contains("clonebot:ignore"),
        "{said}"
    );
}

#[test]
fn a_failure_or_a_missing_binary_blocks_nothing() {
    let repo = with_hooks(&[]);
    let commit = repo.write("clonebot.toml", "broken").try_git(&["commit", "--allow-empty", "--message=x"]);
    assert!(commit.code == 0 && commit.stderr.contains("checked nothing"), "{}", commit.stderr);

    let moved = repo.outside("it's here/clonebot");
    std::fs::create_dir(repo.outside("it's here")).unwrap();
    assert_eq!(Run::of(repo.command("cp").args([CLONEBOT, &moved])).code, 0);
    assert_eq!(Run::of(repo.remove("clonebot.toml").command(&moved).args(["hook", "install", "--block"])).code, 0);
    let hook = || Run::of(repo.command(repo.root.join(".git/hooks/pre-commit")).env("PATH", "/nonexistent"));
    repo.class("src/B.java", &[TOTAL]).git(&["add", "--all"]);
    assert_eq!(hook().code, 1, "found on an IDE's bare PATH");
    std::fs::remove_file(moved).unwrap();
    let run = hook();
    // A developer's own installation in a system folder is found, and then blocks as it should.
    assert_eq!(run.code == 0, run.stderr.contains("not installed"), "{}", run.stderr);
}

#[test]
fn a_push_is_checked_for_the_commits_that_no_remote_has() {
    let repo = with_remote(&["pre-push", "--block"]);
    repo.class("src/B.java", &[TOTAL]).commit().git(&["switch", "main"]);
    let push = repo.try_git(&["push", "origin", "topic"]);
    assert!(push.code == 1 && said(&push).contains(WARNING), "{}", said(&push));
    repo.git(&["push", "--no-verify", "origin", "topic"]);
    repo.git(&["switch", "topic"]);
    repo.class("src/C.java", &[RETRY]).commit().git(&["tag", "--message=one", "v1"]);
    for target in ["topic", "v1", "topic:other", ":other"] {
        repo.git(&["push", "origin", target]);
    }
}

#[test]
fn a_push_after_a_rebase_or_a_merge_blames_only_the_pushers_own_commits() {
    for catch_up in [&["rebase", "main"][..], &["merge", "--no-edit", "main"]] {
        let repo = with_remote(&["pre-push"]);
        repo.class("src/Mine.java", &[RETRY]).commit().git(&["push", "origin", "topic"]);
        repo.git(&["switch", "main"]);
        repo.class("src/Theirs.java", &[SETTINGS]).commit().git(&["push", "origin", "main"]);
        repo.git(&["switch", "topic"]);
        repo.git(catch_up);
        let push = repo.class("src/B.java", &[TOTAL]).commit().try_git(&["push", "--force", "origin", "topic"]);
        assert!(push.code == 0 && said(&push).contains(WARNING) && !said(&push).contains("Theirs"), "{}", said(&push));
    }
}

#[test]
fn install_respects_the_hooks_path_and_uninstall_undoes_it() {
    let repo = Repo::with(&[TOTAL]);
    repo.git(&["config", "core.hooksPath", "tools/hooks"]);
    for _twice in 0..2 {
        assert_eq!(repo.run_in("src", &["hook", "install"]).code, 0);
    }
    repo.class("src/B.java", &[TOTAL]).git(&["add", "src"]);
    assert!(repo.try_git(&["commit", "--message=copy"]).stderr.contains(WARNING));
    assert!(repo.run(&["hook", "uninstall"]).stdout.starts_with("Removed"));
    assert_eq!(std::fs::read_dir(repo.root.join("tools/hooks")).unwrap().count(), 0);
}

#[test]
fn someone_elses_hook_is_never_overwritten_or_removed() {
    let repo = with_hooks(&["pre-push"]);
    let path = repo.root.join(".git/hooks/pre-push");
    let extended = std::fs::read_to_string(&path).unwrap().replacen("\n\n", "\n./gradlew check\n", 1);
    for theirs in ["#!/bin/sh\nexit 0\n", &extended] {
        repo.write(&path, theirs);
        repo.run(&["hook", "install", "pre-commit", "pre-push"])
            .assert_fails_with(&["someone else's", "clonebot hook run pre-push"]);
        repo.run(&["hook", "uninstall"]);
        assert_eq!(std::fs::read_to_string(&path).unwrap(), theirs);
        assert!(!repo.root.join(".git/hooks/pre-commit").exists());
    }
}

#[test]
fn the_framework_gets_the_staged_change_the_range_or_all_files() {
    let repo = Repo::with(&[TOTAL, SETTINGS]);
    let framework = |variables: &[(&str, &str)]| {
        Run::of(repo.command(CLONEBOT).args(["hook", "run", "framework", "--block"]).envs(variables.iter().copied()))
    };
    repo.class("src/B.java", &[TOTAL]).commit().class("src/C.java", &[SETTINGS]).commit();
    let all_files = framework(&[]);
    assert_eq!((all_files.code, all_files.stdout.matches("warning[").count()), (1, 2));
    let range = framework(&[("PRE_COMMIT_FROM_REF", "HEAD~2"), ("PRE_COMMIT_TO_REF", "HEAD~")]);
    assert!(range.stdout.contains(WARNING) && !range.stdout.contains("settings"));
    repo.class("src/D.java", &[RETRY]).git(&["add", "--all"]);
    let staged = framework(&[]);
    assert!(staged.code == 0 && staged.stderr.contains("only the staged change is checked"), "{}", staged.stderr);
    assert_eq!(
        framework(&[("PRE_COMMIT_REMOTE_NAME", "origin"), ("PRE_COMMIT_LOCAL_BRANCH", "HEAD~2")]).code,
        0,
        "a first push"
    );
    repo.commit();
    assert_eq!(framework(&[("GIT_INDEX_FILE", ".git/index")]).code, 0, "a commit that changes only a file's mode");
}

#[test]
fn the_scripts_differ_only_in_the_hook_that_they_name() {
    assert_eq!(
        include_str!("../../hooks/pre-commit").replace("pre-commit", "pre-push"),
        include_str!("../../hooks/pre-push")
    );
}
