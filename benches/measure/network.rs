//! Measures how many retrieved pairs the network judges in a second on one thread, including building their images.

use std::path::PathBuf;
use std::time::Instant;

use anyhow::Result;
use clap::Args;
use clonebot::config::{Config, Scope};
use clonebot::index::{Index, Reader};
use clonebot::matching::{Candidates, MIN_OVERLAP};
use clonebot::model::Model;
use clonebot::site::{CodeOrigin, ParseCache};
use clonebot::source::{Encoding, Folder};
use clonebot::support::Silent;

#[derive(Args)]
pub struct Arguments {
    /// Java source to retrieve the pairs from
    source: PathBuf,
}

pub fn run(arguments: &Arguments) -> Result<()> {
    let folder = || Folder { root: arguments.source.clone() };
    let files = ParseCache::new(Box::new(folder()), Encoding::default());
    let scope = Scope::new(&Config::default());
    let index = Index::of_folder(&folder(), Reader { files: &files, scope: &scope, progress: &Silent })?;

    let codes = index.codes()?;
    let (mut sketches, mut retrieved) = (Vec::new(), Vec::new());
    for &id in &codes {
        let code = index.code(id)?;
        let candidates = Candidates::look_up(&index, &code, id, MIN_OVERLAP)?;
        retrieved.push(candidates.for_method(|_| true)?);
        // The built-in network never reads the source, so it needs no origin.
        sketches.push(candidates.into_sketch(CodeOrigin::Unknown));
    }
    let mut pairs = Vec::new();
    for (sketch, others) in sketches.iter().zip(&retrieved) {
        for other in others {
            if let Ok(number) = codes.binary_search(other) {
                pairs.push((sketch, &sketches[number]));
            }
        }
    }

    let (model, one_thread) = (Model::embedded()?, rayon::ThreadPoolBuilder::new().num_threads(1).build()?);
    let start = Instant::now();
    let judged = one_thread.install(|| model.score(&pairs))?.len();
    println!("{judged} pairs, {:.0} a second", judged as f64 / start.elapsed().as_secs_f64());
    Ok(())
}
