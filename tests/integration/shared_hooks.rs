//! These tests run clonebot in a hook that also runs other tools.

use std::os::unix::fs::PermissionsExt;
use std::path::Path;

use crate::java::*;
use crate::repo::{CLONEBOT, Repo, Run};

const WARNING: &str = "`B.total` is an exact copy of `A.total`";

fn with_remote() -> Repo {
    let repo = Repo::with(&[TOTAL]);
    repo.git(&["init", "--bare", "../remote"]);
    repo.git(&["remote", "add", "origin", &format!("file://{}", repo.outside("remote"))]);
    repo.git(&["push", "origin", "main"]);
    repo
}

fn write_hook(repo: &Repo, name: &str, script: &str) {
    let path = repo.root.join(".git/hooks").join(name);
    repo.write(&path, script);
    std::fs::set_permissions(path, std::fs::Permissions::from_mode(0o755)).unwrap();
}

fn read_hook(repo: &Repo, name: &str) -> String {
    std::fs::read_to_string(repo.root.join(".git/hooks").join(name)).unwrap()
}

/// Returns the line that `hook install` advises when it finds another script in its place.
fn advised_line(repo: &Repo, arguments: &[&str]) -> String {
    let refusal = repo.run(&[&["hook", "install"], arguments].concat());
    refusal.assert_fails_with(&["someone else's", "--add"]);
    refusal.stderr.lines().last().unwrap().to_owned()
}

/// Runs git with clonebot on the `PATH`, and joins what it wrote to stderr.
fn git(repo: &Repo, arguments: &[&str]) -> Run {
    let path = format!("{}:{}", Path::new(CLONEBOT).parent().unwrap().display(), std::env::var("PATH").unwrap());
    let run = Run::of(repo.command("git").env("PATH", path).args(arguments));
    Run { stderr: run.stdout.clone() + &run.stderr, ..run }
}

#[test]
fn the_line_keeps_an_earlier_refusal_and_what_set_e_let_pass() {
    for block in [&[][..], &["--block"]] {
        let repo = Repo::with(&[TOTAL]);
        write_hook(&repo, "pre-commit", "#!/bin/sh\n");
        let line = advised_line(&repo, block);
        for (script, code) in [("false\nLINE", 1), ("true\nLINE", 0), ("set -e\nfalse && true\nLINE\ntrue", 0)] {
            write_hook(&repo, "pre-commit", &format!("#!/bin/sh\n{}\n", script.replace("LINE", &line)));
            assert_eq!(git(&repo, &["commit", "--allow-empty", "--message=x"]).code, code, "{script}");
        }
    }
}

#[test]
fn the_line_blocks_and_passes_on_the_refs_before_or_after_a_reader_of_stdin() {
    for script in ["LINE\ncat >../refs", "cat >../refs\nLINE"] {
        let repo = with_remote();
        write_hook(&repo, "pre-push", "#!/bin/sh\n");
        let line = advised_line(&repo, &["pre-push", "--block"]);
        write_hook(&repo, "pre-push", &format!("#!/bin/sh\n{}\n", script.replace("LINE", &line)));
        assert_eq!(git(repo.class("src/C.java", &[RETRY]).commit(), &["push", "origin", "main"]).code, 0);
        assert!(std::fs::read_to_string(repo.outside("refs")).unwrap().starts_with("refs/heads/main "), "{script}");
        let push = git(repo.class("src/B.java", &[TOTAL]).commit(), &["push", "origin", "main"]);
        assert!(push.code == 1 && push.stderr.contains("stopped the push"), "{script}: {}", push.stderr);
    }
}

