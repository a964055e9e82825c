//! Measures a network on the held-out pairs, and chooses its threshold from them.

use std::collections::BTreeMap;

use anyhow::Result;

use super::PairSource;
use super::baselines::Baselines;
use super::confusion::{Curve, Scored};
use super::examples::Example;
use super::learner::Learner;
use crate::model::Processor;

/// This share of the flagged pairs must be clones. The aim for findings is nine in ten, and applications are a little
/// harder than the libraries that most labelled pairs come from.
const LABELLED_PRECISION: f64 = 0.93;
/// Unlabelled pairs are easy cases, so a higher precision is asked on them.
const UNLABELLED_PRECISION: f64 = 0.995;
/// With fewer labelled pairs held out, all pairs choose the threshold.
const MIN_LABELLED: usize = 200;
const CALIBRATION_BANDS: usize = 5;

pub struct Validation {
    pub threshold: f32,
    pub flagged: BTreeMap<PairSource, Flagged>,
    /// The scores are cut into equal bands, the lowest first. Each counts the pairs that chose the threshold, and the
    /// clones among them.
    pub calibration: [(usize, usize); CALIBRATION_BANDS],
    /// This is the curve of the pairs that chose the threshold.
    pub curve: Curve,
}

/// How many of a source's pairs each judge calls clones. A baseline is given the threshold at which
/// it raises as many false alarms as the network, and the better of its two views.
pub struct Flagged {
    pub pairs: usize,
    pub network: usize,
    pub overlap: usize,
    pub subsequence: usize,
}

struct Judged {
    source: PairSource,
    score: f32,
    baselines: Baselines,
}

impl Validation {
    /// A model that was tuned keeps its `former` threshold, unless enough labelled pairs say otherwise.
    pub(super) fn new<N: Learner>(
        network: &N,
        examples: &[Example<N>],
        former: Option<f32>,
        processor: &Processor,
    ) -> Result<Self> {
        let scores = network.scores(examples, |example| Ok(example.image.clone()), processor)?;
        let judged = examples.iter().zip(scores).map(|(example, scores)| Judged {
            source: example.source,
            score: scores.at(example.placement),
            baselines: example.baselines.unwrap_or_default(),
        });
        let mut all: Vec<Judged> = judged.collect();
        all.sort_by_key(|pair| pair.source);
        let labelled: Vec<&Judged> = all.iter().filter(|pair| pair.source.is_labelled()).collect();
        let (choosers, precision, former) = if labelled.len() >= MIN_LABELLED {
            (labelled, LABELLED_PRECISION, None)
        } else {
            (all.iter().collect(), UNLABELLED_PRECISION, former)
        };
        let threshold = N::THRESHOLD.or(former).unwrap_or_else(|| lowest_threshold(&choosers, precision));

        let others: Vec<&Judged> = choosers.iter().copied().filter(|pair| !pair.source.is_clone()).collect();
        let false_alarms = others.iter().filter(|pair| pair.score >= threshold).count();
        let flagged_by = |pairs: &[Judged], measure: fn(&Baselines) -> [f32; 2]| {
            let in_view = |view: usize| {
                let mut similarities: Vec<f32> = others.iter().map(|pair| measure(&pair.baselines)[view]).collect();
                similarities.sort_by(|a, b| b.total_cmp(a));
                let limit = similarities.get(false_alarms).copied().unwrap_or(-1.0);
                pairs.iter().filter(|pair| measure(&pair.baselines)[view] > limit).count()
            };
            in_view(0).max(in_view(1))
        };
        let flagged = all.chunk_by(|a, b| a.source == b.source).map(|pairs| {
            let flagged = Flagged {
                pairs: pairs.len(),
                network: pairs.iter().filter(|pair| pair.score >= threshold).count(),
                overlap: flagged_by(pairs, |baselines| baselines.overlap),
                subsequence: flagged_by(pairs, |baselines| baselines.subsequence),
            };
            (pairs[0].source, flagged)
        });
        let curve =
            Curve::of(choosers.iter().map(|pair| Scored { score: pair.score, is_clone: pair.source.is_clone() }));
        Ok(Self { threshold, flagged: flagged.collect(), calibration: calibration(&choosers), curve })
    }
}

/// Returns the lowest threshold that gives this precision, in hundredths from 0.5 to 0.9. A calibrated score needs no
/// more to meet the aim, and above that too few pairs are flagged to tell their precision.
fn lowest_threshold(pairs: &[&Judged], precision: f64) -> f32 {
    let is_precise = |&threshold: &f32| {
        let flagged = pairs.iter().filter(|pair| pair.score >= threshold);
        flagged.clone().filter(|pair| pair.source.is_clone()).count() as f64 >= precision * flagged.count() as f64
    };
    (50..90).map(|hundredths| hundredths as f32 / 100.0).find(is_precise).unwrap_or(0.9)
}

fn calibration(pairs: &[&Judged]) -> [(usize, usize); CALIBRATION_BANDS] {
    let mut bands = [(0, 0); CALIBRATION_BANDS];
    for pair in pairs {
        let (count, clones) = &mut bands[((pair.score * CALIBRATION_BANDS as f32) as usize).min(CALIBRATION_BANDS - 1)];
        *count += 1;
        *clones += usize::from(pair.source.is_clone());
    }
    bands
}
