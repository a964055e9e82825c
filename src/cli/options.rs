//! Options that several commands share.

use std::path::PathBuf;

use anyhow::Result;
use clap::{Args, ValueEnum};

use super::models::AnyNetwork;
use crate::engine::{EngineOptions, Workspace};
use crate::model::{DeviceChoice, Model, Processor};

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

impl IndexOption {
    pub fn engine_options(self) -> EngineOptions {
        EngineOptions { index_dir: self.index_dir, ..EngineOptions::default() }
    }
}

#[derive(Args, Default)]
pub struct ModelOption {
    /// Judge with a model from `clonebot train`, not the built-in one
    #[arg(long, value_name = "FILE")]
    pub model: Option<PathBuf>,
    #[command(flatten)]
    pub device: DeviceOption,
}

impl ModelOption {
    /// Loads the model that the flag names, or else the one in the settings, or else the built-in one.
    pub fn load(self, workspace: &Workspace) -> Result<Model> {
        let model = AnyNetwork::for_workspace(self.model.as_deref(), workspace)?.into_model(self.device.processor()?);
        Ok(model.with_odds(workspace.config.sensitivity.odds_factor()))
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
