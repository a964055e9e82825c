//! Reads labelled pairs that are kept as references into the corpus.

use std::path::Path;

use anyhow::{Context, Result};
use rustc_hash::FxHashMap;

use super::corpus::Corpus;
use super::data_set::LabelledPair;
use super::table;
use crate::support::Progress;

/// Each side is `project/path:line:method`. A method is found by its file and name, and among
/// namesakes by the nearest line, so that the references outlive small changes to the source.
pub fn read(path: &Path, corpus: &Corpus, progress: &dyn Progress) -> Result<Vec<LabelledPair>> {
    let mut methods: FxHashMap<(String, &str), Vec<(u32, usize)>> = FxHashMap::default();
    for (number, method) in corpus.methods.iter().enumerate() {
        for place in &method.places {
            let file = format!("{}/{}", corpus.projects[method.project].name, place.path);
            methods.entry((file, &place.name)).or_default().push((place.line, number));
        }
    }
    let find = |reference: &str| -> Result<Option<usize>> {
        let parts = reference.rsplit_once(':').and_then(|(rest, name)| Some((rest.rsplit_once(':')?, name)));
        let parts = parts.and_then(|((file, line), name)| Some((file, line.parse::<u32>().ok()?, name)));
        let (file, line, name) = parts.with_context(|| format!("`{reference}` is not `project/path:line:method`"))?;
        let namesakes = methods.get(&(file.to_owned(), name)).into_iter().flatten();
        Ok(namesakes.min_by_key(|(start, _)| start.abs_diff(line)).map(|&(_, number)| number))
    };
    let pair = |row: table::Row| {
        let sides = find(&row.a)?.zip(find(&row.b)?);
        Ok(sides.map(|sides| LabelledPair { sides: sides.into(), is_clone: row.is_clone(), kind: row.kind }))
    };

    let rows = std::fs::read(path).map_err(Into::into).and_then(|bytes| table::read(&bytes, pair));
    let rows = rows.with_context(|| format!("cannot read {}", path.display()))?;
    let missing = rows.iter().filter(|row| row.is_none()).count();
    if missing > 0 {
        progress.note(&format!("{missing} of {} labelled pairs name a method that is absent or ignored", rows.len()));
    }
    Ok(rows.into_iter().flatten().collect())
}
