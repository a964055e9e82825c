//! `--format sarif`, as GitHub's code scanning wants it.

use serde_json::{Value, json};

use super::url_path;
use crate::detect::{Finding, Rule, keys};
use crate::index::Site;
use crate::scan::Outcome;

/// Code scanning refuses more results in a run, and keeps no more locations of a result.
const MOST_RESULTS: usize = 25_000;
const MOST_LOCATIONS: usize = 100;

pub fn report(outcome: &Outcome) -> Value {
    let results = outcome.findings.iter().zip(keys(&outcome.findings)).take(MOST_RESULTS).map(result);
    let skipped = outcome.skipped.iter().map(|(path, skip)| {
        json!({
            "level": "warning",
            "message": {"text": literal(&format!("skipped: {skip}"))},
            "locations": [{"physicalLocation": {"artifactLocation": {"uri": url_path(path)}}}],
        })
    });
    json!({
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "version": "2.1.0",
        "runs": [{
            "tool": {"driver": {
                "name": "clonebot",
                "semanticVersion": env!("CARGO_PKG_VERSION"),
                "rules": [{
                    "id": Rule::Clone.name(),
                    "shortDescription": {"text": "Duplicated method"},
                    "fullDescription": {"text": "This method is an exact, renamed or edited copy of another, so a fix to one can miss the other."},
                    "help": {"text": "Call the original, or extract what the two share. If the copy is on purpose, put `// clonebot:ignore` on it."},
                }],
            }},
            "columnKind": "unicodeCodePoints",
            "invocations": [{"executionSuccessful": true, "toolExecutionNotifications": skipped.collect::<Vec<_>>()}],
            "results": results.collect::<Vec<_>>(),
        }],
    })
}

fn result((finding, key): (&Finding, String)) -> Value {
    let related = finding.matches.iter().take(MOST_LOCATIONS).zip(1..).map(|(other, id)| {
        let Site { lines, .. } = &other.site;
        json!({"id": id, "physicalLocation": place(&other.site, *lines.start(), *lines.end()), "message": {"text": literal(&other.site.qualified_name())}})
    });
    // A related location is shown only where the message links to it.
    let name = |site: &Site| {
        if *site == finding.location {
            literal(&site.qualified_name())
        } else {
            format!("[{}](1)", literal(&site.qualified_name()))
        }
    };
    let mut written = place(&finding.location, finding.line, finding.line);
    let line = finding.copy.text.lines().nth(finding.line.saturating_sub(*finding.location.lines.start()) as usize);
    written["region"]["startColumn"] = 1.into();
    written["region"]["endColumn"] = (line.unwrap_or_default().chars().count() + 1).into();
    json!({
        "ruleId": finding.rule.name(),
        "level": "warning",
        "message": {"text": format!("{}: {}.", finding.sentence(name), finding.remedy_naming(name))},
        // One line that the change wrote: a pull request shows an alert only if all of it is in the diff.
        "locations": [{"physicalLocation": written}],
        "relatedLocations": related.collect::<Vec<_>>(),
        // The upload computes `primaryLocationLineHash` itself, and warns of any other value.
        "partialFingerprints": {"clonebot/v1": key},
    })
}

fn place(site: &Site, first: u32, last: u32) -> Value {
    json!({"artifactLocation": {"uri": url_path(&site.path)}, "region": {"startLine": first, "endLine": last}})
}

fn literal(text: &str) -> String {
    text.replace('\\', "\\\\").replace('[', "\\[").replace(']', "\\]")
}
