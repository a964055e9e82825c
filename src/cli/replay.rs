//! `clonebot replay`

use std::num::NonZeroUsize;

use anyhow::Result;
use clap::Args;

use super::options::{Format, IndexOption, MarksOption, ModelOption};
use super::{Status, Terminal};
use crate::engine::{Engine, Workspace};
use crate::finding::Replayed;
use crate::output::{json, summary, text};
use crate::support::Progress;

#[derive(Args)]
pub struct Arguments {
    /// How many commits; a merge counts as one, with all that it brought
    #[arg(long, value_name = "N", default_value = "200")]
    last: NonZeroUsize,
    /// The newest commit
    #[arg(long, value_name = "REV", default_value = "HEAD")]
    head: String,
    #[arg(long, value_enum, default_value_t = Format::Text)]
    format: Format,
    /// Exit with 0 even when there are findings
    #[arg(long)]
    exit_zero: bool,
    #[command(flatten)]
    marks: MarksOption,
    #[command(flatten)]
    index: IndexOption,
    #[command(flatten)]
    model: ModelOption,
}

pub fn run(arguments: Arguments, terminal: &Terminal) -> Result<Status> {
    let workspace = arguments.marks.apply(Workspace::locate(&[], terminal.shared())?);
    let repository = workspace.require_repository()?;
    let model = arguments.model.load(&workspace)?;
    let line = repository.main_line(&repository.resolve(&arguments.head)?, arguments.last.get())?;

    let mut engine = Engine::new(workspace, model, arguments.index.engine_options(), terminal.without_bars());
    terminal.start("Replaying", line.len());
    let mut commits = Vec::with_capacity(line.len());
    for (parent, commit) in line {
        let report = engine.scan_commits(parent.as_slice(), None, &commit)?;
        commits.push(Replayed { commit: commit.hex(), subject: commit.subject, report });
        terminal.step();
    }

    terminal.print(&match arguments.format {
        Format::Text => text::replay(&commits),
        Format::Json => json::document(json::Replay::new(&commits))?,
    })?;
    let mut skipped: Vec<String> =
        commits.iter().flat_map(|commit| summary::skipped_lines(&commit.report.skipped)).collect();
    skipped.sort();
    skipped.dedup();
    terminal.notes(skipped);
    let mut misdecoded: Vec<_> = commits.iter().flat_map(|commit| commit.report.coverage.misdecoded.clone()).collect();
    misdecoded.sort();
    misdecoded.dedup();
    terminal.notes(summary::encoding_note(&misdecoded));
    terminal.say(&summary::replay_line(&commits));
    let is_clean = commits.iter().all(|commit| commit.report.findings.is_empty());
    Ok(Status::of(!is_clean && !arguments.exit_zero))
}
