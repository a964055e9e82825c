//! A network in a model file, with its weights as a burn record.

use std::path::Path;

use anyhow::{Result, anyhow};
use burn::module::Module;
use burn::store::ModuleRecord;
use burn::tensor::{Bytes, Device};

use super::envelope::{self, Architecture, DAMAGED, Envelope};
use super::{Model, Network, Weights};

impl Model {
    /// The model that ships in the binary.
    pub fn embedded() -> Result<Self> {
        Self::from_bytes(include_bytes!("../../model/default.model"))
    }

    pub fn load(path: &Path) -> Result<Self> {
        envelope::load(path, Self::from_bytes)
    }

    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        let (architecture, record) = match self.weights.clone() {
            Weights::Relation(network) => (Architecture::Relation, network.into_record()),
            Weights::LeNet(network) => (Architecture::LeNet, network.into_record()),
        };
        let content = record.into_bytes().map_err(|error| anyhow!("{error}"))?;
        Envelope { architecture, threshold: self.threshold, content: &content }.seal()
    }

    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        let Envelope { architecture, threshold, content } = Envelope::open(bytes)?;
        let weights = match architecture {
            Architecture::Relation => Weights::Relation(network(content)?),
            Architecture::LeNet => Weights::LeNet(network(content)?),
            Architecture::Reuse => anyhow::bail!("it judges whole files, for `clonebot reuse`"),
        };
        Ok(Self::new(weights, threshold))
    }
}

fn network<N: Network>(weights: &[u8]) -> Result<Box<N>> {
    ModuleRecord::from_bytes(Bytes::from_bytes_vec(weights.to_vec()))
        .and_then(|record| N::new(&Device::flex()).try_load_record(record).map(Box::new))
        .map_err(|error| anyhow!("{DAMAGED} ({error})"))
}
