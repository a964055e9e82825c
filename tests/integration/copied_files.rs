//! These tests cover the rule `copied-file`.

use crate::java::*;
use crate::repo::{NOTHING, Repo};

const METHODS: [&str; 4] = [TOTAL, SETTINGS, RETRY, SEARCH];

#[test]
fn a_copied_class_makes_one_finding_that_names_its_source() {
    for (first, kind) in [(TOTAL, "exact"), (TOTAL_RENAMED, "renamed"), (TOTAL_EDITED, "edited")] {
        let repo = Repo::with(&METHODS);
        let report = repo.class("src/B.java", &[first, SETTINGS, RETRY, SEARCH]).scan_json(&[]).json();
        assert_eq!(
            report["findings"][0]["message"],
            format!(
                "the new file `B` is {} {kind} copy of `A`, and has 4 of its methods",
                if kind == "renamed" { "a" } else { "an" }
            )
        );
        assert_eq!(repo.change(), ["copied-file B.B ~ A.A"]);
    }
}

#[test]
fn a_clone_from_elsewhere_stays_a_finding_and_a_second_new_copy_is_named() {
    let repo = Repo::with(&METHODS);
    repo.class("src/Z.java", &[REACH])
        .commit()
        .class("src/B.java", &[&METHODS[..], &[REACH]].concat())
        .class("src/C.java", &METHODS);
    assert_eq!(repo.change(), ["copied-file B.B ~ A.A C.C", "exact B.reach ~ Z.reach"]);
}

#[test]
fn a_further_copy_of_one_of_its_methods_keeps_its_own_finding_whatever_the_files_are_called() {
    for (file, other) in [("G", "S"), ("Z", "S")] {
        let repo = Repo::with(&METHODS);
        repo.class(&format!("src/{file}.java"), &METHODS).class(&format!("src/{other}.java"), &[RETRY]);
        assert_eq!(repo.change(), [format!("copied-file {file}.{file} ~ A.A"), "exact S.retry ~ A.retry".into()]);
    }
}

#[test]
fn a_moved_file_gives_none() {
    let repo = Repo::with(&METHODS);
    assert_eq!(
        repo.remove("src/A.java").class("lib/B.java", &[TOTAL_RENAMED, SETTINGS, RETRY, SEARCH]).change(),
        NOTHING
    );
}

#[test]
fn two_methods_or_an_old_file_or_a_file_that_is_mostly_its_own_give_plain_clones() {
    let rules = |repo: &Repo| {
        repo.change().iter().map(|finding| finding.split(' ').next().unwrap().to_owned()).collect::<Vec<_>>()
    };
    assert_eq!(rules(Repo::with(&METHODS).class("src/B.java", &METHODS[..2])), ["exact"; 2]);
    assert_eq!(
        rules(Repo::with(&METHODS).class("src/B.java", &[SMALL]).commit().class("src/B.java", &METHODS)),
        ["exact"; 4]
    );
    let mut rng = fastrand::Rng::with_seed(1);
    let own: String =
        (0..60).map(|number| format!("@Deprecated void own{number}() {{ {} }}\n", made_up_body(&mut rng))).collect();
    assert_eq!(rules(Repo::with(&METHODS).class("src/B.java", &[TOTAL, SETTINGS, RETRY, &own])), ["exact"; 3]);
}

#[test]
fn it_obeys_its_switch_and_its_own_acceptance_and_reaches_every_format() {
    let repo = Repo::with(&METHODS);
    let report = repo.class("src/B.java", &METHODS).scan_json(&[]).json();
    for format in ["text", "github", "sarif", "gitlab", "html"] {
        assert!(repo.run(&["scan", "--format", format]).stdout.contains("and has 4 of its methods"), "{format}");
    }
    let count = |settings: &str| repo.write("clonebot.toml", settings).scan(&[]).len();
    assert_eq!(
        ["rules.copied-file = false", "rules.clone = false", report["findings"][0]["accept"].as_str().unwrap()]
            .map(count),
        [4, 1, 0]
    );
}
