//! `--format sarif`, as GitHub's code scanning wants it.

use std::collections::BTreeMap;

use serde_json::Value;
use serde_sarif::sarif::{
    ArtifactLocation, Invocation, Location, Message, MultiformatMessageString, Notification, NotificationLevel,
    PhysicalLocation, Region, ReportingDescriptor, Result as SarifResult, ResultColumnKind, ResultLevel, Run, Sarif,
    Tool, ToolComponent, Version,
};

use super::markdown::{Links, code};
use super::url_path;
use super::wording::{self, Style};
use crate::finding::{Finding, Place, Report, Rule, unique_ids};
use crate::source::Skip;

const SCHEMA_URL: &str = "https://json.schemastore.org/sarif-2.1.0.json";
/// Code scanning refuses a run with more results.
const MAX_RESULTS: usize = 25_000;
/// Code scanning keeps no more locations of a result.
const MAX_LOCATIONS: usize = 100;

pub fn report(report: &Report) -> serde_json::Result<Value> {
    let findings = report.findings.iter().zip(unique_ids(&report.findings)).take(MAX_RESULTS);
    let results: Vec<SarifResult> = findings.map(|(finding, id)| result(finding, id)).collect();
    let skipped: Vec<Notification> = report.skipped.iter().map(|(path, skip)| skipped_file(path, skip)).collect();
    let driver = ToolComponent::builder()
        .name("clonebot")
        .semantic_version(env!("CARGO_PKG_VERSION"))
        .rules(Rule::ALL.map(descriptor))
        .build();
    let run = Run::builder()
        .tool(Tool::builder().driver(driver).build())
        .column_kind(ResultColumnKind::UnicodeCodePoints.to_string())
        .invocations([Invocation::builder().execution_successful(true).tool_execution_notifications(skipped).build()])
        .results(results)
        .build();
    serde_json::to_value(Sarif::builder().schema(SCHEMA_URL).version(Version::V2_1_0.to_string()).runs([run]).build())
}

fn descriptor(rule: Rule) -> ReportingDescriptor {
    let text = |text: &str| MultiformatMessageString::builder().text(text).build();
    ReportingDescriptor::builder()
        .id(rule.name())
        .short_description(text(wording::title(rule)))
        .full_description(text(wording::description(rule)))
        .help(text(&wording::rule_help(rule)))
        .build()
}

fn skipped_file(path: &[u8], skip: &Skip) -> Notification {
    let file = PhysicalLocation::builder().artifact_location(artifact(path)).build();
    Notification::builder()
        .level(NotificationLevel::Warning.to_string())
        .message(plain_message(&format!("skipped: {skip}")))
        .locations([Location::builder().physical_location(file).build()])
        .build()
}

fn result(finding: &Finding, id: String) -> SarifResult {
    let linked = wording::sentence(finding, &Linked(&finding.location));
    let unlinked = wording::sentence(finding, &Unlinked(&finding.location));
    let message = Message::builder()
        .text(format!("{linked}: {}.", escaped(&wording::remedy(finding))))
        .markdown(format!("{unlinked}: {}.", wording::remedy_in(finding, &Links::none())))
        .build();
    let matches = finding.matches.iter().take(MAX_LOCATIONS).zip(1..);
    let related: Vec<Location> = matches.map(|(other, id)| related_location(&other.place, id)).collect();
    SarifResult::builder()
        .rule_id(finding.rule().name())
        .level(ResultLevel::Warning)
        .message(message)
        .locations([primary_location(finding)])
        .related_locations(related)
        // The upload computes `primaryLocationLineHash` itself, and warns of any other value.
        .partial_fingerprints(BTreeMap::from([("clonebot/v1".to_owned(), id)]))
        .build()
}

/// This is one line that the change wrote, since a pull request shows an alert only if all of it is in the diff.
fn primary_location(finding: &Finding) -> Location {
    let text = finding.copy.text_with_line_feeds();
    let line = text.lines().nth(finding.line.saturating_sub(finding.copy.first_line) as usize).unwrap_or_default();
    let region = Region::builder()
        .start_line(finding.line)
        .end_line(finding.line)
        .start_column(1)
        .end_column(line.trim_end().chars().count() as i64 + 1)
        .build();
    Location::builder().physical_location(physical_location(&finding.location, region)).build()
}

fn related_location(place: &Place, id: i64) -> Location {
    let region = Region::builder().start_line(place.first_line()).end_line(place.last_line()).build();
    Location::builder()
        .id(id)
        .physical_location(physical_location(place, region))
        .message(plain_message(&place.qualified_name()))
        .build()
}

fn physical_location(place: &Place, region: Region) -> PhysicalLocation {
    PhysicalLocation::builder().artifact_location(artifact(place.path())).region(region).build()
}

fn artifact(path: &[u8]) -> ArtifactLocation {
    ArtifactLocation::builder().uri(url_path(path)).build()
}

fn plain_message(text: &str) -> Message {
    Message::builder().text(escaped(text)).build()
}

/// SARIF reads square brackets in a message as a link.
fn escaped(text: &str) -> String {
    text.replace('\\', "\\\\").replace('[', "\\[").replace(']', "\\]")
}

/// Code scanning shows a related location only where the message links to it.
struct Linked<'a>(&'a Place);

impl Style for Linked<'_> {
    fn method(&self, place: &Place, name: &str) -> String {
        let name = escaped(name);
        if place == self.0 {
            name
        } else {
            format!("[{name}](1) ({}:{})", escaped(&place.path().to_string()), place.first_line())
        }
    }

    fn code(&self, text: &str) -> String {
        escaped(text)
    }
}

/// Jenkins and reviewdog show the Markdown message as it is, and follow no link to a related location.
struct Unlinked<'a>(&'a Place);

impl Style for Unlinked<'_> {
    fn method(&self, place: &Place, name: &str) -> String {
        if place == self.0 {
            code(name)
        } else {
            format!("{} ({})", code(name), code(&format!("{}:{}", place.path(), place.first_line())))
        }
    }

    fn code(&self, text: &str) -> String {
        code(text)
    }
}
