//! These tests cover `clonebot train`, and the files that it writes.

use bstr::ByteSlice;
use fastrand::Rng;
use xxhash_rust::xxh3::xxh3_64;

use crate::java::*;
use crate::repo::{NOTHING, Repo, items};

/// Returns five folders of made-up methods.
pub fn with_projects() -> Repo {
    let mut rng = Rng::with_seed(1);
    let folder = Repo::plain();
    for file in 0..100 {
        let methods: Vec<String> =
            (0..8).map(|number| format!("void job{file}x{number}() {{ {} }}", made_up_body(&mut rng))).collect();
        folder.class(&format!("p{}/C{file}.java", file % 5), &methods.iter().map(String::as_str).collect::<Vec<_>>());
    }
    folder
}

pub const TRAIN: [&str; 6] = ["train", "p0", "p1", "p2", "p3", "p4"];

#[test]
fn a_trained_model_judges_scans_and_its_seed_decides_it() {
    let folder = with_projects();
    let repo = Repo::with(&[TOTAL, SETTINGS]);
    let scan_with_seed = |seed: &str| {
        let model = folder.outside("trained.model");
        let training = folder.run(&[&TRAIN[..], &["--seed", seed, "--epochs=2", "--output", &model]].concat());
        assert!(training.code == 0 && training.stdout.contains("mutated copies"), "{}", training.stderr);
        assert_eq!(repo.class("src/B.java", &[RETRY, SEARCH]).scan(&["--model", &model]), NOTHING);
        let scan = repo.class("src/B.java", &[TOTAL_EDITED]).scan_json(&["--model", &model]);
        assert_eq!(scan.findings(), ["edited B.due ~ A.total"]);
        training.stdout + &scan.stdout
    };
    let first = scan_with_seed("1");
    assert_eq!(scan_with_seed("1"), first);
    assert_ne!(scan_with_seed("2"), first);
}

#[test]
fn labels_are_found_by_reference_and_a_bad_one_is_named() {
    let folder = with_projects();
    let train = |rows: &str| {
        folder
            .write("labels.tsv", format!("\u{FEFF}A\tB\tLabel\r\n \r\n{rows}\t\t\n"))
            .run(&[&TRAIN[..], &["--epochs=1", "--labels=labels.tsv"]].concat())
    };
    let training = train("p4/C4.java:4:job4x0\tp4/C9.java:99:job9x1\t0.0\np4/Gone.java:1:f\tp4/C9.java:4:job9x0\t1\n");
    assert!(
        training.stdout.contains("labelled") && training.stderr.contains("1 of 2 labelled pairs"),
        "{}",
        training.stderr
    );
    train("").assert_fails_with(&["labels.tsv", "no pairs"]);
    train("C4.job4x0\tp4/C9.java:4:job9x0\t1\n").assert_fails_with(&["labels.tsv", "`C4.job4x0`"]);
}

#[test]
fn a_failed_training_leaves_the_old_model() {
    let repo = Repo::with(&[TOTAL]);
    repo.write("clonebot.model", "precious").commit();
    repo.run(&["train", "src"]).assert_fails_with(&["too little Java"]);
    repo.run(&["train", "src/A.java"]).assert_fails_with(&["not a folder"]);
    repo.run(&["train", "src", "--output=missing/new.model"]).assert_fails_with(&["cannot write missing/new.model"]);
    assert_eq!(repo.git(&["status", "--porcelain"]), "");
}

/// The fixture is a file as it was released, and it must never be generated again.
#[test]
fn a_model_of_format_1_opens_and_judges_as_it_did() {
    let fixture = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/format-1.model");
    let repo = Repo::with(&[TOTAL, SETTINGS]);
    let scan = repo.class("src/B.java", &[TOTAL_EDITED, RETRY]).scan_json(&["--model", fixture]);
    assert_eq!(scan.findings(), ["edited B.due ~ A.total"]);
    repo.class("src/C.java", &[&format!("void half() {{ {} }}", &body(TOTAL)[..body(TOTAL).find("if (sum").unwrap()])]);
    let compared = repo.run(&["compare", "src/A.java:4", "src/C.java:4", "--format=json", "--model", fixture]).json();
    assert_eq!((&compared["score"], &compared["threshold"]), (&0.949.into(), &0.9.into()));
}

#[test]
fn a_model_is_measured_on_pairs_made_from_source() {
    let report = with_projects().run(&["eval", "p0", "p1", "--format=json"]).json();
    let types = items(&report["sets"][0]["types"]);
    let measure = |kind: &str, measure: &str| types.iter().find(|row| row["type"] == kind).unwrap()[measure].as_f64();
    assert!(measure("verbatim copies, some variables renamed", "recall") > Some(0.95), "{report}");
    assert_eq!(measure("retrieved from another project", "false_alarm_rate"), Some(0.0));
}

#[test]
fn a_damaged_or_foreign_model_gets_a_clear_error() {
    let repo = Repo::with(&[TOTAL]);
    let shipped = include_bytes!("../../model/default.model");
    let scan = |model: &[u8]| {
        repo.write("own.model", model).write("clonebot.toml", "model = \"own.model\"").run_in("src", &["scan"])
    };
    assert_eq!(scan(shipped).code, 0);
    scan(&shipped[..shipped.len() / 2]).assert_fails_with(&["own.model", "damaged"]);
    scan(b"PK\x03\x04").assert_fails_with(&["not a clonebot model"]);
    let later = shipped[..shipped.len() - 8].replacen(b"\"format\":1", b"\"format\":9", 1);
    scan(&[&later, &xxh3_64(&later).to_le_bytes()[..]].concat()).assert_fails_with(&["format 9", "upgrade"]);
    repo.run(&["scan", "--model=absent"]).assert_fails_with(&["cannot use the model absent"]);
}
