//! `clonebot experiment`

use std::path::PathBuf;

use anyhow::Result;
use clap::Args;

use super::learning::{PaceOptions, PlotOption};
use super::options::{DeviceOption, Format};
use super::{Status, Terminal, models};
use crate::output::json;
use crate::paper::{Experiment, Sampling, report};
use crate::train::plot;

#[derive(Args)]
pub struct Arguments {
    /// Holds bigclonebench/, and for the probes bigclonebench-relabelled/ and same-project-validated/
    #[arg(value_name = "DIR")]
    data: PathBuf,
    /// Only this sampling's tables, without the variants and the probes
    #[arg(long, value_enum)]
    sampling: Option<Sampling>,
    #[arg(long, value_enum, default_value_t = Format::Text)]
    format: Format,
    #[command(flatten)]
    pace: PaceOptions,
    #[command(flatten)]
    plots: PlotOption,
    #[command(flatten)]
    device: DeviceOption,
}

pub fn run(arguments: Arguments, terminal: &Terminal) -> Result<Status> {
    let Arguments { data, sampling, format, pace, plots, device } = arguments;
    let processor = device.processor()?;
    let default = models::load(None, &processor)?;
    plots.prepare()?;
    let results = Experiment {
        data: &data,
        only: sampling,
        pace: pace.pace(),
        default: &default,
        processor: &processor,
        progress: terminal,
    }
    .run()?;
    terminal.print(&match format {
        Format::Text => report::tables(&results),
        Format::Json => json::document(&results)?,
    })?;
    plots.write(|| {
        let runs = || results.samplings.iter();
        Ok(vec![
            plot::losses(runs().map(|run| (run.name.as_str(), &run.losses)))?,
            plot::precision_recall(runs().map(|run| (run.name.as_str(), &run.overall.curve)))?,
        ])
    })?;
    Ok(Status::Clean)
}
