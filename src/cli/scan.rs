//! `clonebot scan`

use std::path::PathBuf;

use anyhow::Result;
use clap::{ArgGroup, Args, ValueEnum};

use super::options::{IndexOption, MarksOption, ModelOption};
use super::{Status, Terminal};
use crate::report::{annotations, gitlab, html, json, sarif, text};
use crate::scan::Scanner;
use crate::workspace::Workspace;

#[derive(Args)]
#[command(group = ArgGroup::new("what").args(["staged", "since", "all"]))]
pub struct Arguments {
    /// Check what the next commit will hold
    #[arg(long)]
    staged: bool,
    /// Check from the merge base of REV and the head to the head
    #[arg(long, value_name = "REV")]
    since: Option<String>,
    /// The head for --since [default: HEAD]
    #[arg(long, value_name = "REV", requires = "since", conflicts_with_all = ["staged", "all"])]
    head: Option<String>,
    /// Report every group of clones, old ones too; works in a plain folder as well
    #[arg(long)]
    all: bool,
    /// With --all, only the groups that have a member in these files or folders
    #[arg(value_name = "PATH", requires = "all", conflicts_with_all = ["staged", "since"])]
    paths: Vec<PathBuf>,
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

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    Text,
    Json,
    /// Annotations for GitHub Actions: the first ten findings
    Github,
    /// SARIF 2.1.0, for code scanning
    Sarif,
    /// GitLab's Code Quality report
    Gitlab,
    /// One page to open in a browser
    Html,
}

pub fn run(arguments: Arguments, terminal: &Terminal) -> Result<Status> {
    let workspace = arguments.marks.apply(Workspace::locate(&arguments.paths, terminal.shared())?);
    let model = arguments.model.load(&workspace)?;
    let scanner = Scanner::new(&workspace, arguments.index.index_dir, terminal);
    let outcome = match &arguments.since {
        Some(since) => scanner.since(since, arguments.head.as_deref().unwrap_or("HEAD"), &model)?,
        None if arguments.staged => scanner.staged(&model)?,
        None if arguments.all => scanner.all(&model)?,
        None => scanner.uncommitted(&model)?,
    };

    terminal.print(&match arguments.format {
        Format::Text => text::findings(&outcome.findings),
        Format::Json => json::document(json::Scan::new(&outcome))?,
        Format::Github => annotations::annotations(&outcome.findings),
        Format::Sarif => json::text(&sarif::report(&outcome))?,
        Format::Gitlab => json::text(&gitlab::report(&outcome.findings))?,
        Format::Html => html::of_scan(&outcome, &workspace.name())?,
    })?;
    terminal.close(&outcome);
    Ok(Status::of(!outcome.findings.is_empty() && !arguments.exit_zero))
}
