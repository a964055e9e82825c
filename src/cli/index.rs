//! `clonebot index`

use anyhow::Result;
use clap::Args;
use indicatif::HumanBytes;

use super::options::IndexOption;
use super::{Status, Terminal};
use crate::progress::Progress;
use crate::report::{counted, printable, summary};
use crate::scan::Scanner;
use crate::workspace::Workspace;

#[derive(Args)]
pub struct Arguments {
    #[command(flatten)]
    index: IndexOption,
}

pub fn run(arguments: Arguments, terminal: &Terminal) -> Result<Status> {
    let workspace = Workspace::locate(&[], terminal.shared())?;
    let scanner = Scanner::new(&workspace, arguments.index.index_dir, terminal);
    let (statistics, skipped) = scanner.refresh()?;
    summary::skipped_lines(&skipped).for_each(|line| terminal.note(&line));
    terminal.print(&format!(
        "The index holds {} from {}; {} had to be read.\nIt takes {} in {}.\n",
        counted(statistics.methods, "method"),
        counted(statistics.files - skipped.len(), "Java file"),
        counted(statistics.files_read, "file"),
        HumanBytes(statistics.bytes as u64),
        printable(scanner.index_folder().unwrap_or(&workspace.root).display()),
    ))?;
    Ok(Status::Clean)
}
