//! These tests check that a finding's kind, names and advice are true.

use serde_json::Value;

use crate::java::*;
use crate::repo::{Repo, text};

/// Returns the finding for a new file that copies a committed one. Each file is given as a path and its text.
fn finding(original: (&str, &str), copy: (&str, &str)) -> Value {
    let repo = Repo::new();
    repo.write(original.0, original.1).commit().write(copy.0, copy.1).scan_json(&[]).json()["findings"][0].take()
}

fn help(original: &str, copy: &str) -> String {
    text(&finding(("src/A.java", &class("A", &[original])), ("src/B.java", &class("B", &[copy])))["help"])
}

#[test]
fn a_call_is_advised_only_where_it_would_compile() {
    let help = |original: &str, header: &str, copy: &str| {
        let (a, b) = (
            format!("{header} public class A {{ {SEARCH} }}").replace("static", "public static"),
            class("B", &[SEARCH]),
        );
        text(&finding((original, &a), (copy, &b))["help"])
    };
    let in_own_package =
        finding(("src/A.java", &class("A", &[SEARCH]).replace("app", "lib")), ("src/B.java", &class("B", &[SEARCH])));
    assert!(text(&in_own_package["help"]).starts_with("keep one of them"));
    assert_eq!(help("app/src/main/java/A.java", "package lib;", "app/src/paid/java/B.java"), "call `A.search` instead");
    for (original, header, copy) in [
        ("app/src/debug/java/A.java", "package app;", "app/src/main/java/B.java"),
        ("app/src/free/java/A.java", "package app;", "app/src/paid/java/B.java"),
        ("src/main/java/A.java", "", "src/main/java/app/B.java"),
        ("ann/app/A.java", "package app;", "bob/app/B.java"),
    ] {
        assert!(help(original, header, copy).starts_with("keep one of them"), "{original}");
    }
}

#[test]
fn a_call_is_advised_only_where_it_would_do_the_same() {
    assert_eq!(help(TOTAL, TOTAL_RENAMED), "call `A.total` instead");
    let with_block = |lines: &str| starting_with(&format!("lines.add(\"\"\"\n{lines}\n\"\"\");"), TOTAL);
    for (original, copy, care) in [
        (TOTAL.replace("rate) {", "rate) throws Exception {"), TOTAL.to_owned(), "different exceptions"),
        (TOTAL.to_owned(), TOTAL.replace("public", "public synchronized"), "locks and annotations"),
        (TOTAL.to_owned(), format!("@Transactional {TOTAL}"), "locks and annotations"),
        (TOTAL.to_owned(), format!("class Line {{}} {TOTAL}"), "`Line` may not mean the same"),
        (with_block("a:\n  b"), with_block("a:\nb"), "pass in what differs"),
    ] {
        let help = help(&original, &copy);
        assert!(help.starts_with("extract") && help.contains(care), "{care}: {help}");
    }
}

#[test]
fn an_exact_copy_is_not_told_to_pass_in_what_differs() {
    let help = help(RETRY, RETRY);
    assert!(help.starts_with("extract") && !help.contains("differs"), "{help}");
}

#[test]
fn literals_whose_hashes_collide_are_told_apart() {
    let [original, copy] = ["50446", "129050"].map(|scale| TOTAL.replace("(2,", &format!("({scale},")));
    let finding = finding(("src/A.java", &class("A", &[&original])), ("src/B.java", &class("B", &[&copy])));
    assert_eq!(finding["kind"], "renamed");
    assert!(text(&finding["help"]).ends_with("pass in what differs"));
}

#[test]
fn statements_that_only_have_one_shape_give_no_renames() {
    let original = starting_with("long stamp = clock.millis();", TOTAL);
    let copy =
        starting_with("String code = RandomStringUtils.random();\naudit(code, rate);", &TOTAL.replace("(2,", "(3,"));
    let said = Repo::with(&[&original]).class("src/B.java", &[&copy]).run(&["scan"]).stdout;
    assert!(said.contains("= note: it has `3` for `2`\n"), "{said}");
}

#[test]
fn equal_names_are_told_apart_by_package_module_or_parameters() {
    let original = class("A", &[TOTAL]);
    let message = |path: &str, copy: &str| text(&finding(("web/src/app/A.java", &original), (path, copy))["message"]);
    assert_eq!(
        message("web/src/shop/A.java", &original.replace("app", "shop")),
        "`shop.A.total` is an exact copy of `app.A.total`"
    );
    assert_eq!(message("api/src/app/A.java", &original), "`A.total` in `api` is an exact copy of `A.total` in `web`");
    assert_eq!(
        message("web/src/app/A.java", &class("A", &[TOTAL, &TOTAL.replace("List<", "Set<")])),
        "`A.total(Set<Line>, BigDecimal)` is a renamed copy of `A.total(List<Line>, BigDecimal)`"
    );
}
