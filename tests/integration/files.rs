//! Files as people really save them, and files that cannot be read.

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
    let skipped = json!([{"path": "src/Link.java", "reason": "a symbolic link, which is not followed"}]);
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
