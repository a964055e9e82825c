//! These tests run `train`, `eval` and `experiment` on labelled pairs in a folder of their own.

use fastrand::Rng;
use serde_json::json;

use crate::java::*;
use crate::repo::{NOTHING, Repo, items};

/// Two methods and their `type`. Only the type "false" has the label 0.
type Labelled = (String, String, &'static str);

pub fn write_set(folder: &Repo, name: &str, pairs: &[Labelled]) {
    let (mut methods, mut table) = (String::new(), String::from("a\tb\tlabel\ttype\n"));
    for ((a, b, kind), id) in pairs.iter().zip((0..).step_by(2)) {
        methods += &format!("{}\n{}\n", json!({"id": id, "code": a}), json!({"id": id + 1, "code": b}));
        table += &format!("{id}\t{}\t{}\t{kind}\n", id + 1, u8::from(*kind != "false"));
    }
    folder.write(format!("{name}/methods.jsonl"), methods).write(format!("{name}/pairs.tsv"), table);
}

fn method(rng: &mut Rng) -> String {
    format!("void job() {{ {} }}", made_up_body(rng))
}

/// Returns `count` copies and as many false pairs. As in BigCloneBench, all false pairs have the same first method.
pub fn copies_and_strangers(count: usize) -> Vec<Labelled> {
    let mut rng = Rng::with_seed(1);
    let pairs = (0..count).flat_map(|_| {
        let copied = method(&mut rng);
        [(copied.clone(), copied, "T1"), (SEARCH.to_owned(), method(&mut rng), "false")]
    });
    pairs.collect()
}

#[test]
fn a_lenet_learns_labelled_pairs_and_judges_a_scan() {
    let folder = Repo::plain();
    write_set(&folder, "set", &copies_and_strangers(200));
    let training = folder.run(&["train", "set", "--arch=lenet", "--learning-rate=0.001", "--plots=plots"]);
    assert!(training.stdout.contains("kept") && training.stdout.contains("threshold 0.50"), "{}", training.stderr);
    for (plot, axis) in [("loss", "cross-entropy"), ("precision-recall", "precision")] {
        let svg = std::fs::read_to_string(folder.root.join(format!("plots/{plot}.svg"))).unwrap();
        assert!(svg.starts_with("<svg") && svg.contains(axis) && svg.contains("held out"), "{svg}");
    }
    let report = folder.run(&["eval", "set", "--model=clonebot.model", "--format=json"]).json();
    assert!(report["sets"][0]["total"]["accuracy"].as_f64() > Some(0.97), "{report}");

    // The network has learnt that one method, just as the paper's network learns those of its benchmark.
    let (repo, copied) = (Repo::new(), method(&mut Rng::with_seed(2)));
    repo.write("own.model", std::fs::read(folder.root.join("clonebot.model")).unwrap());
    repo.write("clonebot.toml", "model = 'own.model'").class("src/A.java", &[&copied, SEARCH]).commit();
    assert_eq!(repo.class("src/B.java", &[&copied, SEARCH]).change(), ["exact B.job ~ A.job"]);
}

/// In this test, the team does not care about copies that have other called names and type names.
#[test]
fn a_model_tuned_on_a_teams_labels_follows_them_and_forgets_nothing_else() {
    let ported = |method: &str| method.replace('T', "Other").replace(".m", ".do").replace(" m", " do");
    let mut rng = Rng::with_seed(3);
    let pairs = (0..150).flat_map(|_| {
        let (copied, other) = (method(&mut rng), method(&mut rng));
        [(copied.replace('v', "w").replace("woid", "void"), copied, "T2"), (ported(&other), other, "false")]
    });
    let folder = Repo::plain();
    write_set(&folder, "set", &pairs.collect::<Vec<_>>());
    let model = folder.outside("tuned.model");
    let training = folder.run(&["train", "set", "--fine-tune", "--output", &model]);
    assert!(training.stdout.contains("threshold 0.90"), "{}{}", training.stdout, training.stderr);

    let unseen = method(&mut rng);
    let repo = Repo::with(&[&unseen, TOTAL]);
    repo.write("clonebot.toml", "sensitivity = 'high'").class("src/B.java", &[&ported(&unseen)]);
    assert_eq!(repo.scan(&[]), ["renamed B.job ~ A.job"]);
    assert_eq!(repo.scan(&["--model", &model]), NOTHING);
    assert_eq!(repo.class("src/B.java", &[TOTAL_EDITED]).scan(&["--model", &model]), ["edited B.due ~ A.total"]);
}

fn with_five_pairs() -> Repo {
    let pairs = [
        (TOTAL, TOTAL_RENAMED, "T2"),
        (TOTAL, TOTAL_EDITED, "T3"),
        (SEARCH, RETRY, "T3"),
        (body(SETTINGS), body(SETTINGS), "false"),
        (TOTAL, REACH, "false"),
    ];
    let folder = Repo::plain();
    write_set(&folder, "set", &pairs.map(|(a, b, kind)| (a.to_owned(), b.to_owned(), kind)));
    folder
}

#[test]
fn eval_prints_a_table() {
    assert_eq!(
        with_five_pairs().run(&["eval", "set"]).stdout,
        "\
set    clones  others  recall  false alarms  precision  accuracy     F
T2          1       0   100.0             -
T3          2       0    50.0             -
false       0       2       -          50.0
all         3       2    66.7          50.0       66.7      60.0  66.7

Percentages, at the threshold 0.90.
"
    );
}

#[test]
fn a_set_is_read_as_people_save_it_and_a_fault_in_it_is_named() {
    let folder = with_five_pairs();
    let eval = || folder.run(&["eval", "set", "--format=json"]);
    let clean = eval().json();
    let read = |name: &str| std::fs::read_to_string(folder.root.join("set").join(name)).unwrap();
    let (table, methods) = (read("pairs.tsv"), read("methods.jsonl"));
    let saved = format!("\u{FEFF}{}\t\t\t\n", table.replace("label", " Label")).replace('\n', "\r\n");
    folder.write("set/pairs.tsv", saved.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>());
    let packed =
        liblzma::encode_all(format!("\u{FEFF}{methods}\n{methods}").replace('\n', "\r\n").as_bytes(), 1).unwrap();
    folder.remove("set/methods.jsonl").write("set/methods.jsonl.xz", &packed);
    assert_eq!(eval().json(), clean);

    for (table, cause) in [
        ("a\tb\tlabel\n0\t77\t1\n", "line 2: methods.jsonl has no entry with the id `77`"),
        ("a\tb\tlabel\n0\t1\t1\n0\t2\tmaybe\n", "line 3: `label` must be 1 or 0"),
        ("a\tb\tlabel\tnote\n0\t1\t1\t\"alike\n2\t3\t1\tso\n", "line 2 opens a quote"),
        ("a,b,label\n0,1,1\n", "tab-separated"),
    ] {
        folder.write("set/pairs.tsv", table);
        eval().assert_fails_with(&["pairs.tsv", cause]);
    }
    folder.write("set/methods.jsonl.xz", &packed[..packed.len() / 2]);
    eval().assert_fails_with(&["cannot read", "methods.jsonl.xz"]);
    folder.write("set/methods.jsonl", "\n{\"id\": 1}\n");
    eval().assert_fails_with(&["line 2", "`code`"]);
}

#[test]
fn the_experiment_shows_that_the_lenet_learns_which_methods_are_in_false_pairs() {
    let mut rng = Rng::with_seed(4);
    let exemplars = [SEARCH, RETRY, REACH, SETTINGS, TOTAL, TOTAL_EDITED];
    let mut pairs = Vec::new();
    for round in 0..60 {
        for kind in ["T1", "T2", "VST3", "ST3", "MT3", "WT3/4"] {
            let copied = method(&mut rng);
            pairs.push((copied.clone(), copied, kind));
        }
        pairs.push((exemplars[round % exemplars.len()].to_owned(), method(&mut rng), "false"));
    }
    let folder = Repo::plain();
    write_set(&folder, "bigclonebench", &pairs);
    let experiment = |extra: &[&str]| folder.run(&[&["experiment", ".", "--learning-rate=0.001"], extra].concat());
    let all = experiment(&["--format=json"]).json();
    assert_eq!([&all["samplings"], &all["variants"], &all["probes"]].map(|runs| items(runs).len()), [3, 5, 4]);
    assert_eq!(all["samplings"][1]["training_pairs"], json!([45, 45, 45, 45, 45, 45, 45]));
    assert_eq!(experiment(&["--format=json", "--sampling=micro"]).json()["samplings"][0], all["samplings"][1]);
    let false_alarms =
        |probe: usize, network: &str| all["probes"][probe][network]["total"]["false_alarm_rate"].as_f64();
    assert!(false_alarms(0, "lenet") < Some(0.3) && false_alarms(2, "lenet") > Some(0.6), "{}", all["probes"]);
    assert!(false_alarms(2, "default") < Some(0.05));
    folder.run(&["experiment", "bigclonebench"]).assert_fails_with(&["no labelled pairs"]);
}
