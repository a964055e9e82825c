//! These tests cover runs that are killed, starved or held up, and caches that were tampered with.

use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::time::Instant;

use fastrand::Rng;

use crate::java::*;
use crate::repo::{CLONEBOT, Repo, Run};

const SCAN: [&str; 3] = ["scan", "--since=HEAD~", "--format=json"];
const COPY: [&str; 1] = ["edited B.due ~ A.total"];

fn with_a_copy() -> Repo {
    let repo = Repo::with(&[TOTAL, SETTINGS]);
    for number in 0..40 {
        repo.class(&format!("src/Other{number}.java"), &[&starting_with(&format!("step{number}();"), RETRY)]);
    }
    repo.commit().class("src/B.java", &[TOTAL_EDITED]).commit();
    repo
}

fn files_in(folder: &Path) -> Vec<PathBuf> {
    let entries = ignore::WalkBuilder::new(folder).standard_filters(false).sort_by_file_name(Ord::cmp).build();
    entries.map(|entry| entry.unwrap().into_path()).filter(|path| !path.is_dir()).collect()
}

/// Returns every byte of the repository, apart from the index.
fn state(repo: &Repo) -> Vec<(Vec<u8>, PathBuf)> {
    let files = files_in(&repo.root).into_iter().filter(|path| !path.starts_with(repo.root.join(".git/clonebot")));
    files.map(|path| (std::fs::read(&path).unwrap(), path)).collect()
}

fn in_shell(repo: &Repo, script: &str, arguments: &[&str]) -> Run {
    Run::of(repo.command("sh").args(["-c", script, CLONEBOT]).args(arguments))
}

#[test]
fn after_a_kill_at_any_moment_the_next_scan_is_right() {
    let repo = with_a_copy();
    let (before, start, mut killed) = (state(&repo), Instant::now(), 0);
    assert_eq!(repo.run(&SCAN).findings(), COPY);
    let whole = start.elapsed();
    for twentieths in 0..20 {
        std::fs::remove_dir_all(repo.root.join(".git/clonebot")).unwrap();
        let mut scan = repo.command(CLONEBOT).args(SCAN).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
        std::thread::sleep(whole * twentieths / 20);
        scan.kill().unwrap();
        killed += usize::from(scan.wait().unwrap().code().is_none());
        let next = repo.run(&SCAN);
        assert_eq!(next.findings(), COPY);
        assert!(!next.stderr.contains("note"), "{}", next.stderr);
    }
    assert!(killed > 0 && state(&repo) == before);
}

