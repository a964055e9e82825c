//! These tests cover the rules `missed-edit` and `missed-rename`.

use crate::java::*;
use crate::repo::{NOTHING, Repo};

const GUARD: &str = "if (lines == null) return BigDecimal.ZERO;";

/// Returns a repository with `A.total` and its renamed copy `B.amount`.
fn old_clones() -> Repo {
    let repo = Repo::with(&[TOTAL, SETTINGS]);
    repo.class("src/B.java", &[TOTAL_RENAMED, RETRY]).commit();
    repo
}

#[track_caller]
fn edited(method: &str, old: &str, new: &str) -> String {
    assert!(method.contains(old), "{old}");
    method.replace(old, new)
}

#[track_caller]
fn after_editing(old: &str, new: &str) -> Vec<String> {
    old_clones().class("src/A.java", &[&edited(TOTAL, old, new), SETTINGS]).change_lines()
}

#[test]
fn a_fix_in_one_copy_points_at_the_old_code_in_the_other() {
    for (old, new, lines) in [
        ("sum.signum() < 0", "sum.signum() <= 0", "12-12 ~ B.amount 12-12"),
        ("continue;", "break;", "8-8 ~ B.amount 8-8"),
        ("sum.signum() < 0", "sum.signum() < 0 || depth > rate", "12-12 ~ B.amount 12-12"),
        ("HALF_EVEN", "HALF_UP", "16-16 ~ B.amount 16-16"),
        ("setScale(2", "setScale(4", "16-16 ~ B.amount 16-16"),
        ("if (line.isCancelled())", "if (line == null || line.isCancelled())", "7-7 ~ B.amount 7-7"),
        ("sum.add(tax)", "sum.subtract(tax)", "16-16 ~ B.amount 16-16"),
        ("sum.multiply(rate)", "sum.multiply(rate).abs()", "15-15 ~ B.amount 15-15"),
        ("return sum.add(tax)", "return sum.add(rate)", "16-16 ~ B.amount 16-16"),
        (
            "        BigDecimal tax",
            "        if (rate == null) {\n return sum;\n }\n BigDecimal tax",
            "15-16 ~ B.amount 15-15",
        ),
    ] {
        assert_eq!(after_editing(old, new), [format!("missed-edit A.total {lines}")], "{new}");
    }
}

#[test]
fn an_edit_that_changes_no_behaviour_is_not_missed() {
    for (old, new) in [
        ("        BigDecimal tax", "        // By law.\n\n        BigDecimal tax"),
        ("{\n                continue;\n            }", "continue;"),
        ("sum", "subtotal"),
        ("total(", "grandTotal("),
        ("BigDecimal tax", "@SuppressWarnings(\"money\") final var tax"),
        ("RoundingMode.HALF_EVEN", "java.math.RoundingMode.HALF_EVEN"),
        ("BigDecimal.ZERO", "ZERO"),
        ("negative total", "the total is negative"),
        ("        BigDecimal tax", "        log.debug(\"sum {}\", sum);\n        BigDecimal tax"),
        ("setScale(2", "setScale(CENTS"),
        ("setScale(2", "setScale(2L"),
        ("return sum.add(tax).", "BigDecimal gross = sum.add(tax);\n return gross."),
        ("line.price().multiply(BigDecimal.valueOf(line.quantity()))", "priceOf(line)"),
    ] {
        assert_eq!(after_editing(old, new), NOTHING, "{new}");
    }
    let call = "public static BigDecimal total(List<Line> lines, BigDecimal rate) { return B.amount(lines, rate); }";
    assert_eq!(after_editing(TOTAL, call), NOTHING);
}

#[test]
fn other_ways_to_write_the_same_are_not_missed() {
    let method = SEARCH.replace(
        "int low = 0;",
        "int low = 0; mark(\"search started\"); steps++; low = low + skip; if (skip == 0) reset();",
    );
    for (old, new) in [
        ("search started", "search \" + \"started"),
        ("steps++", "++steps"),
        ("= low + skip", "+= skip"),
        ("skip == 0", "0 == skip"),
    ] {
        let repo = Repo::with(&[&method]);
        repo.class("src/B.java", &[&method]).commit();
        assert_eq!(repo.class("src/A.java", &[&edited(&method, old, new)]).change(), NOTHING, "{new}");
    }
}

