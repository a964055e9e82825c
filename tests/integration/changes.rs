//! These tests check that a scan reports the duplication that a change creates, and no other.

use crate::java::*;
use crate::repo::{NOTHING, Repo};

/// Returns a repository in which `A.total` and `B.total` are committed.
fn old_clones() -> Repo {
    let repo = Repo::with(&[TOTAL, SETTINGS]);
    repo.class("src/B.java", &[TOTAL, RETRY]).commit();
    repo
}

#[test]
fn exact_renamed_and_edited_copies_are_found() {
    let copies = [
        (TOTAL, "exact B.total ~ A.total"),
        (TOTAL_RENAMED, "renamed B.amount ~ A.total"),
        (TOTAL_EDITED, "edited B.due ~ A.total"),
    ];
    for (copy, finding) in copies {
        let repo = Repo::with(&[SETTINGS, TOTAL, SEARCH]);
        assert_eq!(repo.class("src/B.java", &[RETRY, copy]).change(), [finding]);
    }
}

#[test]
fn unrelated_methods_are_not_findings() {
    assert_eq!(Repo::with(&[TOTAL, SETTINGS]).class("src/B.java", &[RETRY, SEARCH, REACH]).change(), NOTHING);
}

#[test]
fn a_copy_above_its_original_is_the_one_reported() {
    assert_eq!(
        Repo::with(&[TOTAL]).class("src/A.java", &[TOTAL_RENAMED, TOTAL]).change(),
        ["renamed A.amount ~ A.total"]
    );
}

#[test]
fn one_more_copy_of_an_old_clone_is_found() {
    assert_eq!(old_clones().class("src/C.java", &[TOTAL]).change(), ["exact C.total ~ A.total B.total"]);
}

#[test]
fn three_copies_added_together_give_one_finding() {
    let repo = Repo::with(&[SETTINGS]);
    repo.class("src/B.java", &[TOTAL]).class("src/C.java", &[TOTAL]).class("src/D.java", &[TOTAL_EDITED]);
    assert_eq!(repo.change(), ["exact B.total ~ C.total D.due"]);
}

#[test]
fn three_copies_of_an_old_method_give_one_finding_that_names_it_first() {
    let repo = Repo::with(&[TOTAL_EDITED]);
    repo.class("src/B.java", &[TOTAL]).class("src/C.java", &[TOTAL]).class("src/D.java", &[TOTAL]);
    assert_eq!(repo.change(), ["edited B.total ~ A.due C.total D.total"]);
}

#[test]
fn a_family_larger_than_any_list_of_candidates_is_one_finding() {
    let variants: Vec<String> =
        (0..300).map(|n| TOTAL.replace("total(", &format!("total{n}(")).replace("(2,", &format!("({n},"))).collect();
    let repo = Repo::with(&[SETTINGS]);
    let findings = repo.class("src/B.java", &variants.iter().map(String::as_str).collect::<Vec<_>>()).change();
    assert_eq!(findings.len(), 1);
    assert_eq!(findings[0].matches("B.total").count(), 300);
    assert_eq!(repo.class("src/C.java", &[TOTAL_RENAMED]).change().len(), 1, "common as their features now are");
}

#[test]
fn a_moved_file_is_no_finding() {
    assert_eq!(old_clones().remove("src/B.java").class("lib/Moved.java", &[TOTAL, RETRY]).change(), NOTHING);
}

#[test]
fn a_method_moved_between_files_is_no_finding() {
    assert_eq!(old_clones().class("src/B.java", &[RETRY]).class("src/C.java", &[SEARCH, TOTAL]).change(), NOTHING);
}

#[test]
fn a_method_moved_renamed_and_edited_at_once_is_no_finding() {
    assert_eq!(old_clones().class("src/B.java", &[RETRY]).class("src/C.java", &[TOTAL_EDITED]).change(), NOTHING);
}

#[test]
fn a_method_moved_to_two_places_is_one_more_copy() {
    let repo = old_clones();
    repo.class("src/B.java", &[RETRY]).class("src/C.java", &[TOTAL]).class("src/D.java", &[TOTAL]);
    assert_eq!(repo.change(), ["exact D.total ~ A.total C.total"]);
}

#[test]
fn a_renamed_method_is_no_finding() {
    assert_eq!(old_clones().class("src/B.java", &[TOTAL_RENAMED, RETRY]).change(), NOTHING);
}

