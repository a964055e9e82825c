//! These tests cover `clonebot.toml`.

use crate::java::*;
use crate::repo::{NOTHING, Repo};

const COPY: [&str; 1] = ["exact B.total ~ A.total"];

fn scan_with(configuration: &str, copy_at: &str) -> Vec<String> {
    let repo = Repo::with(&[TOTAL]);
    // An index that was built before the settings changed must not affect the result.
    repo.run(&["index"]);
    repo.write("clonebot.toml", configuration).class(copy_at, &[TOTAL]).change()
}

#[test]
fn exclude_and_include_take_gitignore_patterns() {
    for pattern in ["legacy", "lib/legacy/", "**/legacy/**", "./lib", "B.java", "/src"] {
        assert_eq!(scan_with(&format!("exclude = [{pattern:?}]"), "lib/legacy/B.java"), NOTHING, "{pattern}");
    }
    assert_eq!(scan_with(r#"exclude = ["lib/*", "!lib/B.java"]"#, "lib/B.java"), COPY);
    assert_eq!(scan_with(r#"include = ["src"]"#, "lib/B.java"), NOTHING);
    assert_eq!(scan_with(r#"include = ["src", "lib/**"]"#, "lib/B.java"), COPY);
}

#[test]
fn thousands_of_patterns_work_and_too_many_are_refused() {
    let patterns = |count: usize| (0..count).map(|number| format!("'**/svc{number}/*', ")).collect::<String>();
    assert_eq!(scan_with(&format!("exclude = [{}]", patterns(3000)), "svc7/B.java"), NOTHING);
    assert_eq!(scan_with(&format!("exclude = [{} '!B.java']", patterns(300)), "svc7/B.java"), COPY);
    let repo = Repo::with(&[TOTAL]);
    let scan = repo.write("clonebot.toml", format!("isolated = [{}]", patterns(10_001))).run(&["scan"]);
    scan.assert_fails_with(&["at most 10000 patterns"]);
}

#[test]
fn min_tokens_counts_the_whole_declaration() {
    let tokens = clonebot::lang::JAVA.tokenize(TOTAL).len();
    assert_eq!(scan_with(&format!("min-tokens = {tokens}"), "src/B.java"), COPY);
    assert_eq!(scan_with(&format!("min-tokens = {}", tokens + 1), "src/B.java"), NOTHING);
}

#[test]
fn one_setting_brings_in_test_code_as_copy_and_as_original() {
    assert_eq!(scan_with("", "src/test/java/B.java"), NOTHING);
    assert_eq!(scan_with("include-tests = true", "src/test/java/B.java"), COPY);

    let repo = Repo::new();
    repo.class("src/test/java/A.java", &[TOTAL]).commit().class("src/main/java/B.java", &[TOTAL]);
    assert_eq!(repo.scan(&[]), NOTHING);
    assert_eq!(repo.write("clonebot.toml", "include-tests = true").scan(&[]), COPY);
}

#[test]
fn each_step_of_sensitivity_reports_more() {
    // The methods range from a copy to unrelated code. Each one replaces one more statement.
    let foreign = ["lock.acquire(ticket);", "int tries = 0;", "queue[head++] = null;", "cache.evict(key, true);"];
    let own: Vec<String> =
        (0..24).map(|n| format!("v{n} = step{n}(v{}, {n}){};", n / 2, ".next()".repeat(n % 3))).collect();
    let method = |statements: &[String]| format!("void run() {{ {} }}", statements.join("\n"));
    let counts = ["low", "normal", "high"].map(|sensitivity| {
        let repo = Repo::with(&[&method(&own)]);
        repo.write("clonebot.toml", format!("sensitivity = {sensitivity:?}"));
        let mut copy = own.clone();
        let reported = (0..own.len()).filter(|rung| {
            copy[rung * 7 % own.len()] = foreign[rung % foreign.len()].to_owned();
            !repo.class("src/B.java", &[&method(&copy)]).scan(&[]).is_empty()
        });
        reported.count()
    });
    assert!(0 < counts[0] && counts.is_sorted() && counts[0] < counts[2] && counts[2] < own.len(), "{counts:?}");
}

#[test]
fn an_older_binary_says_upgrade_even_at_a_key_that_it_does_not_know() {
    let repo = Repo::with(&[TOTAL]);
    repo.write("clonebot.toml", "from-the-future = 1\nrequired-version = \"99.1\"");
    repo.run(&["scan"]).assert_fails_with(&["requires clonebot >=99.1", "upgrade clonebot"]);
    assert_eq!(scan_with("required-version = \"0.0.1\"", "src/B.java"), COPY);
}

#[test]
fn a_mistake_is_named_with_its_line() {
    let mistakes = [
        ("min-token = 40", "unknown field `min-token`"),
        ("min-tokens = \"many\"", "invalid type"),
        ("min-tokens = -3", "at least 20"),
        ("sensitivity = \"loud\"", "`low`, `normal`, `high`"),
        ("exclude = [\"src/[\"]", "unclosed character class"),
        ("exclude = \"src\"", "expected a sequence"),
        ("required-version = \"new\"", "write a version"),
        ("accepted = [{ methods = [\"A.total\"] }]", "two or more names"),
        ("include = [", "unclosed array"),
        ("encoding = \"klingon\"", "unknown encoding `klingon`"),
    ];
    let repo = Repo::with(&[TOTAL]);
    for (mistake, cause) in mistakes {
        repo.write("clonebot.toml", format!("# settings\n{mistake}"));
        repo.run(&["scan"]).assert_fails_with(&["clonebot.toml", "line 2", cause]);
    }
}

#[test]
fn a_file_saved_on_windows_means_the_same() {
    assert_eq!(scan_with("\u{FEFF}# settings\r\nexclude = [\"lib\"]\r\n", "lib/B.java"), NOTHING);
}

#[test]
fn the_documented_example_is_valid() {
    let manual = include_str!("../../docs/configuration.md");
    let examples: Vec<&str> = manual.split("```toml").skip(1).map(|rest| rest.split("```").next().unwrap()).collect();
    assert!(!examples.is_empty());
    for example in examples {
        clonebot::config::Config::parse(example).unwrap();
    }
}

#[test]
fn settings_are_read_however_they_were_saved_or_refused_with_the_cause() {
    let repo = Repo::with(&[TOTAL]);
    repo.class("alt/größe/B.java", &[TOTAL]);
    let settings = "\u{FEFF}# Für später\r\nexclude = ['größe']\r\n";
    for saved in [settings.into(), Vec::from_iter(settings.encode_utf16().flat_map(u16::to_le_bytes))] {
        assert_eq!(repo.write("clonebot.toml", saved).scan(&[]), NOTHING);
    }
    assert_eq!(repo.write("clonebot.toml", b"# F\xFCr\nexclude = ['alt']").scan(&[]), NOTHING);
    repo.write("clonebot.toml", b"exclude = ['gr\xF6\xDFe']").run(&["scan"]).assert_fails_with(&["UTF-8", "line 1"]);
    repo.write("clonebot.toml", r"exclude = ['alt\**']").run(&["scan"]).assert_fails_with(&["with `/`"]);
    repo.write("clonebot.toml", r"exclude = ['alt\größe']").run(&["scan"]).assert_fails_with(&["with `/`", "line 1"]);
}
