//! Options that `train`, `eval` and `experiment` share.

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use clap::Args;
use clap::builder::RangedU64ValueParser;

use crate::train::plot::Plot;
use crate::train::{Data, DataSet, Pace, reuse};

#[derive(Args)]
pub struct DataOptions {
    /// A project's Java source (its releases go in one folder), or labelled pairs (see docs/training.md)
    #[arg(value_name = "DIR", required = true)]
    folders: Vec<PathBuf>,
    /// Labelled pairs of those projects' methods, by path and line
    #[arg(long, value_name = "FILE")]
    labels: Option<PathBuf>,
}

impl DataOptions {
    /// Returns `None` unless the folders hold labelled files, and not methods.
    pub fn sets_of_files(&self) -> Result<Option<Vec<DataSet>>> {
        let sets = reuse::read_sets(&self.folders)?;
        ensure!(
            sets.is_none() || self.labels.is_none(),
            "`--labels` names methods, and these folders hold whole files"
        );
        Ok(sets)
    }

    pub fn data(&self) -> Data<'_> {
        Data { folders: &self.folders, labels: self.labels.as_deref() }
    }
}

#[derive(Args)]
pub struct PaceOptions {
    /// The same seed and data give the same weights
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// Passes over the pairs [default: 2, and 10 for the LeNet]
    #[arg(long, value_name = "N", value_parser = RangedU64ValueParser::<usize>::new().range(1..=1000))]
    epochs: Option<usize>,
    /// At the start; it falls to zero [default: as suits the network]
    #[arg(long, value_name = "RATE", value_parser = rate)]
    learning_rate: Option<f64>,
}

impl PaceOptions {
    pub fn pace(&self) -> Pace {
        Pace { seed: self.seed, epochs: self.epochs, learning_rate: self.learning_rate }
    }
}

fn rate(text: &str) -> Result<f64> {
    let rate: f64 = text.parse()?;
    ensure!(rate > 0.0 && rate <= 1.0, "it must be above 0, and at most 1");
    Ok(rate)
}

#[derive(Args)]
pub struct PlotOption {
    /// Write the curves into this folder, as SVG
    #[arg(long, value_name = "DIR")]
    plots: Option<PathBuf>,
}

impl PlotOption {
    pub fn is_given(&self) -> bool {
        self.plots.is_some()
    }

    /// Makes the folder now, so that a bad path fails before the work is done.
    pub fn prepare(&self) -> Result<()> {
        let Some(folder) = &self.plots else { return Ok(()) };
        std::fs::create_dir_all(folder).with_context(|| format!("cannot make the folder {}", folder.display()))
    }

    pub fn write(&self, draw: impl FnOnce() -> Result<Vec<Plot>>) -> Result<()> {
        let Some(folder) = &self.plots else { return Ok(()) };
        for (name, svg) in draw()? {
            let path = folder.join(name);
            std::fs::write(&path, svg).with_context(|| format!("cannot write {}", path.display()))?;
        }
        Ok(())
    }
}
