//! `clonebot train`

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use clap::Args;
use clap::builder::RangedU64ValueParser;

use super::{Status, Terminal};
use crate::report::{printable, training};
use crate::train::{Recipe, train};

#[derive(Args)]
pub struct Arguments {
    /// One folder of Java source for each project; releases of a project go in one folder
    #[arg(value_name = "DIR", required = true)]
    projects: Vec<PathBuf>,
    /// Where to write the model
    #[arg(long, short, value_name = "FILE", default_value = "clonebot.model")]
    output: PathBuf,
    /// Pairs of those projects' methods that were judged by reading (see model/README.md)
    #[arg(long, value_name = "FILE")]
    labels: Option<PathBuf>,
    /// The same seed and source give the same weights
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// Passes over the pairs; more than a few learn the labelled ones by heart
    #[arg(long, default_value_t = 2, value_parser = RangedU64ValueParser::<usize>::new().range(1..=1000))]
    epochs: usize,
}

pub fn run(arguments: Arguments, terminal: &Terminal) -> Result<Status> {
    let Arguments { projects, output, labels, seed, epochs } = arguments;
    let cannot_write = || format!("cannot write {}", output.display());
    // Made first, so that a bad path fails at once; renamed last, so that a failure loses no model.
    let folder = output.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    let mut file =
        tempfile::Builder::new().make_in(folder, |path| std::fs::File::create_new(path)).with_context(cannot_write)?;

    let (model, validation) =
        train(&Recipe { projects: &projects, labels: labels.as_deref(), seed, epochs }, terminal)?;
    file.write_all(&model.to_bytes()?).with_context(cannot_write)?;
    file.persist(&output).with_context(cannot_write)?;
    terminal.print(&training::table(&validation))?;
    terminal.say(&format!("Wrote {}.", printable(output.display())));
    Ok(Status::Clean)
}
