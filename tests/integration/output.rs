//! These tests check what a scan prints.

use std::process::Stdio;

use serde_json::json;

use crate::java::*;
use crate::repo::{CLONEBOT, Repo, Run, text};

fn with_copy(copy: &str) -> Repo {
    let repo = Repo::with(&[TOTAL]);
    repo.class("src/B.java", &[copy]);
    repo
}

#[test]
fn json_has_the_documented_shape() {
    let mut report = with_copy(TOTAL_RENAMED).scan_json(&[]).json();
    let score = report["findings"][0]["matches"][0]["score"].take().as_f64().unwrap();
    assert!((0.9..=1.0).contains(&score), "{score}");
    let finding = json!({
        // Comments on pull requests are matched by this id, so it must never change.
        "id": "79f260e6aa25a8a9",
        "rule": "clone",
        "kind": "renamed",
        "message": "`B.amount` is a renamed copy of `A.total`",
        "help": "call `A.total` instead",
        "accept": "[[accepted]]\nmethods = [\"B.amount\", \"A.total\"]",
        "location": {"path": "src/B.java", "method": "amount", "start_line": 4, "end_line": 17},
        "matches": [{"path": "src/A.java", "method": "total", "start_line": 4, "end_line": 17, "score": null}],
    });
    assert_eq!(
        report,
        json!({"version": 1, "findings": [finding], "skipped": [], "not_checked": {"files": {}, "methods": {}}})
    );
}

#[test]
fn the_id_follows_the_method_and_not_its_lines_body_or_match() {
    let id = |methods: &[&str]| {
        let repo = Repo::with(&[TOTAL, SETTINGS]);
        text(&repo.class("src/B.java", methods).scan_json(&[]).json()["findings"][0]["id"])
    };
    let first = id(&[TOTAL]);
    assert_eq!(id(&[SMALL, &TOTAL_EDITED.replace("due(", "total(")]), first);
    assert_eq!(
        id(&[&SETTINGS.replace("settings(Path file)", "total(final List<Line> a, @Valid BigDecimal b)")]),
        first
    );
    assert_ne!(id(&[&TOTAL.replace("BigDecimal rate", "Rate rate")]), first);
    assert_ne!(id(&[TOTAL_RENAMED]), first);
}

#[test]
fn text_shows_both_places_what_differs_and_what_to_do() {
    let scan = with_copy(TOTAL_EDITED).run(&["scan"]);
    let (before_score, after_score) = scan.stdout.split_once("score ").unwrap();
    insta::assert_snapshot!("edited_copy", format!("{before_score}score X.XX{}", &after_score[4..]));
    assert_eq!((scan.code, scan.stderr.as_str()), (1, "1 new clone in 1 changed Java file.\n"));
}

#[test]
fn the_closing_line_says_what_was_not_checked() {
    let repo = with_copy(RETRY);
    repo.write("src/C.kt", "").write("src/D.scala", "").class("src/test/E.java", &[TOTAL]).write("notes.txt", "");
    repo.write("clonebot.toml", "exclude = [\"old\"]").class("old/F.java", &[TOTAL]);
    let unchecked = "Not checked: 2 Kotlin, Scala or Groovy files; 1 test file; 1 excluded file.\n";
    let scan = repo.run(&["scan"]);
    assert_eq!((scan.code, scan.stdout.as_str()), (0, ""));
    let found = "This change adds no clones to 1 changed Java file; clones from earlier commits are not listed.";
    assert_eq!(scan.stderr, format!("{found} {unchecked}"));
    assert_eq!(repo.run(&["scan", "--all"]).stderr, format!("No clones in 2 Java files. {unchecked}"));
}

#[test]
fn exit_zero_keeps_the_findings() {
    let scan = with_copy(TOTAL).run(&["scan", "--exit-zero"]);
    assert!(scan.code == 0 && scan.stdout.starts_with("warning[clone]"));
}

#[test]
fn colour_needs_a_terminal_or_a_request() {
    let repo = with_copy(TOTAL);
    assert!(!repo.run(&["scan"]).stdout.contains('\x1B'));
    assert!(Run::of(repo.command(CLONEBOT).arg("scan").env("CLICOLOR_FORCE", "1")).stdout.contains("\x1B["));
}

