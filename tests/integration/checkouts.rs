//! These tests cover sparse, partial and bare git clones, which have only a part of the repository on disk.

use crate::java::*;
use crate::repo::{CLONEBOT, NOTHING, Repo, Run};

const COPY: [&str; 1] = ["exact B.total ~ A.total"];

#[test]
fn a_bare_repository_has_commits_to_scan_and_nothing_else() {
    let repo = Repo::with(&[TOTAL]);
    repo.class("src/B.java", &[TOTAL]).commit().git(&["clone", "--bare", ".", "../bare"]);
    assert_eq!(repo.run_in("../bare", &["scan", "--format=json", "--since=HEAD~"]).findings(), COPY);
    assert_eq!(repo.run_in("../bare", &["scan", "--format=json", "--all"]).findings().len(), 1);
    repo.run_in("../bare", &["scan"]).assert_fails_with(&["bare", "--since"]);
}

#[test]
fn a_sparse_checkout_still_has_its_originals() {
    let repo = Repo::with(&[TOTAL]);
    repo.class("lib/Kept.java", &[RETRY]).commit().git(&["sparse-checkout", "set", "--sparse-index", "lib"]);
    assert!(!repo.root.join("src").exists());
    assert_eq!(repo.class("lib/B.java", &[TOTAL]).change(), COPY);
}

#[test]
fn files_outside_the_cone_count_when_they_are_there() {
    for index in ["--sparse-index", "--no-sparse-index"] {
        let repo = Repo::with(&[TOTAL]);
        repo.class("src/deep/C.java", &[SEARCH]).class("lib/Kept.java", &[RETRY]).commit();
        repo.git(&["sparse-checkout", "set", index, "lib"]);
        repo.class("src/B.java", &[TOTAL]).class("src/deep/C.java", &[SEARCH, RETRY]);
        assert_eq!(repo.scan(&[]), [COPY[0], "exact C.retry ~ Kept.retry"]);
    }
}

#[test]
fn committed_settings_hold_where_they_are_not_checked_out() {
    let repo = Repo::with(&[TOTAL, SEARCH, RETRY]);
    repo.write("clonebot.toml", "exclude = ['old']").class("old/C.java", &[SEARCH]);
    repo.write("gen/.gitattributes", "* linguist-generated").class("gen/D.java", &[RETRY]);
    repo.class("src/B.java", &[TOTAL]).commit().git(&["clone", "--bare", ".", "../bare"]);
    repo.git(&["sparse-checkout", "set", "--no-cone", "/src/"]);
    for folder in ["", "../bare"] {
        assert_eq!(repo.run_in(folder, &["scan", "--since=HEAD~", "--format=json"]).findings(), COPY);
    }
    repo.git(&["rm", "--sparse", "clonebot.toml", "gen/.gitattributes"]);
    assert_eq!(repo.scan(&["--since=HEAD~"]).len(), 3);
}

fn partial_clone(filter: &str) -> Repo {
    let repo = Repo::with(&[TOTAL]);
    repo.class("lib/B.java", &[RETRY]).commit().class("lib/B.java", &[RETRY, TOTAL]).commit();
    repo.git(&["config", "uploadpack.allowFilter", "true"]);
    repo.git(&["clone", filter, "--sparse", "--origin=upstream", "--no-local", ".", "../partial"]);
    repo
}

#[test]
fn a_fetch_is_announced_and_stopped_if_the_remote_stays_silent() {
    let repo = partial_clone("--filter=blob:none");
    let silent = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    repo.git(&[
        "-C",
        "../partial",
        "remote",
        "set-url",
        "upstream",
        &format!("git://{}/x", silent.local_addr().unwrap()),
    ]);
    let mut scan = repo.command(CLONEBOT);
    let scan =
        Run::of(scan.current_dir(repo.outside("partial")).env("CLONEBOT_FETCH_TIMEOUT", "1").args(["scan", "--all"]));
    assert!(scan.stderr.starts_with("note: fetching what this partial clone lacks from `upstream`"), "{}", scan.stderr);
    assert!(scan.code == 2 && scan.stderr.contains("no progress for 1 s"), "{}", scan.stderr);
}

#[test]
fn a_partial_clone_fetches_what_it_lacks() {
    for filter in ["--filter=blob:none", "--filter=tree:0"] {
        let repo = partial_clone(filter);
        assert_eq!(repo.run_in("../partial", &["scan", "--since=HEAD~", "--format=json"]).findings(), COPY);
        assert_eq!(repo.run_in("../partial", &["scan", "--format=json"]).findings(), NOTHING);
    }
}

#[test]
fn it_asks_each_promisor_from_any_folder() {
    let repo = partial_clone("--filter=blob:none");
    for setting in
        [["remote.upstream.url", "../repo"], ["remote.fork.url", "../gone"], ["remote.fork.promisor", "true"]]
    {
        repo.git(&[&["-C", "../partial", "config"][..], &setting].concat());
    }
    repo.write("../partial/deep/notes.txt", "");
    assert_eq!(repo.run_in("../partial/deep", &["scan", "--since=HEAD~", "--format=json"]).findings(), COPY);
}

#[test]
fn it_does_not_ask_for_the_trees_that_a_foreign_index_names() {
    let (repo, other) = (partial_clone("--filter=blob:none"), Repo::with(&[REACH]));
    let (cache, trace) = (other.outside("cache"), other.outside("trace"));
    other.run(&["index", "--index-dir", &cache]);
    repo.run_in("../partial", &["index"]);
    let mut command = repo.command(CLONEBOT);
    command.current_dir(repo.outside("partial")).env("GIT_TRACE", &trace).args(["index", "--index-dir", &cache]);
    assert_eq!(Run::of(&mut command).code, 0);
    assert!(!std::path::Path::new(&trace).exists(), "git was run");
}

#[test]
fn a_partial_clone_that_may_not_fetch_names_a_fix_that_works() {
    let repo = partial_clone("--filter=blob:none");
    let scan = || {
        let mut command = repo.command(CLONEBOT);
        command.current_dir(repo.outside("partial")).env("GIT_NO_LAZY_FETCH", "1");
        Run::of(command.args(["scan", "--since=HEAD~", "--format=json"]))
    };
    scan().assert_fails_with(&["partial clone", "`git fetch --refetch --no-filter upstream`"]);
    repo.git(&["-C", "../partial", "fetch", "--refetch", "--no-filter", "upstream"]);
    assert_eq!(scan().findings(), COPY);
}
