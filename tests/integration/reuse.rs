//! These tests cover `clonebot reuse`, and training and measuring on labelled files.

use fastrand::Rng;
use serde_json::json;

use crate::java::*;
use crate::repo::{NOTHING, Repo, Run, items, text};

fn pairs(run: &Run) -> Vec<String> {
    let mut pairs: Vec<_> =
        items(&run.json()["pairs"]).iter().map(|pair| format!("{} ~ {}", text(&pair["a"]), text(&pair["b"]))).collect();
    assert_eq!(run.code, i32::from(!pairs.is_empty()));
    pairs.sort();
    pairs
}

fn reuse(folder: &Repo, arguments: &[&str]) -> Vec<String> {
    pairs(&folder.run(&[&["reuse", ".", "--format=json"], arguments].concat()))
}

fn five_unrelated() -> Repo {
    let folder = Repo::plain();
    for (name, method) in ["A", "B", "C", "D", "E"].into_iter().zip([TOTAL, SETTINGS, RETRY, SEARCH, REACH]) {
        folder.class(&format!("{name}.java"), &[method]);
    }
    folder
}

const SIEVE: &str = "#include <stdio.h>\n#define LIMIT 1000\nstatic char seen[LIMIT];\nint count_primes(int most) {\n  int found = 0;\n  for (int n = 2; n < most; n++) {\n    if (seen[n]) continue;\n    found++;\n    for (long k = 1L * n * n; k < most; k += n) seen[k] = 1;\n  }\n  return found;\n}\nint main(void) {\n  printf(\"%d\\n\", count_primes(LIMIT));\n  return 0;\n}\n";

#[test]
fn among_five_files_it_finds_nothing_or_one_pair_or_a_whole_group() {
    let folder = five_unrelated();
    assert_eq!(reuse(&folder, &[]), NOTHING);
    assert_eq!(reuse(folder.class("E.java", &[TOTAL_RENAMED]), &[]), ["A.java ~ E.java"]);
    folder.class("C.java", &[&starting_with("check(lines);", TOTAL)]).class("D.java", &[TOTAL, SMALL]);
    assert_eq!(reuse(&folder, &[]).len(), 6);
    let shown = folder.run(&["reuse", "."]);
    assert!(
        shown.stdout.starts_with("group 1: 4 files")
            && shown.stderr.contains("6 re-used pairs in 1 group among 5 files")
    );
}

#[test]
fn c_is_compared_with_c_whatever_its_names_comments_and_includes() {
    let folder = five_unrelated();
    let disguised = SIEVE
        .replace("seen", "crossed")
        .replace("found", "total")
        .replace("stdio.h", "cstdio")
        .replace(";\n", "; /* mine */\r\n");
    folder
        .write("ann/sieve.c", SIEVE)
        .write("bob/primes.CPP", disguised)
        .write("cy/Sieve.java", SIEVE)
        .write("notes.txt", SIEVE);
    assert_eq!(reuse(&folder, &[]), ["ann/sieve.c ~ bob/primes.CPP"]);
    assert!(reuse(&folder, &["--language=c"]).contains(&"ann/sieve.c ~ notes.txt".into()));
}

#[test]
fn starter_code_does_not_count() {
    let folder = Repo::plain();
    folder.class("starter/Main.java", &[SETTINGS, RETRY]).class("idle/Main.java", &[SETTINGS, RETRY]);
    for (name, own) in [("ann", TOTAL), ("bob", SEARCH), ("cy", TOTAL_RENAMED)] {
        folder.class(&format!("{name}/Main.java"), &[SETTINGS, own, RETRY]);
    }
    assert!(reuse(&folder, &[]).contains(&"idle/Main.java ~ starter/Main.java".into()));
    let run = folder.run(&["reuse", ".", "--template=starter", "--format=json"]);
    assert_eq!(pairs(&run), ["ann/Main.java ~ cy/Main.java"]);
    assert!(run.stderr.contains("among 3 files. Not compared: 1 file with too little code."), "{}", run.stderr);
}

#[test]
fn what_most_of_a_collection_shares_is_a_template_but_the_same_file_never_is() {
    let (folder, mut rng) = (Repo::plain(), Rng::with_seed(1));
    for file in 0..100 {
        folder.class(&format!("S{file}.java"), &[SETTINGS, RETRY, REACH, &program(&mut rng, file)]);
        folder.write(format!("same/{file}.java"), class("Same", &[SEARCH]));
    }
    let found = reuse(&folder, &[]);
    // The first 32 files are all paired with each other, and each of the rest is paired with the first.
    assert_eq!((found.len(), found.iter().all(|pair| pair.matches("same/").count() == 2)), (32 * 31 / 2 + 68, true));
}

#[test]
fn a_whole_class_that_copies_one_file_is_found() {
    let whole = class("Main", &[TOTAL, SETTINGS, RETRY, SEARCH]);
    let disguises: [&dyn Fn(usize) -> String; 2] =
        [&|student| whole.replace("long pause", &format!("greet(\"student {student}\"); long pause")), &|student| {
            ["sum", "row", "pause", "low", "found"]
                .iter()
                .fold(whole.clone(), |text, name| text.replace(name, &format!("{name}{student}")))
        }];
    for (disguise, students) in disguises.into_iter().flat_map(|disguise| [(disguise, 6), (disguise, 30)]) {
        let folder = Repo::plain();
        for student in 0..students {
            folder.write(format!("{student}.java"), disguise(student));
        }
        assert_eq!(reuse(&folder, &[]).len(), students * (students - 1) / 2);
    }
}

