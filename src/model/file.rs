//! A model as one file: a magic line, a line of JSON, the weights as a burn record, and a checksum.

use std::path::Path;

use anyhow::{Context, Result, anyhow, bail, ensure};
use burn::module::Module;
use burn::store::ModuleRecord;
use burn::tensor::{Bytes, Device};
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use super::{Model, Network, Weights};

const MAGIC: &[u8] = b"clonebot model\n";
const FORMAT: u32 = 1;
// Each names an image and a network together: a change to either needs a new name.
const RELATION: &str = "relation-16";
const LENET: &str = "lenet";
const DAMAGED: &str = "it is damaged: copy it or train it again";

#[derive(Serialize, Deserialize)]
struct Header {
    format: u32,
    architecture: String,
    threshold: f32,
}

impl Model {
    /// The model that ships in the binary.
    pub fn embedded() -> Result<Self> {
        Self::from_bytes(include_bytes!("../../model/default.model"))
    }

    pub fn load(path: &Path) -> Result<Self> {
        let bytes = std::fs::read(path).map_err(anyhow::Error::from);
        bytes
            .and_then(|bytes| Self::from_bytes(&bytes))
            .with_context(|| format!("cannot use the model {}", path.display()))
    }

    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        let (architecture, record) = match self.weights.clone() {
            Weights::Relation(network) => (RELATION, network.into_record()),
            Weights::LeNet(network) => (LENET, network.into_record()),
        };
        let header = Header { format: FORMAT, architecture: architecture.into(), threshold: self.threshold };
        let weights = record.into_bytes().map_err(|error| anyhow!("{error}"))?;
        let mut bytes = [MAGIC, &serde_json::to_vec(&header)?, b"\n", &weights].concat();
        bytes.extend(xxh3_64(&bytes).to_le_bytes());
        Ok(bytes)
    }

    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        ensure!(bytes.starts_with(MAGIC), "it is not a clonebot model: `clonebot train` makes one");
        let (content, checksum) = bytes.split_last_chunk().context(DAMAGED)?;
        ensure!(xxh3_64(content).to_le_bytes() == *checksum, DAMAGED);
        let (header, weights) = content
            .strip_prefix(MAGIC)
            .and_then(|rest| bstr::ByteSlice::split_once_str(rest, "\n"))
            .context(DAMAGED)?;

        let Header { format, architecture, threshold } = serde_json::from_slice(header).context(DAMAGED)?;
        let weights = match (format, architecture.as_str()) {
            (FORMAT, RELATION) => Weights::Relation(network(weights)?),
            (FORMAT, LENET) => Weights::LeNet(network(weights)?),
            _ => {
                bail!("it is from a later clonebot (format {format}, architecture {architecture:?}): upgrade clonebot")
            }
        };
        ensure!((0.0..=1.0).contains(&threshold), DAMAGED);
        Ok(Self::new(weights, threshold))
    }
}

fn network<N: Network>(weights: &[u8]) -> Result<Box<N>> {
    ModuleRecord::from_bytes(Bytes::from_bytes_vec(weights.to_vec()))
        .and_then(|record| N::new(&Device::flex()).try_load_record(record).map(Box::new))
        .map_err(|error| anyhow!("{DAMAGED} ({error})"))
}
