//! Matching and the rules, on files in memory and with a fake scorer, so that retraining does not disturb them.

use std::collections::BTreeMap;

use anyhow::Result;
use bstr::BStr;

use super::Checker;
use crate::change::{Harmless, History, NotMissed};
use crate::config::{Config, Scope};
use crate::finding::{DropLog, DropReason, Finding, NotLeftOver};
use crate::index::{Index, Reader};
use crate::matching::{Matcher, Retriever};
use crate::model::{Bag, Model, Picture, Scorer, Scores, Sketch};
use crate::site::ParseCache;
use crate::source::{Buffer, Content, Encoding, FileChange, Files, Skip};
use crate::support::Silent;

const TOTAL: &str = "long total(List<Line> lines) { long sum = 0; for (Line line : lines) { if (line.isVoid()) continue;
    sum += line.price() * line.count(); } if (sum < 0) throw new IllegalStateException(\"negative \" + sum); return round(sum); }";
const PARSE: &str = "Map<String, String> parse(Reader in) { Map<String, String> found = new TreeMap<>(); String row;
    while ((row = in.readLine()) != null) { int at = row.indexOf('='); found.put(row.substring(0, at), row.substring(at + 1)); }
    return found; }";
const WALK: &str = "Set<Node> walk(Node start) { Set<Node> seen = new HashSet<>(); Deque<Node> open = new ArrayDeque<>();
    open.add(start); while (!open.isEmpty()) { Node next = open.pop(); if (seen.add(next)) open.addAll(next.edges()); } return seen; }";

/// Gives this score to two pieces of code that have most of their shape in common, and zero to all others.
struct ByShape(f32);

impl Scorer for ByShape {
    fn score(&self, pairs: &[(&Sketch, &Sketch)]) -> Result<Vec<Scores>> {
        let score =
            |(a, b): &(&Sketch, &Sketch)| if a.shared(b).likeness(Bag::ShapeGrams) > 0.8 { self.0 } else { 0.0 };
        Ok(pairs.iter().map(|pair| Scores::new([score(pair); 2])).collect())
    }

    fn picture(&self, _: &Sketch, _: &Sketch) -> Result<Picture> {
        anyhow::bail!("no picture was asked for")
    }
}

/// All files are buffers, so nothing is ever read.
struct NoFiles;

impl Files for NoFiles {
    fn read(&self, path: &BStr, _: Content) -> Result<Result<Vec<u8>, Skip>> {
        anyhow::bail!("{path} is no buffer")
    }
}

/// Each file is a class's name and its members.
type Project<'a> = &'a [(&'a str, &'a str)];

struct Outcome {
    /// Each finding is written as `rule location ~ matches`.
    findings: Vec<String>,
    reasons: Vec<DropReason>,
}

fn buffers(project: Project) -> Vec<Buffer> {
    let buffer = |(class, members): &(&str, &str)| Buffer {
        path: format!("{class}.java").into(),
        text: format!("class {class} {{\n{members}\n}}").into(),
    };
    project.iter().map(buffer).collect()
}

fn changes(old: &[Buffer], new: &[Buffer]) -> Vec<FileChange> {
    let mut contents: BTreeMap<_, [Option<Content>; 2]> = BTreeMap::new();
    for (side, buffers) in [old, new].into_iter().enumerate() {
        for buffer in buffers {
            contents.entry(buffer.path.clone()).or_default()[side] = Some(buffer.content());
        }
    }
    let changed = contents.into_iter().filter(|(_, [old, new])| old != new);
    changed.map(|(path, [old, new])| FileChange { path, old, new }).collect()
}

fn check_with(settings: &str, score: f32, base: Project, head: Project) -> Outcome {
    let (base, head) = (buffers(base), buffers(head));
    let scope = Scope::new(&Config::parse(settings).unwrap());
    let files = ParseCache::new(Box::new(NoFiles), Encoding::default());
    files.start_scan(&[base.clone(), head.clone()].concat());
    let mut index = Index::default();
    index.apply(&changes(&[], &head), Reader { files: &files, scope: &scope, progress: &Silent }).unwrap();
    let history = History::trace(&[changes(&base, &head)], &files, &scope).unwrap();
    let (model, dropped) = (Model::new(ByShape(score), 0.9), DropLog::new(true));
    let head = Retriever { index: &index, files: &files, is_checked: &|_| true };
    let matcher = Matcher { head, history: &history, model: &model, scope: &scope, dropped: &dropped };
    let checked = Checker { matcher, with_pictures: false, progress: &Silent }.check_change().unwrap();

    let describe = |finding: &Finding| {
        let matches: Vec<String> = finding.matches.iter().map(|other| other.place.qualified_name()).collect();
        format!("{} {} ~ {}", finding.rule().name(), finding.location.qualified_name(), matches.join(" "))
    };
    let reasons = dropped.finish(&checked.findings).unwrap().into_iter().map(|dropped| dropped.reason).collect();
    Outcome { findings: checked.findings.iter().map(describe).collect(), reasons }
}

fn check(base: Project, head: Project) -> Outcome {
    check_with("", 1.0, base, head)
}

