//! The endpoints that the bot uses, each with no more fields than it needs.

use anyhow::Result;
use http::Method;
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use serde::Deserialize;
use serde_json::json;

use super::Environment;
use super::client::{Answer, Client, Failure, MAX_PAGES, Timing};
use super::event::Pull;
use crate::output::url_path;
use crate::review::thread::{Comment, CommentKind, LineComment, Thread};
use crate::source::git::CommitId;

/// Only GraphQL knows which threads are resolved.
const THREADS: &str = "query($owner: String!, $name: String!, $number: Int!, $after: String) {
  repository(owner: $owner, name: $name) { pullRequest(number: $number) {
    reviewThreads(first: 100, after: $after) {
      pageInfo { hasNextPage endCursor }
      nodes { isResolved comments(first: 2) { nodes { fullDatabaseId body viewerDidAuthor } } }
    } } } }";
/// `GET /user` is closed to the token of a workflow.
const VIEWER: &str = "query { viewer { login } }";

pub struct Api<'a> {
    client: Client,
    pub(super) environment: &'a Environment,
    route: String,
}

#[derive(Deserialize)]
pub(super) struct ChangedFile {
    pub filename: String,
    pub patch: Option<String>,
}

#[derive(Deserialize)]
pub(super) struct CommitComparison {
    pub base_commit: CommitRef,
    pub merge_base_commit: CommitRef,
}

#[derive(Deserialize)]
pub(super) struct CommitRef {
    pub sha: CommitId,
}

impl<'a> Api<'a> {
    pub fn new(environment: &'a Environment, timing: Timing) -> Result<Self> {
        let route =
            format!("/repos/{}/{}", url_path(environment.owner.as_bytes()), url_path(environment.name.as_bytes()));
        Ok(Self { client: Client::new(environment, timing)?, environment, route })
    }

    pub(super) fn pull(&self, number: u64) -> Answer<Pull> {
        self.client.get(&format!("{}/pulls/{number}", self.route))
    }

    pub(super) fn open_pulls_from(&self, owner: &str, branch: &str) -> Answer<Vec<Pull>> {
        let head = utf8_percent_encode(&format!("{owner}:{branch}"), NON_ALPHANUMERIC).to_string();
        self.client.list(&format!("{}/pulls?state=open&head={head}", self.route))
    }

    pub(super) fn compare(&self, branch: &str, head: &CommitId) -> Answer<CommitComparison> {
        self.client.get(&format!("{}/compare/{}...{head}?per_page=1", self.route, url_path(branch.as_bytes())))
    }

    /// GitHub lists 3,000 files at most, and a file beyond those can take no comment on its lines.
    pub(super) fn files(&self, number: u64) -> Answer<Vec<ChangedFile>> {
        self.client.list(&format!("{}/pulls/{number}/files", self.route))
    }

    pub(super) fn own_threads(&self, number: u64) -> Answer<Vec<Thread>> {
        let Environment { owner, name, .. } = self.environment;
        let (mut threads, mut after) = (Vec::new(), serde_json::Value::Null);
        for _ in 0..MAX_PAGES {
            let data: serde_json::Value =
                self.client.query(THREADS, json!({"owner": owner, "name": name, "number": number, "after": after}))?;
            let page = &data["repository"]["pullRequest"]["reviewThreads"];
            threads.extend(page["nodes"].as_array().ok_or(Failure::NotFound)?.iter().filter_map(|thread| {
                let comments = &thread["comments"]["nodes"];
                let first = Some(&comments[0]).filter(|first| first["viewerDidAuthor"] == true)?;
                let first = Comment {
                    id: first["fullDatabaseId"].as_str()?.parse().ok()?,
                    body: first["body"].as_str()?.to_owned(),
                };
                Some(Thread { first, is_resolved: thread["isResolved"] == true, has_replies: !comments[1].is_null() })
            }));
            if page["pageInfo"]["hasNextPage"] != true {
                return Ok(threads);
            }
            after = page["pageInfo"]["endCursor"].clone();
        }
        Err(Failure::NoAnswer("the threads have no end".into()))
    }

    /// Returns the bot's comments in the pull request's conversation.
    pub(super) fn own_comments(&self, number: u64) -> Answer<Vec<Comment>> {
        self.own(&format!("{}/issues/{number}/comments", self.route))
    }

    pub(super) fn own_reviews(&self, number: u64) -> Answer<Vec<Comment>> {
        self.own(&format!("{}/pulls/{number}/reviews", self.route))
    }

    fn own(&self, route: &str) -> Answer<Vec<Comment>> {
        #[derive(Deserialize)]
        struct Listed {
            id: u64,
            body: Option<String>,
            user: Option<Account>,
        }
        #[derive(PartialEq, Deserialize)]
        struct Account {
            login: String,
        }
        #[derive(Deserialize)]
        struct Viewer {
            viewer: Account,
        }
        let listed: Vec<Listed> = self.client.list(route)?;
        if listed.is_empty() {
            return Ok(Vec::new());
        }
        let Viewer { viewer } = self.client.query(VIEWER, json!({}))?;
        let own = listed.into_iter().filter(|item| item.user.as_ref() == Some(&viewer));
        Ok(own.map(|Listed { id, body, .. }| Comment { id, body: body.unwrap_or_default() }).collect())
    }

    /// Without `event` the review would stay a draft.
    pub(super) fn create_review(
        &self,
        number: u64,
        head: &CommitId,
        body: &str,
        comments: &[LineComment],
    ) -> Answer<()> {
        let comments: Vec<_> = comments
            .iter()
            .map(|LineComment { path, line, body }| json!({"path": path, "line": line, "side": "RIGHT", "body": body}))
            .collect();
        let review = json!({"commit_id": head.to_string(), "event": "COMMENT", "body": body, "comments": comments});
        self.client.write(Method::POST, &format!("{}/pulls/{number}/reviews", self.route), Some(&review))
    }

    pub(super) fn create_comment(&self, number: u64, body: &str) -> Answer<()> {
        self.client.write(
            Method::POST,
            &format!("{}/issues/{number}/comments", self.route),
            Some(&json!({"body": body})),
        )
    }

    pub(super) fn edit(&self, kind: CommentKind, id: u64, body: &str) -> Answer<()> {
        self.change(Method::PATCH, kind, id, Some(&json!({"body": body})))
    }

    pub(super) fn delete(&self, kind: CommentKind, id: u64) -> Answer<()> {
        self.change(Method::DELETE, kind, id, None)
    }

    pub(super) fn pause(&self) {
        self.client.pause();
    }

    /// A comment that someone has just deleted needs nothing more.
    fn change(&self, method: Method, kind: CommentKind, id: u64, body: Option<&serde_json::Value>) -> Answer<()> {
        let family = match kind {
            CommentKind::OnLine => "pulls",
            CommentKind::InConversation => "issues",
        };
        match self.client.write(method, &format!("{}/{family}/comments/{id}", self.route), body) {
            Err(Failure::NotFound) => Ok(()),
            answer => answer,
        }
    }
}
