//! These tests run `clonebotw` against releases on loopback. They stamp it as the release workflow does.
#![cfg(any(target_os = "linux", target_os = "macos"))]

use std::fs::File;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Command, Stdio};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use tiny_http::{Response, Server};

use crate::java::*;
use crate::repo::{CLONEBOT, Repo, Run};

const PROJECT: &str = env!("CARGO_MANIFEST_DIR");
/// Each entry has what `uname` says, and the build that this calls for.
const PLATFORMS: [(&str, &str, &str); 5] = [
    ("Linux", "x86_64", "x86_64-unknown-linux-musl"),
    ("Linux", "aarch64", "aarch64-unknown-linux-musl"),
    ("Darwin", "x86_64", "x86_64-apple-darwin"),
    ("Darwin", "arm64", "aarch64-apple-darwin"),
    ("MINGW64_NT-10.0-26100", "x86_64", "x86_64-pc-windows-msvc"),
];

/// A repository, and a server for the `releases` folder beside it.
struct Team {
    repo: Repo,
    url: String,
    server: Arc<Server>,
    requests: Arc<AtomicUsize>,
}

impl Team {
    fn new() -> Self {
        let repo = Repo::with(&[TOTAL]);
        let server = Arc::new(Server::http("127.0.0.1:0").unwrap());
        let requests = Arc::new(AtomicUsize::new(0));
        let (serving, counted, folder) = (server.clone(), requests.clone(), repo.outside("releases"));
        std::thread::spawn(move || {
            for request in serving.incoming_requests() {
                counted.fetch_add(1, Ordering::SeqCst);
                let _ = match File::open(format!("{folder}{}", request.url())) {
                    Ok(file) => request.respond(Response::from_file(file)),
                    Err(_) => request.respond(Response::empty(404)),
                };
            }
        });
        Self { repo, url: format!("http://{}", server.server_addr()), server, requests }
    }

    fn pinned() -> Self {
        let team = Self::new();
        team.release_stand_in("1.0.0");
        team
    }

    /// Releases a fake binary, which prints the version, the target and its arguments, copies stdin, and exits with 7.
    fn release_stand_in(&self, version: &str) {
        for (_, _, target) in PLATFORMS {
            let script = format!("#!/bin/sh\nprintf '[%s]' {version} {target} \"$@\"\ncat\nexit 7\n");
            self.repo.write("../stand-in/clonebot", script);
            succeed(self.repo.command("chmod").args(["+x", "../stand-in/clonebot"]));
            self.pack(Path::new("../stand-in"), &self.archive(version, target));
        }
        self.pin(version);
    }

    fn release_real(&self, version: &str) {
        let [first, others @ ..] = PLATFORMS.map(|(_, _, target)| self.archive(version, target));
        self.pack(Path::new(CLONEBOT).parent().unwrap(), &first);
        for other in others {
            std::fs::hard_link(&first, other).unwrap();
        }
        self.pin(version);
    }

    fn archive(&self, version: &str, target: &str) -> String {
        self.repo.outside(&format!("releases/v{version}/clonebot-{target}.tar.gz"))
    }

    fn pack(&self, folder: &Path, archive: &str) {
        std::fs::create_dir_all(Path::new(archive).parent().unwrap()).unwrap();
        let script = r#"tar -cf - -C "$1" clonebot | gzip -1 >"$2""#;
        succeed(self.repo.command("sh").args(["-c", script, "sh"]).arg(folder).arg(archive));
    }

    fn pin(&self, version: &str) {
        let archives = PLATFORMS.map(|(_, _, target)| self.archive(version, target));
        let mut stamp = self.repo.command("bash");
        stamp.arg(Path::new(PROJECT).join("action/stamp.sh")).args([version, self.url.as_str()]).args(archives);
        self.repo.write("clonebotw", succeed(&mut stamp));
    }

    fn launcher(&self) -> Command {
        let mut command = self.repo.command("sh");
        command.arg("clonebotw");
        command
    }

    fn launch(&self, arguments: &[&str]) -> Run {
        Run::of(self.launcher().args(arguments))
    }

    fn launch_on(&self, system: &str, processor: &str) -> Run {
        let uname = format!("uname() {{ case $1 in -s) echo {system} ;; *) echo {processor} ;; esac; }}");
        Run::of(self.repo.command("sh").args(["-c", &format!("{uname}; . ./clonebotw")]))
    }

    fn cached_files(&self) -> usize {
        succeed(self.repo.command("find").args(["../.cache/clonebot", "-type", "f"])).lines().count()
    }
}

impl Drop for Team {
    fn drop(&mut self) {
        self.server.unblock();
    }
}

#[track_caller]
fn succeed(command: &mut Command) -> String {
    let run = Run::of(command);
    assert_eq!(run.code, 0, "{command:?}: {}", run.stderr);
    run.stdout
}

