//! `clonebot methods`

use std::path::PathBuf;

use anyhow::Result;
use clap::Args;

use super::options::{Format, MarksOption};
use super::{Status, Terminal};
use crate::engine::{Workspace, list_methods};
use crate::output::{json, summary, text};

#[derive(Args)]
pub struct Arguments {
    /// Java files, or folders of them [default: the whole repository]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    #[arg(long, value_enum, default_value_t = Format::Text)]
    format: Format,
    #[command(flatten)]
    marks: MarksOption,
}

pub fn run(arguments: Arguments, terminal: &Terminal) -> Result<Status> {
    let workspace = arguments.marks.apply(Workspace::locate(&arguments.paths, terminal.shared())?);
    let listing = list_methods(&workspace)?;
    terminal.print(&match arguments.format {
        Format::Text => text::methods(&listing),
        Format::Json => json::document(json::Methods::new(&listing))?,
    })?;
    terminal.notes(summary::skipped_lines(&listing.skipped));
    terminal.notes(summary::encoding_note(&listing.misdecoded));
    Ok(Status::Clean)
}
