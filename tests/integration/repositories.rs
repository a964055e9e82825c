//! These tests cover repositories and folders in the states that people really have them in.

use crate::java::*;
use crate::repo::{CLONEBOT, NOTHING, Repo, Run};

const COPY: [&str; 1] = ["exact B.total ~ A.total"];

#[test]
fn every_scan_works_before_the_first_commit() {
    let repo = Repo::new();
    assert_eq!(repo.scan(&[]), NOTHING);
    repo.class("A.java", &[TOTAL]).class("B.java", &[TOTAL]);
    let together = ["exact A.total ~ B.total"];
    assert_eq!(repo.scan(&[]), together);
    assert_eq!(repo.scan(&["--all"]), together);
    assert_eq!(repo.scan(&["--staged"]), NOTHING);
    repo.git(&["add", "--all"]);
    assert_eq!(repo.scan(&["--staged"]), together);
    assert_eq!(repo.run(&["index"]).code, 0);
}

#[test]
fn a_subfolder_gives_the_same_as_the_root() {
    let repo = Repo::with(&[TOTAL]);
    repo.class("lib/B.java", &[TOTAL]).commit().class("app/C.java", &[TOTAL]).git(&["add", "--all"]);
    repo.class("web/D.java", &[TOTAL]).write("docs/deep/notes.txt", "");
    for mode in [&[][..], &["--staged"], &["--since", "HEAD~"], &["--all"]] {
        let from_root = repo.scan_json(mode);
        assert_eq!(from_root.findings().len(), 1);
        assert_eq!(repo.run_in("docs/deep", &[&["scan", "--format=json"], mode].concat()).stdout, from_root.stdout);
    }
}

#[test]
fn all_works_in_a_plain_folder_and_leaves_nothing_there() {
    let folder = Repo::plain();
    folder.class("code/a/A.java", &[TOTAL]).class("code/b/B.java", &[TOTAL]);
    let path = |arguments: &[&str]| folder.scan_json(arguments).json()["findings"][0]["location"]["path"].clone();
    assert_eq!(path(&["--all"]), "code/a/A.java");
    assert_eq!(path(&["--all", "code"]), "a/A.java");
    assert_eq!(path(&["--all", "code/a", "code/b/B.java"]), "a/A.java");
    assert_eq!(std::fs::read_dir(&folder.root).unwrap().count(), 1);
}

#[test]
fn ignored_files_are_checked_only_when_asked_for() {
    let repo = Repo::with(&[TOTAL]);
    repo.write(".gitignore", "out/\n").class("out/B.java", &[TOTAL]).class("out/C.java", &[TOTAL]);
    assert_eq!(repo.scan(&[]), NOTHING);
    assert_eq!(repo.scan(&["--all", "out"]), ["exact B.total ~ C.total"]);
    repo.git(&["add", "--force", "out/B.java"]);
    assert_eq!(repo.commit().scan(&["--all", "out"]), COPY);
}

#[test]
fn an_original_deleted_only_on_disk_makes_a_move() {
    let repo = Repo::with(&[TOTAL]);
    repo.class("src/B.java", &[TOTAL]).git(&["add", "--all"]);
    repo.remove("src/A.java");
    assert_eq!(repo.scan(&[]), NOTHING);
    assert_eq!(repo.scan(&["--staged"]), COPY);
}

#[test]
fn intent_to_add_is_uncommitted_but_not_staged() {
    let repo = Repo::with(&[TOTAL]);
    repo.class("src/B.java", &[TOTAL]).git(&["add", "--intent-to-add", "src/B.java"]);
    assert_eq!(repo.scan(&[]), COPY);
    assert_eq!(repo.scan(&["--staged"]), NOTHING);
}

#[test]
fn staged_obeys_the_index_file_that_git_gives_a_hook() {
    let repo = Repo::with(&[TOTAL]);
    repo.class("src/B.java", &[TOTAL]);
    let with_index = |program: &str, arguments: &[&str]| {
        Run::of(repo.command(program).env("GIT_INDEX_FILE", ".git/next").args(arguments))
    };
    assert_eq!(with_index("git", &["add", "--all"]).code, 0);
    assert_eq!(with_index(CLONEBOT, &["scan", "--staged", "--format=json"]).findings(), COPY);
    assert_eq!(repo.scan(&["--staged"]), NOTHING);
}

#[test]
fn linked_work_trees_share_the_index() {
    let repo = Repo::with(&[TOTAL]);
    repo.run(&["index"]);
    repo.git(&["worktree", "add", "../linked"]);
    assert!(repo.run_in("../linked", &["index"]).stdout.contains("0 files had to be read"));
    repo.class("../linked/src/B.java", &[TOTAL]);
    assert_eq!(repo.run_in("../linked", &["scan", "--format=json"]).findings(), COPY);
    assert_eq!(repo.scan(&[]), NOTHING);
}

#[test]
fn sha256_object_ids_work() {
    let repo = Repo::plain();
    repo.git(&["init", "--object-format=sha256"]);
    assert_eq!(repo.class("src/A.java", &[TOTAL]).commit().class("src/B.java", &[TOTAL]).change(), COPY);
}

#[test]
fn a_split_index_works() {
    let repo = Repo::with(&[TOTAL]);
    repo.git(&["config", "core.splitIndex", "true"]);
    repo.git(&["update-index", "--split-index"]);
    assert_eq!(repo.class("src/B.java", &[TOTAL]).change(), COPY);
}

#[test]
fn a_file_may_become_a_folder() {
    let repo = Repo::with(&[TOTAL]);
    repo.class("src/X.java", &[RETRY]).commit().remove("src/X.java").class("src/X.java/B.java", &[TOTAL]);
    assert_eq!(repo.change(), COPY);
}

#[test]
fn a_folder_emptied_by_staging_is_gone() {
    let repo = Repo::with(&[TOTAL]);
    repo.git(&["rm", "-r", "src"]);
    repo.git(&["write-tree"]);
    assert_eq!(repo.class("lib/B.java", &[TOTAL]).change(), NOTHING);
}

#[test]
#[ignore = "needs git 2.45"]
fn reftable_refs_work() {
    let repo = Repo::plain();
    repo.git(&["init", "--ref-format=reftable"]);
    assert_eq!(repo.class("src/A.java", &[TOTAL]).commit().class("src/B.java", &[TOTAL]).change(), COPY);
}

#[test]
fn a_detached_head_works() {
    let repo = Repo::with(&[TOTAL]);
    repo.git(&["switch", "--detach"]);
    assert_eq!(repo.class("src/B.java", &[TOTAL]).change(), COPY);
}

#[test]
fn a_submodule_is_a_repository_of_its_own() {
    let (repo, library) = (Repo::with(&[TOTAL]), Repo::with(&[TOTAL]));
    repo.git(&["-c", "protocol.file.allow=always", "submodule", "add", library.root.to_str().unwrap(), "lib"]);
    repo.class("lib/src/B.java", &[TOTAL]);
    assert_eq!(repo.change(), NOTHING);
    assert_eq!(repo.run_in("lib", &["scan", "--format=json"]).findings(), COPY);
}
