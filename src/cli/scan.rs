//! `clonebot scan`

use std::path::PathBuf;

use anyhow::{Result, ensure};
use clap::{ArgGroup, Args, ValueEnum};

use super::options::{IndexOption, MarksOption, ModelOption};
use super::{Status, Terminal};
use crate::engine::{Engine, EngineOptions, Workspace};
use crate::output::{annotations, gitlab, html, json, sarif, text};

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
    /// Also say why each candidate pair was not reported; only with the text and JSON formats
    #[arg(long)]
    explain: bool,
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

#[derive(Clone, Copy, PartialEq, ValueEnum)]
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
    let Arguments { format, explain, .. } = arguments;
    ensure!(
        !explain || matches!(format, Format::Text | Format::Json),
        "`--explain` works only with `--format text` and `--format json`"
    );
    let workspace = arguments.marks.apply(Workspace::locate(&arguments.paths, terminal.shared())?);
    let model = arguments.model.load(&workspace)?;
    let options = EngineOptions { explain, with_pictures: format == Format::Html, ..arguments.index.engine_options() };
    let mut engine = Engine::new(workspace, model, options, terminal.shared());
    let report = match &arguments.since {
        Some(since) => engine.scan_since(since, arguments.head.as_deref().unwrap_or("HEAD"))?,
        None if arguments.staged => engine.scan_staged()?,
        None if arguments.all => engine.scan_all()?,
        None => engine.scan_uncommitted(&[])?,
    };

    terminal.print(&match format {
        Format::Text => {
            text::findings(&report.findings) + &text::dropped(report.dropped.as_deref().unwrap_or_default())
        }
        Format::Json => json::document(json::Scan::new(&report))?,
        Format::Github => annotations::annotations(&report.findings),
        Format::Sarif => json::text(&sarif::report(&report)?)?,
        Format::Gitlab => json::text(&gitlab::report(&report.findings))?,
        Format::Html => html::of_scan(&report, &engine.workspace().name())?,
    })?;
    terminal.close(&report);
    Ok(Status::of(!report.findings.is_empty() && !arguments.exit_zero))
}
