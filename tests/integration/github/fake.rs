//! This is a strict, stateful fake of GitHub on loopback, laid out as an enterprise server. It serves one repository
//! over git's protocol, and its pull request number 7 over REST and GraphQL.

use std::io::Write;
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::{Duration, Instant};

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};
use tiny_http::{Header, Response, Server};

use super::schemas;
use super::state::{Reply, State};

pub const TOKEN: &str = "ghs_secret0123456789";

/// Something that goes wrong with the next requests whose method and path hold `at`.
pub struct Fault {
    pub at: &'static str,
    pub times: usize,
    pub effect: Effect,
}

#[derive(Clone)]
pub enum Effect {
    Refuse(Reply),
    /// The request is carried out first.
    LoseAnswer,
    Delay(Duration),
    /// Something else happens just before the answer.
    Meanwhile(fn(&mut State)),
}

pub struct Request {
    /// This is the method and the path, such as `POST /pulls/7/reviews`.
    pub line: String,
    pub time: Instant,
}

pub struct Fake {
    server: Arc<Server>,
    state: Arc<Mutex<State>>,
    pub url: String,
}

impl Fake {
    pub fn serve(origin: PathBuf) -> Self {
        let server = Arc::new(Server::http("127.0.0.1:0").unwrap());
        let url = format!("http://{}", server.server_addr());
        let state = Arc::new(Mutex::new(State::new(origin, url.clone())));
        let (listener, shared) = (server.clone(), state.clone());
        std::thread::spawn(move || {
            for request in listener.incoming_requests() {
                let shared = shared.clone();
                std::thread::spawn(move || answer(request, &shared));
            }
        });
        Self { server, state, url }
    }

    pub fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap()
    }

    pub fn fail(&self, at: &'static str, times: usize, effect: Effect) {
        self.state().faults.push(Fault { at, times, effect });
    }
}

impl Drop for Fake {
    fn drop(&mut self) {
        self.server.unblock();
    }
}

fn answer(mut request: tiny_http::Request, shared: &Mutex<State>) {
    let mut body = Vec::new();
    request.as_reader().read_to_end(&mut body).unwrap();
    let header = |name: &'static str| -> Vec<String> {
        request
            .headers()
            .iter()
            .filter(|header| header.field.equiv(name))
            .map(|header| header.value.to_string())
            .collect()
    };
    let mut state = shared.lock().unwrap();
    // A proxy is sent the whole address.
    let url = request.url().strip_prefix(&state.url).unwrap_or(request.url()).to_owned();
    let mut delay = Duration::ZERO;
    let (status, headers, bytes) = if let Some(service) = url.strip_prefix("/acme/shop/") {
        let expected = format!("Basic {}", BASE64_STANDARD.encode(format!("x-access-token:{TOKEN}")));
        if header("Authorization") == [expected] {
            upload_pack(&state, service, &body)
        } else {
            (401, Vec::new(), Vec::new())
        }
    } else if let Some(file) = url.strip_prefix("/releases/") {
        if !header("Authorization").is_empty() {
            state.violations.push("a token was sent for a download".into());
        }
        state.releases.get(file).map_or((404, Vec::new(), Vec::new()), |bytes| (200, Vec::new(), bytes.clone()))
    } else {
        let (method, body) = (request.method().to_string(), serde_json::from_slice(&body).unwrap_or(Value::Null));
        let is_well_formed = header("Authorization") == [format!("Bearer {TOKEN}")]
            && header("X-GitHub-Api-Version") == ["2022-11-28"]
            && !header("User-Agent").is_empty();
        if !is_well_formed {
            state.violations.push(format!("{method} {url} has the headers {:?}", request.headers()));
        }
        state.violations.extend(schemas::violations(&method, &url, &body));
        let reply = with_faults(&mut state, &method, &url, &body, &mut delay);
        (reply.status, reply.headers, if reply.body.is_null() { Vec::new() } else { reply.body.to_string().into() })
    };
    drop(state);
    std::thread::sleep(delay);
    let response = Response::from_data(bytes).with_status_code(status);
    let response = headers
        .into_iter()
        .fold(response, |response, (name, value)| response.with_header(Header::from_bytes(name, value).unwrap()));
    // The client may have given up.
    let _ = request.respond(response);
}

fn with_faults(state: &mut State, method: &str, url: &str, body: &Value, delay: &mut Duration) -> Reply {
    let line = format!("{method} {}", url.trim_start_matches("/api/v3/repos/acme/shop").trim_start_matches("/api"));
    let fault = state.faults.iter_mut().find(|fault| fault.times > 0 && line.starts_with(fault.at));
    let effect = fault.map(|fault| {
        fault.times -= 1;
        fault.effect.clone()
    });
    state.requests.push(Request { line, time: Instant::now() });
    if let Some(Effect::Refuse(reply)) = effect {
        return reply;
    }
    let reply = state.route(method, url, body);
    match effect {
        Some(Effect::LoseAnswer) => return Reply::new(502, json!({"message": "Server Error"})),
        Some(Effect::Delay(time)) => *delay = time,
        Some(Effect::Meanwhile(change)) => change(state),
        _ => {}
    }
    reply
}

fn upload_pack(state: &State, service: &str, body: &[u8]) -> (u16, Vec<(&'static str, String)>, Vec<u8>) {
    let advertises = service.starts_with("info/refs");
    let mut git = Command::new("git");
    git.args(["-c", "uploadpack.allowFilter=true", "upload-pack", "--stateless-rpc"])
        .args(advertises.then_some("--advertise-refs"));
    let mut git = git
        .arg(&state.origin)
        .env("GIT_PROTOCOL", "version=2")
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::null())
        .spawn()
        .unwrap();
    git.stdin.take().unwrap().write_all(body).unwrap();
    let kind = if advertises { "advertisement" } else { "result" };
    (
        200,
        vec![("Content-Type", format!("application/x-git-upload-pack-{kind}"))],
        git.wait_with_output().unwrap().stdout,
    )
}
