//! Repeats the CNN paper's experiment on BigCloneBench.

use std::path::Path;

use anyhow::{Context, Result};
use fastrand::Rng;
use rayon::prelude::*;
use serde::Serialize;

use super::lenet::{LeNet, Variant};
use super::probes::{self, Probe};
use super::sampling::{Counts, Pool, Sample, Sampling, counts};
use crate::model::{Model, Processor, TrainedNetwork};
use crate::support::{NotesOnly, Progress};
use crate::train::{Corpus, Data, Evaluation, Example, LabelledPair, Losses, Pace, Unit, fit, seeded};

const VARIANTS: [(Variant, &str); 5] = [
    (Variant::LargerKernel, "7×7 kernels"),
    (Variant::SmallerKernel, "3×3 kernels"),
    (Variant::OneLayerMore, "three convolutions"),
    (Variant::OneLayerLess, "one convolution"),
    (Variant::LongerStride, "stride 2"),
];

pub struct Experiment<'a> {
    /// This folder holds `bigclonebench` and, for the probes, the other sets.
    pub data: &'a Path,
    /// If this is set, only that sampling is run. Otherwise all three are, with the variants and the probes.
    pub only: Option<Sampling>,
    pub pace: Pace,
    /// The probes compare the LeNet with this model.
    pub default: &'a Model,
    /// This trains the LeNets.
    pub processor: &'a Processor,
    pub progress: &'a dyn Progress,
}

#[derive(Default, Serialize)]
pub struct Results {
    pub samplings: Vec<Run>,
    /// The variants are trained with micro sampling.
    pub variants: Vec<Run>,
    /// The probes test LeNets that were trained with micro sampling.
    pub probes: Vec<Probe>,
}

/// One network, trained once and tested five times.
#[derive(Serialize)]
pub struct Run {
    pub name: String,
    pub training_pairs: Counts,
    pub test_pairs: Counts,
    pub tests: Vec<Evaluation>,
    pub overall: Evaluation,
    #[serde(skip)]
    pub losses: Losses,
}

impl Experiment<'_> {
    pub fn run(&self) -> Result<Results> {
        let (corpus, pairs) = read_set(&self.data.join("bigclonebench"), self.progress)?;
        // Each sampling has its own generator, so that it gives the same figures alone as among the others.
        let generator = || Rng::with_seed(self.pace.seed);
        let sample = |sampling| -> Result<Sample> {
            let mut rng = generator();
            Ok(Pool::new(pairs.iter(), &mut rng)?.sample(sampling, &mut rng))
        };
        let named = |sampling: Sampling| format!("{sampling:?} sampling").to_lowercase();
        if let Some(sampling) = self.only {
            let (_, run) =
                self.train(&corpus, (&named(sampling), Variant::Standard, &sample(sampling)?), self.progress)?;
            return Ok(Results { samplings: vec![run], ..Results::default() });
        }

        let samplings = [Sampling::Real, Sampling::Micro, Sampling::Random];
        let [real, micro, random] = samplings.map(sample);
        let (samples, names) = ([real?, micro?, random?], samplings.map(named));
        let [_, micro, _] = &samples;
        let disjoint = probes::disjoint_sample(&corpus, &pairs, Sampling::Micro, &mut generator())?;
        let mut jobs: Vec<TrainingJob> =
            names.iter().zip(&samples).map(|(name, sample)| (&**name, Variant::Standard, sample)).collect();
        jobs.extend(VARIANTS.map(|(variant, name)| (name, variant, micro)));
        jobs.push(("disjoint", Variant::Standard, &disjoint));

        self.progress.start("Training", jobs.len());
        let trained = jobs
            .into_par_iter()
            .with_max_len(1)
            .map(|job| self.train(&corpus, job, &NotesOnly(self.progress)).inspect(|_| self.progress.step()));
        let (models, mut runs): (Vec<Model>, Vec<Run>) = trained.collect::<Result<_>>()?;
        let lenets = [(&models[1], micro), (&models[models.len() - 1], &disjoint)];
        Ok(Results {
            probes: probes::probes(self, &corpus, lenets, &mut generator())?,
            samplings: runs.drain(..samplings.len()).collect(),
            variants: runs.drain(..VARIANTS.len()).collect(),
        })
    }

    fn train(
        &self,
        corpus: &Corpus,
        (name, variant, sample): TrainingJob,
        progress: &dyn Progress,
    ) -> Result<(Model, Run)> {
        let examples = sample.training.iter().map(|pair| Example::labelled(corpus.sides(pair), pair.is_clone));
        let examples: Vec<Example<LeNet>> = examples.collect::<Result<_>>()?;
        let start = seeded(self.pace.seed, |device| LeNet::of_variant(variant, device));
        let schedule = self.pace.schedule::<LeNet>(1.0);
        let (network, losses) = fit(start, [&examples, &[]], schedule, self.processor, progress)?;
        let model = TrainedNetwork { network, threshold: LeNet::EVEN_ODDS }.into_model(Processor::Cpu);

        let evaluate = |name: &str, pairs: &[LabelledPair]| Evaluation::of_pairs(name, &model, corpus, pairs);
        let tests = sample.tests.iter().zip(1..).map(|(pairs, number)| evaluate(&format!("test {number}"), pairs));
        let run = Run {
            name: name.to_owned(),
            training_pairs: counts(&sample.training),
            test_pairs: counts(&sample.tests[0]),
            tests: tests.collect::<Result<_>>()?,
            overall: evaluate("overall", &sample.tests.concat())?,
            losses,
        };
        Ok((model, run))
    }
}

type TrainingJob<'a> = (&'a str, Variant, &'a Sample);

pub(super) fn read_set(folder: &Path, progress: &dyn Progress) -> Result<(Corpus, Vec<LabelledPair>)> {
    Unit::of_folder(folder).with_context(|| format!("there are no labelled pairs in {}", folder.display()))?;
    let corpus = Corpus::read(Data { folders: &[folder.to_owned()], labels: None }, progress)?;
    let pairs = corpus.labelled.iter().flat_map(|(_, pairs)| pairs).cloned().collect();
    Ok((corpus, pairs))
}
