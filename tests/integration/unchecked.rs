//! These tests check that "No findings" always comes with what was left out.

use serde_json::json;

use crate::java::*;
use crate::repo::{NOTHING, Repo};

#[test]
fn methods_that_are_left_out_are_counted_by_reason() {
    let repo = Repo::new();
    repo.class("lib/src/main/java/A.java", &[TOTAL, SETTINGS, RETRY, SEARCH]).commit();
    let partly = starting_with("// CPD-OFF\nwarmUp();\n// CPD-ON", REACH);
    let (suppressed, deprecated) = (format!("// clonebot:ignore\n{TOTAL}"), format!("@Deprecated {SETTINGS}"));
    repo.class("lib/src/main/java/B.java", &[&suppressed, &deprecated, RETRY, &partly, SMALL]);
    repo.class("lib/src/main/java11/A.java", &[SEARCH]).write("lib/C.kt", "");
    repo.write("clonebot.toml", "accepted = [{ methods = ['A.retry', 'B.retry'] }]");
    let methods =
        json!({"suppressed": 1, "partly_suppressed": 1, "deprecated": 1, "mirror": 1, "accepted": 1, "too_small": 1});
    for arguments in [&[][..], &["--all"]] {
        let scan = repo.scan_json(arguments);
        assert_eq!(scan.findings(), NOTHING);
        assert_eq!(scan.json()["not_checked"], json!({"files": {"other_language": 1}, "methods": methods}));
        let unchecked = "Not checked: 1 Kotlin, Scala or Groovy file; 1 method hidden by a mark; marked parts of 1 method; \
                         1 deprecated method; 1 method in mirror trees; 1 accepted clone; 1 small method.\n";
        assert!(scan.stderr.ends_with(unchecked), "{}", scan.stderr);
    }
}

#[test]
fn replay_gives_a_kotlin_project_no_clean_bill_of_health() {
    let repo = Repo::new();
    repo.write("A.kt", "fun a() {}").commit().write("A.kt", "fun b() {}").commit();
    let replay = repo.run(&["replay", "--format=json"]);
    assert!(replay.stderr.ends_with("in 0 changed Java files. Not checked: 2 Kotlin, Scala or Groovy files.\n"));
    assert_eq!(replay.json()["not_checked"]["files"], json!({"other_language": 2}));
    assert_eq!(replay.json()["commits"][0]["not_checked"]["files"], json!({"other_language": 1}));
}

#[test]
fn ignore_marks_shows_what_marks_hide_and_keeps_the_usual_index() {
    let repo = Repo::with(&[TOTAL, SETTINGS, RETRY, SEARCH]);
    repo.class("src/B.java", &[&format!("// CPD-OFF\n{TOTAL}")])
        .class("src/C.java", &[&format!("@Generated {SETTINGS}")]);
    repo.class("src/D.java", &[RETRY]).write("clonebot.toml", "accepted = [{ methods = ['*.retry'] }]");
    repo.class("src/E.java", &[SEARCH]).write(".gitattributes", "E.java linguist-vendored");
    assert_eq!(repo.scan(&[]), NOTHING);
    assert_eq!(repo.scan(&["--ignore-marks"]).len(), 4);
    assert!(!repo.run(&["scan"]).stderr.contains("building it again"));
}

#[test]
fn a_name_alone_makes_no_file_a_test() {
    let repo = Repo::with(&[TOTAL]);
    for path in ["src/com/lab/BloodTest.java", "src/com/fund/benchmark/B.java", "blood-tests/src/main/java/B.java"] {
        assert_eq!(repo.class(path, &[TOTAL]).scan(&[]).len(), 1, "{path}");
        let scan = repo.write(path, format!("import org.junit.Assert; class B {{ {TOTAL} }}")).scan_json(&[]);
        assert_eq!(scan.findings(), NOTHING, "{path}");
        assert_eq!(scan.json()["not_checked"]["files"], json!({"test": 1}));
        repo.remove(path);
    }
}

#[test]
fn a_test_that_moves_into_the_product_is_read_again() {
    let (repo, source) = (Repo::with(&[TOTAL]), format!("import org.junit.Assert; class B {{ {TOTAL} }}"));
    assert_eq!(repo.write("org/PriceTest.java", &source).commit().scan(&["--all"]), NOTHING);
    assert_eq!(repo.remove("org/PriceTest.java").write("org/B.java", &source).commit().scan(&["--all"]).len(), 1);
}

#[cfg(unix)]
#[test]
fn linked_folders_are_listed_as_skipped() {
    let folder = Repo::plain();
    folder.class("../elsewhere/B.java", &[TOTAL]).class("A.java", &[TOTAL]).write("notes.py", "");
    std::os::unix::fs::symlink("../elsewhere", folder.root.join("linked")).unwrap();
    let skipped = json!([{"path": "linked", "reason": "a symbolic link, which is not followed"}]);
    for command in [&["scan", "--all"][..], &["methods"], &["reuse", "."]] {
        assert_eq!(folder.run(&[command, &["--format=json"]].concat()).json()["skipped"], skipped, "{command:?}");
    }
    let reuse = folder.run(&["reuse", ".", "--format=json"]).json();
    assert_eq!(reuse["not_checked"]["files"], json!({"skipped": 1, "other_language": 1}));
}

#[test]
fn submodules_are_listed_as_skipped() {
    let (repo, library) = (Repo::with(&[TOTAL]), Repo::with(&[TOTAL]));
    repo.git(&["-c", "protocol.file.allow=always", "submodule", "add", library.root.to_str().unwrap(), "lib"]);
    let skipped = json!([{"path": "lib", "reason": "a submodule, which is not entered"}]);
    assert_eq!(repo.commit().scan_json(&["--all"]).json()["skipped"], skipped);
}
