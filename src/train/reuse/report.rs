//! Shows how well each method finds re-used files, as tables or as JSON.

use serde_json::{Map, Value, json};

use super::evaluate::{Measured, SWEEP};
use crate::output::table::{row, table};
use crate::reuse::report::rounded;
use crate::reuse::{Strategy, Views};
use crate::train::Confusion;

pub fn measurements(languages: &[Vec<Measured>]) -> String {
    let figure = |share: Option<f64>| share.map_or_else(|| "-".to_owned(), |share| format!("{share:.3}"));
    let three = |count: &Confusion| [count.precision(), count.recall(), count.f_measure()].map(figure).join(" ");
    let methods = Strategy::ALL.map(|method| format!("{method:?}").to_lowercase());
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
        let methods = Strategy::ALL.iter().zip(counts.methods).map(|(method, count)| (format!("{method:?}").to_lowercase(), json!(count)));
        let sweeps = Views::NAMES.iter().zip(counts.sweeps).map(|(view, counts)| ((*view).to_owned(), json!(counts)));
        json!({"name": name, "language": language, "files": files, "methods": Map::from_iter(methods), "sweeps": Map::from_iter(sweeps)})
    });
    json!({"thresholds": SWEEP.map(rounded), "collections": collections.collect::<Vec<_>>()})
}
