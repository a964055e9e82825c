//! Fetches with the `git` program, because it knows the user's proxy, certificates and credentials.

use std::io::Read;
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};

use super::Repository;

/// This environment variable says for how many seconds a fetch may make no progress.
const TIMEOUT_VARIABLE: &str = "CLONEBOT_FETCH_TIMEOUT";
const DEFAULT_TIMEOUT_SECONDS: u64 = 60;

pub(super) struct Fetcher {
    git_dir: PathBuf,
    /// The fetch runs in the folder that git itself would use, so that a remote's relative path means the same.
    folder: PathBuf,
}

impl Fetcher {
    pub fn new(repository: &Repository) -> Self {
        let git_dir = repository.gix.git_dir();
        Self { git_dir: git_dir.to_owned(), folder: repository.work_tree().unwrap_or(git_dir).to_owned() }
    }

    /// Runs `git fetch`. The `settings` go before the word `fetch`, and `add_arguments` adds what to fetch.
    pub fn fetch(&self, settings: &[&str], add_arguments: impl FnOnce(&mut Command)) -> Result<()> {
        let mut git = Command::new("git");
        git.current_dir(&self.folder)
            .env("GIT_TERMINAL_PROMPT", "0")
            .arg("--git-dir")
            .arg(&self.git_dir)
            .args(settings)
            .stdin(Stdio::null());
        git.args(["fetch", "--progress", "--no-tags", "--no-recurse-submodules", "--no-auto-maintenance"]);
        add_arguments(&mut git);
        let timeout = timeout()?;
        let mut child = git.stdout(Stdio::null()).stderr(Stdio::piped()).spawn().context("cannot run `git`")?;
        let output = read_until_silent(&mut child, timeout)?;
        // Progress lines are no errors. Git rewrites each after a carriage return, and each holds a percentage.
        let errors: Vec<&str> = output.lines().filter(|line| !line.contains("% (")).collect();
        ensure!(child.wait()?.success(), "{}", errors.join("\n").trim());
        Ok(())
    }
}

fn timeout() -> Result<Duration> {
    let Ok(seconds) = std::env::var(TIMEOUT_VARIABLE) else { return Ok(Duration::from_secs(DEFAULT_TIMEOUT_SECONDS)) };
    Ok(Duration::from_secs(seconds.parse().with_context(|| format!("{TIMEOUT_VARIABLE} must be a number of seconds"))?))
}

/// Returns what git wrote to stderr. A large fetch reports progress all along, so only silence counts towards the
/// timeout.
fn read_until_silent(git: &mut Child, timeout: Duration) -> Result<String> {
    const POLL: Duration = Duration::from_millis(100);
    let mut stderr = git.stderr.take().context("cannot read from `git`")?;
    let (sender, chunks) = mpsc::channel();
    std::thread::spawn(move || {
        let mut buffer = [0; 4096];
        while let Ok(length @ 1..) = stderr.read(&mut buffer) {
            if sender.send(buffer[..length].to_vec()).is_err() {
                break;
            }
        }
    });
    let (mut output, mut silence) = (Vec::new(), Duration::ZERO);
    while silence < timeout {
        match chunks.recv_timeout(POLL) {
            Ok(chunk) => {
                output.extend(chunk);
                silence = Duration::ZERO;
            }
            // A connection that ssh keeps for later may hold the pipe open after git has ended.
            Err(RecvTimeoutError::Timeout) if git.try_wait()?.is_none() => silence += POLL,
            Err(_) => return Ok(String::from_utf8_lossy(&output).into_owned()),
        }
    }
    git.kill()?;
    git.wait()?;
    bail!(
        "`git fetch` made no progress for {} s, and was stopped ({TIMEOUT_VARIABLE} sets the limit)",
        timeout.as_secs()
    )
}
