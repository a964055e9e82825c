//! These tests cover files that may not be read or written, and repositories of other users.

use std::os::unix::fs::MetadataExt;

use crate::java::*;
use crate::repo::{CLONEBOT, Repo, Run};

fn is_root(repo: &Repo) -> bool {
    repo.root.parent().unwrap().metadata().unwrap().uid() == 0
}

fn with_mode(repo: &Repo, mode: &str, path: &str, arguments: &[&str]) -> Run {
    let chmod = |mode: &str| assert_eq!(Run::of(repo.command("chmod").args(["-R", mode, path])).code, 0);
    chmod(mode);
    // Without these capabilities, root is bound by a file's mode like anyone else.
    let powers = "--bounding-set=-dac_override,-dac_read_search";
    let mut command = repo.command("setpriv");
    let run = Run::of(command.args(is_root(repo).then_some(powers)).arg(CLONEBOT).args(arguments));
    chmod("u+rwX");
    run
}

#[test]
fn a_read_only_repository_is_scanned_with_a_note() {
    let repo = Repo::with(&[TOTAL]);
    let scan = with_mode(repo.class("src/B.java", &[TOTAL]), "a-w", ".git", &["scan", "--format=json"]);
    assert_eq!(scan.findings(), ["exact B.total ~ A.total"]);
    assert!(scan.stderr.starts_with("note: cannot store the index"), "{}", scan.stderr);
}

#[test]
fn an_unreadable_file_or_folder_is_listed_and_stops_nothing() {
    let folder = Repo::plain();
    folder.class("A.java", &[TOTAL]).class("B.java", &[TOTAL]).class("private/C.java", &[RETRY]);
    for command in [&["scan", "--all"][..], &["methods"], &["reuse", "."]] {
        for (path, listed) in [("private/C.java", "private/C.java"), ("private", "private/*")] {
            let report = with_mode(&folder, "a-rw", path, &[command, &["--format=json"]].concat()).json();
            assert!(report["skipped"][0]["path"].as_str().unwrap().starts_with(listed), "{command:?}");
            assert!(report.to_string().contains("B.java"), "{command:?}");
        }
    }
}

#[test]
#[ignore = "needs root, or sudo"]
fn another_users_repository_is_refused_as_git_does_with_the_same_remedy() {
    let repo = Repo::with(&[TOTAL]);
    let chown = |owner: &str| {
        let mut command = repo.command(if is_root(&repo) { "env" } else { "sudo" });
        assert_eq!(Run::of(command.args(["chown", "-R", owner, "."])).code, 0);
    };
    let own = repo.class("src/B.java", &[TOTAL]).root.metadata().unwrap().uid();
    chown("nobody");
    let refused = repo.run(&["scan"]);
    let with_environment = |values: &[&str]| {
        let mut scan = repo.command(CLONEBOT);
        for (number, value) in values.iter().enumerate() {
            scan.env(format!("GIT_CONFIG_KEY_{number}"), "safe.directory")
                .env(format!("GIT_CONFIG_VALUE_{number}"), value);
        }
        Run::of(scan.env("GIT_CONFIG_COUNT", values.len().to_string()).current_dir(repo.root.join("src")).arg("scan"))
            .code
    };
    let (root, below_parent) = (repo.root.to_str().unwrap(), repo.outside("*"));
    let statuses = [&[root][..], &["*"], &[&below_parent], &["/elsewhere"], &[root, ""]].map(with_environment);
    repo.git(&["config", "--global", "--add", "safe.directory", repo.root.to_str().unwrap()]);
    let trusted = repo.scan_json(&[]);
    chown(&own.to_string());
    refused.assert_fails_with(&["git config --global --add safe.directory"]);
    assert_eq!(statuses, [1, 1, 1, 2, 2], "the environment can trust it too");
    assert_eq!(trusted.findings(), ["exact B.total ~ A.total"]);
}
