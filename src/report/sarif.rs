//! `--format sarif`, as GitHub's code scanning wants it.

use serde_json::{Value, json};

use super::markdown::{Links, code};
use super::url_path;
use crate::detect::{Finding, Rule, Style, keys};
use crate::scan::Outcome;
use crate::site::Site;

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
                "rules": Rule::ALL.map(description),
            }},
            "columnKind": "unicodeCodePoints",
            "invocations": [{"executionSuccessful": true, "toolExecutionNotifications": skipped.collect::<Vec<_>>()}],
            "results": results.collect::<Vec<_>>(),
        }],
    })
}

fn description(rule: Rule) -> Value {
    let (short, full, remedy) = match rule {
        Rule::Clone => (
            "Duplicated code",
            "This method or block is an exact, renamed or edited copy of another, so a fix to one can miss the other.",
            "Call the original, or extract what the two share",
        ),
        Rule::CopiedFile => (
            "Copied file",
            "This new file is a copy of another, with three or more of its methods.",
            "Use or extend the original, or move what they share into one class",
        ),
        Rule::MissedEdit => (
            "Edit missing from a copy",
            "This code was changed, and a copy of the method still has the old code.",
            "Make the same edit in the copy, or let both call one method",
        ),
        Rule::MissedRename => (
            "Name left over from the original",
            "This copy renames something everywhere but here.",
            "Rename it here too",
        ),
    };
    let dismissal = match rule {
        Rule::MissedEdit => "If they are meant to differ, dismiss the alert",
        _ => "If it is on purpose, put `// clonebot:ignore` on it",
    };
    json!({
        "id": rule.name(),
        "shortDescription": {"text": short},
        "fullDescription": {"text": full},
        "help": {"text": format!("{remedy}. {dismissal}.")},
    })
}

/// A related location is shown only where the message links to it.
struct Linked<'a>(&'a Site);

impl Style for Linked<'_> {
    fn method(&self, site: &Site, name: &str) -> String {
        let name = literal(name);
        if site == self.0 {
            name
        } else {
            format!("[{name}](1) ({}:{})", literal(&site.path.to_string()), site.lines.start())
        }
    }

    fn code(&self, text: &str) -> String {
        literal(text)
    }
}

/// Jenkins and reviewdog show the Markdown message as it is, and follow no link to a related location.
struct Unlinked<'a>(&'a Site);

impl Style for Unlinked<'_> {
    fn method(&self, site: &Site, name: &str) -> String {
        if site == self.0 {
            code(name)
        } else {
            format!("{} ({})", code(name), code(&format!("{}:{}", site.path, site.lines.start())))
        }
    }

    fn code(&self, text: &str) -> String {
        code(text)
    }
}

fn result((finding, key): (&Finding, String)) -> Value {
    let related = finding.matches.iter().take(MOST_LOCATIONS).zip(1..).map(|(other, id)| {
        let Site { lines, .. } = &other.site;
        json!({"id": id, "physicalLocation": place(&other.site, *lines.start(), *lines.end()), "message": {"text": literal(&other.site.qualified_name())}})
    });
    let message = json!({
        "text": format!("{}: {}.", finding.sentence(&Linked(&finding.location)), literal(&finding.remedy())),
        "markdown": format!("{}: {}.", finding.sentence(&Unlinked(&finding.location)), finding.remedy_in(&Links::none())),
    });
    let mut written = place(&finding.location, finding.line, finding.line);
    let text = finding.copy.text_with_line_feeds();
    let line = text.lines().nth(finding.line.saturating_sub(finding.copy.first_line) as usize).map(str::trim_end);
    written["region"]["startColumn"] = 1.into();
    written["region"]["endColumn"] = (line.unwrap_or_default().chars().count() + 1).into();
    json!({
        "ruleId": finding.rule().name(),
        "level": "warning",
        "message": message,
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
