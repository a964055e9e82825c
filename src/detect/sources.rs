//! Goes back from what the index says to the files that it was made from.

use anyhow::Result;
use bstr::{BStr, ByteSlice};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::text::Text;
use crate::index::Damaged;
use crate::model::Opening;
use crate::site::Site;
use crate::snapshot::{Content, Files};
use crate::syntax::JavaFile;

/// Items are taken a few at a time, so that a file is seldom parsed twice and few are held at once.
const ITEMS_AT_ONCE: usize = 256;

#[derive(Default)]
pub(super) struct Sources<'a>(FxHashMap<(&'a BStr, Content), JavaFile>);

impl Sources<'_> {
    pub fn text<'a>(&'a self, site: &'a Site) -> Result<Text<'a>> {
        Text::at(site, &self.0[&(site.path.as_bstr(), site.content)])
    }
}

/// What `read` gives for each item, with the files of its `sites` at hand.
pub(super) fn with_sources<'a, I: Sync, T: Send>(
    items: &'a [I],
    sites: impl Fn(&'a I) -> Vec<&'a Site>,
    files: &dyn Files,
    read: impl Fn(&I, &Sources) -> Result<T> + Sync,
) -> Result<Vec<T>> {
    let (mut results, mut sources) = (Vec::with_capacity(items.len()), Sources::default());
    for items in items.chunks(ITEMS_AT_ONCE) {
        let needed: FxHashMap<_, &Site> =
            items.iter().flat_map(&sites).map(|site| ((site.path.as_bstr(), site.content), site)).collect();
        sources.0.retain(|file, _| needed.contains_key(file));
        let missing = needed.into_par_iter().filter(|(file, _)| !sources.0.contains_key(file));
        let parsed = missing.map(|(file, site)| Ok((file, parse(site, files)?))).collect::<Result<Vec<_>>>()?;
        sources.0.extend(parsed);
        results.extend(items.par_iter().map(|item| read(item, &sources)).collect::<Result<Vec<_>>>()?);
    }
    Ok(results)
}

/// One result for each site. `read` gets each file once, with the numbers of the sites in it.
pub(super) fn read_each<T: Send>(
    sites: &[&Site],
    files: &dyn Files,
    read: impl Fn(&JavaFile, &[usize]) -> Result<Vec<T>> + Sync,
) -> Result<Vec<T>> {
    let mut numbers: Vec<usize> = (0..sites.len()).collect();
    numbers.sort_by_key(|&number| &sites[number].path);
    let same_file = |&a: &usize, &b: &usize| (&sites[a].path, sites[a].content) == (&sites[b].path, sites[b].content);
    let by_file = numbers.par_chunk_by(same_file).map(|numbers| read(&parse(sites[numbers[0]], files)?, numbers));
    let by_file = by_file.collect::<Result<Vec<_>>>()?;
    let mut results: Vec<(usize, T)> = numbers.into_iter().zip(by_file.into_iter().flatten()).collect();
    results.sort_unstable_by_key(|&(number, _)| number);
    Ok(results.into_iter().map(|(_, result)| result).collect())
}

pub fn openings(sites: &[&Site], files: &dyn Files) -> Result<Vec<Opening>> {
    read_each(sites, files, |file, numbers| {
        let opening = |site: &Site| file.tokens().get(site.token_range()).map(Opening::of).ok_or_else(|| stale(site));
        numbers.iter().map(|&number| opening(sites[number])).collect()
    })
}

pub(super) fn parse(site: &Site, files: &dyn Files) -> Result<JavaFile> {
    files.parse(site.path.as_bstr(), site.content)?.map_err(|_| stale(site))
}

pub(super) fn stale(site: &Site) -> anyhow::Error {
    match site.content {
        Content::OnDisk => anyhow::anyhow!("{:?} changed during the scan: run it again", site.path),
        Content::Blob(_) | Content::SymbolicLink => Damaged.into(),
    }
}
