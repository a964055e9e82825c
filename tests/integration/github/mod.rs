//! These tests run `clonebot github`, always against the fake on loopback.

mod action;
mod degrading;
mod events;
mod fake;
mod reconciling;
mod schemas;
mod state;
mod wording;

use std::path::PathBuf;
use std::process::Command;

use base64::prelude::{BASE64_STANDARD, Engine};
use fake::{Fake, TOKEN};
use serde_json::{Value, json};

use crate::java::*;
use crate::repo::{CLONEBOT, Repo, Run};

/// Returns seven methods, none of which is like another.
fn originals() -> Vec<String> {
    let distinct = [
        "void flush(Writer out) throws IOException { synchronized (queue) { for (int i = head; i != tail; i = (i + 1) % queue.length) {\n out.write(queue[i].render(style)); queue[i] = null; } head = tail; queue.notifyAll(); } out.flush(); }",
        "static String slug(String title) { StringBuilder out = new StringBuilder(); for (char c : title.toCharArray()) {\n if (Character.isLetterOrDigit(c)) out.append(Character.toLowerCase(c)); else if (out.length() > 0 && out.charAt(out.length() - 1) != '-') out.append('-'); } return out.toString(); }",
    ];
    [TOTAL, SETTINGS, RETRY, SEARCH, REACH].into_iter().chain(distinct).map(String::from).collect()
}

/// A repository on the fake, with `src/A.java` on `main`, and a pull request from `topic`, which is checked out.
struct Pull {
    origin: Repo,
    fake: Fake,
}

struct Step {
    run: Run,
    summary: String,
    outputs: String,
}

impl Step {
    fn annotations(&self) -> Vec<&str> {
        self.run.stdout.lines().filter(|line| line.starts_with("::warning ")).collect()
    }

    #[track_caller]
    fn assert_outputs(&self, status: &str, findings: usize) -> &Self {
        assert!(
            self.outputs.starts_with(&format!("status={status}\nfindings={findings}\n")),
            "{}{}",
            self.outputs,
            self.run.stderr
        );
        self
    }
}

impl Pull {
    fn new() -> Self {
        let origin = Repo::with(&originals().iter().map(String::as_str).collect::<Vec<_>>());
        origin.git(&["switch", "--create", "topic"]);
        Self { fake: Fake::serve(origin.root.clone()), origin }
    }

    /// Returns a pull request whose one commit copies `A.total` to `src/B.java`.
    fn with_copy() -> Self {
        let pull = Self::new();
        pull.origin.class("src/B.java", &[TOTAL_RENAMED]).commit();
        pull
    }

    fn on_main(&self, change: impl FnOnce(&Repo) -> &Repo) {
        self.origin.git(&["switch", "main"]);
        change(&self.origin).commit().git(&["switch", "topic"]);
    }

    fn sha(&self, revision: &str) -> String {
        self.origin.git(&["rev-parse", revision])
    }

    fn event(&self) -> Value {
        json!({"action": "synchronize", "number": 7, "pull_request": self.fake.state().pull()})
    }

    /// Makes the test merge that GitHub makes for a `pull_request` event.
    fn test_merge(&self) -> String {
        let base = self.fake.state().base.clone();
        self.origin.git(&["switch", "--detach", &base]);
        self.origin.git(&["merge", "--no-ff", "--no-edit", "topic"]);
        let merge = self.sha("HEAD");
        self.origin.git(&["update-ref", "refs/pull/7/merge", &merge]);
        self.origin.git(&["switch", "topic"]);
        merge
    }

    /// Checks out a commit as actions/checkout does with `persist-credentials: false`. `options` go to `git fetch`.
    fn checkout(&self, commit: &str, options: &[&str]) -> PathBuf {
        let folder = self.origin.outside("checkout");
        let _ = std::fs::remove_dir_all(&folder);
        self.origin.git(&["init", &folder]);
        let header = format!("http.extraheader={}", basic_authorization());
        let git = |arguments: &[&str]| self.origin.git(&[&["-C", &folder, "-c", &header], arguments].concat());
        git(&["remote", "add", "origin", &format!("{}/acme/shop", self.fake.url)]);
        git(&[&["fetch", "--no-tags"], options, &["origin", commit]].concat());
        git(&["checkout", "--detach", commit]);
        folder.into()
    }

