//! Reads the environment variables that the runner sets for a step.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, bail};

use super::event::Event;
use crate::output::markdown::Links;
use crate::source::git::{CommitId, Credentials, Remote};
use crate::support::Progress;

/// The addresses of the web site, the REST API and the GraphQL API, with their defaults.
const ADDRESSES: [(&str, &str); 3] = [
    ("GITHUB_SERVER_URL", "https://github.com"),
    ("GITHUB_API_URL", "https://api.github.com"),
    ("GITHUB_GRAPHQL_URL", "https://api.github.com/graphql"),
];

/// This type has no `Debug`, since it holds the token.
pub struct Environment {
    pub(super) event: Event,
    pub(super) owner: String,
    pub(super) name: String,
    pub(super) server: String,
    pub(super) rest: String,
    pub(super) graphql: String,
    pub(super) token: Option<String>,
}

impl Environment {
    pub fn read() -> Result<Self> {
        let required = |name: &str| {
            variable(name).with_context(|| {
                format!(
                    "{name} is not set: `clonebot github` is a step for GitHub Actions; elsewhere use `clonebot scan`"
                )
            })
        };
        let event = Event::read(&required("GITHUB_EVENT_NAME")?, &PathBuf::from(required("GITHUB_EVENT_PATH")?))?;
        let repository = required("GITHUB_REPOSITORY")?;
        let (owner, name) = repository.split_once('/').context("GITHUB_REPOSITORY is not `owner/name`")?;

        let given = ADDRESSES
            .map(|(name, default)| (name, variable(name).map(|url| url.trim_end_matches('/').to_owned()), default));
        // A default for one address would send another server's token to github.com.
        if given.iter().any(|(_, url, default)| url.as_ref().is_some_and(|url| url != default))
            && let Some((missing, ..)) = given.iter().find(|(_, url, _)| url.is_none())
        {
            bail!("{missing} is not set: on a server other than github.com, set all three addresses");
        }
        let [server, rest, graphql] = given.map(|(_, url, default)| url.unwrap_or_else(|| default.to_owned()));
        Ok(Self {
            event,
            owner: owner.into(),
            name: name.into(),
            server,
            rest,
            graphql,
            token: variable("GITHUB_TOKEN"),
        })
    }

    /// Returns the repository's page, which is also its address for git.
    fn repository_url(&self) -> String {
        format!("{}/{}/{}", self.server, self.owner, self.name)
    }

    pub fn links(&self, commit: &CommitId) -> Links {
        let files = format!("{}/blob/{commit}", self.repository_url());
        Links::new(move |path, lines| format!("{files}/{path}#L{}-L{}", lines.start(), lines.end()))
    }

    /// Prepares to fetch from GitHub into the repository that holds `folder`.
    pub fn remote<'a>(&'a self, folder: &'a Path, progress: Arc<dyn Progress>) -> Remote<'a> {
        let credentials = Credentials {
            server: &self.server,
            fallback_url: self.repository_url(),
            user: "x-access-token",
            token: self.token.as_deref(),
            permission_hint: "the token needs `contents: read`",
        };
        Remote::new(folder, credentials, "run actions/checkout first, with git on the PATH", progress)
    }
}

/// An action passes an input that was left out as an empty variable.
pub(super) fn variable(name: &str) -> Option<String> {
    std::env::var(name).ok().map(|value| value.trim().to_owned()).filter(|value| !value.is_empty())
}
