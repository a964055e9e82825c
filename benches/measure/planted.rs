//! Runs the planted-pair test on pairs that people labelled.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use clap::Args;
use clonebot::lang::JAVA;
use fastrand::Rng;
use liblzma::read::XzDecoder;
use serde::Deserialize;

use crate::planting::{Planting, Row};

#[derive(Args)]
pub struct Arguments {
    /// Holds bigclonebench/ and same-project-validated/, each with methods.jsonl.xz and pairs.tsv.xz
    data: PathBuf,
    #[command(flatten)]
    planting: Planting,
}

#[derive(Deserialize)]
struct Method {
    id: String,
    code: String,
}

#[derive(Deserialize)]
struct Pair {
    a: String,
    b: String,
    label: u8,
    r#type: String,
    both_whole_methods: Option<u8>,
}

pub fn run(arguments: &Arguments) -> Result<()> {
    let mut rng = Rng::with_seed(arguments.planting.seed);
    let mut draw = |name: &str, pairs: Option<Vec<[String; 2]>>, count: usize| -> Result<Row> {
        let mut pairs = pairs.with_context(|| format!("the data has no {name} pairs"))?;
        rng.shuffle(&mut pairs);
        pairs.truncate(count);
        Ok((name.to_owned(), pairs))
    };
    let mut rows = Vec::new();
    let mut benchmark = eligible_pairs(&arguments.data.join("bigclonebench"))?;
    for name in ["T1", "T2", "VST3", "ST3", "MT3", "false"] {
        rows.push(draw(name, benchmark.remove(name), 300)?);
    }
    let mut same_project = eligible_pairs(&arguments.data.join("same-project-validated"))?;
    rows.push(draw("same project, true", same_project.remove("true"), 400)?);
    rows.push(draw("same project, false", same_project.remove("false"), usize::MAX)?);
    arguments.planting.measure(&rows)
}

/// Returns the pairs of whole methods with at least 50 tokens and 6 lines, grouped by type. No two pairs have the same
/// text.
fn eligible_pairs(folder: &Path) -> Result<BTreeMap<String, Vec<[String; 2]>>> {
    let mut methods = HashMap::new();
    for line in unpack(&folder.join("methods.jsonl.xz"))?.lines() {
        let Method { id, code } = serde_json::from_str(line)?;
        if JAVA.tokenize(&code).len() >= 50 && code.lines().count() >= 6 {
            methods.insert(id, code);
        }
    }
    let mut seen = BTreeSet::new();
    let mut pairs: BTreeMap<String, Vec<[String; 2]>> = BTreeMap::new();
    let table = unpack(&folder.join("pairs.tsv.xz"))?;
    for pair in csv::ReaderBuilder::new().delimiter(b'\t').from_reader(table.as_bytes()).deserialize() {
        let pair: Pair = pair?;
        let (Some(a), Some(b)) = (methods.get(&pair.a), methods.get(&pair.b)) else { continue };
        if pair.both_whole_methods != Some(0) && seen.insert((a.min(b), a.max(b))) {
            let name = match (pair.label, pair.r#type.as_str()) {
                (0, _) => "false",
                (_, "") => "true",
                (_, name) => name,
            };
            pairs.entry(name.to_owned()).or_default().push([a.clone(), b.clone()]);
        }
    }
    Ok(pairs)
}

fn unpack(path: &Path) -> Result<String> {
    let mut text = String::new();
    let read = File::open(path).and_then(|file| XzDecoder::new(file).read_to_string(&mut text));
    read.with_context(|| format!("cannot read {}", path.display()))?;
    Ok(text)
}
