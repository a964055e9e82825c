//! `clonebot eval`

use anyhow::{Result, ensure};
use clap::Args;
use serde_json::json;

use super::learning::{DataOptions, PlotOption};
use super::models::AnyNetwork;
use super::options::{Format, ModelOption};
use super::{Status, Terminal};
use crate::engine::Workspace;
use crate::output::json;
use crate::reuse::Judge;
use crate::train::{Evaluator, plot, report, reuse};

#[derive(Args)]
pub struct Arguments {
    #[command(flatten)]
    data: DataOptions,
    #[arg(long, value_enum, default_value_t = Format::Text)]
    format: Format,
    /// For the pairs that are made from source
    #[arg(long, default_value_t = 1)]
    seed: u64,
    #[command(flatten)]
    plots: PlotOption,
    #[command(flatten)]
    model: ModelOption,
}

pub fn run(arguments: Arguments, terminal: &Terminal) -> Result<Status> {
    let Arguments { data, format, seed, plots, model } = arguments;
    if let Some(sets) = data.sets_of_files()? {
        ensure!(!plots.is_given(), "there are no plots for whole files");
        let judge = model.model.map_or_else(Judge::embedded, |path| Judge::load(&path))?;
        let measured = reuse::evaluate(&sets, &judge, terminal)?;
        terminal.print(&match format {
            Format::Text => reuse::report::measurements(&measured),
            Format::Json => json::document(reuse::report::measurements_json(&measured))?,
        })?;
        return Ok(Status::Clean);
    }
    let workspace = Workspace::locate(&[], terminal.shared())?;
    let network = AnyNetwork::for_workspace(model.model.as_deref(), &workspace)?;
    let processor = model.device.processor()?;
    plots.prepare()?;
    let odds_factor = workspace.config.sensitivity.odds_factor();
    let evaluations = network.evaluate(&Evaluator {
        data: data.data(),
        seed,
        odds_factor,
        processor: &processor,
        progress: terminal,
    })?;
    let sets = &evaluations.sets;
    terminal.print(&match format {
        Format::Text => report::evaluations(&evaluations),
        Format::Json => json::document(json!({"threshold": json::shortest(evaluations.threshold), "sets": sets}))?,
    })?;
    plots.write(|| Ok(vec![plot::precision_recall(sets.iter().map(|set| (set.name.as_str(), &set.curve)))?]))?;
    Ok(Status::Clean)
}
