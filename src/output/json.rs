//! `--format json`. The names here are a contract: add to them, and change none.

use std::collections::BTreeMap;
use std::num::NonZeroUsize;
use std::ops::RangeInclusive;

use bstr::BString;
use serde::Serialize;

use super::summary::Omissions;
use super::wording;
use crate::config::{LeftOut, Unchecked};
use crate::finding::{
    CloneKind, Detail, Dropped, Finding, Inspection, JudgedPair, Leftover, Listing, Place, Replayed, Report,
};
use crate::source::Skip;

const VERSION: u32 = 1;

/// Writes an object with the version, followed by the fields of `body`.
pub fn document(body: impl Serialize) -> serde_json::Result<String> {
    #[derive(Serialize)]
    struct Document<T> {
        version: u32,
        #[serde(flatten)]
        body: T,
    }
    text(&Document { version: VERSION, body })
}

pub fn text(value: &impl Serialize) -> serde_json::Result<String> {
    // A CI runner or a terminal would obey these characters. They occur only in strings, where an escape means the same.
    let mut text = String::new();
    for character in serde_json::to_string_pretty(value)?.replace("##", "#\\u0023").chars() {
        if character > '~' && super::is_unprintable(character) {
            text += &format!("\\u{:04x}", u32::from(character));
        } else {
            text.push(character);
        }
    }
    Ok(text + "\n")
}

/// Rounds a score for printing, since a plain conversion to `f64` would add digits.
pub fn shortest(score: f32) -> f64 {
    (f64::from(score) * 1e6).round() / 1e6
}

#[derive(Serialize)]
pub struct Scan {
    findings: Vec<JsonFinding>,
    skipped: Vec<Skipped>,
    not_checked: NotChecked,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    misdecoded: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    unused_accepted: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    dropped: Option<Vec<JsonDropped>>,
}

#[derive(Serialize)]
struct JsonDropped {
    rule: &'static str,
    a: Location,
    b: Option<Location>,
    reason: String,
}

impl JsonDropped {
    fn new(Dropped { rule, a, b, reason }: &Dropped) -> Self {
        Self {
            rule: rule.name(),
            a: Location::of(a),
            b: b.as_ref().map(Location::of),
            reason: wording::drop_reason(reason),
        }
    }
}

#[derive(Serialize)]
struct NotChecked {
    files: FileCounts,
    methods: BTreeMap<Unchecked, usize>,
}

#[derive(Serialize)]
struct FileCounts {
    #[serde(flatten)]
    left_out: BTreeMap<LeftOut, usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    skipped: Option<NonZeroUsize>,
}

impl NotChecked {
    fn new(Omissions { files, skipped, methods }: Omissions) -> Self {
        let files = FileCounts { left_out: files, skipped: NonZeroUsize::new(skipped) };
        Self { files, methods: methods.counts().collect() }
    }
}

impl Scan {
    pub fn new(report: &Report) -> Self {
        Self {
            findings: report.findings.iter().map(JsonFinding::new).collect(),
            skipped: Skipped::all(&report.skipped),
            not_checked: NotChecked::new(Omissions::of([report])),
            misdecoded: report.coverage.misdecoded.iter().map(BString::to_string).collect(),
            unused_accepted: report.unused_acceptances.clone(),
            dropped: report.dropped.as_ref().map(|dropped| dropped.iter().map(JsonDropped::new).collect()),
        }
    }
}

#[derive(Serialize)]
pub struct Replay {
    commits: Vec<JsonCommit>,
    not_checked: NotChecked,
}

impl Replay {
    pub fn new(commits: &[Replayed]) -> Self {
        let replayed = |Replayed { commit, subject, report }: &Replayed| JsonCommit {
            commit: commit.clone(),
            subject: subject.clone(),
            scan: Scan::new(report),
        };
        let not_checked = NotChecked::new(Omissions::of(commits.iter().map(|commit| &commit.report)));
        Self { commits: commits.iter().map(replayed).collect(), not_checked }
    }
}

#[derive(Serialize)]
struct JsonCommit {
    commit: String,
    subject: String,
    #[serde(flatten)]
    scan: Scan,
}

