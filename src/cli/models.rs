//! Loads model files. Only this file knows both networks, and the rest of clonebot works with either.

use std::path::Path;

use anyhow::{Context, Result, bail};

use crate::engine::Workspace;
use crate::model::envelope::{self, Architecture, Envelope};
use crate::model::{Model, Processor, Relation, TrainedNetwork};
use crate::paper::LeNet;
use crate::train::{Evaluations, Evaluator, Learner, Losses, Trained, Trainer, Validation};

/// Loads the model at `path`, or the built-in one.
pub fn load(path: Option<&Path>, processor: &Processor) -> Result<Model> {
    Ok(AnyNetwork::load(path)?.into_model(processor.clone()))
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum NetworkChoice {
    /// Sees how two methods relate; the built-in model's
    #[default]
    Relation,
    /// The CNN paper's, which sees their first 66 tokens
    Lenet,
}

impl NetworkChoice {
    pub fn train(self, trainer: &Trainer) -> Result<NewModel> {
        match self {
            Self::Relation => NewModel::of(trainer.train::<Relation>()?),
            Self::Lenet => NewModel::of(trainer.train::<LeNet>()?),
        }
    }
}

/// The network that a model file turned out to hold.
pub enum AnyNetwork {
    Relation(Box<TrainedNetwork<Relation>>),
    LeNet(Box<TrainedNetwork<LeNet>>),
}

impl AnyNetwork {
    /// Loads the network at `path`, or the built-in one.
    pub fn load(path: Option<&Path>) -> Result<Self> {
        match path {
            Some(path) => envelope::load(path, Self::from_bytes),
            None => Ok(Self::Relation(Box::new(TrainedNetwork::embedded()?))),
        }
    }

    /// Loads the network at `path`, or else the one that the workspace's settings name, or else the built-in one.
    pub fn for_workspace(path: Option<&Path>, workspace: &Workspace) -> Result<Self> {
        match &workspace.config.model {
            Some(configured) if path.is_none() => {
                workspace.setting(configured, |bytes| Self::from_bytes(&bytes.context("there is no such file")?))
            }
            _ => Self::load(path),
        }
    }

    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        let envelope = Envelope::open(bytes)?;
        Ok(match envelope.architecture {
            Architecture::Relation => Self::Relation(Box::new(TrainedNetwork::from_envelope(&envelope)?)),
            Architecture::LeNet => Self::LeNet(Box::new(TrainedNetwork::from_envelope(&envelope)?)),
            Architecture::Reuse => bail!("it judges whole files, for `clonebot reuse`"),
        })
    }

    pub fn into_model(self, processor: Processor) -> Model {
        match self {
            Self::Relation(network) => network.into_model(processor),
            Self::LeNet(network) => network.into_model(processor),
        }
    }

    pub fn tune(self, trainer: &Trainer) -> Result<NewModel> {
        match self {
            Self::Relation(network) => NewModel::of(trainer.tune(*network)?),
            Self::LeNet(network) => NewModel::of(trainer.tune(*network)?),
        }
    }

    pub fn evaluate(self, evaluator: &Evaluator) -> Result<Evaluations> {
        match self {
            Self::Relation(network) => evaluator.evaluate(*network),
            Self::LeNet(network) => evaluator.evaluate(*network),
        }
    }
}

/// What training gave, whichever network it was.
pub struct NewModel {
    /// These bytes are the model file.
    pub bytes: Vec<u8>,
    pub losses: Losses,
    pub validation: Validation,
}

impl NewModel {
    fn of<N: Learner>(Trained { model, losses, validation }: Trained<N>) -> Result<Self> {
        Ok(Self { bytes: model.to_bytes()?, losses, validation })
    }
}
