//! How a new model did on the held-out pairs.

use crate::train::{Source, Validation};

pub fn table(validation: &Validation) -> String {
    let rows = validation.flagged.iter().map(|(&source, &(pairs, flagged))| {
        let truth = if source.is_clone() { "clone" } else { "other" };
        format!("{:<42}{truth:<7}{pairs:>7}{:>9.1}%\n", describe(source), 100.0 * flagged as f64 / pairs as f64)
    });
    let header = format!("{:<42}{:<7}{:>7}{:>10}\n", "held-out pairs", "truth", "count", "flagged");
    format!("{header}{}threshold {:.2}\n", rows.collect::<String>(), validation.threshold)
}

fn describe(source: Source) -> &'static str {
    match source {
        Source::Release => "one method in two releases",
        Source::Mutated => "mutated copies",
        Source::Namesake => "namesakes in two projects",
        Source::LabelledClone | Source::LabelledOther => "labelled",
        Source::Stranger => "retrieved from another project",
        Source::Neighbour => "retrieved from the same project",
        Source::Sibling => "one opening and closing around other work",
    }
}
