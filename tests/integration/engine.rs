//! These tests check that one engine answers many scans, of commits and of unsaved text.

use std::fs::File;
use std::sync::Arc;
use std::time::Duration;

use clonebot::config::{Config, Scope};
use clonebot::engine::{Engine, EngineOptions, Workspace};
use clonebot::finding::{Finding, Report};
use clonebot::index::{Index, Reader, Store, Trust};
use clonebot::model::Model;
use clonebot::site::ParseCache;
use clonebot::source::{Buffer, Content, Encoding, FileChange, Folder};
use clonebot::support::Silent;

use crate::java::*;
use crate::repo::Repo;

fn workspace(repo: &Repo) -> Workspace {
    Workspace::locate(std::slice::from_ref(&repo.root), Arc::new(Silent)).unwrap()
}

fn engine(repo: &Repo) -> Engine {
    Engine::new(workspace(repo), Model::embedded().unwrap(), EngineOptions::default(), Arc::new(Silent))
}

fn pairs(report: anyhow::Result<Report>) -> Vec<String> {
    let describe = |finding: &Finding| {
        format!("{} ~ {}", finding.location.qualified_name(), finding.matches[0].place.qualified_name())
    };
    report.unwrap().findings.iter().map(describe).collect()
}

fn buffer(name: &str, methods: &[&str]) -> Buffer {
    Buffer { path: format!("src/{name}.java").into(), text: class(name, methods).into() }
}

#[test]
fn unsaved_text_takes_the_place_of_its_file_for_one_scan() {
    let repo = Repo::with(&[TOTAL, SETTINGS]);
    let mut engine = engine(&repo);
    assert_eq!(pairs(engine.scan_uncommitted(&[buffer("B", &[TOTAL])])), ["B.total ~ A.total"]);
    assert_eq!(pairs(engine.scan_uncommitted(&[buffer("B", &[SETTINGS])])), ["B.settings ~ A.settings"]);
    assert!(pairs(engine.scan_uncommitted(&[])).is_empty());

    repo.class("src/B.java", &[TOTAL]);
    assert!(pairs(engine.scan_uncommitted(&[buffer("B", &[RETRY])])).is_empty());
    // With the original gone from its buffer, the method has only moved.
    assert!(pairs(engine.scan_uncommitted(&[buffer("A", &[SETTINGS])])).is_empty());
    assert_eq!(pairs(engine.scan_uncommitted(&[])), ["B.total ~ A.total"]);
}

#[test]
fn an_engine_that_stays_alive_answers_as_a_new_one_does() {
    let repo = Repo::with(&[TOTAL]);
    let mut alive = engine(&repo);
    let mut rng = fastrand::Rng::with_seed(1);
    let mut findings = 0;
    for step in 0..30 {
        let path = format!("src/{}.java", rng.char('A'..='C'));
        repo.class(&path, &rng.choose_multiple(ALL, 2));
        match rng.u8(..4) {
            0 => drop(repo.commit()),
            1 => drop(repo.git(&["add", "--all"])),
            _ => {}
        }
        let scan: fn(&mut Engine) -> anyhow::Result<Report> = match rng.u8(..3) {
            0 => Engine::scan_all,
            1 => Engine::scan_staged,
            _ => |engine| engine.scan_uncommitted(&[]),
        };
        let found = pairs(scan(&mut alive));
        assert_eq!(found, pairs(scan(&mut engine(&repo))), "step {step}");
        findings += found.len();
    }
    assert!(findings > 10);
}

#[test]
fn a_file_that_is_applied_again_leaves_no_old_methods_live() {
    let folder = Repo::plain();
    let files = ParseCache::new(Box::new(Folder { root: folder.root.clone() }), Encoding::default());
    let reader = Reader { files: &files, scope: &Scope::new(&Config::default()), progress: &Silent };
    let (mut index, mut old) = (Index::default(), None);
    for (method, name) in [(TOTAL, "A.total"), (SETTINGS, "A.settings"), (TOTAL, "A.total")] {
        folder.class("A.java", &[method]);
        files.start_scan(&[]);
        let new = Some(Content::OnDisk);
        index.apply(&[FileChange { path: "A.java".into(), old, new }], reader).unwrap();
        old = new;
        let codes = index.codes().unwrap();
        let sites: Vec<_> = codes.into_iter().flat_map(|code| index.sites(code).unwrap()).collect();
        assert_eq!(sites.iter().map(|site| site.name.qualified()).collect::<Vec<_>>(), [name]);
    }
}

#[test]
fn a_store_that_gave_up_on_the_lock_waits_again_once_it_has_had_it() {
    let repo = Repo::with(&[TOTAL]);
    let (workspace, folder) = (workspace(&repo), repo.root.join(".git/clonebot"));
    let scope = Scope::new(&workspace.config);
    let reader = Reader { files: &workspace.parse_cache(), scope: &scope, progress: &Silent };
    let (store, repository) = (Store::new(folder.clone()), workspace.require_repository().unwrap());
    let is_stored = |method: &str, patience: Duration| {
        repo.class("src/B.java", &[method]).commit();
        let tree = repository.head().unwrap().unwrap().tree;
        store.index(tree, Trust::Stored, patience, repository, reader).unwrap().1.is_ok()
    };
    let lock = || {
        let file = File::open(folder.join("clonebot.lock")).unwrap();
        file.lock().unwrap();
        file
    };
    assert!(is_stored(TOTAL, Duration::ZERO));
    let held = lock();
    assert!(!is_stored(SETTINGS, Duration::ZERO));
    // It has given up, so even endless patience does not make it wait.
    assert!(!is_stored(SEARCH, Duration::MAX));
    held.unlock().unwrap();
    assert!(is_stored(RETRY, Duration::MAX));

    let held = lock();
    std::thread::spawn(move || {
        std::thread::sleep(Duration::from_millis(500));
        held.unlock().unwrap();
    });
    assert!(is_stored(TOTAL_EDITED, Duration::MAX));
}