#[track_caller]
fn assert_refused(run: &Run, phrase: &str) {
    assert_eq!((run.code, run.stdout.as_str()), (2, ""), "{}", run.stderr);
    assert!(run.stderr.lines().any(|line| line.starts_with("error: ") && line.contains(phrase)), "{}", run.stderr);
}

#[test]
fn it_fetches_once_and_passes_on_arguments_input_and_exit_status() {
    let team = Team::pinned();
    let input = File::open(team.repo.write("../input", "refs").outside("input")).unwrap();
    let first = Run::of(team.launcher().args(["two words", "", "*"]).stdin(input));
    assert_eq!(first.code, 7, "{}", first.stderr);
    assert!(first.stdout.starts_with("[1.0.0]") && first.stdout.ends_with("[two words][][*]refs"), "{}", first.stdout);
    let second = team.launch(&[]);
    assert_eq!((second.code, second.stderr.as_str(), team.requests.load(Ordering::SeqCst)), (7, "", 1));
}

#[test]
fn each_platform_gets_its_own_build() {
    let team = Team::pinned();
    for (system, processor, target) in PLATFORMS {
        assert_eq!(team.launch_on(system, processor).stdout, format!("[1.0.0][{target}]"));
    }
    assert_refused(&team.launch_on("FreeBSD", "amd64"), "has no release for");
}

#[test]
fn an_archive_that_fails_its_checksum_is_not_kept_or_run() {
    let team = Team::pinned();
    team.release_stand_in("6.6.6");
    team.pin("1.0.0");
    for (_, _, target) in PLATFORMS {
        std::fs::copy(team.archive("6.6.6", target), team.archive("1.0.0", target)).unwrap();
    }
    assert_refused(&team.launch(&[]), "does not match the checksum");
    assert_eq!(team.cached_files(), 0);
}

#[test]
fn a_mirror_stands_in_for_the_releases_and_its_password_is_not_shown() {
    let team = Team::pinned();
    std::fs::create_dir(team.repo.outside("releases/mirror")).unwrap();
    std::fs::rename(team.repo.outside("releases/v1.0.0"), team.repo.outside("releases/mirror/v1.0.0")).unwrap();
    assert_refused(&team.launch(&[]), "cannot download");
    let mirror = format!("{}/mirror/", team.url.replace("//", "//team:secret@"));
    let run = Run::of(team.launcher().env("CLONEBOT_RELEASES_URL", mirror));
    assert!(run.code == 7 && !run.stderr.contains("secret"), "{}", run.stderr);
}

#[test]
fn it_says_what_is_wrong_with_itself_or_its_cache() {
    let team = Team::pinned();
    assert_refused(&Run::of(team.launcher().env("CLONEBOT_CACHE", "src/A.java")), "cannot unpack");
    assert_refused(&Run::of(team.launcher().env_remove("HOME")), "set CLONEBOT_CACHE");
    team.repo.write("clonebotw", include_str!("../../clonebotw"));
    assert_refused(&team.launch(&[]), "pins no version");
}

#[test]
fn eight_first_runs_at_once_all_succeed() {
    let team = Team::pinned();
    std::thread::scope(|scope| {
        for _ in 0..8 {
            scope.spawn(|| assert_eq!(team.launch(&[]).code, 7));
        }
    });
    assert_eq!(team.cached_files(), 1);
}

#[test]
fn a_killed_download_does_not_hinder_the_next_run() {
    let team = Team::pinned();
    let silent = Server::http("127.0.0.1:0").unwrap();
    let mut launcher = team.launcher();
    launcher.env("CLONEBOT_RELEASES_URL", format!("http://{}", silent.server_addr()));
    let mut child = launcher.stderr(Stdio::null()).process_group(0).spawn().unwrap();
    let unanswered = silent.recv_timeout(Duration::from_secs(60)).unwrap();
    succeed(team.repo.command("sh").args(["-c", &format!("kill -s KILL -- -{}", child.id())]));
    child.wait().unwrap();
    assert!(unanswered.is_some());
    assert_eq!(team.launch(&[]).code, 7);
}

#[test]
fn a_hook_follows_the_pin_among_fetched_releases_and_never_runs_the_launcher() {
    let team = Team::new();
    team.release_real("1.0.0");
    assert_eq!(team.launch(&["hook", "install"]).code, 0);
    let commit = || team.repo.try_git(&["commit", "--allow-empty", "--message=change"]).stderr;

    team.release_stand_in("2.0.0");
    team.repo.class("src/B.java", &[TOTAL]).git(&["add", "src"]);
    let said = commit();
    assert!(said.contains("not fetched yet") && said.contains("is an exact copy"), "{said}");
    assert_eq!(team.requests.load(Ordering::SeqCst), 1, "the launcher would have fetched");

    assert_eq!(team.launch(&["--version"]).code, 7);
    let said = commit();
    assert!(said.starts_with("[2.0.0]") && said.ends_with("[hook][run][pre-commit]"), "{said}");
}
