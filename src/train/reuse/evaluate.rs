//! Measures the precision, recall and F of each method, and of each view at each threshold.

use anyhow::Result;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::{Collection, collections};
use crate::reuse::{FileCandidates, Judge, Profiles, ReuseLanguage, Strategy, Template, Views, reused};
use crate::support::Progress;
use crate::train::{Confusion, DataSet};

/// These are the thresholds of the paper's section 5.
pub const SWEEP: [f32; 9] = [0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9];

/// The results for one collection, or for all those in a language.
pub struct Measured {
    pub name: String,
    pub language: ReuseLanguage,
    pub files: usize,
    pub counts: StrategyCounts,
}

#[derive(Clone, Copy, Default)]
pub struct StrategyCounts {
    /// These are in the order of [`Strategy::ALL`].
    pub methods: [Confusion; Strategy::ALL.len()],
    /// These are in the order of [`Views::NAMES`] and of [`SWEEP`].
    pub sweeps: [[Confusion; SWEEP.len()]; Views::NAMES.len()],
}

impl StrategyCounts {
    fn plus(mut self, other: Self) -> Self {
        let own = self.methods.iter_mut().chain(self.sweeps.as_flattened_mut());
        for (own, other) in own.zip(other.methods.iter().chain(other.sweeps.as_flattened())) {
            *own += *other;
        }
        self
    }
}

/// Returns the results of each language's collections. If it has several, their sum comes last.
pub fn evaluate(sets: &[DataSet], judge: &Judge, progress: &dyn Progress) -> Result<Vec<Vec<Measured>>> {
    let collections = sets.iter().map(collections).collect::<Result<Vec<_>>>()?;
    let mut languages = Vec::new();
    for language in ReuseLanguage::ALL {
        let own = collections.iter().flatten().filter(|collection| collection.language == language);
        let mut measured = own.map(|collection| measure(collection, judge, progress)).collect::<Result<Vec<_>>>()?;
        if measured.len() > 1 {
            let counts = measured.iter().map(|each| each.counts).fold(StrategyCounts::default(), StrategyCounts::plus);
            measured.push(Measured {
                name: "all".into(),
                language,
                files: measured.iter().map(|each| each.files).sum(),
                counts,
            });
        }
        if !measured.is_empty() {
            languages.push(measured);
        }
    }
    progress.finish();
    Ok(languages)
}

fn measure(
    collection @ &Collection { name, language, .. }: &Collection,
    judge: &Judge,
    progress: &dyn Progress,
) -> Result<Measured> {
    let candidates = FileCandidates::find(&Vec::from_iter(&collection.files), &Template::default(), progress);
    let by_default = FxHashMap::from_iter(reused(&candidates, judge, language));
    let (profiles, tree) = (Profiles::new(&collection.texts, language), judge.tree(language)?);
    progress.start("Comparing", collection.files.len());
    let rows = profiles.rows().inspect(|_| progress.step()).map(|(a, viewer, later)| {
        let mut counts = StrategyCounts::default();
        for (b, is_reuse) in later.filter_map(|b| Some((b, collection.label([a, b])?))) {
            let views = viewer.views(b);
            for (count, method) in counts.methods.iter_mut().zip(Strategy::ALL) {
                let is_flagged = match method {
                    Strategy::Relative => {
                        by_default.get(&[a, b]).is_some_and(|&score| Strategy::is_confirmed(score, &views))
                    }
                    _ => method.verdict(&viewer, b, &views, &tree).is_some(),
                };
                *count += Confusion::of(is_reuse, is_flagged);
            }
            for (sweep, value) in counts.sweeps.iter_mut().zip(views.values()) {
                for (count, threshold) in sweep.iter_mut().zip(SWEEP) {
                    *count += Confusion::of(is_reuse, value >= threshold);
                }
            }
        }
        counts
    });
    Ok(Measured {
        name: name.to_owned(),
        language,
        files: collection.files.len(),
        counts: rows.reduce(StrategyCounts::default, StrategyCounts::plus),
    })
}
