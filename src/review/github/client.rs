//! Sends one request at a time, and follows GitHub's rules for pausing and trying again.

use std::cell::Cell;
use std::thread::sleep;
use std::time::{Duration, Instant, SystemTime};

use anyhow::{Context, Result};
use http::{HeaderMap, Method, StatusCode};
use octocrab::Octocrab;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use tokio::runtime::Runtime;

use super::Environment;

const API_VERSION: &str = "2022-11-28";
const MAX_TRIES: u32 = 3;
/// The client waits this long if a rate limit names no time.
const FIRST_LIMIT_WAIT: Duration = Duration::from_secs(60);
/// A server that never stops paging is broken.
pub(super) const MAX_PAGES: usize = 100;

#[derive(Clone, Copy)]
pub struct Timing {
    pub timeout: Duration,
    /// This limits the waits for all rate limits of a run together.
    pub max_wait: Duration,
    /// The client pauses between two writes, and before it tries a failed read again.
    pub pause: Duration,
}

#[derive(Debug, thiserror::Error)]
pub(super) enum Failure {
    #[error(
        "GitHub refused the token ({0}); to comment, it needs `pull-requests: write`, which a fork's `pull_request` run never has"
    )]
    Denied(String),
    #[error("GitHub answered 404; a token without `pull-requests: write` gets that too")]
    NotFound,
    #[error("GitHub rejected the request ({0})")]
    Rejected(String),
    #[error("GitHub's rate limit would take too long to wait for")]
    RateLimited,
    /// A write may have been made all the same.
    #[error("GitHub did not answer ({0})")]
    NoAnswer(String),
}

pub(super) type Answer<T> = Result<T, Failure>;

struct Reply {
    status: StatusCode,
    headers: HeaderMap,
    body: Value,
}

pub(super) struct Client {
    runtime: Runtime,
    rest: Octocrab,
    rest_url: String,
    /// On an enterprise server GraphQL is not under the REST path, which octocrab would put before it.
    graphql: Octocrab,
    graphql_url: String,
    timing: Timing,
    waited: Cell<Duration>,
    last_write: Cell<Option<Instant>>,
}

impl Client {
    /// octocrab is built without its `retry` feature, which would post a review four times.
    pub fn new(environment: &Environment, timing: Timing) -> Result<Self> {
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
        let _inside = runtime.enter();
        // reqwest, unlike octocrab's own client, obeys HTTPS_PROXY; it trusts the system's certificates.
        let http = reqwest::Client::builder().timeout(timing.timeout).build()?;
        let connect = |base: &str| -> Result<Octocrab> {
            let mut builder = Octocrab::builder().base_uri(base)?.upload_uri(base)?;
            if let Some(token) = &environment.token {
                builder = builder.personal_token(token.clone());
            }
            Ok(builder.build_with_reqwest(http.clone())?)
        };
        Ok(Self {
            rest: connect(&environment.rest).context("cannot use GITHUB_API_URL with this token")?,
            graphql: connect(&environment.graphql).context("cannot use GITHUB_GRAPHQL_URL")?,
            rest_url: environment.rest.clone(),
            graphql_url: environment.graphql.clone(),
            runtime,
            timing,
            waited: Cell::default(),
            last_write: Cell::default(),
        })
    }

    pub fn get<T: DeserializeOwned>(&self, route: &str) -> Answer<T> {
        typed(self.read(&self.rest, Method::GET, &format!("{}{route}", self.rest_url), None)?.body)
    }

    /// Fetches every page of a list.
    pub fn list<T: DeserializeOwned>(&self, route: &str) -> Answer<Vec<T>> {
        let mut url = format!("{}{route}{}per_page=100", self.rest_url, if route.contains('?') { '&' } else { '?' });
        let mut items = Vec::new();
        for _ in 0..MAX_PAGES {
            let Reply { headers, body, .. } = self.read(&self.rest, Method::GET, &url, None)?;
            items.extend(typed::<Vec<T>>(body)?);
            match next_page(&headers) {
                None => return Ok(items),
                Some(next) if next.strip_prefix(&self.rest_url).is_some_and(|route| route.starts_with('/')) => {
                    next.clone_into(&mut url)
                }
                Some(_) => return Err(Failure::NoAnswer("the next page is on another server".into())),
            }
        }
        Err(Failure::NoAnswer("a list has no end".into()))
    }

    /// Returns the `data` of a GraphQL query.
    pub fn query<T: DeserializeOwned>(&self, query: &str, variables: Value) -> Answer<T> {
        let request = json!({"query": query, "variables": variables});
        let body = self.read(&self.graphql, Method::POST, &self.graphql_url, Some(&request))?.body;
        match body["errors"][0]["type"].as_str() {
            _ if body["errors"][0].is_null() => typed(body["data"].clone()),
            Some("FORBIDDEN" | "INSUFFICIENT_SCOPES") => Err(Failure::Denied(error_message(&body))),
            Some("NOT_FOUND") => Err(Failure::NotFound),
            _ => Err(Failure::Rejected(error_message(&body))),
        }
    }