#[test]
fn a_fix_is_missed_beside_a_new_name_or_exception_and_each_of_two_fixes_is_told() {
    let fixed = edited(TOTAL, "< 0", "<= 0");
    for header in
        ["grandTotal(List<Line> lines, BigDecimal rate)", "total(List<Line> lines, BigDecimal rate) throws IOException"]
    {
        let repo = old_clones();
        repo.class("src/B.java", &[&TOTAL_RENAMED.replace("levy", "duty"), RETRY]);
        repo.class("src/A.java", &[&edited(&fixed, "total(List<Line> lines, BigDecimal rate)", header), SETTINGS]);
        assert_eq!(repo.change().len(), 1, "{header}");
    }
    let repo = old_clones();
    repo.class("src/C.java", &[TOTAL]).commit().class("src/C.java", &[&edited(TOTAL, "< 0", "< 1")]);
    assert_eq!(
        repo.class("src/A.java", &[&fixed, SETTINGS]).change(),
        ["missed-edit A.total ~ B.amount", "missed-edit C.total ~ B.amount"]
    );
}

#[test]
fn a_copy_in_an_anonymous_class_is_named_once() {
    let nested = format!("void register() {{ add(new Pricing() {{\n{TOTAL} }}); }}");
    let repo = Repo::with(&[&nested]);
    repo.class("src/B.java", &[&nested]).commit().class("src/A.java", &[&edited(&nested, "< 0", "<= 0")]);
    assert_eq!(repo.change_lines(), ["missed-edit A.register 13-13 ~ B.register 13-13"]);
}

#[test]
fn a_name_after_a_comparison_is_no_declaration() {
    let compared = |method: &str| method.replace("Math.min(width, limit) > 0", "limit > width");
    let repo = Repo::with(&[&compared(WIDTH)]);
    assert_eq!(
        repo.class("src/B.java", &[&compared(&height_but_once())]).change()[0],
        "missed-rename B.fitHeight ~ A.fitWidth"
    );
}

#[test]
fn renaming_a_method_that_each_copy_has_for_itself_is_not_missed() {
    let (own, helper) =
        (edited(TOTAL, "line.isCancelled()", "isVoid(line)"), "boolean isVoid(Line line) { return false; }");
    let repo = Repo::with(&[&own, helper]);
    repo.class("src/B.java", &[&own, helper]).commit();
    assert_eq!(repo.class("src/A.java", &[&format!("{own}\n{helper}").replace("isVoid", "isNull")]).change(), NOTHING);
}

#[test]
fn an_edit_where_they_differed_or_that_brings_them_closer_is_not_missed() {
    let repo = Repo::with(&[&edited(TOTAL, "setScale(2", "setScale(3")]);
    repo.class("src/B.java", &[&starting_with(GUARD, TOTAL)]).commit();
    assert_eq!(repo.class("src/A.java", &[&edited(TOTAL, "setScale(2", "setScale(4")]).change(), NOTHING);
    assert_eq!(repo.class("src/A.java", &[TOTAL]).change(), NOTHING);
    assert_eq!(repo.class("src/A.java", &[&starting_with(GUARD, TOTAL)]).change(), NOTHING);
}

#[test]
fn only_the_copies_that_did_not_get_the_edit_are_named_and_once() {
    let (repo, fix) = (old_clones(), |method| edited(method, "< 0", "<= 0"));
    repo.class("src/A.java", &[&fix(TOTAL), SETTINGS]).class("src/B.java", &[&fix(TOTAL_RENAMED), RETRY]);
    assert_eq!(repo.change(), NOTHING);
    repo.class("src/C.java", &[&fix(TOTAL)]).commit();
    repo.class("src/A.java", &[TOTAL, SETTINGS]).class("src/B.java", &[TOTAL_RENAMED, RETRY]);
    assert_eq!(repo.change_lines(), ["missed-edit A.total 12-12 ~ C.total 12-12"]);
}

#[test]
fn an_edit_that_leaves_the_method_too_small_to_compare_is_still_missed() {
    let method = "void close(Channel channel) throws IOException {\n if (channel.isOpen()) {\n channel.force(true);\n locks.remove(channel.name()).release();\n channel.close(timeout.toMillis());\n }\n}";
    let repo = Repo::with(&[method]);
    repo.class("src/B.java", &[method]).commit();
    repo.class("src/A.java", &[&edited(method, " channel.force(true);\n", "")]);
    assert_eq!(repo.change_lines(), ["missed-edit A.close 6-6 ~ B.close 6-6"]);
}

#[test]
fn missed_edit_looks_across_accepted_pairs_and_isolated_parts_but_obeys_the_rest() {
    let scan = |settings: &str, [own, other]: [&str; 2]| {
        let repo = Repo::new();
        repo.write("clonebot.toml", settings).class("two/B.java", &[&format!("{other}\n{TOTAL_RENAMED}")]);
        repo.class("one/A.java", &[&format!("{own}\n{TOTAL}")]).commit();
        repo.class("one/A.java", &[&format!("{own}\n{}", starting_with(GUARD, TOTAL))]).scan(&[]).len()
    };
    assert_eq!(scan("isolated = ['/*']\n[[accepted]]\nmethods = ['A.total', 'B.amount']", ["", ""]), 1);
    assert_eq!(scan("rules.clone = false", ["", ""]), 1);
    for settings in ["rules.missed-edit = false", "exclude = ['one']", "exclude = ['two']"] {
        assert_eq!(scan(settings, ["", ""]), 0, "{settings}");
    }
    assert_eq!((scan("", ["// clonebot:ignore", ""]), scan("", ["", "// clonebot:ignore"])), (0, 0));
}

