//! Goes back from what the index says to the files that it was made from.

use anyhow::Result;
use bstr::ByteSlice;
use rayon::prelude::*;

use crate::index::{Damaged, Site};
use crate::model::Opening;
use crate::snapshot::{Content, Files};
use crate::syntax::JavaFile;

pub(super) fn parse(site: &Site, files: &dyn Files) -> Result<JavaFile> {
    files.parse(site.path.as_bstr(), site.content)?.map_err(|_| stale(site))
}

pub(super) fn stale(site: &Site) -> anyhow::Error {
    match site.content {
        Content::OnDisk => anyhow::anyhow!("{:?} changed during the scan: run it again", site.path),
        Content::Blob(_) | Content::SymbolicLink => Damaged.into(),
    }
}

/// What `read` gives for each site's number and file. Each file is parsed once, and not kept.
pub(super) fn read_each<T: Send>(
    sites: &[&Site],
    files: &dyn Files,
    read: impl Fn(usize, &JavaFile) -> Result<T> + Sync,
) -> Result<Vec<T>> {
    let mut numbers: Vec<usize> = (0..sites.len()).collect();
    numbers.sort_by_key(|&number| &sites[number].path);
    let by_file = numbers.par_chunk_by(|&a, &b| sites[a].path == sites[b].path).map(|numbers| {
        let file = parse(sites[numbers[0]], files)?;
        numbers.iter().map(|&number| Ok((number, read(number, &file)?))).collect::<Result<Vec<_>>>()
    });
    let mut results: Vec<(usize, T)> = by_file.collect::<Result<Vec<_>>>()?.into_iter().flatten().collect();
    results.sort_unstable_by_key(|&(number, _)| number);
    Ok(results.into_iter().map(|(_, result)| result).collect())
}

pub fn openings(sites: &[&Site], files: &dyn Files) -> Result<Vec<Opening>> {
    read_each(sites, files, |number, file| {
        let site = sites[number];
        let tokens = file.tokens().get(site.tokens.start as usize..site.tokens.end as usize);
        tokens.map(Opening::of).ok_or_else(|| stale(site))
    })
}
