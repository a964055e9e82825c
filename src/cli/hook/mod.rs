//! `clonebot hook`

mod scripts;

use std::io::Read;

use anyhow::{Context, Result};
use clap::{Args, Subcommand, ValueEnum};
use scripts::{Hook, Options};

use super::options::ModelOption;
use super::{Status, Terminal};
use crate::engine::{Engine, EngineOptions, PushedBranch, Workspace};
use crate::finding::Report;
use crate::output::{printable, text};
use crate::support::Progress;

#[derive(Args)]
pub struct Arguments {
    #[command(subcommand)]
    action: Action,
}

#[derive(Subcommand)]
enum Action {
    /// Install hooks, where git looks for them; someone else's hook is never overwritten
    Install {
        #[arg(value_enum, default_value = "pre-commit")]
        hooks: Vec<Hook>,
        /// Stop the commit or push when there are findings; by default the hooks only warn
        #[arg(long)]
        block: bool,
        /// If a shell script is there already, add a line at its top that calls clonebot
        #[arg(long)]
        add: bool,
    },
    /// Remove clonebot's hooks
    Uninstall {
        #[arg(value_enum, default_values = ["pre-commit", "pre-push"])]
        hooks: Vec<Hook>,
    },
    /// Do a hook's work; for calling from a hook of your own
    Run {
        #[arg(value_enum)]
        caller: Caller,
        /// Exit with 1 on findings and 2 on failure; by default it is always 0
        #[arg(long)]
        block: bool,
        /// Before a push, check the current branch if an earlier command has taken the refs from stdin
        #[arg(long)]
        or_current_branch: bool,
    },
}

#[derive(Clone, Copy, ValueEnum)]
enum Caller {
    PreCommit,
    /// Reads the refs from stdin, as git gives them
    PrePush,
    /// The pre-commit framework, at any stage
    Framework,
}

pub fn run(arguments: Arguments, terminal: &Terminal) -> Result<Status> {
    let folder = || Workspace::repository_here()?.hooks_folder();
    let (verb, paths) = match arguments.action {
        Action::Install { hooks, block, add } => {
            ("Installed", scripts::install(&folder()?, &hooks, Options { block, add })?)
        }
        Action::Uninstall { hooks } => ("Removed clonebot's hook at", scripts::uninstall(&folder()?, &hooks)?),
        Action::Run { caller, block: true, or_current_branch } => {
            let status = check(caller, or_current_branch, terminal).map(Status::of).unwrap_or_else(|error| {
                terminal.error(&error);
                Status::Failure
            });
            if !matches!(status, Status::Clean) {
                terminal.say(how_to_pass(caller));
            }
            return Ok(status);
        }
        Action::Run { caller, block: false, or_current_branch } => {
            if let Err(error) = check(caller, or_current_branch, terminal) {
                terminal.error(&error.context("clonebot checked nothing, and blocks nothing"));
            }
            return Ok(Status::Clean);
        }
    };
    if paths.is_empty() {
        terminal.note("no hook of clonebot's is installed");
    }
    terminal.print(&paths.iter().map(|path| format!("{verb} {}.\n", printable(path.display()))).collect::<String>())?;
    Ok(Status::Clean)
}

fn how_to_pass(caller: Caller) -> &'static str {
    let is_set = |name: &str| std::env::var_os(name).is_some();
    match caller {
        Caller::PreCommit => "clonebot stopped the commit. To commit anyway, run `git commit --no-verify`.",
        // `--no-verify` also skips the hook that uploads Git LFS's files.
        Caller::PrePush => {
            "clonebot stopped the push. To push anyway, run `git push --no-verify` (with Git LFS, after `git lfs push`)."
        }
        Caller::Framework if is_set("PRE_COMMIT_REMOTE_NAME") => {
            "clonebot stopped the push. To push anyway, run `SKIP=clonebot-push git push`."
        }
        Caller::Framework if is_set("GIT_INDEX_FILE") => {
            "clonebot stopped the commit. To commit anyway, run `SKIP=clonebot git commit`."
        }
        Caller::Framework => "clonebot failed this run, because of `--block`.",
    }
}