    /// Returns a command that runs `clonebot github` in the existing checkout.
    fn command(&self, name: &str, event: &Value) -> Command {
        let [event_file, summary, outputs] =
            ["event.json", "summary.md", "outputs"].map(|name| self.origin.outside(name));
        for (file, content) in [(&event_file, event.to_string().as_str()), (&summary, ""), (&outputs, "")] {
            std::fs::write(file, content).unwrap();
        }
        let url = &self.fake.url;
        let mut command = self.origin.command(CLONEBOT);
        command.current_dir(self.origin.outside("checkout")).arg("github").envs([
            ("GITHUB_EVENT_NAME", name),
            ("GITHUB_EVENT_PATH", &event_file),
            ("GITHUB_REPOSITORY", "acme/shop"),
            ("GITHUB_SERVER_URL", url),
            ("GITHUB_API_URL", &format!("{url}/api/v3")),
            ("GITHUB_GRAPHQL_URL", &format!("{url}/api/graphql")),
            ("GITHUB_TOKEN", TOKEN),
            ("GITHUB_STEP_SUMMARY", &summary),
            ("GITHUB_OUTPUT", &outputs),
        ]);
        command
    }

    /// Every run must keep to GitHub's rules, leave a summary and outputs, and show the token nowhere.
    #[track_caller]
    fn finish(&self, command: &mut Command) -> Step {
        self.fake.state().requests.clear();
        let run = Run::of(command);
        let [summary, outputs] =
            ["summary.md", "outputs"].map(|name| std::fs::read_to_string(self.origin.outside(name)).unwrap());
        assert_eq!(self.fake.state().violations, [""; 0]);
        assert!(!summary.is_empty() && !outputs.is_empty(), "{}", run.stderr);
        let settings = std::fs::read_to_string(self.origin.outside("checkout/.git/config")).unwrap_or_default();
        let shown = [&run.stdout, &run.stderr, &summary, &outputs, &settings];
        assert!(shown.iter().all(|text| !text.contains(TOKEN) && !text.contains(&basic_authorization())));
        Step { run, summary, outputs }
    }

    #[track_caller]
    fn run(&self, name: &str, event: &Value, commit: &str, arguments: &[&str]) -> Step {
        self.checkout(commit, &["--depth=1"]);
        self.finish(self.command(name, event).arg("--pause=0").args(arguments))
    }

    /// Runs clonebot for a `pull_request` event, in the default checkout.
    #[track_caller]
    fn review(&self, arguments: &[&str]) -> Step {
        self.run("pull_request", &self.event(), &self.test_merge(), arguments)
    }

    /// Returns the place of each thread, as `path:line`.
    fn anchors(&self) -> Vec<String> {
        self.fake.state().threads.iter().map(|thread| format!("{}:{}", thread.path, thread.line)).collect()
    }

    /// Returns the requests of the last run that wrote something.
    fn writes(&self) -> Vec<String> {
        let without_id = |line: &str| line.trim_end_matches(|last: char| last.is_ascii_digit()).to_owned();
        self.fake.state().writes().map(|request| without_id(&request.line)).collect()
    }

    fn first_comment(&self) -> String {
        self.fake.state().threads[0].comments[0].body.clone()
    }

    #[track_caller]
    fn summary_comment(&self) -> String {
        let conversation = &self.fake.state().conversation;
        assert_eq!(conversation.len(), 1);
        conversation[0].body.clone()
    }
}

fn basic_authorization() -> String {
    format!("Authorization: Basic {}", BASE64_STANDARD.encode(format!("x-access-token:{TOKEN}")))
}
