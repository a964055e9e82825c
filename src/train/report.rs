//! Writes the tables that `clonebot train` and `clonebot eval` print.

use super::{Confusion, Evaluation, Evaluations, Flagged, Losses, Validation, share};
use crate::output::table::{percent, row, table};

pub fn trained(losses: &Losses, validation: &Validation) -> String {
    let Validation { threshold, flagged, calibration, .. } = validation;
    let sources = flagged.iter().map(|(&source, &Flagged { pairs, network, overlap, subsequence })| {
        let truth = if source.is_clone() { "clone" } else { "other" };
        let shares = [network, overlap, subsequence].map(|flagged| percent(share(flagged, pairs)));
        row(source.describe(), [truth.to_owned(), pairs.to_string()].into_iter().chain(shares))
    });
    let width = 1.0 / calibration.len() as f64;
    let bands = calibration.iter().zip(0..).map(|(&(pairs, clones), band)| {
        let from = f64::from(band) * width;
        row(&format!("{from:.1} to {:.1}", from + width), [pairs.to_string(), percent(share(clones, pairs))])
    });
    [
        epochs(losses),
        table(&["held-out pairs, percent flagged", "truth", "count", "CNN", "overlap", "LCS"], sources),
        table(&["scores", "count", "percent clones"], bands),
        format!("threshold {threshold:.2}\n"),
    ]
    .join("\n")
}

fn epochs(Losses { training, validation, kept }: &Losses) -> String {
    let rows = validation.iter().enumerate().map(|(epoch, held_out)| {
        let training = epoch.checked_sub(1).map_or_else(|| "-".to_owned(), |at| format!("{:.4}", training[at]));
        row(&epoch.to_string(), [training, format!("{held_out:.4}"), if epoch == *kept { "kept" } else { "" }.into()])
    });
    table(&["epoch", "training loss", "held-out loss"], rows)
}

pub fn evaluations(Evaluations { threshold, sets }: &Evaluations) -> String {
    let measures = |name: &str, pairs: Confusion, is_total: bool| {
        let overall = [pairs.precision(), pairs.accuracy(), pairs.f_measure()].into_iter().filter(|_| is_total);
        let shares = [pairs.recall(), pairs.false_alarm_rate()].into_iter().chain(overall).map(percent);
        row(name, [pairs.clones(), pairs.others()].map(|count| count.to_string()).into_iter().chain(shares))
    };
    let tables = sets.iter().map(|Evaluation { name, types, total, .. }| {
        let types = types.iter().filter(|typed| !typed.kind.is_empty());
        let rows = types.map(|typed| measures(&typed.kind, typed.confusion, false));
        let header = [name, "clones", "others", "recall", "false alarms", "precision", "accuracy", "F"];
        table(&header, rows.chain([measures("all", *total, true)])) + "\n"
    });
    format!("{}Percentages, at the threshold {threshold:.2}.\n", tables.collect::<String>())
}
