//! These tests cover the formats for other CI systems.
#![cfg(unix)]

use serde_json::{Value, json};

use crate::java::*;
use crate::repo::{Repo, Run};

fn scan(format: &str) -> Run {
    let repo = Repo::with(&[TOTAL]);
    repo.class("src/a, b:c/B.java", &[&format!("@Override\n{TOTAL_RENAMED}")]);
    repo.write("src/Image.java", [0; 64]).run(&["scan", "--format", format])
}

const MESSAGE: &str = "B.amount is a renamed copy of A.total (src/A.java:4): call A.total instead.";

#[test]
fn github_annotations_escape_their_properties() {
    assert_eq!(
        scan("github").stdout,
        format!("::warning file=src/a%2C b%3Ac/B.java,line=5,endLine=5,title=clonebot::{MESSAGE}\n")
    );
}

#[test]
fn gitlab_gets_one_array_of_issues() {
    let location = json!({"path": "src/a, b:c/B.java", "lines": {"begin": 5, "end": 18}});
    let issue = json!({"description": MESSAGE, "check_name": "clonebot/clone", "fingerprint": "79f260e6aa25a8a9", "severity": "minor", "location": location});
    assert_eq!(scan("gitlab").json(), json!([issue]));
}

#[test]
fn sarif_points_at_one_line_and_links_the_original() {
    let run = &scan("sarif").json()["runs"][0];
    let place = |uri: &str, first: u32, last: u32| json!({"artifactLocation": {"uri": uri}, "region": {"startLine": first, "endLine": last}});
    let region = json!({"startLine": 5, "endLine": 5, "startColumn": 1, "endColumn": 72});
    let result = json!({
        "ruleId": "clone",
        "level": "warning",
        "message": {
            "text": "B.amount is a renamed copy of [A.total](1) (src/A.java:4): call `A.total` instead.",
            "markdown": "`B.amount` is a renamed copy of `A.total` (`src/A.java:4`): call `A.total` instead.",
        },
        "locations": [{"physicalLocation": {"artifactLocation": {"uri": "src/a%2C%20b%3Ac/B.java"}, "region": region}}],
        "relatedLocations": [{"id": 1, "physicalLocation": place("src/A.java", 4, 17), "message": {"text": "A.total"}}],
        "partialFingerprints": {"clonebot/v1": "79f260e6aa25a8a9"},
    });
    assert_eq!(run["results"], json!([result]));
    assert_eq!(
        run["invocations"][0]["toolExecutionNotifications"][0]["message"]["text"],
        "skipped: binary, not source code"
    );
}

#[test]
#[ignore = "needs SARIF_SCHEMA"]
fn sarif_is_valid() {
    let schema = std::fs::read_to_string(std::env::var_os("SARIF_SCHEMA").unwrap()).unwrap();
    // The published schema has a stray bracket in its pattern for languages.
    let schema: Value = serde_json::from_str(&schema.replace("{2}]?$", "{2}$")).unwrap();
    let validator = jsonschema::validator_for(&schema).unwrap();
    let mut report = scan("sarif").json();
    validator.validate(&report).unwrap();
    report["runs"][0]["results"][0]["level"] = "grave".into();
    assert!(!validator.is_valid(&report));
}
