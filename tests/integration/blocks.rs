//! These tests cover partial clones, in which only a block was copied.

use crate::java::*;
use crate::repo::{NOTHING, Repo};

/// Joins the bodies of some methods into one method. The first body starts on its second line.
fn method(name: &str, bodies: &[&str]) -> String {
    let bodies: String = bodies.iter().map(|method| body(method).trim_end().to_owned() + "\n").collect();
    format!("    void {name}() {{\n{bodies}    }}")
}

/// `A.both` has `TOTAL`'s statements on lines 17 to 28.
fn with_source() -> Repo {
    Repo::with(&[&method("both", &[SEARCH, TOTAL])])
}

#[test]
fn a_block_pasted_into_a_new_or_an_existing_method_is_found_on_its_own_lines() {
    let lightly_edited =
        TOTAL_RENAMED.replace("BigDecimal levy", "audit.record(net); BigDecimal levy").replace("(2,", "(4,");
    for block in [TOTAL, TOTAL_RENAMED, &lightly_edited] {
        let (pasted, expected) = (method("run", &[SETTINGS, block, RETRY]), ["partial B.run 16-27 ~ A.both 18-29"]);
        assert_eq!(with_source().class("src/B.java", &[&pasted]).change_lines(), expected);
        let repo = with_source();
        repo.class("src/B.java", &[&method("run", &[SETTINGS, RETRY])]).commit();
        assert_eq!(repo.class("src/B.java", &[&pasted]).change_lines(), expected);
    }
}

#[test]
fn a_block_pasted_twice_into_one_method_points_from_the_new_to_the_old() {
    let repo = Repo::with(&[&method("run", &[SETTINGS, TOTAL])]);
    repo.class("src/A.java", &[&method("run", &[TOTAL, SETTINGS, TOTAL])]);
    assert!(repo.run(&["scan"]).stdout.contains("`A.run` has one block twice"));
    assert_eq!(repo.change_lines(), ["partial A.run 5-16 ~ A.run 28-39"]);
    repo.class("src/A.java", &[&method("run", &[TOTAL, TOTAL_RENAMED, TOTAL])]);
    assert_eq!(repo.scan_json(&["--all"]).lines(), ["partial A.run 5-16 ~ A.run 17-28 A.run 29-40"]);
}

#[test]
fn a_method_inlined_in_a_larger_one_is_named_as_what_to_call() {
    let repo = Repo::with(&[TOTAL]);
    let scan = repo.class("src/B.java", &[&method("run", &[RETRY, TOTAL])]).scan_json(&[]);
    assert_eq!(scan.lines(), ["partial B.run 16-27 ~ A.total 5-16"]);
    assert_eq!(scan.json()["findings"][0]["help"], "the block is all of `A.total`, so call that if it fits");
}

#[test]
fn two_methods_merged_make_one_finding_that_names_both() {
    let repo = Repo::with(&[TOTAL, SETTINGS]);
    let scan = repo.class("src/B.java", &[&method("run", &[TOTAL, SETTINGS])]).scan_json(&[]);
    assert_eq!(scan.lines(), ["partial B.run 17-27 ~ A.settings 20-30 A.total 5-16"]);
    assert_eq!(
        scan.json()["findings"][0]["matches"][1]["copied_to"],
        serde_json::json!({"start_line": 5, "end_line": 16})
    );
}

#[test]
fn a_method_split_in_two_is_found_only_while_the_original_stays() {
    let whole = method("both", &[SETTINGS, TOTAL]);
    let repo = Repo::with(&[&whole]);
    assert_eq!(
        repo.class("src/B.java", &[SETTINGS, TOTAL]).scan(&[]),
        ["partial B.settings ~ A.both", "partial B.total ~ A.both"]
    );
    assert_eq!(repo.class("src/A.java", &[SMALL]).change(), NOTHING);
}