#[test]
fn a_full_disk_costs_only_the_cache() {
    let repo = with_a_copy();
    let before = state(&repo);
    let scan = in_shell(&repo, r#"trap '' XFSZ; ulimit -f 1; exec "$0" "$@""#, &SCAN);
    assert_eq!(scan.findings(), COPY);
    assert!(scan.stderr.starts_with("note: cannot store the index"), "{}", scan.stderr);
    assert_eq!(files_in(&repo.root.join(".git/clonebot")).len(), 1, "only the lock is left");
    assert_eq!(repo.run(&SCAN).findings(), COPY);
    assert!(state(&repo) == before);
}

#[test]
fn eight_work_trees_may_scan_at_once() {
    let repo = with_a_copy();
    for number in 0..8 {
        let tree = format!("../tree{number}");
        repo.git(&["worktree", "add", &tree]);
        repo.class(&format!("{tree}/src/C{number}.java"), &[SETTINGS]).git(&["-C", &tree, "add", "--all"]);
        repo.git(&["-C", &tree, "commit", "--message=copy"]);
    }
    std::thread::scope(|scope| {
        for (number, repo) in (0..8).zip(std::iter::repeat(&repo)) {
            scope.spawn(move || {
                let findings = repo.run_in(&format!("../tree{number}"), &SCAN).findings();
                assert_eq!(findings, [format!("exact C{number}.settings ~ A.settings")]);
            });
        }
    });
}

#[test]
fn a_suspended_run_does_not_hold_up_a_scan_for_ever() {
    let repo = with_a_copy();
    repo.run(&["index"]);
    let lock = std::fs::File::open(repo.root.join(".git/clonebot/clonebot.lock")).unwrap();
    lock.lock().unwrap();
    assert!(!repo.run(&SCAN).stderr.contains("note"), "what is stored needs no lock");
    let scan = repo.class("src/C.java", &[SETTINGS]).commit().run(&SCAN);
    assert_eq!(scan.findings(), ["exact C.settings ~ A.settings"]);
    assert!(scan.stderr.contains("another run is using it"), "{}", scan.stderr);
}

#[test]
fn a_flipped_bit_anywhere_changes_no_finding() {
    let repo = with_a_copy();
    let (expected, mut rng) = (repo.run(&SCAN).stdout, Rng::with_seed(1));
    for round in 0..40 {
        let mut files = files_in(&repo.root.join(".git/clonebot"));
        files.retain(|file| file.metadata().unwrap().len() > 0);
        let file = rng.choice(files).unwrap();
        let mut bytes = std::fs::read(&file).unwrap();
        let at = rng.usize(..bytes.len());
        bytes[at] ^= 1 << rng.u8(..8);
        std::fs::write(file, bytes).unwrap();
        assert_eq!(repo.run(&SCAN).stdout, expected, "round {round}");
    }
}

#[test]
fn an_index_of_another_version_is_built_again() {
    let repo = with_a_copy();
    repo.run(&["index"]);
    let path = repo.root.join(".git/clonebot/clonebot.manifest");
    let stored = std::fs::read(&path).unwrap();
    let json = String::from_utf8_lossy(&stored[..stored.len() - 8]).replacen(env!("CARGO_PKG_VERSION"), "0.0.1", 1);
    repo.write(path, [json.as_bytes(), &xxhash_rust::xxh3::xxh3_64(json.as_bytes()).to_le_bytes()].concat());
    let scan = repo.run(&SCAN);
    assert_eq!(scan.findings(), COPY);
    assert!(scan.stderr.starts_with("note: the index is from another version"), "{}", scan.stderr);
}

#[test]
fn a_cache_with_links_pipes_or_folders_for_files_heals_and_touches_nothing() {
    let repo = with_a_copy();
    let before = state(&repo);
    repo.run(&["index"]);
    for make in ["ln -s ../../src/Made.java", "ln -s ../../src", "mkfifo", "mkdir"] {
        for file in files_in(&repo.root.join(".git/clonebot")) {
            assert_eq!(in_shell(&repo, &format!(r#"rm "$1" && {make} "$1""#), &[file.to_str().unwrap()]).code, 0);
            assert_eq!(repo.run(&SCAN).findings(), COPY, "{make} {file:?}");
            assert!(!repo.run(&SCAN).stderr.contains("note"), "{make} {file:?}");
        }
    }
    assert!(state(&repo) == before);
}

#[test]
fn a_closed_pipe_is_no_error_for_any_command() {
    let repo = with_a_copy();
    let compare = ["compare", "src/A.java:5", "src/B.java:5"];
    for command in [&SCAN[..], &["methods"], &["replay"], &["index"], &["reuse", "."], &compare] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let status = repo.command(CLONEBOT).args(command).stdout(writer.try_clone().unwrap()).stderr(writer).status();
        assert_eq!(status.unwrap().code(), Some(repo.run(command).code), "{command:?}");
    }
}

#[test]
fn a_crash_in_a_hook_that_only_warns_blocks_nothing() {
    let repo = with_a_copy();
    let installed = repo.outside("clonebot");
    assert_eq!(in_shell(&repo, r#"cp "$0" "$1""#, &[&installed]).code, 0);
    assert_eq!(Run::of(repo.command(&installed).args(["hook", "install", "pre-commit", "pre-push"])).code, 0);
    repo.write(&installed, "#!/bin/sh\necho crashing >&2\nkill -ABRT $$\n").git(&["init", "--bare", "../remote"]);
    for command in [&["commit", "--allow-empty", "--message=change"][..], &["push", "../remote", "main"]] {
        let run = repo.try_git(command);
        assert!(run.code == 0 && run.stderr.contains("crashing"), "{}", run.stderr);
    }
}

#[cfg(target_os = "linux")]
#[test]
fn deep_nesting_and_a_huge_file_fit_under_a_cap_on_memory() {
    let repo = Repo::with(&[TOTAL]);
    let nested = format!("void deep() {}{}", "{".repeat(100_000), "}".repeat(100_000));
    repo.class("src/B.java", &[&nested, TOTAL]);
    std::fs::File::create(repo.root.join("src/Huge.java")).unwrap().set_len(4 << 30).unwrap();
    let capped = r#"ulimit -v 500000; ulimit -t 20; RAYON_NUM_THREADS=2 exec "$0" "$@""#;
    let scan = in_shell(&repo, capped, &["scan", "--format=json"]);
    assert_eq!(scan.findings(), ["exact B.total ~ A.total"]);
    assert_eq!(scan.json()["skipped"][0]["reason"], "larger than 16 MiB");
}
