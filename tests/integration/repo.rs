//! This module makes a scratch repository, and reads what clonebot says in it.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;
use tempfile::TempDir;

use crate::java::class;

pub const CLONEBOT: &str = env!("CARGO_BIN_EXE_clonebot");
pub const NOTHING: [&str; 0] = [];

pub struct Repo {
    scratch: TempDir,
    pub root: PathBuf,
}

pub struct Run {
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Repo {
    /// Returns a folder that is not a repository yet.
    pub fn plain() -> Self {
        let scratch = tempfile::tempdir().unwrap();
        let root = scratch.path().join("repo");
        std::fs::create_dir(&root).unwrap();
        Self { scratch, root }
    }

    pub fn new() -> Self {
        let repo = Self::plain();
        repo.git(&["init", "--initial-branch=main"]);
        repo
    }

    /// Returns a repository with one commit, in which `src/A.java` holds `methods`.
    pub fn with(methods: &[&str]) -> Self {
        let repo = Self::new();
        repo.class("src/A.java", methods).commit();
        repo
    }

    /// Returns a path beside the repository.
    pub fn outside(&self, name: &str) -> String {
        self.scratch.path().join(name).to_str().unwrap().to_owned()
    }

    pub fn write(&self, path: impl AsRef<Path>, content: impl AsRef<[u8]>) -> &Self {
        let path = self.root.join(path);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, content).unwrap();
        self
    }

    /// Writes a class that is named after its file.
    pub fn class(&self, path: &str, methods: &[&str]) -> &Self {
        self.write(path, class(Path::new(path).file_stem().unwrap().to_str().unwrap(), methods))
    }

    pub fn remove(&self, path: &str) -> &Self {
        std::fs::remove_file(self.root.join(path)).unwrap();
        self
    }

    pub fn commit(&self) -> &Self {
        self.git(&["add", "--all"]);
        self.git(&["commit", "--allow-empty", "--message=change"]);
        self
    }

    /// Returns a command that is shielded from the user's git settings, and from a hook's `GIT_DIR`.
    pub fn command(&self, program: impl AsRef<OsStr>) -> Command {
        let mut command = Command::new(program);
        let kept = std::env::vars_os().filter(|(name, _)| name == "PATH" || name == "SYSTEMROOT");
        command.current_dir(&self.root).env_clear().envs(kept);
        command.env("HOME", self.scratch.path()).env("GIT_CONFIG_NOSYSTEM", "1");
        command.env("GIT_CEILING_DIRECTORIES", self.scratch.path().parent().unwrap());
        for role in ["AUTHOR", "COMMITTER"] {
            command.env(format!("GIT_{role}_NAME"), "Test").env(format!("GIT_{role}_EMAIL"), "test@example.com");
        }
        command
    }

    pub fn try_git(&self, arguments: &[&str]) -> Run {
        Run::of(self.command("git").args(arguments))
    }

    #[track_caller]
    pub fn git(&self, arguments: &[&str]) -> String {
        let run = self.try_git(arguments);
        assert_eq!(run.code, 0, "git {arguments:?}: {}", run.stderr);
        run.stdout.trim().to_owned()
    }

    pub fn run(&self, arguments: &[&str]) -> Run {
        self.run_in("", arguments)
    }

    pub fn run_in(&self, folder: &str, arguments: &[&str]) -> Run {
        Run::of(self.command(CLONEBOT).current_dir(self.root.join(folder)).args(arguments))
    }

    pub fn scan_json(&self, arguments: &[&str]) -> Run {
        self.run(&[&["scan", "--format=json"], arguments].concat())
    }

    #[track_caller]
    pub fn scan(&self, arguments: &[&str]) -> Vec<String> {
        self.scan_json(arguments).findings()
    }

    /// Commits everything and returns the findings, which must be the same before and after staging and committing.
    #[track_caller]
    pub fn change(&self) -> Vec<String> {
        self.committed_change().findings()
    }

    #[track_caller]
    pub fn change_lines(&self) -> Vec<String> {
        self.committed_change().lines()
    }

    #[track_caller]
    fn committed_change(&self) -> Run {
        let uncommitted = self.scan_json(&[]);
        self.git(&["add", "--all"]);
        assert_eq!(self.scan_json(&["--staged"]).stdout, uncommitted.stdout, "staged");
        self.commit();
        assert_eq!(self.scan_json(&["--since", "HEAD~"]).stdout, uncommitted.stdout, "committed");
        uncommitted
    }

    /// Returns what `clonebot methods` says of each method in `path`: its name, and why it is ignored.
    pub fn methods(&self, path: &str) -> Vec<(String, Option<String>)> {
        let listing = self.run(&["methods", "--format=json", path]).json();
        items(&listing["methods"])
            .iter()
            .map(|method| (text(&method["method"]), method["ignored"].as_str().map(Into::into)))
            .collect()
    }
}

impl Run {
    pub fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
        Self { code: output.status.code().unwrap_or(-1), stdout, stderr }
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        assert!(matches!(self.code, 0 | 1), "exit {}: {}", self.code, self.stderr);
        serde_json::from_str(&self.stdout).unwrap()
    }

    /// Returns each finding as `kind-or-rule Class.method ~ Class.method …`, where a class is named after its file.
    #[track_caller]
    pub fn findings(&self) -> Vec<String> {
        let findings = summaries(&self.json()["findings"]);
        assert_eq!(self.code, i32::from(!findings.is_empty()));
        findings
    }

    /// Returns the same as [`Run::findings`], with the lines after each method.
    #[track_caller]
    pub fn lines(&self) -> Vec<String> {
        let with_lines = |place: &Value| format!("{} {}-{}", name(place), place["start_line"], place["end_line"]);
        items(&self.json()["findings"]).iter().map(|finding| summary(finding, with_lines)).collect()
    }

    #[track_caller]
    pub fn assert_fails_with(&self, phrases: &[&str]) {
        assert_eq!((self.code, self.stdout.as_str()), (2, ""), "{}", self.stderr);
        assert!(self.stderr.starts_with("error: "), "{}", self.stderr);
        for phrase in phrases {
            assert!(self.stderr.contains(phrase), "{phrase:?} is not in: {}", self.stderr);
        }
    }
}

pub fn summaries(findings: &Value) -> Vec<String> {
    items(findings).iter().map(|finding| summary(finding, name)).collect()
}

fn summary(finding: &Value, describe: impl Fn(&Value) -> String) -> String {
    let matches: Vec<String> = items(&finding["matches"]).iter().map(&describe).collect();
    let sort = text(&finding[if finding["rule"] == "clone" { "kind" } else { "rule" }]);
    format!("{sort} {} ~ {}", describe(&finding["location"]), matches.join(" "))
}

fn name(place: &Value) -> String {
    format!("{}.{}", Path::new(&text(&place["path"])).file_stem().unwrap().display(), text(&place["method"]))
}

pub fn items(array: &Value) -> &[Value] {
    array.as_array().unwrap()
}

pub fn text(string: &Value) -> String {
    string.as_str().unwrap().to_owned()
}
