//! Reads tab-separated tables of labelled pairs, as editors and spreadsheets save them.

use anyhow::{Context, Result, ensure};
use serde::Deserialize;

use crate::source;

#[derive(Deserialize)]
pub struct Row {
    pub a: String,
    pub b: String,
    /// A spreadsheet may save 1 as 1.0.
    label: f32,
    #[serde(default, rename = "type")]
    pub kind: String,
}

impl Row {
    pub fn is_clone(&self) -> bool {
        self.label == 1.0
    }
}

/// Returns what `convert` makes of each row.
pub fn read<T>(bytes: &[u8], mut convert: impl FnMut(Row) -> Result<T>) -> Result<Vec<T>> {
    let text = source::decode(bytes);
    let mut table =
        csv::ReaderBuilder::new().delimiter(b'\t').trim(csv::Trim::All).flexible(true).from_reader(text.as_bytes());
    let columns: csv::StringRecord = table.headers()?.iter().map(str::to_lowercase).collect();
    ensure!(
        ["a", "b", "label"].iter().all(|name| columns.iter().any(|column| column == *name)),
        "its first line must name the tab-separated columns `a`, `b` and `label`"
    );
    let mut rows = Vec::new();
    for record in table.records() {
        let mut record = record?;
        if !record.iter().all(str::is_empty) {
            let line = record.position().map_or(0, csv::Position::line);
            let swallows_rows = |cell: &str| cell.contains('\n') && cell.contains('\t');
            ensure!(!record.iter().any(swallows_rows), "line {line} opens a quote that it does not close");
            record.extend(std::iter::repeat_n("", columns.len().saturating_sub(record.len())));
            let row = record.deserialize::<Row>(Some(&columns)).ok().filter(|row| row.is_clone() || row.label == 0.0);
            rows.push(
                row.context("`label` must be 1 or 0").and_then(&mut convert).with_context(|| format!("line {line}"))?,
            );
        }
    }
    ensure!(!rows.is_empty(), "it has no pairs");
    Ok(rows)
}
