//! `clonebot eval`

use anyhow::Result;
use clap::Args;
use serde_json::json;

use super::learning::{DataOptions, PlotOption};
use super::options::{Format, ModelOption};
use super::{Status, Terminal};
use crate::report::{json, plot, training};
use crate::train::evaluate;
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
    let model = model.load(&Workspace::locate(&[])?)?;
    plots.prepare()?;
    let sets = evaluate(&model, data.data(), seed, terminal)?;
    terminal.print(&match format {
        Format::Text => training::evaluations(&sets, model.threshold),
        Format::Json => json::document(json!({"threshold": json::shortest(model.threshold), "sets": sets}))?,
    })?;
    plots.write(|| Ok(vec![plot::precision_recall(sets.iter().map(|set| (set.name.as_str(), &set.curve)))?]))?;
    Ok(Status::Clean)
}
