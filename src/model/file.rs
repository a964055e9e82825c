//! This module reads and writes a network as a model file, in which the weights are a burn record.

use anyhow::{Result, anyhow, ensure};
use burn::store::ModuleRecord;
use burn::tensor::{Bytes, Device};

use super::envelope::{DAMAGED, Envelope};
use super::network::NetworkScorer;
use super::{Model, Network, Processor, Relation};

/// A network on the CPU, with the threshold from its training. A pair that reaches the threshold is a clone.
#[derive(Clone, Debug)]
pub struct TrainedNetwork<N> {
    pub network: N,
    pub threshold: f32,
}

impl<N: Network> TrainedNetwork<N> {
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        Self::from_envelope(&Envelope::open(bytes)?)
    }

    pub fn from_envelope(envelope: &Envelope) -> Result<Self> {
        ensure!(envelope.architecture == N::ARCHITECTURE, "it has another architecture");
        let network = ModuleRecord::from_bytes(Bytes::from_bytes_vec(envelope.content.to_vec()))
            .and_then(|record| N::new(&Device::flex()).try_load_record(record))
            .map_err(|error| anyhow!("{DAMAGED} ({error})"))?;
        Ok(Self { network, threshold: envelope.threshold })
    }

    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        let content = self.network.clone().into_record().into_bytes().map_err(|error| anyhow!("{error}"))?;
        Envelope { architecture: N::ARCHITECTURE, threshold: self.threshold, content: &content }.to_bytes()
    }

    pub fn into_model(self, processor: Processor) -> Model {
        Model::new(NetworkScorer { network: self.network, processor }, self.threshold)
    }
}

impl TrainedNetwork<Relation> {
    /// Returns the network that ships in the binary.
    pub fn embedded() -> Result<Self> {
        Self::from_bytes(include_bytes!("../../model/default.model"))
    }
}

impl Model {
    /// Returns the model that ships in the binary, on the CPU.
    pub fn embedded() -> Result<Self> {
        Ok(TrainedNetwork::embedded()?.into_model(Processor::Cpu))
    }
}
