//! These are seeded property tests. A failure names its seed or its input.

use clonebot::lang::{Code, JAVA, ParsedFile};
use clonebot::model::{Model, Sketch};
use fastrand::Rng;

use crate::hostile::model::sketch;
use crate::hostile::source;
use crate::java::*;
use crate::repo::Repo;

/// Returns real methods, cut up and mixed with text that confuses a lexer or a method finder.
fn wreck(rng: &mut Rng) -> String {
    const DEBRIS: [&str; 36] = [
        "{",
        "}",
        "(",
        ")",
        ";",
        ",",
        "\"",
        "'",
        "\"\"\"",
        "/*",
        "*/",
        "//",
        "\\u",
        "\\u007B",
        "\\uD83D",
        "\\",
        "@",
        "@A(",
        "é",
        "\r",
        "\n=======",
        " new A",
        " class A ",
        " enum E {",
        " record R(",
        " public ",
        " default ",
        "<",
        " void f() {",
        " @Deprecated ",
        "/* CPD-OFF */",
        "/* clonebot:ignore */",
        " switch ",
        " return ",
        "=",
        " this.",
    ];
    let mut text = String::new();
    for _ in 0..rng.usize(..40) {
        let method = rng.choice(ALL).unwrap();
        let start = if rng.bool() { 0 } else { rng.usize(..method.len()) };
        text += if rng.u8(..4) == 0 {
            &method[start..rng.usize(start..=method.len())]
        } else {
            rng.choice(DEBRIS).unwrap()
        };
    }
    text
}

#[test]
fn no_text_panics_and_all_spans_stay_in_order() {
    (0..5000).for_each(|seed| source::check(&wreck(&mut Rng::with_seed(seed))));
}

#[test]
fn a_score_is_a_probability_and_the_same_in_both_orders() {
    let model = Model::embedded().unwrap();
    let files: Vec<ParsedFile> = (0..25).map(|seed| JAVA.parse(wreck(&mut Rng::with_seed(seed)))).collect();
    let codes = files.iter().flat_map(|file| file.methods().iter().map(|method| Code::of(file, method)));
    let sketches: Vec<Sketch> = codes.map(|code| sketch(&code)).collect();
    let pairs: Vec<_> = sketches.iter().flat_map(|a| sketches.iter().map(move |b| (a, b))).collect();
    let swapped: Vec<_> = pairs.iter().map(|&(a, b)| (b, a)).collect();
    let scores = model.score(&pairs).unwrap();
    assert!(scores.len() > 100 && scores.iter().all(|score| (0.0..=1.0).contains(&score.best())));
    assert_eq!(model.score(&swapped).unwrap(), scores);
}

#[test]
fn layout_and_comments_never_change_a_finding() {
    let repo = Repo::with(&[TOTAL, SETTINGS, SEARCH]);
    let source = class("B", &[TOTAL_EDITED, RETRY, SETTINGS]);
    let verdicts = |source: &str| {
        let scan = repo.write("src/B.java", source).scan_json(&[]);
        let scores: Vec<String> = scan
            .stdout
            .lines()
            .filter(|line| line.contains("\"score\"") || line.contains("\"id\""))
            .map(Into::into)
            .collect();
        (scan.findings(), scores)
    };
    let expected = verdicts(&source);
    assert_eq!(expected.0.len(), 2);
    for seed in 0..10 {
        let mut rng = Rng::with_seed(seed);
        let gaps = [" ", "\n", "\r\n\t", " /* } \" */ ", " // { '\n"];
        let laid_out: String = JAVA
            .tokenize(&source)
            .iter()
            .flat_map(|token| [&source[token.span()], rng.choice(gaps).unwrap()])
            .collect();
        assert_eq!(verdicts(&laid_out), expected, "seed {seed}");
    }
}

#[test]
fn after_any_history_a_warm_scan_equals_a_cold_one() {
    for seed in 0..3 {
        let mut rng = Rng::with_seed(seed);
        let repo = Repo::with(&[TOTAL]);
        let mut commits = vec![repo.git(&["rev-parse", "HEAD"])];
        let mut findings = 0;
        for step in 0..25 {
            let path = format!("src/{}/{}.java", rng.choice(["a", "b"]).unwrap(), rng.char('A'..='C'));
            match rng.u8(..7) {
                0 => drop(repo.git(&["reset", "--hard", rng.choice(&commits).unwrap()])),
                1 => drop(repo.git(&["rm", "--force", "--ignore-unmatch", &path])),
                2 => {
                    drop(repo.git(&["checkout", "--force", "-B", &format!("at{step}"), rng.choice(&commits).unwrap()]))
                }
                _ => drop(repo.class(&path, &rng.choose_multiple(ALL, 3))),
            }
            if rng.u8(..4) > 0 {
                commits.push(repo.commit().git(&["rev-parse", "HEAD"]));
            }
            let since = format!("--since={}", rng.choice(&commits).unwrap());
            let mode = rng.choice([vec![], vec!["--all"], vec!["--staged"], vec![since.as_str()]]).unwrap();
            let warm = repo.scan_json(&mode);
            let cold = repo.scan_json(&[&mode[..], &["--index-dir", &repo.outside(&format!("cold{step}"))]].concat());
            assert_eq!((&warm.stdout, &warm.stderr), (&cold.stdout, &cold.stderr), "seed {seed}, step {step}");
            findings += warm.findings().len();
        }
        assert!(findings > 0, "seed {seed} tested nothing");
    }
}