#[test]
fn the_scorer_decides_whether_a_copy_is_reported() {
    let (base, head) = ([("A", TOTAL)], [("A", TOTAL), ("B", TOTAL)]);
    assert_eq!(check_with("", 0.9, &base, &head).findings, ["clone B.total ~ A.total"]);
    let doubted = check_with("", 0.89, &base, &head);
    assert!(doubted.findings.is_empty());
    assert_eq!(doubted.reasons, [DropReason::BelowThreshold { score: 0.89, threshold: 0.9 }]);
}

#[test]
fn a_moved_method_is_no_clone() {
    assert!(check(&[("A", TOTAL), ("C", TOTAL)], &[("B", TOTAL), ("C", TOTAL)]).findings.is_empty());
}

#[test]
fn a_family_larger_than_retrieval_proposes_makes_one_group_with_the_original_first() {
    let variant = |number: usize| (format!("C{number:02}"), TOTAL.replace("= 0", &format!("= {number}")));
    let variants: Vec<_> = (1..=20).map(variant).collect();
    let mut head: Vec<(&str, &str)> =
        variants.iter().map(|(class, method)| (class.as_str(), method.as_str())).collect();
    head.push(("Z", TOTAL));
    let findings = check(&[("Z", TOTAL)], &head).findings;
    assert!(findings[0].starts_with("clone C01.total ~ "), "{findings:?}");
    assert!(findings[0].matches(".total").count() > 10, "{findings:?}");
    for (class, _) in &variants {
        assert!(findings.iter().any(|finding| finding.contains(class)), "{class}");
    }
}

#[test]
fn a_pasted_block_is_found_in_a_method_that_is_no_clone() {
    let body = |method: &'static str| method[method.find('{').unwrap() + 1..method.rfind("return").unwrap()].to_owned();
    let original = format!("void load() {{ {} {} {} }}", body(TOTAL), body(PARSE), body(WALK));
    let copy = format!("void run() {{ start(); {} {} }}", body(PARSE), body(WALK));
    let outcome = check(&[("A", &original)], &[("A", &original), ("B", &copy)]);
    assert_eq!(outcome.findings, ["clone B.run ~ A.load"]);
}

#[test]
fn accepted_and_isolated_pairs_are_dropped_for_that_reason() {
    let (base, head) = ([("A", TOTAL)], [("A", TOTAL), ("B", TOTAL)]);
    let outcome = check_with("accepted = [{ methods = ['*.total'] }]", 1.0, &base, &head);
    assert_eq!((outcome.findings.len(), outcome.reasons), (0, vec![DropReason::Accepted]));
    let (base, head) = ([("a/A", TOTAL)], [("a/A", TOTAL), ("b/B", TOTAL)]);
    let outcome = check_with("isolated = ['/*/']", 1.0, &base, &head);
    assert_eq!((outcome.findings.len(), outcome.reasons), (0, vec![DropReason::Isolated]));
}

#[test]
fn an_edit_is_missed_unless_it_is_harmless_or_the_copy_is_edited_too() {
    let base = [("A", TOTAL), ("B", TOTAL)];
    let (fixed, respelled) = (TOTAL.replace("sum < 0", "sum <= 0"), TOTAL.replace("= 0", "= 0L"));
    assert_eq!(check(&base, &[("A", &fixed), ("B", TOTAL)]).findings, ["missed-edit A.total ~ B.total"]);
    let outcome = check(&base, &[("A", &respelled), ("B", TOTAL)]);
    assert_eq!(outcome.reasons, [DropReason::NotMissed(NotMissed::Harmless(Harmless::Respelling))]);
    let outcome = check(&base, &[("A", &fixed), ("B", &respelled)]);
    assert_eq!((outcome.findings.len(), outcome.reasons), (0, vec![DropReason::CopyEdited]));
}

#[test]
fn a_name_that_a_copy_kept_once_is_a_missed_rename() {
    let slipped = TOTAL.replace("sum", "net").replace("round(net)", "round(sum)");
    let outcome = check(&[("A", TOTAL)], &[("A", TOTAL), ("B", &slipped)]);
    assert_eq!(outcome.findings, ["missed-rename B.total ~ A.total", "clone B.total ~ A.total"]);
    let outcome = check(&[("A", TOTAL)], &[("A", TOTAL), ("B", &slipped.replace("net < 0", "gross < 0"))]);
    assert_eq!(outcome.reasons, [DropReason::NotLeftOver(NotLeftOver::RenamedInSeveralWays)]);
}

#[test]
fn three_copied_methods_make_one_finding_and_other_clones_keep_theirs() {
    let (three, two) = ([TOTAL, PARSE, WALK].join("\n"), [TOTAL, PARSE].join("\n"));
    let outcome = check(&[("A", &three)], &[("A", &three), ("B", &three), ("C", WALK)]);
    assert_eq!(outcome.findings, ["copied-file B ~ A", "clone C.walk ~ A.walk"]);
    let outcome = check(&[("A", &three)], &[("A", &three), ("B", &two)]);
    assert_eq!(outcome.findings.len(), 2);
    assert!(outcome.reasons.contains(&DropReason::TooFewMethods));
}
