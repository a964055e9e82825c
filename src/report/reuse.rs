//! Re-used files as text, JSON and CSV, and how well each method finds them.

use anyhow::Result;
use serde_json::{Map, Value, json};

use super::table::{row, table};
use super::{counted, json};
use crate::reuse::{Method, Pair, Reuse, Views};
use crate::train::Confusion;
use crate::train::reuse::{Measured, SWEEP};

pub fn text(reuse: &Reuse) -> String {
    let figures = |pair: &Pair| {
        [pair.score].into_iter().chain(pair.views.values()).map(|value| format!("{value:.2}")).collect::<Vec<_>>()
    };
    let groups = reuse.groups.iter().zip(1..).map(|(pairs, number)| {
        let title = format!("group {number}: {}", counted(files_in(pairs), "file"));
        let rows =
            pairs.iter().map(|pair| row(&format!("  {} ~ {}", pair.files[0].name, pair.files[1].name), figures(pair)));
        table(&[&title, "score", "lexical", "types: max", "average", "names: max", "average", "style"], rows) + "\n"
    });
    groups.collect()
}

pub fn closing_line(reuse @ Reuse { groups, skipped, slight, other_files }: &Reuse, files: usize) -> String {
    let found = match numbered(reuse).count() {
        0 => "No re-use".to_owned(),
        pairs => format!("{} in {}", counted(pairs, "re-used pair"), counted(groups.len(), "group")),
    };
    let left = [
        (*slight, "file", " with too little code"),
        (skipped.len(), "skipped file", ""),
        (*other_files, "file", " in other languages or formats"),
    ];
    let left: Vec<String> =
        left.iter().filter(|(count, ..)| *count > 0).map(|&(count, noun, why)| counted(count, noun) + why).collect();
    let left = if left.is_empty() { String::new() } else { format!(" Not compared: {}.", left.join("; ")) };
    format!("{found} among {}.{left}", counted(files - slight - skipped.len(), "file"))
}

pub fn json(reuse: &Reuse) -> Value {
    let pairs = numbered(reuse).map(|(group, Pair { files: [a, b], score, views })| {
        let views: Map<String, Value> = Views::NAMES.iter().zip(views.values()).map(|(name, value)| ((*name).to_owned(), rounded(value).into())).collect();
        json!({"a": a.name.to_string(), "b": b.name.to_string(), "score": rounded(*score), "group": group, "views": views})
    });
    let counts = [("too_small", reuse.slight), ("skipped", reuse.skipped.len()), ("other_language", reuse.other_files)];
    let counts =
        counts.into_iter().filter(|&(_, count)| count > 0).map(|(reason, count)| (reason.to_owned(), count.into()));
    json!({
        "pairs": pairs.collect::<Vec<_>>(),
        "skipped": json::Skipped::all(&reuse.skipped),
        "not_checked": {"files": Map::from_iter(counts)},
    })
}

pub fn csv(reuse: &Reuse) -> Result<String> {
    let mut table = csv::Writer::from_writer(Vec::new());
    table.write_record(["a", "b", "group", "score"].iter().chain(&Views::NAMES))?;
    for (group, pair) in numbered(reuse) {
        // A spreadsheet would take `=1+1.java` for a formula, and `./=1+1.java` is the same path.
        let names = pair.files.map(|file| super::printable(&file.name));
        let names = names.map(|name| if name.starts_with(char::is_alphanumeric) { name } else { format!("./{name}") });
        let figures = [pair.score].into_iter().chain(pair.views.values()).map(|value| rounded(value).to_string());
        table.write_record(names.into_iter().chain([group.to_string()]).chain(figures))?;
    }
    Ok(String::from_utf8(table.into_inner()?)?)
}

/// All pairs by their score, each after the number of its group.
pub(super) fn numbered<'a>(reuse: &'a Reuse) -> impl Iterator<Item = (usize, &'a Pair<'a>)> {
    let mut pairs: Vec<_> =
        (1..).zip(&reuse.groups).flat_map(|(group, pairs)| pairs.iter().map(move |pair| (group, pair))).collect();
    pairs.sort_by(|a, b| b.1.score.total_cmp(&a.1.score));
    pairs.into_iter()
}

fn files_in(pairs: &[Pair]) -> usize {
    pairs.iter().flat_map(|pair| pair.files).map(|file| &file.name).collect::<rustc_hash::FxHashSet<_>>().len()
}

fn rounded(value: f32) -> f64 {
    (f64::from(value) * 1e4).round() / 1e4
}

pub fn measurements(languages: &[Vec<Measured>]) -> String {
    let figure = |share: Option<f64>| share.map_or_else(|| "-".to_owned(), |share| format!("{share:.3}"));
    let three = |count: &Confusion| [count.precision(), count.recall(), count.f_measure()].map(figure).join(" ");
    let methods = Method::ALL.map(|method| format!("{method:?}").to_lowercase());
    let tables = languages.iter().filter_map(|measured| {
        let Measured { language, counts, .. } = measured.last()?;
        let title = format!("{}: precision, recall, F", language.name());
        let rows = measured.iter().map(|Measured { name, files, counts, .. }| {
            let sizes = [*files, counts.methods[0].clones()].map(|size| size.to_string());
            row(name, sizes.into_iter().chain(counts.methods.iter().map(three)))
        });
        let sweeps = SWEEP
            .iter()
            .enumerate()
            .map(|(at, threshold)| row(&threshold.to_string(), counts.sweeps.iter().map(|sweep| three(&sweep[at]))));
        let header = [&title, "files", "pairs"].into_iter().chain(methods.iter().map(String::as_str));
        Some(format!(
            "{}\n{}",
            table(&Vec::from_iter(header), rows),
            table(&[&["threshold"][..], &Views::NAMES].concat(), sweeps)
        ))
    });
    tables.collect::<Vec<_>>().join("\n")
}

pub fn measurements_json(languages: &[Vec<Measured>]) -> Value {
    let collections = languages.iter().flatten().map(|Measured { name, language, files, counts }| {
        let methods = Method::ALL.iter().zip(counts.methods).map(|(method, count)| (format!("{method:?}").to_lowercase(), json!(count)));
        let sweeps = Views::NAMES.iter().zip(counts.sweeps).map(|(view, counts)| ((*view).to_owned(), json!(counts)));
        json!({"name": name, "language": language, "files": files, "methods": Map::from_iter(methods), "sweeps": Map::from_iter(sweeps)})
    });
    json!({"thresholds": SWEEP.map(rounded), "collections": collections.collect::<Vec<_>>()})
}
