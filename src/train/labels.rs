//! Pairs that someone has judged by reading, kept as references into the corpus.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use rustc_hash::FxHashMap;
use serde::Deserialize;

use super::corpus::Corpus;
use crate::progress::Progress;
use crate::source;

/// Two positions among the corpus's methods.
pub struct Labelled {
    pub methods: [usize; 2],
    pub is_clone: bool,
}

/// `a` and `b` are `project/path:line:method`.
#[derive(Deserialize)]
struct Row {
    a: String,
    b: String,
    /// A spreadsheet may save 1 as 1.0.
    label: f32,
}

/// A method is found by its file and name, and among namesakes by the nearest line, so that the
/// references outlive small changes to the source.
pub fn read(path: &Path, corpus: &Corpus, progress: &dyn Progress) -> Result<Vec<Labelled>> {
    let mut methods: FxHashMap<(String, &str), Vec<(u32, usize)>> = FxHashMap::default();
    for (number, method) in corpus.methods.iter().enumerate() {
        for site in &method.sites {
            let file = format!("{}/{}", corpus.projects[method.project].name, site.path);
            methods.entry((file, &site.name)).or_default().push((*site.lines.start(), number));
        }
    }
    let find = |reference: &str| -> Result<Option<usize>> {
        let parts = reference.rsplit_once(':').and_then(|(rest, name)| Some((rest.rsplit_once(':')?, name)));
        let parts = parts.and_then(|((file, line), name)| Some((file, line.parse::<u32>().ok()?, name)));
        let (file, line, name) = parts.with_context(|| format!("`{reference}` is not `project/path:line:method`"))?;
        let namesakes = methods.get(&(file.to_owned(), name)).into_iter().flatten();
        Ok(namesakes.min_by_key(|(start, _)| start.abs_diff(line)).map(|&(_, number)| number))
    };

    let parse = || -> Result<Vec<Option<Labelled>>> {
        let text = source::decode(&std::fs::read(path)?);
        let mut table =
            csv::ReaderBuilder::new().delimiter(b'\t').trim(csv::Trim::All).flexible(true).from_reader(text.as_bytes());
        let columns: csv::StringRecord = table.headers()?.iter().map(str::to_lowercase).collect();
        let mut rows = Vec::new();
        for record in table.records() {
            let record = record?;
            if !record.iter().all(str::is_empty) {
                let Row { a, b, label } = record.deserialize(Some(&columns))?;
                ensure!(label == 0.0 || label == 1.0, "the label of `{a}` is {label}");
                rows.push(find(&a)?.zip(find(&b)?).map(|(a, b)| Labelled { methods: [a, b], is_clone: label == 1.0 }));
            }
        }
        ensure!(!rows.is_empty(), "it has no pairs");
        Ok(rows)
    };
    let rows = parse().with_context(|| {
        format!("cannot read {} as tab-separated columns `a`, `b` and `label` (1 or 0)", path.display())
    })?;
    let missing = rows.iter().filter(|row| row.is_none()).count();
    if missing > 0 {
        progress.note(&format!("{missing} of {} labelled pairs name a method that is absent or ignored", rows.len()));
    }
    Ok(rows.into_iter().flatten().collect())
}
