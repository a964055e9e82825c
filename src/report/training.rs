//! How a new model did on the held-out pairs.

use crate::train::{Flagged, Source, Validation};

pub fn table(validation: &Validation) -> String {
    let Validation { threshold, flagged, calibration } = validation;
    let header = format!(
        "{:<42}{:<7}{:>7}{:>9}{:>9}{:>9}\n",
        "held-out pairs, percent flagged", "truth", "count", "CNN", "overlap", "LCS"
    );
    let rows = flagged.iter().map(|(&source, &Flagged { pairs, network, overlap, subsequence })| {
        let truth = if source.is_clone() { "clone" } else { "other" };
        let [network, overlap, subsequence] = [network, overlap, subsequence].map(|flagged| percent(flagged, pairs));
        format!("{:<42}{truth:<7}{pairs:>7}{network:>9.1}{overlap:>9.1}{subsequence:>9.1}\n", describe(source))
    });
    let width = 1.0 / calibration.len() as f64;
    let bands = calibration.iter().zip(0..).map(|(&(pairs, clones), band)| {
        let from = f64::from(band) * width;
        format!("scores {from:.1} to {:.1}: {:>3.0}% of {pairs} are clones\n", from + width, percent(clones, pairs))
    });
    format!("{header}{}\n{}\nthreshold {threshold:.2}\n", rows.collect::<String>(), bands.collect::<String>())
}

fn percent(part: usize, whole: usize) -> f64 {
    100.0 * part as f64 / whole.max(1) as f64
}

fn describe(source: Source) -> &'static str {
    match source {
        Source::Release => "one method in two releases",
        Source::Mutated => "mutated copies",
        Source::Verbatim => "verbatim copies, some variables renamed",
        Source::Block => "mutated blocks",
        Source::OtherBlock => "blocks of retrieved methods",
        Source::Namesake => "namesakes in two projects",
        Source::LabelledClone | Source::LabelledOther => "labelled",
        Source::Stranger => "retrieved from another project",
        Source::Neighbour => "retrieved from the same project",
        Source::Sibling => "one opening and closing around other work",
    }
}
