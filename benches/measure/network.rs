//! How many retrieved pairs the network judges in a second on one thread, images included.

use std::path::PathBuf;
use std::time::Instant;

use anyhow::Result;
use clap::Args;
use clonebot::config::Config;
use clonebot::detect::candidates;
use clonebot::folder::Folder;
use clonebot::index::{Index, Reader};
use clonebot::model::Model;
use clonebot::progress::Silent;
use clonebot::scope::Scope;
use clonebot::workspace::sources_in;

#[derive(Args)]
pub struct Arguments {
    /// Java source to retrieve the pairs from
    source: PathBuf,
}

pub fn run(arguments: &Arguments) -> Result<()> {
    let (folder, scope) = (Folder { root: arguments.source.clone() }, Scope::new(&Config::default()));
    let mut index = Index::default();
    index.apply(
        &sources_in(&folder, &["".into()])?.uncommitted,
        Reader { files: &folder, scope: &scope, progress: &Silent },
    )?;
    let codes = index.codes()?;
    let retrieved = codes.iter().map(|&id| Ok(candidates(&index, &index.code(id)?)?)).collect::<Result<Vec<_>>>()?;
    let sketch_of = |id| codes.binary_search(id).ok().map(|number| &retrieved[number].1);
    let pairs: Vec<_> = retrieved
        .iter()
        .flat_map(|(others, own)| others.iter().filter_map(sketch_of).map(move |other| (own, other)))
        .collect();

    let (model, one_thread) = (Model::embedded()?, rayon::ThreadPoolBuilder::new().num_threads(1).build()?);
    let start = Instant::now();
    let judged = one_thread.install(|| model.score(&pairs))?.len();
    println!("{judged} pairs, {:.0} a second", judged as f64 / start.elapsed().as_secs_f64());
    Ok(())
}