#[cfg(unix)]
#[test]
fn text_from_the_repository_cannot_command_a_terminal_or_a_runner() {
    let repo = Repo::with(&[TOTAL]);
    let hostile =
        starting_with("say(\"\x1B]0;title\x07 ##[error]x\");", &TOTAL.replace("negative", "\x1B]0; ##[error]"));
    repo.write("src/\n::error::\x1B]0;##[error]/B.java", class("B", &[&hostile]));
    for arguments in [&["scan"][..], &["scan", "--format=json"], &["methods"]] {
        let said = Run::of(repo.command(CLONEBOT).args(arguments).env("CLICOLOR_FORCE", "1")).stdout;
        assert!(
            said.contains("B.java") && !said.contains("\x1B]") && !said.contains("##[") && !said.contains("\n::"),
            "{said}"
        );
    }
}

#[test]
fn a_control_character_in_a_name_reaches_no_terminal_and_its_entry_still_works() {
    let repo = with_copy(&TOTAL.replace("total(", "total\u{9B}2J("));
    for format in ["text", "json", "sarif", "gitlab", "github"] {
        let said = repo.run(&["scan", "--format", format]).stdout;
        assert!(said.contains("2J") && !said.contains('\u{9B}'), "{said}");
    }
    let said = repo.run(&["scan"]).stdout;
    assert_eq!(repo.write("clonebot.toml", &said[said.find("[[accepted]]").unwrap()..]).run(&["scan"]).code, 0);
}

#[test]
fn a_closed_pipe_is_no_failure() {
    let repo = with_copy(TOTAL);
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let status = repo.command(CLONEBOT).args(["scan", "--exit-zero"]).stdout(writer).stderr(Stdio::null()).status();
    assert_eq!(status.unwrap().code(), Some(0));
}

#[test]
fn calling_the_original_is_advised_only_where_it_could_work() {
    let help = |original: &str, copy_at: &str, copy: &str| {
        let repo = Repo::new();
        repo.class("core/src/main/java/A.java", &[original]).commit().class(copy_at, &[copy]);
        text(&repo.scan_json(&[]).json()["findings"][0]["help"])
    };
    let (near, far) = ("core/src/main/java/sub/B.java", "web/src/main/java/B.java");
    assert!(help(TOTAL, near, TOTAL_RENAMED).starts_with("call `A.total`"));
    assert!(help(TOTAL, far, TOTAL_RENAMED).starts_with("keep one"));
    for unreachable in ["private static", "public"] {
        assert!(
            help(&TOTAL.replace("public static", unreachable), near, TOTAL_RENAMED).starts_with("keep one"),
            "{unreachable}"
        );
    }
    assert!(help(&format!("private static class Hidden {{ {TOTAL} }}"), near, TOTAL_RENAMED).starts_with("keep one"));
    let with_own_constant = TOTAL.replace("(2,", "(DIGITS,");
    assert!(help(&with_own_constant, near, &with_own_constant).starts_with("extract"));
    for other_behaviour in [
        TOTAL.replace("(2,", "(3,"),
        TOTAL.replace("add(tax)", "add(sum)"),
        TOTAL.replace("multiply(rate)", "multiply(fee)"),
    ] {
        assert!(help(TOTAL, near, &other_behaviour).starts_with("extract"), "{other_behaviour}");
    }
}

#[test]
fn the_original_in_the_same_module_is_named_first() {
    let repo = Repo::new();
    repo.class("api/src/main/java/A.java", &[TOTAL]).class("web/src/main/java/B.java", &[TOTAL_EDITED]).commit();
    assert_eq!(repo.class("web/src/main/java/C.java", &[TOTAL]).change(), ["edited C.total ~ B.due A.total"]);
}

#[test]
fn methods_lists_lines_and_reasons() {
    let repo = Repo::with(&[TOTAL, SMALL]);
    assert_eq!(
        repo.run(&["methods"]).stdout,
        "src/A.java:4-17 total\nsrc/A.java:19-21 size (ignored: too small: 13 of 50 tokens)\n"
    );
    let first = json!({"path": "src/A.java", "method": "total", "start_line": 4, "end_line": 17, "ignored": null});
    assert_eq!(repo.run_in("src", &["methods", "--format=json", "A.java"]).json()["methods"][0], first);
}

#[test]
fn the_readme_example_has_its_clone() {
    let folder = Repo::plain();
    folder.write("Orders.java", include_str!("../../example/src/main/java/shop/orders/Orders.java"));
    folder.write("Invoices.java", include_str!("../../example/src/main/java/shop/billing/Invoices.java"));
    assert_eq!(folder.scan(&["--all"]), ["edited Invoices.amountDue ~ Orders.total"]);
}
