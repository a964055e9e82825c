//! `clonebot train`

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use clap::Args;

use super::learning::{DataOptions, PaceOptions, PlotOption};
use super::models::{AnyNetwork, NetworkChoice};
use super::options::DeviceOption;
use super::{Status, Terminal};
use crate::output::printable;
use crate::train::{Trainer, plot, report, reuse};

#[derive(Args)]
pub struct Arguments {
    #[command(flatten)]
    data: DataOptions,
    /// Where to write the model
    #[arg(long, short, value_name = "FILE", default_value = "clonebot.model")]
    output: PathBuf,
    /// The network to train from scratch
    #[arg(long, value_enum, default_value_t)]
    arch: NetworkChoice,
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
    let start = if fine_tune || from.is_some() { Some(AnyNetwork::load(from.as_deref())?) } else { None };
    let processor = device.processor()?;
    let cannot_write = || format!("cannot write {}", output.display());
    // The file is made first, so that a bad path fails at once. It is renamed last, so that a failure loses no model.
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
        let is_plain = start.is_none() && arch == NetworkChoice::Relation && !plots.is_given();
        ensure!(
            is_plain,
            "whole files train no network, so `--arch`, `--fine-tune`, `--from` and `--plots` do not apply"
        );
        save(reuse::fit(&sets, terminal)?.to_bytes()?)?;
        return Ok(Status::Clean);
    }
    plots.prepare()?;
    let trainer = Trainer { data: data.data(), pace: pace.pace(), processor: &processor, progress: terminal };
    let trained = match start {
        Some(network) => network.tune(&trainer)?,
        None => arch.train(&trainer)?,
    };
    save(trained.bytes)?;
    terminal.print(&report::trained(&trained.losses, &trained.validation))?;
    plots.write(|| {
        Ok(vec![
            plot::losses([("", &trained.losses)])?,
            plot::precision_recall([("held out", &trained.validation.curve)])?,
        ])
    })?;
    Ok(Status::Clean)
}
