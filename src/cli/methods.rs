//! `clonebot methods`

use std::path::PathBuf;

use anyhow::Result;
use clap::Args;

use super::options::{Format, MarksOption};
use super::{Status, Terminal};
use crate::listing::Listing;
use crate::progress::Progress;
use crate::report::{json, summary, text};
use crate::workspace::Workspace;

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
    let listing = Listing::of(&arguments.marks.apply(Workspace::locate(&arguments.paths, terminal.shared())?))?;
    terminal.print(&match arguments.format {
        Format::Text => text::methods(&listing),
        Format::Json => json::document(json::Methods::new(&listing))?,
    })?;
    summary::skipped_lines(&listing.skipped).for_each(|line| terminal.note(&line));
    summary::encoding_note(&listing.misdecoded).iter().for_each(|line| terminal.note(line));
    Ok(Status::Clean)
}
