//! `clonebot eval`

use anyhow::{Result, ensure};
use clap::Args;
use serde_json::json;

use super::learning::{DataOptions, PlotOption};
use super::options::{Format, ModelOption};
use super::{Status, Terminal};
use crate::report::{json, plot, reuse, training};
use crate::reuse::Judge;
use crate::train::{self, evaluate};
use crate::workspace::Workspace;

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
        let measured = train::reuse::evaluate(&sets, &judge, terminal)?;
        terminal.print(&match format {
            Format::Text => reuse::measurements(&measured),
            Format::Json => json::document(reuse::measurements_json(&measured))?,
        })?;
        return Ok(Status::Clean);
    }
    let model = model.load(&Workspace::locate(&[], terminal.shared())?)?;
    plots.prepare()?;
    let sets = evaluate(&model, data.data(), seed, terminal)?;
    terminal.print(&match format {
        Format::Text => training::evaluations(&sets, model.threshold),
        Format::Json => json::document(json!({"threshold": json::shortest(model.threshold), "sets": sets}))?,
    })?;
    plots.write(|| Ok(vec![plot::precision_recall(sets.iter().map(|set| (set.name.as_str(), &set.curve)))?]))?;
    Ok(Status::Clean)
}
