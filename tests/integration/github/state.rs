//! This module has the state of the fake GitHub, and the rules by which it changes.

use std::collections::HashMap;
use std::path::PathBuf;
use std::process::Command;

use percent_encoding::percent_decode_str;
use serde_json::{Value, json};

use super::fake::{Fault, Request};
use crate::repo::{items, text};

pub const BOT: &str = "github-actions[bot]";
/// A page has this size whatever the client asks for, so that every list has several pages.
const PAGE: usize = 2;

#[derive(Clone)]
pub struct Reply {
    pub status: u16,
    pub headers: Vec<(&'static str, String)>,
    pub body: Value,
}

impl Reply {
    pub fn new(status: u16, body: Value) -> Self {
        Self { status, headers: Vec::new(), body }
    }

    pub fn message(status: u16, message: &str) -> Self {
        Self::new(status, json!({"message": message}))
    }

    pub fn invalid(error: &str) -> Self {
        Self::new(422, json!({"message": "Unprocessable Entity", "errors": [error]}))
    }

    pub fn with(mut self, header: &'static str, value: impl ToString) -> Self {
        self.headers.push((header, value.to_string()));
        self
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Comment {
    pub id: u64,
    pub author: String,
    pub body: String,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Thread {
    pub path: String,
    pub line: u64,
    pub is_resolved: bool,
    pub comments: Vec<Comment>,
}

#[derive(Default)]
pub struct State {
    pub origin: PathBuf,
    pub url: String,
    pub base: String,
    pub head_repository: String,
    pub is_open: bool,
    pub is_draft: bool,
    pub labels: Vec<&'static str>,
    pub is_read_only: bool,
    pub has_pending_review: bool,
    pub files_without_patch: Vec<&'static str>,
    pub reviews: Vec<Comment>,
    pub threads: Vec<Thread>,
    pub conversation: Vec<Comment>,
    pub releases: HashMap<String, Vec<u8>>,
    pub faults: Vec<Fault>,
    pub requests: Vec<Request>,
    /// This records each thing that the client did and must never do.
    pub violations: Vec<String>,
    last_id: u64,
}

impl State {
    pub fn new(origin: PathBuf, url: String) -> Self {
        // Ids need 64 bits.
        Self {
            origin,
            url,
            base: "main".into(),
            head_repository: "acme/shop".into(),
            is_open: true,
            last_id: 1 << 40,
            ..Self::default()
        }
    }

    pub fn comment(&mut self, author: &str, body: &str) -> Comment {
        self.last_id += 1;
        Comment { id: self.last_id, author: author.into(), body: body.into() }
    }

    pub fn writes(&self) -> impl Iterator<Item = &Request> {
        self.requests.iter().filter(|request| !request.line.starts_with("GET") && request.line != "POST /graphql")
    }

    pub fn git(&self, arguments: &[&str]) -> Option<String> {
        let output =
            Command::new("git").current_dir(&self.origin).env_remove("GIT_DIR").args(arguments).output().unwrap();
        output.status.success().then(|| String::from_utf8_lossy(&output.stdout).trim_end().to_owned())
    }

    /// The pull request's head is the branch `topic`.
    pub fn pull(&self) -> Value {
        json!({
            "number": 7,
            "state": if self.is_open { "open" } else { "closed" },
            "draft": self.is_draft,
            "labels": self.labels.iter().map(|name| json!({"name": name})).collect::<Vec<_>>(),
            "head": {"ref": "topic", "sha": self.git(&["rev-parse", "topic"]), "repo": {"full_name": self.head_repository}},
            "base": {"ref": self.base, "sha": self.git(&["rev-parse", &self.base]), "repo": {"full_name": "acme/shop"}},
        })
    }

    pub fn route(&mut self, method: &str, url: &str, body: &Value) -> Reply {
        let (path, query) = url.split_once('?').unwrap_or((url, ""));
        if (method, path) == ("POST", "/api/graphql") {
            return self.graphql(body);
        }
        if method != "GET" && self.is_read_only {
            return Reply::message(403, "Resource not accessible by integration")
                .with("X-Accepted-GitHub-Permissions", "pull_requests=write");
        }
        let decoded = percent_decode_str(path.trim_start_matches("/api/v3/repos/acme/shop/")).decode_utf8_lossy();
        let listed = |comments: &[Comment]| {
            comments.iter().map(|it| json!({"id": it.id, "body": it.body, "user": {"login": it.author}})).collect()
        };
        match (method, &decoded.split('/').collect::<Vec<_>>()[..]) {
            ("GET", ["pulls"]) => {
                let head = format!("{}:topic", self.head_repository.split('/').next().unwrap());
                let is_wanted = self.is_open && parameter(query, "state") == "open" && parameter(query, "head") == head;
                self.page(url, Vec::from_iter(is_wanted.then(|| self.pull())))
            }
            ("GET", ["pulls", "7"]) => Reply::new(200, self.pull()),
            ("GET", ["pulls", "7", "files"]) => self.page(url, self.files("topic")),
            ("GET", ["pulls", "7", "reviews"]) => self.page(url, listed(&self.reviews)),
            ("GET", ["issues", "7", "comments"]) => self.page(url, listed(&self.conversation)),
            ("GET", ["compare", range @ ..]) => self.compare(&range.join("/")),
            ("POST", ["pulls", "7", "reviews"]) => self.create_review(body),
            ("POST", ["issues", "7", "comments"]) => too_long(body).unwrap_or_else(|| {
                let comment = self.comment(BOT, &text(&body["body"]));
                self.conversation.push(comment);
                Reply::new(201, json!({"id": self.last_id}))
            }),
            ("PATCH" | "DELETE", [family, "comments", id]) => too_long(body)
                .unwrap_or_else(|| self.change_comment(family, id.parse().unwrap(), body["body"].as_str())),
            _ => {
                self.violations.push(format!("no such endpoint: {method} {url}"));
                Reply::message(404, "Not Found")
            }
        }
    }

    fn page(&self, url: &str, all: Vec<Value>) -> Reply {
        let (first, page) = url.split_once("&page=").map_or((url, 1), |(first, page)| (first, page.parse().unwrap()));
        let reply = Reply::new(200, all.iter().skip((page - 1) * PAGE).take(PAGE).cloned().collect());
        let link = |page: usize, relation: &str| format!("<{}{first}&page={page}>; rel=\"{relation}\"", self.url);
        if page * PAGE < all.len() {
            reply.with("Link", format!("{}, {}", link(1, "first"), link(page + 1, "next")))
        } else {
            reply
        }
    }

    fn compare(&self, range: &str) -> Reply {
        let (base, head) = range.split_once("...").unwrap();
        match (self.git(&["rev-parse", base]), self.git(&["merge-base", base, head])) {
            (Some(base), Some(fork)) => {
                Reply::new(200, json!({"base_commit": {"sha": base}, "merge_base_commit": {"sha": fork}}))
            }
            _ => Reply::message(404, "Not Found"),
        }
    }

    fn files(&self, head: &str) -> Vec<Value> {
        let range = format!("{}...{head}", self.base);
        let file = |name: &str| {
            let diff =
                self.git(&["--literal-pathspecs", "diff", "--inter-hunk-context=1", &range, "--", name]).unwrap();
            match diff.find("\n@@").filter(|_| !self.files_without_patch.contains(&name)) {
                Some(start) => json!({"filename": name, "patch": diff[start + 1..]}),
                None => json!({"filename": name}),
            }
        };
        self.git(&["diff", "--name-only", "-z", &range]).unwrap().split_terminator('\0').map(file).collect()
    }

    /// One bad comment fails the whole review. Lines are checked against the named commit, however old it is.
    fn create_review(&mut self, review: &Value) -> Reply {
        let (commit, comments) = (text(&review["commit_id"]), items(&review["comments"]));
        let keys = |value: &Value| value.as_object().unwrap().keys().cloned().collect::<Vec<_>>().join(" ");
        let is_exact = review["event"] == "COMMENT"
            && keys(review) == "body comments commit_id event"
            && comments.iter().all(|comment| keys(comment) == "body line path side" && comment["side"] == "RIGHT");
        if !is_exact {
            self.violations.push(format!("a malformed review: {review}"));
        }
        if self.has_pending_review {
            return Reply::invalid("User can only have one pending review per pull request");
        }
        if self.git(&["rev-parse", "--verify", &format!("{commit}^{{commit}}")]) != Some(commit.clone()) {
            return Reply::invalid("The commitOID is not part of the pull request");
        }
        let files = self.files(&commit);
        for comment in comments {
            let Some(file) = files.iter().find(|file| file["filename"] == comment["path"]) else {
                return Reply::invalid("Path could not be resolved");
            };
            if !is_in_a_hunk(file["patch"].as_str().unwrap_or_default(), comment["line"].as_u64().unwrap()) {
                return Reply::invalid("Line could not be resolved");
            }
        }
        if let Some(refusal) = comments.iter().chain([review]).find_map(too_long) {
            return refusal;
        }
        for comment in comments {
            let comments = vec![self.comment(BOT, &text(&comment["body"]))];
            self.threads.push(Thread {
                path: text(&comment["path"]),
                line: comment["line"].as_u64().unwrap(),
                is_resolved: false,
                comments,
            });
        }
        let review = self.comment(BOT, &text(&review["body"]));
        self.reviews.push(review);
        Reply::new(200, json!({"id": self.last_id}))
    }

    /// GitHub lets a token change anyone's comment, and delete one that has replies.
    fn change_comment(&mut self, family: &str, id: u64, body: Option<&str>) -> Reply {
        let mut lists: Vec<&mut Vec<Comment>> = if family == "pulls" {
            self.threads.iter_mut().map(|thread| &mut thread.comments).collect()
        } else {
            vec![&mut self.conversation]
        };
        let found = lists.iter_mut().find_map(|list| Some((list.iter().position(|comment| comment.id == id)?, list)));
        let Some((at, list)) = found else { return Reply::message(404, "Not Found") };
        if list[at].author != BOT || (body.is_none() && family == "pulls" && list.len() > 1) {
            self.violations.push(format!("{:?} was not the bot's to change", list[at]));
        }
        match body {
            Some(body) => body.clone_into(&mut list[at].body),
            None => drop(list.remove(at)),
        }
        self.threads.retain(|thread| !thread.comments.is_empty());
        if body.is_some() { Reply::new(200, json!({"id": id})) } else { Reply::new(204, Value::Null) }
    }

    fn graphql(&self, request: &Value) -> Reply {
        let (query, variables) = (text(&request["query"]), &request["variables"]);
        if !query.contains("reviewThreads") {
            return Reply::new(200, json!({"data": {"viewer": {"login": BOT}}}));
        }
        if (&variables["owner"], &variables["name"], &variables["number"])
            != (&json!("acme"), &json!("shop"), &json!(7))
        {
            return Reply::new(
                200,
                json!({"data": {"repository": null}, "errors": [{"type": "NOT_FOUND", "message": "Could not resolve"}]}),
            );
        }
        let start: usize = variables["after"].as_str().map_or(0, |cursor| cursor.parse().unwrap());
        let comment = |it: &Comment| json!({"fullDatabaseId": it.id.to_string(), "body": it.body, "viewerDidAuthor": it.author == BOT});
        let thread = |it: &Thread| json!({"isResolved": it.is_resolved, "comments": {"nodes": it.comments.iter().map(comment).collect::<Vec<_>>()}});
        let page = json!({
            "pageInfo": {"hasNextPage": start + PAGE < self.threads.len(), "endCursor": (start + PAGE).to_string()},
            "nodes": self.threads.iter().skip(start).take(PAGE).map(thread).collect::<Vec<_>>(),
        });
        Reply::new(200, json!({"data": {"repository": {"pullRequest": {"reviewThreads": page}}}}))
    }
}

fn parameter(query: &str, name: &str) -> String {
    let value = query.split('&').find_map(|pair| pair.strip_prefix(name)?.strip_prefix('='));
    percent_decode_str(value.unwrap_or_default()).decode_utf8_lossy().into_owned()
}

fn too_long(comment: &Value) -> Option<Reply> {
    (comment["body"].as_str()?.len() > 65_536).then(|| Reply::invalid("Body is too long (maximum is 65536 characters)"))
}

/// This goes by the hunk headers alone: `@@ -a,b +c,d @@` allows the lines from `c` to `c + d - 1`.
fn is_in_a_hunk(patch: &str, line: u64) -> bool {
    patch.lines().filter(|row| row.starts_with("@@")).any(|header| {
        let new = &header.split(' ').nth(2).unwrap()[1..];
        let (start, count) = new.split_once(',').unwrap_or((new, "1"));
        let start: u64 = start.parse().unwrap();
        (start..start + count.parse::<u64>().unwrap()).contains(&line)
    })
}