/// Returns whether there are findings. It prints nothing for a change without source files.
fn check(caller: Caller, or_current_branch: bool, terminal: &Terminal) -> Result<bool> {
    let mut pushed = Vec::new();
    if matches!(caller, Caller::PrePush) {
        std::io::stdin().read_to_end(&mut pushed).context("cannot read the refs that are pushed")?;
    }
    let workspace = Workspace::locate(&[], terminal.shared())?;
    let model = ModelOption::default().load(&workspace)?;
    let mut engine = Engine::new(workspace, model, EngineOptions::default(), terminal.shared());
    let reports = match caller {
        Caller::PreCommit => vec![engine.scan_staged()?],
        Caller::PrePush if pushed.is_empty() && or_current_branch => {
            let reports = engine.scan_pushed(&[PushedBranch { local: "HEAD", remote: "" }])?;
            terminal.note(
                "git's list of pushed refs is empty or was read by an earlier command, so only the current branch is \
                 checked: keep clonebot's line at the top of the hook",
            );
            reports
        }
        Caller::PrePush => engine.scan_pushed(&pushed_branches(&String::from_utf8_lossy(&pushed)))?,
        Caller::Framework => vec![for_framework(&mut engine, terminal)?],
    };
    for report in reports.iter().filter(|report| !report.coverage.is_empty()) {
        terminal.print(&text::findings(&report.findings))?;
        terminal.close(report);
    }
    Ok(reports.iter().any(|report| !report.findings.is_empty()))
}

/// Parses the lines that git gives a pre-push hook. It leaves out tags and deleted branches.
///
/// Each line is `<local ref> SP <local object name> SP <remote ref> SP <remote object name> LF`. It is split from the
/// right, because the local ref is given as the user typed it and may hold spaces, as in `HEAD@{2 days ago}`.
fn pushed_branches(lines: &str) -> Vec<PushedBranch<'_>> {
    let mut branches = Vec::new();
    for line in lines.lines() {
        let [remote, remote_ref, local, _] = line.rsplitn(4, ' ').collect::<Vec<_>>()[..] else { continue };
        let is_deleted = local.chars().all(|digit| digit == '0');
        if !is_deleted && !remote_ref.starts_with("refs/tags/") {
            branches.push(PushedBranch { local, remote });
        }
    }
    branches
}

/// The framework does not pass on `--all-files`, but it calls a hook only when some Java file is concerned.
/// So if there is no range, no commit under way and no Java file staged, the user must have asked for all files.
fn for_framework(engine: &mut Engine, terminal: &Terminal) -> Result<Report> {
    let variable = |name: &str| std::env::var(name).ok();
    let (from, to) = (variable("PRE_COMMIT_FROM_REF"), variable("PRE_COMMIT_TO_REF"));
    if variable("PRE_COMMIT_REMOTE_NAME").is_some() {
        // A first push has no range, and after a rebase the range holds other people's commits.
        let pushed = to.or_else(|| variable("PRE_COMMIT_LOCAL_BRANCH")).unwrap_or_else(|| "HEAD".into());
        let branch = PushedBranch { local: &pushed, remote: from.as_deref().unwrap_or_default() };
        return Ok(engine.scan_pushed(&[branch])?.pop().unwrap_or_default());
    }
    if let (Some(from), Some(to)) = (from, to) {
        return engine.scan_since(&from, &to);
    }
    let staged = engine.scan_staged()?;
    if variable("GIT_INDEX_FILE").is_some() {
        return Ok(staged);
    }
    if !staged.coverage.has_checked_language() {
        return engine.scan_all();
    }
    terminal.note(
        "only the staged change is checked, even with `--all-files`, since pre-commit does not pass that option on: \
         `clonebot scan --all` checks all files",
    );
    Ok(staged)
}