    /// A write is never sent again once it may have arrived.
    pub fn write(&self, method: Method, route: &str, body: Option<&Value>) -> Answer<()> {
        if let Some(last) = self.last_write.get() {
            sleep(self.timing.pause.saturating_sub(last.elapsed()));
        }
        let reply = self.send_waiting_out_limits(&self.rest, method, &format!("{}{route}", self.rest_url), body);
        self.last_write.set(Some(Instant::now()));
        reply.map(drop)
    }

    pub fn pause(&self) {
        sleep(self.timing.pause);
    }

    fn read(&self, service: &Octocrab, method: Method, url: &str, body: Option<&Value>) -> Answer<Reply> {
        let mut tries = 1;
        loop {
            match self.send_waiting_out_limits(service, method.clone(), url, body) {
                Err(Failure::NoAnswer(_)) if tries < MAX_TRIES => sleep(self.timing.pause * tries),
                answer => return answer,
            }
            tries += 1;
        }
    }

    /// Sends a request, and after a rate limit waits and sends it again. That is safe even for a write, because a
    /// request that a rate limit turned away was not carried out.
    fn send_waiting_out_limits(
        &self,
        service: &Octocrab,
        method: Method,
        url: &str,
        body: Option<&Value>,
    ) -> Answer<Reply> {
        for tries in 0..MAX_TRIES {
            let reply = self.exchange(service, method.clone(), url, body)?;
            let Some(wait) = limit_wait(&reply, tries) else { return check_status(reply) };
            self.waited.set(self.waited.get().saturating_add(wait));
            if self.waited.get() > self.timing.max_wait || tries + 1 == MAX_TRIES {
                break;
            }
            sleep(wait);
        }
        Err(Failure::RateLimited)
    }

    fn exchange(&self, service: &Octocrab, method: Method, url: &str, body: Option<&Value>) -> Answer<Reply> {
        let request = http::Request::builder().method(method).uri(url);
        let request =
            request.header("Accept", "application/vnd.github+json").header("X-GitHub-Api-Version", API_VERSION);
        let exchange = async {
            let response = service.execute(service.build_request(request, body)?).await?;
            let (status, headers) = (response.status(), response.headers().clone());
            // A proxy's error page is no JSON, and its status says enough.
            let body = serde_json::from_str(&service.body_to_string(response).await?).unwrap_or_default();
            Ok(Reply { status, headers, body })
        };
        self.runtime
            .block_on(exchange)
            .map_err(|error: octocrab::Error| Failure::NoAnswer(anyhow::Error::new(error).root_cause().to_string()))
    }
}

/// Returns how long to wait, if `reply` reports a rate limit.
fn limit_wait(reply: &Reply, earlier_tries: u32) -> Option<Duration> {
    let number = |header: &str| reply.headers.get(header)?.to_str().ok()?.parse::<u64>().ok();
    let exhausted = number("x-ratelimit-remaining") == Some(0);
    let says = |phrase: &str| error_message(&reply.body).to_lowercase().contains(phrase);
    let is_limited = match reply.status {
        StatusCode::TOO_MANY_REQUESTS => true,
        StatusCode::FORBIDDEN => {
            !says("not accessible") && (exhausted || number("retry-after").is_some() || says("rate limit"))
        }
        StatusCode::UNPROCESSABLE_ENTITY => says("submitted too quickly"),
        StatusCode::OK => reply.body["errors"][0]["type"].as_str().is_some_and(|kind| kind.starts_with("RATE_LIMIT")),
        _ => false,
    };
    let until_reset = || {
        let now = SystemTime::UNIX_EPOCH.elapsed().ok()?.as_secs();
        Some(number("x-ratelimit-reset").filter(|_| exhausted)?.saturating_sub(now).saturating_add(1))
    };
    if !is_limited {
        return None;
    }
    match number("retry-after").or_else(until_reset) {
        Some(seconds) => Some(Duration::from_secs(seconds)),
        None => Some(FIRST_LIMIT_WAIT * (1 << earlier_tries)),
    }
}

fn check_status(reply: Reply) -> Answer<Reply> {
    match reply.status {
        status if status.is_success() => Ok(reply),
        StatusCode::UNAUTHORIZED | StatusCode::FORBIDDEN => Err(Failure::Denied(error_message(&reply.body))),
        StatusCode::NOT_FOUND => Err(Failure::NotFound),
        status if status.is_server_error() => Err(Failure::NoAnswer(status.to_string())),
        status => Err(Failure::Rejected(format!("{status}: {}", error_message(&reply.body)))),
    }
}

/// Joins the message with its `errors`, which are strings on some endpoints and objects on others.
fn error_message(body: &Value) -> String {
    let errors = body["errors"]
        .as_array()
        .into_iter()
        .flatten()
        .filter_map(|error| error.as_str().or(error["message"].as_str()));
    body["message"].as_str().into_iter().chain(errors).collect::<Vec<_>>().join("; ")
}

fn next_page(headers: &HeaderMap) -> Option<&str> {
    let link = headers.get("link")?.to_str().ok()?.split('<').find(|link| link.contains("rel=\"next\""))?;
    Some(link.split_once('>')?.0)
}

fn typed<T: DeserializeOwned>(body: Value) -> Answer<T> {
    serde_json::from_value(body).map_err(|error| Failure::NoAnswer(format!("an unexpected reply: {error}")))
}