#[test]
fn each_of_the_papers_methods_can_be_chosen() {
    let folder = five_unrelated();
    folder.class("F.java", &[TOTAL]);
    for method in ["lexical", "weighted", "tree", "baseline"] {
        assert_eq!(reuse(&folder, &["--method", method]), ["A.java ~ F.java"], "{method}");
    }
    folder.class("F.java", &[TOTAL_RENAMED]);
    assert_eq!([reuse(&folder, &["--method=lexical"]).len(), reuse(&folder, &["--method=baseline"]).len()], [1, 0]);
}

#[cfg(unix)]
#[test]
fn names_stay_text_in_every_format_and_a_bad_file_stops_nothing() {
    let folder = Repo::plain();
    folder.write("=1+1,\"x\".c", SIEVE).write("<i>\n.c", SIEVE).write("broken.c", [0; 9]);
    let run = |format: &str| folder.run(&["reuse", ".", "--format", format]);
    assert_eq!(
        run("csv").stdout,
        "a,b,group,score,lexical,types_max,types_average,names_max,names_average,stylistic\n./<i>\\n.c,\"./=1+1,\"\"x\"\".c\",1,1,1,1,0.75,1,0.5,1\n"
    );
    assert!(run("text").stdout.contains("<i>\\n.c ~ ") && !run("html").stdout.contains("<i>\\n"));
    assert_eq!(run("json").json()["skipped"], json!([{"path": "broken.c", "reason": "binary, not source code"}]));
}

#[test]
#[ignore = "needs CHROMIUM"]
fn the_page_shows_two_files_side_by_side() {
    let folder = five_unrelated();
    let page = folder.class("F.java", &[TOTAL_RENAMED]).run(&["reuse", ".", "--format=html"]).stdout;
    let script = "findings[0].open = true; await new Promise((done) => setTimeout(done, 100));
        return [byId('share').textContent, ...[...document.querySelectorAll('.sides section')].map((side) => side.querySelectorAll('mark')[1].textContent)];";
    assert_eq!(crate::html::in_browser(&folder, &page, script), json!(["33.3%", "total", "amount"]));
}

#[test]
fn bad_arguments_are_named() {
    let folder = five_unrelated();
    let run = |arguments: &[&str]| folder.write("empty/notes.txt", "").run(&[&["reuse"], arguments].concat());
    run(&["absent"]).assert_fails_with(&["cannot open absent"]);
    run(&["A.java"]).assert_fails_with(&["is a file"]);
    run(&["empty"]).assert_fails_with(&["no Java, C or C++ files", "--language"]);
    run(&[".", "--template=."]).assert_fails_with(&["holds all the files"]);
    run(&[".", "--template=A.java", "--method=tree"]).assert_fails_with(&["template"]);
    run(&[".", "--model", concat!(env!("CARGO_MANIFEST_DIR"), "/model/default.model")])
        .assert_fails_with(&["judges methods"]);
}

/// Returns a program that has names of its own.
fn program(rng: &mut Rng, number: usize) -> String {
    let bodies: String = (0..3).map(|_| made_up_body(rng)).collect();
    format!("void run() {{ {} }}", bodies.replace('v', &format!("v{number}_")))
}

#[test]
fn a_judge_is_trained_on_labelled_files_and_measured_on_others() {
    let (folder, mut rng) = (Repo::plain(), Rng::with_seed(1));
    for set in ["training", "test"] {
        let (mut files, mut table) = (String::new(), String::from("a\tb\tlabel\n"));
        for number in 0..60 {
            let code = class("A", &[&program(&mut rng, number)]);
            files += &format!("{}\n", json!({"id": format!("{number}.java"), "code": code}));
            if number < 10 {
                let copy = code.replace("run() {", &format!("run() {{ {}", made_up_body(&mut rng)));
                files += &format!("{}\n", json!({"id": format!("copy{number}"), "language": "java", "code": copy}));
                table += &format!("{number}.java\tcopy{number}\t1\n");
            }
        }
        folder.write(format!("{set}/files.jsonl"), files).write(format!("{set}/pairs.tsv"), table);
    }
    assert_eq!(folder.run(&["train", "training", "--output=own.model"]).code, 0);
    let report = folder.run(&["eval", "test", "--model=own.model", "--format=json"]).json();
    let measured = &report["collections"][0];
    for method in ["relative", "tree"] {
        assert!(measured["methods"][method]["f"].as_f64() > Some(0.9), "{}", measured["methods"]);
    }
    let lowest = &measured["sweeps"]["stylistic"][0];
    assert_eq!((&lowest["found"], &lowest["false_alarms"]), (&json!(10), &json!(70 * 69 / 2 - 10)));
    assert!(folder.run(&["eval", "test"]).stdout.starts_with("Java: precision, recall, F"));
    folder.run(&["scan", "--all", "--model=own.model"]).assert_fails_with(&["whole files"]);
    folder.run(&["train", "training", "."]).assert_fails_with(&["whole files"]);
}

/// The fixture is a file as it was released, and it must never be generated again.
#[test]
fn a_judge_of_format_1_opens_and_judges_as_it_did() {
    let fixture = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/reuse-1.model");
    let folder = five_unrelated();
    let run = folder.class("F.java", &[&starting_with("check(lines);", TOTAL_RENAMED)]).run(&[
        "reuse",
        ".",
        "--format=json",
        "--model",
        fixture,
    ]);
    assert_eq!(run.json()["pairs"][0]["score"], 0.8913);
}