#[test]
fn reformatting_is_no_finding() {
    let squeezed = TOTAL.split_whitespace().collect::<Vec<_>>().join(" ").replace("(", "\n\t(");
    assert_eq!(old_clones().class("src/B.java", &[RETRY, &squeezed]).change(), NOTHING);
}

#[test]
fn a_comment_or_statement_added_to_an_old_clone_is_no_new_clone() {
    for (addition, findings) in [
        ("// Checked by accounting.", &[][..]),
        ("Objects.requireNonNull(lines, \"lines\");", &["missed-edit B.total ~ A.total"]),
    ] {
        let edited = starting_with(addition, TOTAL);
        let repo = old_clones();
        assert_eq!(repo.class("src/B.java", &[&edited, RETRY]).change(), findings);
        assert_eq!(repo.class("src/A.java", &[&edited, SETTINGS]).change(), NOTHING, "nor is making them equal again");
    }
}

#[test]
fn extracting_a_method_from_code_that_is_then_gone_is_no_finding() {
    let caller = "    public static BigDecimal total(List<Line> lines, BigDecimal rate) {\n        return amount(lines, rate);\n    }";
    assert_eq!(
        old_clones().class("src/B.java", &[caller, RETRY]).class("src/C.java", &[TOTAL_RENAMED]).change(),
        NOTHING
    );
}

#[test]
fn extracting_one_half_of_a_long_method_is_no_finding() {
    let repo = Repo::with(&[TOTAL]);
    repo.class("src/B.java", &[&format!("void both() {{ {} {} }}", body(SETTINGS), body(TOTAL))]).commit();
    let shortened = format!("void both() {{ {} amount(lines, rate); }}", body(SETTINGS));
    assert_eq!(repo.class("src/B.java", &[&shortened, TOTAL_RENAMED]).change(), NOTHING);
}

#[test]
fn pasting_over_an_existing_method_is_found() {
    for former in ["{ return null; }", &SETTINGS[SETTINGS.find('{').unwrap()..]] {
        let repo = Repo::with(&[TOTAL]);
        repo.class("src/B.java", &[&format!("BigDecimal total(List<Line> lines, BigDecimal rate) {former}")]).commit();
        assert_eq!(repo.class("src/B.java", &[TOTAL]).change(), ["exact B.total ~ A.total"]);
    }
}

#[test]
fn filling_two_stubs_with_the_same_code_is_found() {
    let stub = "BigDecimal total(List<Line> lines, BigDecimal rate) { return null; }";
    let repo = Repo::with(&[stub]);
    repo.class("src/B.java", &[stub]).commit();
    assert_eq!(repo.class("src/A.java", &[TOTAL]).class("src/B.java", &[TOTAL]).change(), ["exact A.total ~ B.total"]);
}

#[test]
fn the_copy_is_blamed_when_its_original_is_edited_too() {
    let repo = Repo::with(&[TOTAL]);
    repo.class("src/A.java", &[&starting_with("check(lines);", TOTAL)]).class("src/B.java", &[TOTAL]);
    assert_eq!(repo.change(), ["edited B.total ~ A.total"]);
}

#[test]
fn only_the_outermost_match_is_reported() {
    let outer = format!("Object make() {{ prepare(); return new Pricer() {{ {TOTAL} }}; }}");
    let repo = Repo::with(&[SETTINGS]);
    assert_eq!(repo.class("src/A.java", &[&outer]).change(), NOTHING, "a method is no copy of one inside it");
    assert_eq!(repo.class("src/B.java", &[&outer]).change(), ["exact B.make ~ A.make"]);
}

#[test]
fn a_copy_inside_an_anonymous_class_is_found() {
    let field = format!("Pricer pricer = new Pricer() {{ {TOTAL} }};");
    assert_eq!(Repo::with(&[TOTAL]).class("src/B.java", &[&field]).change(), ["exact B.total ~ A.total"]);
}

#[test]
fn staged_reads_the_staged_text_and_not_the_work_tree() {
    let repo = Repo::with(&[TOTAL, SETTINGS]);
    repo.class("src/B.java", &[TOTAL]).git(&["add", "--all"]);
    repo.class("src/B.java", &[SETTINGS]).class("src/Untracked.java", &[RETRY]).class("src/A.java", &[SETTINGS]);
    assert_eq!(repo.scan(&["--staged"]), ["exact B.total ~ A.total"]);
    assert_eq!(repo.scan(&[]), ["exact B.settings ~ A.settings"]);
}

