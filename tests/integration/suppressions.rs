//! These tests cover the ways to say that a copy is on purpose.

use crate::java::*;
use crate::repo::{NOTHING, Repo, items, text};

const SECOND_ONLY: [&str; 1] = ["exact B.settings ~ A.settings"];

/// Scans `template` with the words `TOTAL` and `SETTINGS` replaced by those methods. `A` has the originals.
fn scan(template: &str) -> Vec<String> {
    let source = template.replace("TOTAL", TOTAL).replace("SETTINGS", SETTINGS);
    Repo::with(&[TOTAL, SETTINGS]).write("src/B.java", source).scan(&[])
}

#[test]
fn a_mark_on_a_method_covers_that_method_alone() {
    let marks = [
        "// clonebot:ignore\n",
        "/** Kept apart. clonebot:ignore */ @Override",
        "//noinspection unchecked,DuplicatedCode\n",
        "@SuppressWarnings(\"clonebot\")",
        "@SuppressWarnings({\"unchecked\", \"DuplicatedCode\"})",
        "@java.lang.SuppressWarnings(value = \"Duplicates\")",
    ];
    for mark in marks {
        assert_eq!(scan(&format!("class B {{\n{mark} TOTAL\nSETTINGS }}")), SECOND_ONLY, "{mark}");
    }
    assert_eq!(scan("class B { TOTAL // clonebot:ignore\nSETTINGS }"), SECOND_ONLY);
    assert_eq!(scan(&format!("class B {{ {} SETTINGS }}", starting_with("// clonebot:ignore", TOTAL))), SECOND_ONLY);
}

#[test]
fn a_mark_on_a_class_covers_all_in_it() {
    for mark in ["// clonebot:ignore\n", "@SuppressWarnings(\"clonebot\")"] {
        assert_eq!(
            scan(&format!("package app;\n{mark} class B {{ TOTAL class Inner {{ SETTINGS }} }}")),
            NOTHING,
            "{mark}"
        );
        assert_eq!(scan(&format!("class B {{\n{mark} class Inner {{ TOTAL }} SETTINGS }}")), SECOND_ONLY, "{mark}");
    }
}

#[test]
fn regions_of_other_tools_keep_working() {
    let regions = [
        ("// CPD-OFF\n", "// CPD-ON\n"),
        ("/* jscpd:ignore-start */", "/* jscpd:ignore-end */"),
        ("@SuppressWarnings(\"CPD-START\")", "@SuppressWarnings(\"CPD-END\")"),
    ];
    for (off, on) in regions {
        assert_eq!(scan(&format!("class B {{ {off} TOTAL {on} SETTINGS }}")), SECOND_ONLY, "{off}");
        assert_eq!(scan(&format!("class B {{ {off} TOTAL SETTINGS }}")), NOTHING, "{off} runs to the end");
    }
}

#[test]
fn other_warnings_and_strings_suppress_nothing() {
    assert_eq!(scan("class B { @SuppressWarnings(\"unchecked\") TOTAL SETTINGS }").len(), 2);
    assert_eq!(scan("class B { //noinspection DuplicateExpressions\nTOTAL SETTINGS }").len(), 2);
    assert_eq!(scan("class B { String hint = \"clonebot:ignore CPD-OFF\"; TOTAL SETTINGS }").len(), 2);
}

#[test]
fn a_suppressed_method_is_no_original_and_methods_says_why() {
    let repo = Repo::with(&[&format!("// clonebot:ignore\n{TOTAL}")]);
    assert_eq!(repo.class("src/B.java", &[TOTAL]).scan(&[]), NOTHING);
    assert_eq!(repo.methods("src/A.java")[0].1.as_deref(), Some("suppressed by clonebot:ignore"));
}

#[test]
fn the_printed_entry_accepts_the_pair_even_after_a_move_but_no_third_copy() {
    let repo = Repo::with(&[TOTAL]);
    let entry = text(&repo.class("src/B.java", &[TOTAL_RENAMED]).scan_json(&[]).json()["findings"][0]["accept"]);
    assert_eq!(entry, "[[accepted]]\nmethods = [\"B.amount\", \"A.total\"]");
    assert_eq!(repo.write("clonebot.toml", entry).change(), NOTHING);
    repo.remove("src/B.java").write("lib/other/B.java", class("B", &[RETRY, TOTAL_RENAMED]).replace("app", "other"));
    assert_eq!(repo.scan(&["--all"]), NOTHING);
    assert_eq!(repo.class("src/C.java", &[TOTAL]).change(), ["exact C.total ~ A.total B.amount"]);
}

#[test]
fn the_printed_entry_accepts_a_group_with_overloads() {
    let repo = Repo::with(&[TOTAL]);
    repo.class("src/B.java", &[TOTAL, &TOTAL.replace("List<Line>", "Set<Line>"), TOTAL_RENAMED]);
    let entry = text(&repo.scan_json(&[]).json()["findings"][0]["accept"]);
    assert_eq!(repo.write("clonebot.toml", entry).scan(&["--all"]), NOTHING);
}

