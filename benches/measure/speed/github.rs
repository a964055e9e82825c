//! Times `clonebot github` against the tests' fake server, on loopback.

// The fake is borrowed from the tests, and has more than a benchmark needs.
#[allow(dead_code)]
#[path = "../../../tests/integration/github/fake.rs"]
mod fake;
#[allow(dead_code)]
#[path = "../../../tests/integration/github/schemas.rs"]
mod schemas;
#[allow(dead_code)]
#[path = "../../../tests/integration/github/state.rs"]
mod state;

use anyhow::{Result, ensure};
use serde_json::json;

use self::fake::{Fake, TOKEN};
use super::timer::{Cost, Timer};
use crate::repository::Repository;

/// Times a review of the last commit as a pull request. The wall time includes that of the fake, which runs git.
pub fn review(timer: &Timer, repository: &Repository) -> Result<Cost> {
    repository.git(&["branch", "--force", "topic", "HEAD"])?;
    repository.git(&["branch", "--force", "before", "HEAD~"])?;
    let (fake, event) = (Fake::serve(repository.path().to_owned()), repository.path().join(".git/event.json"));
    fake.state().base = "before".into();
    std::fs::write(&event, json!({"action": "opened", "number": 7, "pull_request": fake.state().pull()}).to_string())?;
    let cost = timer.measure(&|| {
        fake.state().threads.clear();
        repository.indexed_at("HEAD~")?;
        let (mut command, url) = (repository.clonebot(&["github", "--pause=0"]), &fake.url);
        for (name, _) in std::env::vars_os().filter(|(name, _)| name != "PATH") {
            command.env_remove(name);
        }
        command.env("GITHUB_EVENT_PATH", &event).envs([
            ("GITHUB_EVENT_NAME", "pull_request"),
            ("GITHUB_REPOSITORY", "acme/shop"),
            ("GITHUB_SERVER_URL", url),
            ("GITHUB_API_URL", &format!("{url}/api/v3")),
            ("GITHUB_GRAPHQL_URL", &format!("{url}/api/graphql")),
            ("GITHUB_TOKEN", TOKEN),
        ]);
        Ok(command)
    })?;
    ensure!(!fake.state().threads.is_empty(), "the bot posted nothing");
    Ok(cost)
}