#[test]
fn initialisers_and_lambdas_in_fields_count_as_code() {
    let statements = body(&method("run", &[RETRY, TOTAL])).to_owned();
    for (member, name) in [
        (format!("static {{\n{statements}}}"), "<clinit>"),
        (format!("{{\n{statements}}}"), "<init>"),
        (format!("private final Supplier<BigDecimal> sum = memoize(() -> {{\n{statements}}});"), "sum"),
        (format!("enum Job {{ NIGHTLY(() -> {{\n{statements}}}), NONE(null) }}"), "NIGHTLY"),
    ] {
        let repo = with_source();
        assert_eq!(
            repo.class("src/B.java", &[&member]).change_lines(),
            [format!("partial B.{name} 16-27 ~ A.both 18-29")]
        );
        assert_eq!(repo.methods("src/B.java"), []);
        assert_eq!(
            repo.class("src/C.java", &[&method("run", &[RETRY, SETTINGS])]).change(),
            [format!("partial C.run ~ B.{name}")]
        );
    }
}

#[test]
fn moving_renaming_or_editing_an_old_copied_block_is_no_finding() {
    let repo = with_source();
    repo.class("src/B.java", &[&method("run", &[SETTINGS, TOTAL]), RETRY]).commit();
    let moved = [method("run", &[SETTINGS]), method("again", &[RETRY, TOTAL_RENAMED])];
    assert_eq!(repo.class("src/B.java", &[&moved[0], &moved[1]]).change(), NOTHING);

    let renamed = |method: &str| method.replace("BigDecimal", "Money").replace("isCancelled", "isVoid");
    repo.class("src/A.java", &[&renamed(&method("both", &[SEARCH, TOTAL]))]);
    assert_eq!(repo.class("src/B.java", &[&moved[0], &renamed(&moved[1])]).change(), NOTHING);
    let extended = method("again", &[RETRY, TOTAL_RENAMED, REACH]);
    assert_eq!(repo.class("src/B.java", &[&moved[0], &renamed(&extended)]).change(), NOTHING);
}

#[test]
fn a_block_that_arrives_in_many_methods_makes_one_finding() {
    let (repo, mut rng) = (with_source(), fastrand::Rng::with_seed(1));
    for file in 0..20 {
        let [before, after] = [(); 2]
            .map(|()| made_up_body(&mut rng).replace('m', &format!("m{file}x")).replace('T', &format!("T{file}x")));
        repo.class(&format!("src/C{file}.java"), &[&format!("void run() {{ {before}\n{} {after} }}", body(TOTAL))]);
    }
    let findings = repo.change();
    assert_eq!((findings.len(), findings[0].matches(".run").count()), (1, 20), "{findings:?}");
}

#[test]
fn a_block_in_a_nested_method_is_told_once() {
    let nested = format!(
        "void start() {{ {} pool.submit(new Runnable() {{\n{} }}); }}",
        body(REACH),
        method("run", &[RETRY, TOTAL])
    );
    assert_eq!(with_source().class("src/B.java", &[&nested]).change().len(), 1);
}

#[test]
fn blocks_obey_the_settings_and_the_marks() {
    let pasted = method("run", &[SETTINGS, TOTAL, RETRY, REACH]);
    let count = |settings: &str, copy: &str| {
        with_source().write("clonebot.toml", settings).class("lib/B.java", &[copy]).scan(&[]).len()
    };
    assert_eq!(count("min-block-tokens = 70", &pasted), 1);
    for settings in [
        "min-block-tokens = 120",
        "rules.partial-clone = false",
        "rules.clone = false",
        "isolated = ['/*']",
        "[[accepted]]\nmethods = ['A.both', 'B.run']",
    ] {
        assert_eq!(count(settings, &pasted), 0, "{settings}");
    }
    let fenced = pasted
        .replace("BigDecimal sum", "/* CPD-OFF */ BigDecimal sum")
        .replace("HALF_EVEN);", "HALF_EVEN); // CPD-ON");
    assert_eq!((count("", &fenced), count("", &format!("// clonebot:ignore\n{pasted}"))), (0, 0));
}

#[test]
fn a_run_of_like_statements_is_no_block_and_costs_no_more_than_its_length() {
    let rows = |count: usize| {
        (0..count).map(|row| format!("registry.bind(\"key{row}\", handlers.get({row}));\n")).collect::<String>()
    };
    let repo = Repo::with(&[&format!("void one() {{ {} {} }}", body(SETTINGS), rows(30))]);
    assert_eq!(
        repo.class("src/B.java", &[&format!("void other() {{ {} }}", rows(20_000).replace("key", "other"))]).change(),
        NOTHING
    );
}