#[test]
fn a_merge_is_not_told_of_an_edit_that_the_other_branch_made() {
    let repo = old_clones();
    repo.git(&["switch", "--create", "fix"]);
    repo.class("src/A.java", &[&starting_with(GUARD, TOTAL), SETTINGS]).commit().git(&["switch", "main"]);
    repo.class("src/C.java", &[SEARCH]).commit().git(&["merge", "--no-commit", "fix"]);
    assert_eq!(repo.scan(&["--staged"]), NOTHING);
}

#[test]
fn a_name_that_a_copy_renames_everywhere_but_once_is_pointed_at() {
    let repo = Repo::with(&[WIDTH]);
    let scan = repo.class("src/B.java", &[&height_but_once()]).scan_json(&[]);
    assert_eq!(
        scan.lines(),
        ["missed-rename B.fitHeight 9-9 ~ A.fitWidth 9-9", "renamed B.fitHeight 4-13 ~ A.fitWidth 4-13"]
    );
    assert_eq!(scan.json()["findings"][0]["fix"], serde_json::json!({"line": 9, "old": "width", "new": "height"}));
    assert!(scan.stderr.contains("1 new clone and 1 missed rename in"), "{}", scan.stderr);

    let count = |settings: &str| repo.write("clonebot.toml", settings).scan(&[]).len();
    assert_eq!(["rules.missed-rename = false", "rules.clone = false"].map(count), [1, 1]);
    assert_eq!(count("[[accepted]]\nmethods = ['A.fitWidth', 'B.fitHeight']"), 0);
}

#[test]
fn a_name_is_missed_in_copies_that_arrive_together_and_in_a_block() {
    let repo = Repo::with(&[SMALL]);
    repo.class("src/B.java", &[&height_but_once()]).class("src/C.java", &[WIDTH]);
    assert_eq!(repo.change_lines()[0], "missed-rename B.fitHeight 9-9 ~ C.fitWidth 9-9");

    let repo = Repo::with(&[WIDTH]);
    repo.class("src/A.java", &[&WIDTH.replace("\n    }", &format!("\n{}}}", body(&height_but_once())))]);
    assert_eq!(repo.change_lines()[0], "missed-rename A.fitWidth 17-17 ~ A.fitWidth 9-9");
}

#[test]
fn a_name_that_stays_for_a_reason_is_not_missed() {
    let all = WIDTH.replace("width", "height");
    let with_field = WIDTH.replace("Math.min(width,", "Math.min(screen.width,");
    for (original, copy) in [
        (WIDTH, all.clone()),
        (WIDTH, all.replacen("height", "width", 3)),
        (&with_field, with_field.replace("width", "size").replace("screen.size", "screen.width")),
    ] {
        assert_eq!(
            Repo::with(&[original]).class("src/B.java", &[&copy]).scan(&[]),
            ["renamed B.fitWidth ~ A.fitWidth"]
        );
    }
}

#[test]
fn both_rules_reach_every_format() {
    let repo = old_clones();
    repo.class("src/C.java", &[WIDTH]).commit().class("src/D.java", &[&height_but_once()]);
    repo.class("src/A.java", &[&edited(TOTAL, "< 0", "<= 0"), SETTINGS]);
    for format in ["text", "json", "github", "sarif", "gitlab", "html"] {
        let report = repo.run(&["scan", "--format", format]).stdout;
        assert!(report.contains("still has the old code") && report.contains("other places where"), "{report}");
    }
    let text = repo.run(&["scan"]).stdout;
    insta::assert_snapshot!("slips", text[..text.find("warning[clone]").unwrap()]);
}

#[test]
fn swapping_the_names_of_two_variables_is_no_edit() {
    let repo = Repo::with(&[SEARCH]);
    repo.class("src/B.java", &[SEARCH]).commit();
    let swapped = SEARCH.replace("low", "#").replace("high", "low").replace('#', "high");
    assert_eq!(repo.class("src/A.java", &[&swapped]).scan(&[]), NOTHING);
}

#[test]
fn an_operator_that_the_copy_lacks_does_not_hide_an_edit() {
    let parity = "    int parity(int count) { return count % 2; }";
    let repo = Repo::with(&[SEARCH, parity]);
    repo.class("src/B.java", &[SEARCH]).commit();
    let edited = SEARCH.replace("return middle;", "return middle % sorted.length;");
    assert_eq!(repo.class("src/A.java", &[&edited, parity]).scan(&[]), ["missed-edit A.search ~ B.search"]);
}