#[derive(Serialize)]
pub struct Methods {
    methods: Vec<JsonMethod>,
    skipped: Vec<Skipped>,
}

impl Methods {
    pub fn new(listing: &Listing) -> Self {
        let methods = listing.methods.iter().map(|method| JsonMethod {
            location: Location::new(&method.path, &method.name.name, &method.lines),
            ignored: method.exclusion.as_ref().map(wording::exclusion),
        });
        Self { methods: methods.collect(), skipped: Skipped::all(&listing.skipped) }
    }
}

#[derive(Serialize)]
struct JsonMethod {
    #[serde(flatten)]
    location: Location,
    ignored: Option<String>,
}

#[derive(Serialize)]
struct JsonFinding {
    id: String,
    rule: &'static str,
    kind: CloneKind,
    message: String,
    help: String,
    accept: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    fix: Option<Fix>,
    location: Location,
    matches: Vec<JsonMatch>,
}

impl JsonFinding {
    fn new(finding: &Finding) -> Self {
        let matches = finding.matches.iter().map(|other| JsonMatch {
            location: Location::of(&other.place),
            score: other.score,
            copied_to: other.copied_to.as_ref().map(|block| JsonLines::new(&block.lines)),
        });
        Self {
            id: finding.id(),
            rule: finding.rule().name(),
            kind: finding.kind,
            message: wording::message(finding),
            help: wording::remedy(finding),
            accept: wording::acceptance(finding),
            fix: match &finding.detail {
                Detail::MissedRename(Leftover { name, expected, .. }) => {
                    Some(Fix { line: finding.line, old: name.clone(), new: expected.clone() })
                }
                _ => None,
            },
            location: Location::of(&finding.location),
            matches: matches.collect(),
        }
    }
}

#[derive(Serialize)]
struct Location {
    path: String,
    method: String,
    #[serde(flatten)]
    lines: JsonLines,
}

#[derive(Serialize)]
struct JsonLines {
    start_line: u32,
    end_line: u32,
}

impl JsonLines {
    fn new(lines: &RangeInclusive<u32>) -> Self {
        Self { start_line: *lines.start(), end_line: *lines.end() }
    }
}

impl Location {
    fn new(path: &BString, method: &str, lines: &RangeInclusive<u32>) -> Self {
        Self { path: path.to_string(), method: method.to_owned(), lines: JsonLines::new(lines) }
    }

    fn of(place: &Place) -> Self {
        Self::new(&place.file.path, place.name(), &place.span.lines)
    }
}

#[derive(Serialize)]
struct JsonMatch {
    #[serde(flatten)]
    location: Location,
    score: f32,
    #[serde(skip_serializing_if = "Option::is_none")]
    copied_to: Option<JsonLines>,
}

#[derive(Serialize)]
struct Fix {
    line: u32,
    old: String,
    new: String,
}

#[derive(Serialize)]
pub struct Compared {
    #[serde(flatten)]
    whole: Verdict,
    block: Option<Verdict>,
    exemptions: Vec<String>,
}

impl Compared {
    pub fn new(Inspection { whole, block, exemptions }: &Inspection) -> Self {
        let verdict = |&JudgedPair { places: [ref a, ref b], kind, score, threshold, is_clone, .. }: &JudgedPair| {
            Verdict { a: Location::of(a), b: Location::of(b), kind, score, threshold, is_clone }
        };
        Self { whole: verdict(whole), block: block.as_ref().map(verdict), exemptions: wording::exemptions(exemptions) }
    }
}

#[derive(Serialize)]
struct Verdict {
    a: Location,
    b: Location,
    kind: CloneKind,
    score: f32,
    threshold: f32,
    is_clone: bool,
}

#[derive(Serialize)]
pub struct Skipped {
    path: String,
    reason: String,
}

impl Skipped {
    pub fn all(skipped: &[(BString, Skip)]) -> Vec<Self> {
        skipped.iter().map(|(path, skip)| Self { path: path.to_string(), reason: skip.to_string() }).collect()
    }
}
