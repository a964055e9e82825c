//! `clonebot github`

use std::path::Path;
use std::time::Duration;

use anyhow::Result;
use clap::Args;

use super::options::{IndexOption, ModelOption};
use super::{Status, Terminal};
use crate::config::Comments;
use crate::engine::{Engine, Workspace};
use crate::finding::Report;
use crate::output::annotations::annotations;
use crate::output::{markdown, text, visible};
use crate::review::github::{Api, Environment, Job, StepResult, Target, Timing, deliver, target};
use crate::review::{Delivery, DeliveryOptions};
use crate::source::git::{CommitId, Remote};
use crate::support::Progress;

#[derive(Args)]
pub struct Arguments {
    /// Print what would be posted, and post nothing
    #[arg(long)]
    dry_run: bool,
    /// Where findings go on a pull request [default: as clonebot.toml says, or inline]
    #[arg(long, value_enum)]
    comments: Option<Comments>,
    /// Exit with 1 if there are findings that nobody has dismissed
    #[arg(long)]
    fail_on_findings: bool,
    /// The longest wait for rate limits, in all
    #[arg(long, value_name = "SECONDS", default_value = "180", value_parser = seconds)]
    max_wait: Duration,
    /// For each request
    #[arg(long, value_name = "SECONDS", default_value = "30", value_parser = seconds)]
    timeout: Duration,
    /// Between two writes; github.com asks for one second
    #[arg(long, value_name = "SECONDS", default_value = "1", value_parser = seconds)]
    pause: Duration,
    #[command(flatten)]
    index: IndexOption,
    #[command(flatten)]
    model: ModelOption,
}

fn seconds(text: &str) -> Result<Duration> {
    let seconds: f64 = text.parse()?;
    anyhow::ensure!((0.0..=86_400.0).contains(&seconds), "it must be between 0 and 86400");
    Ok(Duration::from_secs_f64(seconds))
}

pub fn run(arguments: Arguments, terminal: &Terminal) -> Result<Status> {
    let fail_on_findings = arguments.fail_on_findings;
    match step(arguments, terminal) {
        Ok(result) => {
            result.write()?;
            Ok(Status::of(result.findings > 0 && fail_on_findings))
        }
        Err(error) => {
            let summary = format!("Nothing was checked:\n\n{}", markdown::fenced("", &format!("{error:#}")));
            // The first failure is the one to report.
            let _ = StepResult::without_findings("failed", summary).write();
            Err(error)
        }
    }
}

fn step(arguments: Arguments, terminal: &Terminal) -> Result<StepResult> {
    let Arguments { dry_run, comments, max_wait, timeout, pause, index, model, .. } = arguments;
    let environment = Environment::read()?;
    let api = Api::new(&environment, Timing { timeout, max_wait, pause })?;
    let remote = environment.remote(Path::new("."), terminal.shared());
    let job = match target(&api, &remote, terminal)? {
        Target::Scan(job) => job,
        Target::Nothing(reason) => return Ok(skipped(reason, terminal)),
    };
    let (mut report, configured) = scan(&job, &remote, index, model, terminal)?;

    let options = DeliveryOptions { comments: comments.unwrap_or(configured), dry_run, progress: terminal };
    let Delivery { standing, dismissed, is_commented, overtaken, transcript } =
        deliver(&api, &job, report.findings, options);
    if let Some(reason) = overtaken {
        return Ok(skipped(reason, terminal));
    }
    report.findings = standing;
    let transcript: String = transcript.lines().map(|line| visible(line) + "\n").collect();
    let annotations = if is_commented { String::new() } else { annotations(&report.findings) };
    terminal.print(&(StepResult::quoted(&(text::findings(&report.findings) + &transcript)) + &annotations))?;
    terminal.close(&report);

    let findings = report.findings.len();
    let summary =
        markdown::step_summary(&report, dismissed, &environment.links(&job.head), StepResult::MAX_SUMMARY_BYTES);
    Ok(StepResult { status: if findings > 0 { "findings" } else { "clean" }, findings, dismissed, summary })
}

/// Reads only git's objects, because the checkout is a test merge or another branch altogether.
fn scan(
    job: &Job,
    remote: &Remote,
    index: IndexOption,
    model: ModelOption,
    terminal: &Terminal,
) -> Result<(Report, Comments)> {
    remote.fetch(job.commits())?;
    let repository = remote.repository()?;
    let resolve = |id: &CommitId| repository.resolve(&id.to_string());
    let base = job.base.as_ref().map(resolve).transpose()?;
    let destination = job.destination.as_ref().map(resolve).transpose()?;
    let (head, settings) = (resolve(&job.head)?, resolve(&job.settings)?);
    let workspace = Workspace::at(repository, &settings)?;
    let (model, comments) = (model.load(&workspace)?, workspace.config.comments);
    let mut engine = Engine::new(workspace, model, index.engine_options(), terminal.shared());
    Ok((engine.scan_commits(base.as_slice(), destination.as_ref(), &head)?, comments))
}

fn skipped(reason: &str, terminal: &Terminal) -> StepResult {
    terminal.note(&format!("nothing to do: {reason}"));
    StepResult::without_findings("skipped", format!("Nothing was checked: {reason}."))
}
