//! Reads a folder of labelled pairs: `pairs.tsv`, and `methods.jsonl` or `files.jsonl`. Each may be packed with xz.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Deserializer};
use serde_json::Value;

use super::table;
use crate::source;

const PAIRS: &str = "pairs.tsv";

/// What the two sides of a pair are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unit {
    Methods,
    Files,
}

impl Unit {
    fn file_name(self) -> &'static str {
        match self {
            Self::Methods => "methods.jsonl",
            Self::Files => "files.jsonl",
        }
    }

    /// Returns `None` for a folder that is no data set.
    pub fn of_folder(folder: &Path) -> Option<Self> {
        let named = [Self::Methods, Self::Files].into_iter().find(|unit| find(folder, unit.file_name()).is_some());
        named.or_else(|| find(folder, PAIRS).map(|_| Self::Methods))
    }
}

pub struct DataSet {
    pub name: String,
    pub items: Vec<Item>,
    pub pairs: Vec<LabelledPair>,
}

/// All but the id and the code may be empty.
#[derive(Default, Deserialize)]
pub struct Item {
    #[serde(deserialize_with = "name")]
    pub id: String,
    pub code: String,
    #[serde(default, alias = "scenario", alias = "task", deserialize_with = "name")]
    pub project: String,
    #[serde(default, deserialize_with = "name")]
    pub path: String,
    #[serde(default, deserialize_with = "name")]
    pub language: String,
}

#[derive(Clone)]
pub struct LabelledPair {
    /// These are positions among the items.
    pub sides: [usize; 2],
    pub is_clone: bool,
    /// This is the `type` column, which may be empty.
    pub kind: String,
}

impl DataSet {
    pub fn read(folder: &Path, unit: Unit) -> Result<Self> {
        let (mut numbers, mut items) = (FxHashMap::default(), Vec::new());
        for item in parse(folder, unit.file_name(), entries)? {
            let first: usize = *numbers.entry(item.id.clone()).or_insert(items.len());
            match items.get(first) {
                Some(Item { id, code, .. }) => {
                    ensure!(*code == item.code, "{} has two entries with the id `{id}`", folder.display())
                }
                None => items.push(item),
            }
        }
        let number = |id: &str| {
            numbers.get(id).copied().with_context(|| format!("{} has no entry with the id `{id}`", unit.file_name()))
        };
        let pairs = parse(folder, PAIRS, |bytes| {
            table::read(bytes, |row| {
                Ok(LabelledPair { sides: [number(&row.a)?, number(&row.b)?], is_clone: row.is_clone(), kind: row.kind })
            })
        })?;
        let name = folder.canonicalize()?.file_name().unwrap_or_default().to_string_lossy().into_owned();
        Ok(Self { name, items, pairs })
    }
}

fn find(folder: &Path, name: &str) -> Option<PathBuf> {
    [folder.join(name), folder.join(format!("{name}.xz"))].into_iter().find(|path| path.is_file())
}

fn parse<T>(folder: &Path, name: &str, parse: impl FnOnce(&[u8]) -> Result<T>) -> Result<T> {
    let path = find(folder, name).with_context(|| format!("{} has no {name}", folder.display()))?;
    let read = || {
        let bytes = std::fs::read(&path)?;
        parse(&if path.ends_with(name) { bytes } else { liblzma::decode_all(bytes.as_slice())? })
    };
    read().with_context(|| format!("cannot read {}", path.display()))
}

fn entries(bytes: &[u8]) -> Result<Vec<Item>> {
    let text = source::decode(bytes);
    let lines: Vec<(&str, usize)> = text.lines().zip(1..).filter(|(line, _)| !line.trim().is_empty()).collect();
    let item = |&(line, number): &(&str, usize)| match serde_json::from_str::<Item>(line) {
        Ok(item) if item.code.len() as u64 > source::MAX_FILE_BYTES => bail!("line {number}: its code is over 16 MiB"),
        item => item.with_context(|| format!("line {number} is not an object with `id` and `code`")),
    };
    // All results are collected first, so that the error is that of the first bad line.
    lines.par_iter().map(item).collect::<Vec<_>>().into_iter().collect()
}

/// Accepts a string or a number, since the table of pairs cannot tell them apart.
fn name<'de, D: Deserializer<'de>>(deserializer: D) -> Result<String, D::Error> {
    Ok(match Value::deserialize(deserializer)? {
        Value::String(text) => text.trim().to_owned(),
        Value::Null => String::new(),
        other => other.to_string(),
    })
}
