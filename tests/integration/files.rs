//! These tests cover files as people really save them, and files that cannot be read.

use serde_json::json;

use crate::java::*;
use crate::repo::{NOTHING, Repo};

#[test]
fn encodings_and_line_ends_give_the_same_finding_on_the_same_lines() {
    let clean = class("B", &["    // Größe für José", TOTAL_EDITED]);
    let scan = |bytes: &[u8]| Repo::with(&[TOTAL]).write("src/B.java", bytes).scan_json(&[]).json();
    let expected = scan(clean.as_bytes());
    assert_eq!(expected["findings"][0]["location"]["start_line"], 6);
    let marked = format!("\u{FEFF}{clean}");
    let twins: [Vec<u8>; 8] = [
        clean.replace("für", "\0").into(),
        clean.replace('\n', "\r\n").into(),
        clean.replace('\n', "\r").into(),
        clean.replace("    ", "\t\x0C").into(),
        marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        clean.chars().map(|latin1| latin1 as u8).collect(),
        marked.into(),
    ];
    for twin in twins {
        assert_eq!(scan(&twin), expected);
    }
}

#[test]
fn with_its_encoding_set_a_second_byte_that_reads_as_a_backslash_closes_no_method() {
    use encoding_rs::{BIG5, GBK, SHIFT_JIS, WINDOWS_1252};
    for (encoding, text) in [(SHIFT_JIS, "表"), (GBK, "淺"), (BIG5, "功"), (WINDOWS_1252, r#"\"été\", \"thé\""#)]
    {
        let method = starting_with(&format!("if (f(\"{text}\", \"{text}\")) {{\n log();\n}}"), TOTAL);
        let scan = |encoding: &'static encoding_rs::Encoding| {
            let repo = Repo::new();
            repo.write("clonebot.toml", format!("encoding = {:?}", encoding.name()));
            repo.write("A.java", encoding.encode(&class("A", &[&method])).0).commit();
            repo.write("B.java", encoding.encode(&class("B", &[&method])).0).change_lines()
        };
        assert!(encoding.encode(text).0.contains(&b'\\'));
        assert_eq!([scan(encoding), scan(encoding_rs::UTF_8)], [["exact B.total 4-20 ~ A.total 4-20"]; 2]);
    }
}

#[test]
fn an_edited_string_is_seen_with_the_encoding_set_and_without_it_the_cause_is_named() {
    let repo = Repo::new();
    let save = |name: &str, word: &str| {
        let method = starting_with(&format!("if (state.equals(\"{word}\")) return null;"), TOTAL);
        repo.write(format!("{name}.java"), encoding_rs::WINDOWS_1251.encode(&class(name, &[&method])).0)
    };
    save("A", "открыт");
    save("B", "открыт").commit();
    let scan = save("A", "закрыт").scan_json(&[]);
    assert!(scan.stderr.contains("wrong in A.java: set `encoding`"), "{}", scan.stderr);
    assert_eq!(scan.json()["misdecoded"], json!(["A.java"]));
    assert!(repo.run(&["methods"]).stderr.contains("set `encoding`"));
    let scan = repo.write("clonebot.toml", "encoding = 'Cp1251'").scan_json(&[]);
    assert_eq!(scan.findings(), ["missed-edit A.total ~ B.total"]);
    assert!(!scan.stderr.contains("`encoding`"));
}

#[test]
fn strings_that_cannot_be_told_apart_never_lead_to_advice_to_call() {
    let repo = Repo::new();
    let with = |name: &str, word: &str| class(name, &[&TOTAL.replace("negative", word)]);
    repo.write("A.java", encoding_rs::WINDOWS_1251.encode(&with("A", "приход")).0).commit();
    repo.write("B.java", encoding_rs::WINDOWS_1251.encode(&with("B", "расход")).0);
    assert!(repo.scan_json(&[]).json()["findings"][0]["help"].as_str().unwrap().starts_with("extract"));
}

#[test]
fn files_on_disk_are_read_as_git_would_stage_them() {
    let repo = Repo::with(&[TOTAL]);
    repo.git(&["config", "core.autocrlf", "true"]);
    repo.write("src/A.java", class("A", &[TOTAL]).replace('\n', "\r\n"));
    assert!(repo.run(&["scan"]).stderr.contains("0 changed Java files"));
    let wide: Vec<u8> = class("B", &[TOTAL]).encode_utf16().flat_map(u16::to_le_bytes).collect();
    repo.write(".gitattributes", "B.java working-tree-encoding=UTF-16LE").write("src/B.java", wide);
    assert_eq!(repo.change_lines(), ["exact B.total 4-17 ~ A.total 4-17"]);
    repo.write("lib/.gitattributes", "*.java working-tree-encoding=CP932").class("lib/C.java", &[TOTAL]);
    assert_eq!(repo.change(), ["exact C.total ~ A.total B.total"]);
}

#[test]
fn odd_but_harmless_code_above_a_copy_changes_nothing() {
    let later = "    /** Later. */\n    String later = \"\"\"\n        text\"\"\";";
    let oddities = [
        "char space = '\\u00A0';\n\n",
        "// C:\\users\\new\nString path = \"\\uZZZZ\";\n",
        "@Query(\"\"\"\n  select ) { \"x\"\n  \"\"\") void find() {}",
        "void draft() {\n  /* to do\n}",
        "void draft() {\n  String open = \"\"\"\n}",
        "void draft() {\n  log(\"open);\n}",
    ];
    for odd in oddities {
        let repo = Repo::with(&[TOTAL, SEARCH]);
        let lines = repo.class("src/B.java", &[odd, TOTAL, later, SEARCH]).change_lines();
        let clean = repo.remove("src/B.java").commit().class("src/B.java", &["\n\n", TOTAL, later, SEARCH]);
        assert_eq!((lines.len(), lines), (2, clean.change_lines()), "{odd}");
    }
}

#[test]
fn a_file_that_is_not_read_is_listed_in_every_scan() {
    let repo = Repo::with(&[TOTAL]);
    repo.write("src/Huge.java", " ".repeat((16 << 20) + 1))
        .write("src/Image.java", [0; 64])
        .class("src/B.java", &[TOTAL]);
    repo.write("src/Pointer.java", "version https://git-lfs.github.com/spec/v1\noid sha256:0\nsize 1\n");
    let skipped = json!([
        {"path": "src/Huge.java", "reason": "larger than 16 MiB"},
        {"path": "src/Image.java", "reason": "binary, not source code"},
        {"path": "src/Pointer.java", "reason": "a Git LFS pointer, not source code"},
    ]);
    assert_eq!(repo.change(), ["exact B.total ~ A.total"]);
    assert_eq!(repo.scan_json(&[]).json()["skipped"], skipped);
    assert_eq!(repo.run(&["methods", "--format=json"]).json()["skipped"], skipped);
    let said = repo.run(&["scan", "--since=HEAD~"]).stderr;
    assert!(said.contains("skipped src/Huge.java: larger than 16 MiB"), "{said}");
    assert!(said.ends_with("1 new clone in 1 changed Java file. Not checked: 3 skipped files.\n"), "{said}");
}

#[cfg(unix)]
#[test]
fn symbolic_links_are_not_followed() {
    let repo = Repo::with(&[TOTAL]);
    repo.class("../elsewhere/B.java", &[TOTAL]);
    std::os::unix::fs::symlink("A.java", repo.root.join("src/Link.java")).unwrap();
    std::os::unix::fs::symlink("../elsewhere", repo.root.join("linked")).unwrap();
    assert_eq!(repo.change(), NOTHING);
    let reason = "a symbolic link, which is not followed";
    let skipped = json!([{"path": "src/Link.java", "reason": reason}, {"path": "linked", "reason": reason}]);
    assert_eq!(repo.scan_json(&["--all"]).json()["skipped"], skipped);
}

#[cfg(target_os = "linux")]
#[test]
fn a_path_may_hold_any_bytes() {
    use std::os::unix::ffi::OsStrExt;
    let repo = Repo::with(&[TOTAL]);
    repo.write(std::ffi::OsStr::from_bytes(b"a \"b\"\n\xFF/B.java"), class("B", &[TOTAL]));
    assert_eq!(repo.change(), ["exact B.total ~ A.total"]);
}

#[test]
fn a_copy_is_found_in_a_half_written_file() {
    let unfinished = "    void draft() {\n        if (ready(\"unclosed) {\n            /* to do";
    assert_eq!(Repo::with(&[TOTAL]).class("src/B.java", &[unfinished, TOTAL]).change(), ["exact B.total ~ A.total"]);
}

#[test]
fn deep_nesting_and_long_methods_have_no_limit() {
    let nested = "void f() { g(new R() { ".repeat(20_000) + &"}); }".repeat(20_000);
    let long = format!(
        "void long_() {{ {} }}",
        (0..20_000).map(|n| format!("v{} = f{n}(v, {n});", n % 7)).collect::<String>()
    );
    let repo = Repo::with(&[&long]);
    assert_eq!(
        repo.class("src/B.java", &[&nested, &starting_with("first();", &long.replacen('{', "{\n", 1))]).scan(&[]),
        ["edited B.long_ ~ A.long_"]
    );
}
