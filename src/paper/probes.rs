//! Shows what the paper's figures mean, by testing its network and the default one on pairs that its protocol never
//! draws.

use std::path::Path;

use anyhow::Result;
use fastrand::Rng;
use rustc_hash::FxHashSet;
use serde::Serialize;

use super::experiment::{Experiment, read_set};
use super::sampling::{Pool, Sample, Sampling};
use crate::lang::{Word, hash_words};
use crate::model::Model;
use crate::train::{Corpus, Evaluation, LabelledPair};

const RANDOM_PAIRS: usize = 5000;
const OTHER_SETS: [&str; 2] = ["bigclonebench-relabelled", "same-project-validated"];

/// How both networks did on the same pairs.
#[derive(Serialize)]
pub struct Probe {
    pub lenet: Evaluation,
    pub default: Evaluation,
}

impl Probe {
    fn new(name: &str, [lenet, default]: [&Model; 2], corpus: &Corpus, pairs: &[LabelledPair]) -> Result<Self> {
        let evaluate = |model| Evaluation::of_pairs(name, model, corpus, pairs);
        Ok(Self { lenet: evaluate(lenet)?, default: evaluate(default)? })
    }
}

/// Draws a sample in which no code is both trained and tested on, even under other variable names.
pub(super) fn disjoint_sample(
    corpus: &Corpus,
    pairs: &[LabelledPair],
    sampling: Sampling,
    rng: &mut Rng,
) -> Result<Sample> {
    let salt = rng.u64(..);
    let halves: Vec<bool> = corpus
        .methods
        .iter()
        .map(|method| Rng::with_seed(salt ^ hash_words(method.code.body(), Word::anonymized)).bool())
        .collect();
    let mut pool = |half: bool| {
        let halves = &halves;
        Pool::new(pairs.iter().filter(move |pair| pair.sides.iter().all(|&side| halves[side] == half)), rng)
    };
    let (training, testing) = (pool(false)?, pool(true)?);
    Ok(Sample { training: training.take_all(sampling), tests: testing.tests(rng) })
}

/// Each LeNet comes with the sample that it was trained on: the paper's, then the disjoint one.
pub(super) fn probes(
    experiment: &Experiment,
    corpus: &Corpus,
    [(lenet, sample), (disjoint_lenet, disjoint)]: [(&Model, &Sample); 2],
    rng: &mut Rng,
) -> Result<Vec<Probe>> {
    let (default, tested) = (experiment.default, sample.tests.concat());
    let swapped: Vec<LabelledPair> = tested
        .iter()
        .filter(|pair| !pair.is_clone)
        .map(|pair| LabelledPair { sides: [pair.sides[1], pair.sides[0]], ..pair.clone() })
        .collect();
    let mut probes = vec![
        Probe::new("the paper's tests", [lenet, default], corpus, &tested)?,
        Probe::new("their false pairs, sides swapped", [lenet, default], corpus, &swapped)?,
        Probe::new("unrelated methods, paired at random", [lenet, default], corpus, &unrelated(corpus, rng))?,
        Probe::new("no method in both training and test", [disjoint_lenet, default], corpus, &disjoint.tests.concat())?,
    ];
    for name in OTHER_SETS {
        let folder: &Path = &experiment.data.join(name);
        if folder.is_dir() {
            let (corpus, pairs) = read_set(folder, experiment.progress)?;
            probes.push(Probe::new(name, [lenet, default], &corpus, &pairs)?);
        } else {
            experiment.progress.note(&format!("{} is absent, and is left out", folder.display()));
        }
    }
    Ok(probes)
}

/// Pairs methods at random. One side is in no true pair, and so was tagged with none of the benchmark's
/// functionalities. The other is any method, and neither order is favoured.
fn unrelated(corpus: &Corpus, rng: &mut Rng) -> Vec<LabelledPair> {
    let pairs = corpus.labelled.iter().flat_map(|(_, pairs)| pairs);
    let tagged: FxHashSet<usize> = pairs.filter(|pair| pair.is_clone).flat_map(|pair| pair.sides).collect();
    let untagged: Vec<usize> = (0..corpus.methods.len()).filter(|method| !tagged.contains(method)).collect();
    let drawn = (0..RANDOM_PAIRS).filter_map(|_| {
        let mut sides = [*rng.choice(&untagged)?, rng.usize(..corpus.methods.len())];
        rng.shuffle(&mut sides);
        (sides[0] != sides[1]).then(|| LabelledPair { sides, is_clone: false, kind: String::new() })
    });
    drawn.collect()
}
