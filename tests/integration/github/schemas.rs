//! This module checks requests against GitHub's published descriptions of its APIs. `.ci/run` installs them and names
//! their folder in `OCTOKIT_PACKAGES`. Without that variable, only the fake's own rules apply.

use std::path::PathBuf;
use std::sync::LazyLock;

use apollo_compiler::validation::Valid;
use apollo_compiler::{ExecutableDocument, Schema};
use serde_json::Value;

use crate::repo::{items, text};

pub fn package_file(path: &str) -> Option<String> {
    let path = PathBuf::from(std::env::var_os("OCTOKIT_PACKAGES")?).join(path);
    Some(std::fs::read_to_string(&path).unwrap_or_else(|error| panic!("{}: {error}", path.display())))
}

static REST: LazyLock<Option<Value>> =
    LazyLock::new(|| Some(serde_json::from_str(&package_file("openapi/generated/api.github.com.json")?).unwrap()));

static GRAPHQL: LazyLock<Option<Valid<Schema>>> = LazyLock::new(|| {
    // GitHub's schema breaks a few rules of the specification that have no bearing on queries.
    let schema = Schema::parse(package_file("graphql-schema/schema.graphql")?, "schema.graphql")
        .unwrap_or_else(|invalid| invalid.partial);
    Some(Valid::assume_valid(schema))
});

pub fn violations(method: &str, url: &str, body: &Value) -> Vec<String> {
    let (Some(rest), Some(graphql)) = (&*REST, &*GRAPHQL) else { return Vec::new() };
    let Some(route) = url.strip_prefix("/api/v3") else {
        return Vec::from_iter(
            ExecutableDocument::parse_and_validate(graphql, text(&body["query"]), "query")
                .err()
                .map(|invalid| invalid.errors.to_string()),
        );
    };
    let (path, query) = route.split_once('?').unwrap_or((route, ""));
    let paths = rest["paths"].as_object().unwrap().iter().filter(|(template, _)| fits(template, path));
    let Some((_, operation)) = paths
        .filter_map(|(template, it)| Some((template, it.get(method.to_lowercase())?)))
        .min_by_key(|(template, _)| template.matches('{').count())
    else {
        return vec![format!("{method} {path} is not in the description")];
    };

    let resolved =
        |it: &Value| it["$ref"].as_str().map_or(it, |reference| rest.pointer(&reference[1..]).unwrap()).clone();
    let known: Vec<Value> = items(&operation["parameters"]).iter().map(resolved).collect();
    let names = query.split_terminator('&').map(|pair| pair.split('=').next().unwrap());
    let unknown = names.filter(|name| !known.iter().any(|it| it["name"] == *name && it["in"] == "query"));
    let mut violations: Vec<String> = unknown.map(|name| format!("{method} {path} has no parameter {name}")).collect();
    match &operation["requestBody"]["content"]["application/json"]["schema"] {
        Value::Null => violations.extend((!body.is_null()).then(|| format!("{method} {path} takes no body"))),
        schema => violations.extend(
            jsonschema::draft4::new(schema).unwrap().iter_errors(body).map(|error| format!("{method} {path}: {error}")),
        ),
    }
    violations
}

/// Only `{basehead}` may span several segments.
fn fits(template: &str, path: &str) -> bool {
    let segments = template.split('/').count();
    let parts: Vec<&str> =
        if template.ends_with("{basehead}") { path.splitn(segments, '/').collect() } else { path.split('/').collect() };
    parts.len() == segments
        && template.split('/').zip(parts).all(|(wanted, part)| wanted == part || wanted.starts_with('{'))
}

#[test]
#[ignore = "needs OCTOKIT_PACKAGES"]
fn the_descriptions_catch_bad_requests() {
    let bad = [
        (
            "POST",
            "/api/v3/repos/a/b/pulls/7/reviews",
            serde_json::json!({"comments": [{"path": "A.java", "body": "x", "start_line": null}]}),
        ),
        ("GET", "/api/v3/repos/a/b/pulls?branch=x", Value::Null),
        ("GET", "/api/v3/repos/a/b/pulls/7/threads", Value::Null),
        ("POST", "/api/graphql", serde_json::json!({"query": "query { viewer { nickname } }"})),
    ];
    for (method, url, body) in bad {
        assert!(!violations(method, url, &body).is_empty(), "{method} {url}");
    }
}