#[test]
fn since_starts_at_the_merge_base_and_reads_the_head_given() {
    let repo = Repo::with(&[TOTAL, SETTINGS]);
    repo.git(&["switch", "--create", "topic"]);
    repo.class("src/B.java", &[TOTAL]).commit();
    repo.git(&["switch", "main"]);
    repo.class("src/C.java", &[SETTINGS]).commit();
    assert_eq!(repo.scan(&["--since", "main", "--head", "topic"]), ["exact B.total ~ A.total"]);
    assert_eq!(repo.scan(&["--since", "topic"]), ["exact C.settings ~ A.settings"]);
}

#[test]
fn a_copy_that_a_later_commit_removed_is_no_finding() {
    let repo = Repo::with(&[TOTAL]);
    repo.class("src/B.java", &[TOTAL]).commit().class("src/B.java", &[RETRY]).commit();
    assert_eq!(repo.scan(&["--since", "HEAD~2"]), NOTHING);
}

#[test]
fn all_reports_old_clones_with_the_most_duplicated_code_first() {
    let repo = Repo::with(&[TOTAL, SEARCH, RETRY]);
    repo.class("lib/B.java", &[TOTAL, SEARCH]).class("lib/C.java", &[SEARCH]).commit().class("new/D.java", &[RETRY]);
    let all = ["exact B.search ~ C.search A.search", "exact B.total ~ A.total", "exact D.retry ~ A.retry"];
    assert_eq!(repo.scan(&["--all"]), all);
    assert_eq!(repo.scan(&["--all", "new"]), ["exact D.retry ~ A.retry"]);
    assert_eq!(repo.scan(&["--all", "lib/C.java"]), ["exact C.search ~ B.search A.search"]);
}

#[test]
fn one_statement_added_to_small_old_clones_is_no_finding() {
    let small = "@Override @Restricted(NoExternalUse.class) public Object target() {\n if (!SKIP) { Jenkins.get().check(READ); } return this; }";
    let traced = starting_with("Tracing.enter(getClass(), \"x\", Thread.currentThread());", small);
    let repo = Repo::with(&[small]);
    repo.class("src/B.java", &[small]).commit();
    assert_eq!(repo.class("src/A.java", &[&traced]).class("src/B.java", &[&traced]).change(), NOTHING);
}

#[test]
fn code_extracted_from_an_initialiser_or_a_lambda_is_no_finding() {
    for holder in ["static { BODY }", "Pricer pricer = (lines, rate) -> { BODY };"] {
        let repo = Repo::with(&[TOTAL]);
        repo.class("src/B.java", &[&holder.replace("BODY", body(TOTAL))]).commit();
        assert_eq!(
            repo.class("src/B.java", &[&holder.replace("BODY", "total(lines, rate);"), TOTAL]).change(),
            NOTHING,
            "{holder}"
        );
    }
}

#[test]
fn a_lambda_may_become_a_class_and_that_class_may_move_out_once() {
    let repo = Repo::with(&[TOTAL]);
    repo.class("src/B.java", &[&format!("void go() {{ run((lines, rate) -> {{ {} }}); }}", body(TOTAL))]).commit();
    assert_eq!(
        repo.class("src/B.java", &[&format!("void go() {{ run(new Pricer() {{ {TOTAL} }}); }}")]).change(),
        NOTHING
    );
    repo.class("src/B.java", &["void go() { run(new C()); }"]).class("src/C.java", &[TOTAL]);
    assert_eq!(repo.scan(&[]), NOTHING);
    assert_eq!(repo.class("src/D.java", &[TOTAL]).scan(&[]), ["exact D.total ~ A.total C.total"]);
}

#[test]
fn a_method_moved_out_of_a_test_is_no_finding() {
    let repo = Repo::with(&[TOTAL]);
    repo.class("test/T.java", &[TOTAL, RETRY]).commit();
    assert_eq!(repo.class("test/T.java", &[RETRY]).class("src/B.java", &[TOTAL]).change(), NOTHING);
}

#[test]
fn an_old_clone_renamed_together_with_all_it_calls_is_no_finding() {
    let renamed = starting_with(
        "check();",
        &TOTAL_RENAMED.replace("BigDecimal", "Money").replace("add(", "plus(").replace("Line", "Row"),
    );
    assert_eq!(
        old_clones().class("src/A.java", &[&renamed, SETTINGS]).class("src/B.java", &[&renamed, RETRY]).change(),
        NOTHING
    );
}
