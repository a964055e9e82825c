//! Options that several commands share.

use std::path::PathBuf;

use anyhow::Result;
use clap::{Args, ValueEnum};

use crate::model::{DeviceChoice, Model, Processor};
use crate::workspace::Workspace;

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Format {
    Text,
    Json,
}

#[derive(Args)]
pub struct MarksOption {
    /// Also check code that is suppressed, accepted, or marked as deprecated, generated or vendored
    #[arg(long)]
    ignore_marks: bool,
}

impl MarksOption {
    pub fn apply(&self, mut workspace: Workspace) -> Workspace {
        workspace.config.ignore_marks = self.ignore_marks;
        workspace
    }
}

#[derive(Args)]
pub struct IndexOption {
    /// Keep the index here, not in `clonebot/` under git's own folder
    #[arg(long, value_name = "DIR")]
    pub index_dir: Option<PathBuf>,
}

#[derive(Args, Default)]
pub struct ModelOption {
    /// Judge with a model from `clonebot train`, not the built-in one
    #[arg(long, value_name = "FILE")]
    pub model: Option<PathBuf>,
    #[command(flatten)]
    device: DeviceOption,
}

impl ModelOption {
    pub fn load(self, workspace: &Workspace) -> Result<Model> {
        let model = self.model.map_or_else(|| workspace.model(), |path| Model::load(&path))?;
        Ok(model.with_odds(workspace.config.sensitivity.odds_factor()).on(self.device.processor()?))
    }
}

#[derive(Args, Default)]
pub struct DeviceOption {
    /// What runs the network
    #[arg(long, value_enum, default_value_t)]
    device: DeviceChoice,
}

impl DeviceOption {
    pub fn processor(&self) -> Result<Processor> {
        Processor::new(self.device)
    }
}
