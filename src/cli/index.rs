//! `clonebot index`

use anyhow::Result;
use clap::Args;
use indicatif::HumanBytes;

use super::options::IndexOption;
use super::{Status, Terminal};
use crate::engine::{Indexer, Workspace};
use crate::output::{counted, printable, summary};

#[derive(Args)]
pub struct Arguments {
    #[command(flatten)]
    index: IndexOption,
}

pub fn run(arguments: Arguments, terminal: &Terminal) -> Result<Status> {
    let workspace = Workspace::locate(&[], terminal.shared())?;
    let mut indexer = Indexer::new(&workspace, arguments.index.index_dir);
    let (statistics, skipped) = indexer.refresh(&workspace, terminal)?;
    terminal.notes(summary::skipped_lines(&skipped));
    terminal.print(&format!(
        "The index holds {} from {}; {} had to be read.\nIt takes {} in {}.\n",
        counted(statistics.methods, "method"),
        counted(statistics.files - skipped.len(), "Java file"),
        counted(statistics.files_read, "file"),
        HumanBytes(statistics.bytes as u64),
        printable(indexer.folder().unwrap_or(&workspace.root).display()),
    ))?;
    Ok(Status::Clean)
}
