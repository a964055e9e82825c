//! Writes the CNN paper's tables with the figures that were measured.

use super::{Probe, Results, Run, TYPES};
use crate::output::table::{percent, row, table};
use crate::train::{Confusion, Evaluation};

const CLONE_TYPES: &[&str] = TYPES.split_at(TYPES.len() - 1).0;

pub fn tables(Results { samplings, variants, probes }: &Results) -> String {
    let mut tables: Vec<String> = samplings.iter().flat_map(sampling).collect();
    if !variants.is_empty() {
        let rows = variants.iter().map(|Run { name, overall: Evaluation { total, .. }, .. }| {
            row(name, [total.accuracy(), total.recall(), total.false_alarm_rate()].map(percent))
        });
        tables.push(table(&["variants, with micro sampling", "accuracy", "recall", "false alarms"], rows));
    }
    if !probes.is_empty() {
        let header = [&["percent called clones", "network"], CLONE_TYPES, &["all true", "all false"]].concat();
        tables.push(table(&header, probes.iter().flat_map(probe)));
    }
    tables.join("\n")
}

fn sampling(run: &Run) -> [String; 3] {
    let sizes = [("training", run.training_pairs), ("each test", run.test_pairs)]
        .map(|(name, counts)| row(name, counts.map(|count| count.to_string())));
    let tests = || run.tests.iter().chain([&run.overall]);
    let recalls = tests().map(|test| row(&test.name, recalls(test).chain([percent(test.total.inverted().recall())])));
    let others = tests().map(|Evaluation { name, total, .. }| {
        let both = |measure: fn(Confusion) -> Option<f64>| [measure(*total), measure(total.inverted())];
        let measures = [both(Confusion::precision), both(Confusion::false_alarm_rate)].concat();
        row(name, measures.into_iter().chain([total.accuracy()]).map(percent))
    });
    [
        table(&[&[run.name.as_str()][..], &TYPES].concat(), sizes),
        table(&[&["recall"], CLONE_TYPES, &["all clone", "not clone"]].concat(), recalls),
        table(&["", "precision: clone", "not clone", "false alarms: clone", "not clone", "accuracy"], others),
    ]
}

fn probe(Probe { lenet, default }: &Probe) -> [Vec<String>; 2] {
    [(lenet.name.as_str(), "LeNet", lenet), ("", "default", default)].map(|(name, network, evaluation)| {
        let figures = recalls(evaluation).chain([percent(evaluation.total.false_alarm_rate())]);
        row(name, std::iter::once(network.to_owned()).chain(figures))
    })
}

/// Returns the recall for each type of clone, and then for all.
fn recalls(evaluation: &Evaluation) -> impl Iterator<Item = String> {
    let by_type = CLONE_TYPES.iter().map(|kind| evaluation.of_type(kind));
    by_type.chain([evaluation.total]).map(|pairs| percent(pairs.recall()))
}
