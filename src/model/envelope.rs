//! This module stores any model as one file, which has a magic line, a line of JSON, the content, and a checksum.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use bstr::ByteSlice;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::support::{verify_checksum, with_checksum};

const MAGIC: &[u8] = b"clonebot model\n";
const FORMAT: u32 = 1;
pub const DAMAGED: &str = "it is damaged: copy it or train it again";

/// The name of an input and a judge together. A change to either of them needs a new name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Architecture {
    #[serde(rename = "relation-16")]
    Relation,
    #[serde(rename = "lenet")]
    LeNet,
    #[serde(rename = "reuse")]
    Reuse,
}

#[derive(Serialize, Deserialize)]
struct FileHeader<A> {
    format: u32,
    architecture: A,
    threshold: f32,
}

pub struct Envelope<'a> {
    pub architecture: Architecture,
    pub threshold: f32,
    pub content: &'a [u8],
}

impl<'a> Envelope<'a> {
    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        let header = FileHeader { format: FORMAT, architecture: self.architecture, threshold: self.threshold };
        Ok(with_checksum([MAGIC, &serde_json::to_vec(&header)?, b"\n", self.content].concat()))
    }

    pub fn open(bytes: &'a [u8]) -> Result<Self> {
        ensure!(bytes.starts_with(MAGIC), "it is not a clonebot model: `clonebot train` makes one");
        let verified = verify_checksum(bytes).context(DAMAGED)?;
        let (header, content) =
            verified.strip_prefix(MAGIC).and_then(|rest| rest.split_once_str("\n")).context(DAMAGED)?;

        let FileHeader::<Value> { format, architecture: name, threshold } =
            serde_json::from_slice(header).context(DAMAGED)?;
        let architecture = Architecture::deserialize(&name).ok().filter(|_| format == FORMAT).with_context(|| {
            format!("it is from a later clonebot (format {format}, architecture {name}): upgrade clonebot")
        })?;
        ensure!((0.0..=1.0).contains(&threshold), DAMAGED);
        Ok(Self { architecture, threshold, content })
    }
}

pub fn load<T>(path: &Path, parse: impl FnOnce(&[u8]) -> Result<T>) -> Result<T> {
    let bytes = std::fs::read(path).map_err(anyhow::Error::from);
    bytes.and_then(|bytes| parse(&bytes)).with_context(|| format!("cannot use the model {}", path.display()))
}