#[test]
fn isolated_parts_are_compared_with_shared_code_but_not_with_each_other() {
    let repo = Repo::with(&[SETTINGS]);
    repo.write("clonebot.toml", "isolated = [\"services/*\"]").class("services/billing/src/B.java", &[TOTAL]).commit();
    assert_eq!(repo.class("services/search/src/C.java", &[TOTAL]).change(), NOTHING);
    assert_eq!(repo.class("services/search/api/D.java", &[TOTAL]).change(), ["exact D.total ~ C.total"]);
    assert_eq!(repo.class("services/search/api/E.java", &[SETTINGS]).change(), ["exact E.settings ~ A.settings"]);
}

#[test]
fn closer_matches_that_may_not_be_reported_do_not_hide_the_original() {
    for (file, rule) in [("clonebot.toml", "isolated = [\"s/*\"]"), (".gitattributes", "s/other*/** linguist-vendored")]
    {
        let repo = Repo::new();
        repo.write(file, rule).class("s/own/A.java", &[TOTAL]);
        for number in 0..12 {
            repo.class(&format!("s/other{number}/X.java"), &[&TOTAL_EDITED.replace("(4,", &format!("({number}0,"))]);
        }
        repo.commit().write(
            "clonebot.toml",
            format!("sensitivity = \"high\"\n{}", if file == "clonebot.toml" { rule } else { "" }),
        );
        assert_eq!(repo.class("s/own/B.java", &[TOTAL_EDITED]).scan(&[]), ["edited B.due ~ A.total"], "{file}");
    }
}

#[test]
fn a_nested_class_is_named_with_the_one_around_it() {
    let builder = format!("static class Builder {{ {TOTAL} }}");
    let repo = Repo::with(&[&builder]);
    let entry = text(&repo.class("src/B.java", &[&builder]).scan_json(&[]).json()["findings"][0]["accept"]);
    assert_eq!(entry, "[[accepted]]\nmethods = [\"B.Builder.total\", \"A.Builder.total\"]");
    assert_eq!(repo.write("clonebot.toml", entry).change(), NOTHING);
    assert_eq!(repo.class("src/C.java", &[&builder]).change().len(), 1);
}

#[test]
fn a_class_may_begin_with_a_small_letter() {
    let repo = Repo::with(&[TOTAL]);
    repo.class("src/iPhoneSync.java", &[&format!("static class Job {{ {TOTAL} }}")]);
    let entry = text(&repo.scan_json(&[]).json()["findings"][0]["accept"]);
    assert_eq!(repo.write("clonebot.toml", entry).scan(&[]), NOTHING);
}

/// Families of near copies overlap, and share blocks with methods that are no clones of them.
#[test]
fn pasting_every_printed_entry_silences_a_scan() {
    for seed in 0..6 {
        let mut rng = fastrand::Rng::with_seed(seed);
        let bodies: Vec<String> = (0..5).map(|_| made_up_body(&mut rng)).collect();
        let repo = Repo::new();
        for file in 0..12 {
            let mut method = |name: usize| {
                let parts: String = (0..rng.usize(1..4)).map(|_| bodies[rng.usize(..bodies.len())].as_str()).collect();
                format!("void m{name}() {{ {parts} }}")
            };
            repo.class(&format!("src/C{file}.java"), &[&method(0), &method(1), &method(2)]);
            if file == 5 {
                repo.commit();
            }
        }
        repo.write(
            "src/Twin.java",
            std::fs::read_to_string(repo.root.join("src/C0.java")).unwrap().replace("C0", "Twin"),
        );
        for arguments in [&[][..], &["--all"]] {
            let report = repo.write("clonebot.toml", "").scan_json(arguments).json();
            let entries: Vec<String> =
                items(&report["findings"]).iter().map(|finding| text(&finding["accept"])).collect();
            assert!(!entries.is_empty());
            assert_eq!(repo.write("clonebot.toml", entries.join("\n")).scan(arguments), NOTHING, "seed {seed}");
        }
    }
}

#[test]
fn a_pattern_accepts_a_family_and_missed_edits_are_still_found_in_it() {
    let repo = Repo::new();
    repo.write("clonebot.toml", "[[accepted]]\nmethods = ['*Protocol.*']").class("FtpProtocol.java", &[TOTAL]).commit();
    assert_eq!(repo.class("HttpProtocol.java", &[TOTAL]).change(), NOTHING);
    assert_eq!(repo.class("Other.java", &[TOTAL]).scan(&[]).len(), 1);
    repo.remove("Other.java").class("HttpProtocol.java", &[&TOTAL.replace("< 0", "<= 0")]);
    assert_eq!(repo.scan(&[]), ["missed-edit HttpProtocol.total ~ FtpProtocol.total"]);
}

#[test]
fn an_entry_that_names_no_method_is_pointed_out() {
    let repo = Repo::with(&[TOTAL]);
    let scan =
        repo.write("clonebot.toml", "accepted = [{ methods = ['A.total', 'app.B.total', 'C*'] }]").scan_json(&[]);
    assert!(scan.stderr.contains("names no checked method: C*, app.B.total."), "{}", scan.stderr);
    assert_eq!(scan.json()["unused_accepted"], serde_json::json!(["C*", "app.B.total"]));
}
