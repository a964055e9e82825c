//! `clonebot train`

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use clap::Args;

use super::learning::{DataOptions, PaceOptions, PlotOption};
use super::options::DeviceOption;
use super::{Status, Terminal};
use crate::model::Model;
use crate::report::{plot, printable, training};
use crate::train::{Architecture, Start, Trainer, reuse};

#[derive(Args)]
pub struct Arguments {
    #[command(flatten)]
    data: DataOptions,
    /// Where to write the model
    #[arg(long, short, value_name = "FILE", default_value = "clonebot.model")]
    output: PathBuf,
    /// The network to train from scratch
    #[arg(long, value_enum, default_value_t)]
    arch: Architecture,
    /// Start from the built-in model's weights
    #[arg(long, conflicts_with = "arch")]
    fine_tune: bool,
    /// Start from this model's weights
    #[arg(long, value_name = "FILE", conflicts_with = "arch")]
    from: Option<PathBuf>,
    #[command(flatten)]
    pace: PaceOptions,
    #[command(flatten)]
    plots: PlotOption,
    #[command(flatten)]
    device: DeviceOption,
}

pub fn run(arguments: Arguments, terminal: &Terminal) -> Result<Status> {
    let Arguments { data, output, arch, fine_tune, from, pace, plots, device } = arguments;
    let start = match from {
        Some(path) => Start::Tuning(Model::load(&path)?.into()),
        None if fine_tune => Start::Tuning(Model::embedded()?.into()),
        None => Start::Scratch(arch),
    };
    let processor = device.processor()?;
    let cannot_write = || format!("cannot write {}", output.display());
    // Made first, so that a bad path fails at once; renamed last, so that a failure loses no model.
    ensure!(!output.is_dir(), "{}: it is a folder", cannot_write());
    let folder = output.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    let mut file =
        tempfile::Builder::new().make_in(folder, |path| std::fs::File::create_new(path)).with_context(cannot_write)?;
    let save = |model: Vec<u8>| -> Result<()> {
        file.write_all(&model).with_context(cannot_write)?;
        file.persist(&output).with_context(cannot_write)?;
        terminal.say(&format!("Wrote {}.", printable(output.display())));
        Ok(())
    };

    if let Some(sets) = data.sets_of_files()? {
        let is_plain = matches!(start, Start::Scratch(Architecture::Relation)) && !plots.is_given();
        ensure!(
            is_plain,
            "whole files train no network, so `--arch`, `--fine-tune`, `--from` and `--plots` do not apply"
        );
        save(reuse::fit(&sets, terminal)?.to_bytes()?)?;
        return Ok(Status::Clean);
    }
    plots.prepare()?;
    let trained =
        Trainer { data: data.data(), pace: pace.pace(), processor: &processor, progress: terminal }.train(start)?;
    save(trained.model.to_bytes()?)?;
    terminal.print(&training::trained(&trained))?;
    plots.write(|| {
        Ok(vec![
            plot::losses([("", &trained.losses)])?,
            plot::precision_recall([("held out", &trained.validation.curve)])?,
        ])
    })?;
    Ok(Status::Clean)
}
