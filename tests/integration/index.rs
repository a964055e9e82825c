//! These tests check that the stored index is a cache, which saves work and never changes a result.

use std::path::PathBuf;
use std::process::Stdio;

use crate::java::*;
use crate::repo::{CLONEBOT, Repo, Run};

const SINCE: [&str; 2] = ["--since", "HEAD~"];

fn with_a_copy() -> Repo {
    let repo = Repo::with(&[TOTAL, SETTINGS, RETRY]);
    repo.class("src/B.java", &[TOTAL_EDITED, SEARCH]).commit();
    repo
}

fn index_files(repo: &Repo) -> Vec<PathBuf> {
    let files = std::fs::read_dir(repo.root.join(".git/clonebot")).unwrap().map(|entry| entry.unwrap().path());
    files.filter(|path| path.metadata().unwrap().len() > 0).collect()
}

fn files_read(repo: &Repo) -> usize {
    let said = repo.run(&["index"]).stdout;
    said.split("; ").nth(1).and_then(|rest| rest.split(' ').next()).unwrap().parse().unwrap()
}

#[test]
fn cold_and_warm_give_the_same_json_on_any_number_of_threads() {
    let repo = with_a_copy();
    let cold = repo.scan_json(&SINCE);
    assert_eq!(cold.findings(), ["edited B.due ~ A.total"]);
    assert_eq!(files_read(&repo), 0, "the scan stored the index");
    for threads in ["1", "7"] {
        let warm = Run::of(
            repo.command(CLONEBOT).env("RAYON_NUM_THREADS", threads).args(["scan", "--format=json"]).args(SINCE),
        );
        assert_eq!(warm.stdout, cold.stdout);
    }
}

#[test]
fn only_blobs_that_were_never_seen_are_read() {
    let repo = with_a_copy();
    assert!(
        repo.run(&["index"]).stdout.starts_with("The index holds 5 methods from 2 Java files; 2 files had to be read.")
    );
    assert_eq!(files_read(repo.class("src/B.java", &[REACH]).commit()), 1);
    repo.git(&["mv", "src", "moved"]);
    assert_eq!(files_read(repo.commit()), 0);
    repo.git(&["switch", "--detach", "HEAD~2"]);
    assert_eq!(files_read(&repo), 0);
}

#[test]
fn a_warm_scan_reads_nothing_of_the_folders_that_did_not_change() {
    let repo = with_a_copy();
    repo.class("far/Away.java", &[REACH]).commit().run(&["index"]);
    repo.class("src/C.java", &[SETTINGS]).commit();
    for object in ["HEAD:far/Away.java", "HEAD:far"] {
        let id = repo.git(&["rev-parse", object]);
        repo.remove(&format!(".git/objects/{}/{}", &id[..2], &id[2..]));
    }
    assert_eq!(repo.scan(&SINCE), ["exact C.settings ~ A.settings"]);
}

#[test]
fn segments_stay_few_and_old_versions_are_dropped() {
    let repo = Repo::with(&[TOTAL]);
    let mut sizes = Vec::new();
    for round in 0..60 {
        repo.class("src/B.java", &[&starting_with(&format!("round({round});"), SETTINGS)]).commit().run(&["index"]);
        assert!(index_files(&repo).len() <= 8);
        sizes.push(index_files(&repo).iter().map(|file| file.metadata().unwrap().len()).sum::<u64>());
    }
    let peak = |sizes: &[u64]| *sizes.iter().max().unwrap();
    assert!(4 * peak(&sizes[30..]) < 5 * peak(&sizes[..30]), "{sizes:?}");
}

#[test]
fn a_damaged_index_is_built_again_with_a_note() {
    let repo = with_a_copy();
    let expected = repo.scan_json(&SINCE).stdout;
    let damages: [fn(&mut Vec<u8>); 4] =
        [Vec::clear, |bytes| bytes.truncate(bytes.len() / 2), |bytes| bytes[90] ^= 1, |bytes| bytes.push(0)];
    for damage in damages {
        for file in index_files(&repo) {
            let mut bytes = std::fs::read(&file).unwrap();
            damage(&mut bytes);
            std::fs::write(&file, bytes).unwrap();
            let scan = repo.scan_json(&SINCE);
            assert_eq!(scan.stdout, expected);
            assert!(scan.stderr.starts_with("note: the index is damaged; building it again\n"), "{}", scan.stderr);
            assert!(!repo.scan_json(&SINCE).stderr.contains("note"));
        }
    }
}

#[test]
fn an_index_from_another_repository_changes_nothing_and_other_files_stay() {
    let (repo, other) = (with_a_copy(), Repo::with(&[TOTAL_EDITED, SEARCH, REACH]));
    let folder = other.write("../cache/notes.txt", "mine").outside("cache");
    other.run(&["index", "--index-dir", &folder]);
    assert_eq!(repo.scan(&["--since=HEAD~", "--index-dir", &folder]), ["edited B.due ~ A.total"]);
    assert!(!repo.root.join(".git/clonebot").exists());
    assert_eq!(std::fs::read_to_string(other.outside("cache/notes.txt")).unwrap(), "mine");
}

#[test]
fn a_scan_goes_on_where_the_index_cannot_be_stored() {
    let repo = with_a_copy();
    let scan = repo.scan_json(&["--since=HEAD~", "--index-dir=src/A.java/index"]);
    assert_eq!(scan.findings(), ["edited B.due ~ A.total"]);
    assert!(scan.stderr.starts_with("note: cannot store the index"), "{}", scan.stderr);
    repo.run(&["index", "--index-dir=src/A.java/index"]).assert_fails_with(&["cannot store the index"]);
}

#[test]
fn scans_may_run_at_once() {
    let repo = Repo::with(&[TOTAL]);
    for number in 0..8 {
        repo.class(&format!("src/B{number}.java"), &[TOTAL]).commit();
    }
    let start = |back: usize| {
        let range = [format!("--since=HEAD~{}", back + 1), format!("--head=HEAD~{back}")];
        let mut command = repo.command(CLONEBOT);
        command
            .args(["scan", "--format=json"])
            .args(range)
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap()
    };
    for (back, scan) in (0..8).map(start).collect::<Vec<_>>().into_iter().enumerate() {
        let output = scan.wait_with_output().unwrap();
        let report: serde_json::Value = serde_json::from_slice(&output.stdout).unwrap();
        assert_eq!(report["findings"][0]["matches"].as_array().unwrap().len(), 8 - back);
        assert!(!String::from_utf8_lossy(&output.stderr).contains("note"));
    }
}

/// An index that an earlier build stored must not be taken for one from this build.
#[test]
fn what_is_stored_changes_only_together_with_the_format_number() {
    let repo = Repo::with(&ALL);
    repo.run(&["index"]);
    let names = index_files(&repo).into_iter().map(|file| file.file_name().unwrap().to_string_lossy().into_owned());
    let segment = names.filter_map(|name| Some(name.strip_suffix(".clonebot-segment")?.to_owned())).next().unwrap();
    assert_eq!(
        (clonebot::index::FORMAT, segment.as_str()),
        (5, "d14ba2d56a6486f9"),
        "raise FORMAT, and then change both here"
    );
}
