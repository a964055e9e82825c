//! Trains and measures the judges of whole-file re-use, on labelled files.

mod evaluate;
mod fit;
pub mod report;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
pub use evaluate::{Measured, SWEEP, evaluate};
pub use fit::fit;
use rustc_hash::FxHashMap;

use super::data_set::{DataSet, Unit};
use crate::reuse::{Document, MAX_FILES_FOR_ALL_PAIRS, Origin, ReuseLanguage};

/// The files of one language and project, which are compared with each other.
struct Collection<'a> {
    name: &'a str,
    language: ReuseLanguage,
    files: Vec<Document<'a>>,
    texts: Vec<&'a str>,
    /// Each key has the lower position first.
    labels: FxHashMap<[usize; 2], bool>,
    /// This is the label of all other pairs. They are no re-use if the set lists only re-use, and otherwise they are
    /// unknown.
    unlisted: Option<bool>,
}

impl Collection<'_> {
    fn label(&self, pair: [usize; 2]) -> Option<bool> {
        self.labels.get(&pair).copied().or(self.unlisted)
    }
}

/// Returns `None` if no folder holds labelled files. If one does, all must.
pub fn read_sets(folders: &[PathBuf]) -> Result<Option<Vec<DataSet>>> {
    let is_of_files = |folder: &&PathBuf| Unit::of_folder(folder) == Some(Unit::Files);
    let Some(first) = folders.iter().find(is_of_files) else { return Ok(None) };
    let read = |folder: &PathBuf| {
        ensure!(
            is_of_files(&folder),
            "{} holds pairs of whole files, and {} does not",
            first.display(),
            folder.display()
        );
        DataSet::read(folder, Unit::Files)
    };
    folders.iter().map(read).collect::<Result<_>>().map(Some)
}

fn collections(DataSet { name: set, items, pairs }: &DataSet) -> Result<Vec<Collection<'_>>> {
    let unlisted = pairs.iter().all(|pair| pair.is_clone).then_some(false);
    let mut collections = BTreeMap::new();
    let mut places = Vec::with_capacity(items.len());
    for item in items {
        let language = ReuseLanguage::named(&item.language).or_else(|| ReuseLanguage::of_path(Path::new(&item.id)));
        let language = language.with_context(|| format!("`{}` in {set} needs a `language`: java or c", item.id))?;
        let name = if item.project.is_empty() { set } else { &item.project };
        let new = || Collection {
            name,
            language,
            files: Vec::new(),
            texts: Vec::new(),
            labels: FxHashMap::default(),
            unlisted,
        };
        let collection = collections.entry((language, name)).or_insert_with(new);
        places.push(((language, name), collection.files.len()));
        collection.files.push(Document { name: item.id.as_str().into(), language, origin: Origin::Memory(&item.code) });
        collection.texts.push(&item.code);
        ensure!(
            collection.files.len() <= MAX_FILES_FOR_ALL_PAIRS,
            "{name} has over {MAX_FILES_FOR_ALL_PAIRS} files, and all pairs are compared"
        );
    }
    for pair in pairs {
        let [(own, a), (other, b)] = pair.sides.map(|side| places[side]);
        let [first, second] = pair.sides.map(|side| &items[side].id);
        let collection = collections.get_mut(&own).filter(|_| own == other);
        let collection =
            collection.with_context(|| format!("`{first}` and `{second}` in {set} differ in language or project"))?;
        if a != b {
            collection.labels.insert([a.min(b), a.max(b)], pair.is_clone);
        }
    }
    Ok(collections.into_values().collect())
}