#[test]
fn add_puts_the_line_first_and_uninstall_takes_it_out() {
    let repo = with_remote();
    let theirs = "#!/usr/bin/env bash\nexec cat >../refs\n";
    write_hook(&repo, "pre-push", theirs);
    for _twice in 0..2 {
        assert_eq!(repo.run(&["hook", "install", "pre-push", "--block", "--add"]).code, 0);
    }
    assert_eq!(read_hook(&repo, "pre-push").lines().count(), 3);
    repo.git(&["switch", "--create", "topic"]);
    repo.class("src/B.java", &[TOTAL]).commit().git(&["switch", "main"]);
    let push = repo.try_git(&["push", "origin", "topic"]);
    assert!(push.code == 1 && (push.stdout + &push.stderr).contains(WARNING));
    repo.run(&["hook", "uninstall"]);
    assert_eq!(read_hook(&repo, "pre-push"), theirs);

    write_hook(&repo, "pre-push", "#!/usr/bin/env python3\n");
    repo.run(&["hook", "install", "pre-push", "--add"]).assert_fails_with(&["no executable shell script"]);
}

#[test]
#[ignore = "needs git-lfs"]
fn git_lfs_still_uploads() {
    for position in ["added", "before", "after"] {
        let repo = with_remote();
        repo.git(&["lfs", "install", "--local"]);
        repo.git(&["lfs", "track", "*.bin"]);
        let (theirs, line) = (read_hook(&repo, "pre-push"), advised_line(&repo, &["pre-push", "--block"]));
        match position {
            "added" => assert_eq!(repo.run(&["hook", "install", "pre-push", "--block", "--add"]).code, 0),
            "before" => write_hook(&repo, "pre-push", &theirs.replacen('\n', &format!("\n{line}\n"), 1)),
            _ => write_hook(&repo, "pre-push", &format!("{theirs}\n{line}\n")),
        }
        let push = git(repo.write("large.bin", "content").commit(), &["push", "origin", "main"]);
        assert_eq!(push.code, 0, "{position}: {}", push.stderr);
        assert_eq!(std::fs::read_dir(repo.outside("remote/lfs/objects")).unwrap().count(), 1, "{position}");
        let push = git(repo.class("src/B.java", &[TOTAL]).commit(), &["push", "origin", "main"]);
        assert!(push.code == 1 && push.stderr.contains(WARNING), "{position}: {}", push.stderr);
    }
}

#[test]
#[ignore = "needs pre-commit"]
fn the_pre_commit_framework_still_runs_whichever_is_installed_first() {
    let config =
        "repos: [{repo: local, hooks: [{id: no-notes, name: no notes, entry: refused, language: fail, files: notes}]}]";
    for (hook, command) in [("pre-commit", &["commit", "--message=x"][..]), ("pre-push", &["push", "origin", "main"])] {
        for clonebot_first in [true, false] {
            let repo = with_remote();
            repo.write(".pre-commit-config.yaml", config).commit();
            let ours = || repo.run(&["hook", "install", hook, "--block", "--add"]).code;
            let theirs = || Run::of(repo.command("pre-commit").args(["install", "--hook-type", hook])).code;
            assert_eq!(if clonebot_first { [ours(), theirs()] } else { [theirs(), ours()] }, [0, 0]);
            let try_with = |path: &str, text: &str| {
                repo.write(path, text).git(&["add", "--all"]);
                if hook == "pre-push" {
                    repo.git(&["commit", "--message=x"]);
                }
                let run = git(&repo, command);
                if run.code != 0 {
                    repo.git(&["reset", "--hard", if hook == "pre-push" { "HEAD~" } else { "HEAD" }]);
                }
                run
            };
            let refusal = try_with("notes.txt", "");
            assert!(refusal.code == 1 && refusal.stderr.contains("no notes"), "{hook}: {}", refusal.stderr);
            let refusal = try_with("src/B.java", &class("B", &[TOTAL]));
            assert!(refusal.code == 1 && refusal.stderr.contains(WARNING), "{hook}: {}", refusal.stderr);
            assert_eq!(try_with("src/C.java", &class("C", &[RETRY])).code, 0);
        }
    }
}
