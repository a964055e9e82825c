//! Writes re-used files as text, JSON and CSV.

use anyhow::Result;
use serde_json::{Map, Value, json};

use super::{Pair, Reuse, Views};
use crate::output::table::{row, table};
use crate::output::{counted, json, printable};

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

pub fn closing_line(reuse @ Reuse { groups, skipped, too_small, other_files }: &Reuse, files: usize) -> String {
    let found = match numbered(reuse).count() {
        0 => "No re-use".to_owned(),
        pairs => format!("{} in {}", counted(pairs, "re-used pair"), counted(groups.len(), "group")),
    };
    let reasons = [
        (*too_small, "file", " with too little code"),
        (skipped.len(), "skipped file", ""),
        (*other_files, "file", " in other languages or formats"),
    ];
    let mut left_out = Vec::new();
    for (count, noun, why) in reasons {
        if count > 0 {
            left_out.push(counted(count, noun) + why);
        }
    }
    let left = if left_out.is_empty() { String::new() } else { format!(" Not compared: {}.", left_out.join("; ")) };
    format!("{found} among {}.{left}", counted(files - too_small - skipped.len(), "file"))
}

pub fn json(reuse: &Reuse) -> Value {
    let pairs = numbered(reuse).map(|(group, Pair { files: [a, b], score, views })| {
        let views: Map<String, Value> = Views::NAMES.iter().zip(views.values()).map(|(name, value)| ((*name).to_owned(), rounded(value).into())).collect();
        json!({"a": a.name.to_string(), "b": b.name.to_string(), "score": rounded(*score), "group": group, "views": views})
    });
    let counts =
        [("too_small", reuse.too_small), ("skipped", reuse.skipped.len()), ("other_language", reuse.other_files)];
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
        let names = pair.files.map(|file| printable(&file.name));
        let names = names.map(|name| if name.starts_with(char::is_alphanumeric) { name } else { format!("./{name}") });
        let figures = [pair.score].into_iter().chain(pair.views.values()).map(|value| rounded(value).to_string());
        table.write_record(names.into_iter().chain([group.to_string()]).chain(figures))?;
    }
    Ok(String::from_utf8(table.into_inner()?)?)
}

/// Returns all pairs by their score, each with the number of its group.
pub(super) fn numbered<'a>(reuse: &'a Reuse) -> impl Iterator<Item = (usize, &'a Pair<'a>)> {
    let mut pairs: Vec<_> =
        (1..).zip(&reuse.groups).flat_map(|(group, pairs)| pairs.iter().map(move |pair| (group, pair))).collect();
    pairs.sort_by(|a, b| b.1.score.total_cmp(&a.1.score));
    pairs.into_iter()
}

fn files_in(pairs: &[Pair]) -> usize {
    pairs.iter().flat_map(|pair| pair.files).map(|file| &file.name).collect::<rustc_hash::FxHashSet<_>>().len()
}

/// Rounds a figure to the four decimals that JSON and CSV show.
pub fn rounded(value: f32) -> f64 {
    (f64::from(value) * 1e4).round() / 1e4
}
