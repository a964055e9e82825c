//! Precision, recall and F of each method, and of each view at each threshold.

use anyhow::Result;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::{Collection, collections};
use crate::progress::Progress;
use crate::reuse::{Candidates, Judge, Language, Method, Profiles, Template, Views, reused};
use crate::train::{Confusion, DataSet};

/// The thresholds of the paper's section 5.
pub const SWEEP: [f32; 9] = [0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9];

/// Of one collection, or of all in a language.
pub struct Measured {
    pub name: String,
    pub language: Language,
    pub files: usize,
    pub counts: Counts,
}

#[derive(Clone, Copy, Default)]
pub struct Counts {
    /// In the order of [`Method::ALL`].
    pub methods: [Confusion; Method::ALL.len()],
    /// In the order of [`Views::NAMES`] and of [`SWEEP`].
    pub sweeps: [[Confusion; SWEEP.len()]; Views::NAMES.len()],
}

impl Counts {
    fn plus(mut self, other: Self) -> Self {
        let own = self.methods.iter_mut().chain(self.sweeps.as_flattened_mut());
        own.zip(other.methods.iter().chain(other.sweeps.as_flattened())).for_each(|(own, other)| *own += *other);
        self
    }
}

/// For each language: its collections, and last their sum, or the only one.
pub fn evaluate(sets: &[DataSet], judge: &Judge, progress: &dyn Progress) -> Result<Vec<Vec<Measured>>> {
    let collections = sets.iter().map(collections).collect::<Result<Vec<_>>>()?;
    let mut languages = Vec::new();
    for language in Language::ALL {
        let own = collections.iter().flatten().filter(|collection| collection.language == language);
        let mut measured = own.map(|collection| measure(collection, judge, progress)).collect::<Result<Vec<_>>>()?;
        if measured.len() > 1 {
            let counts = measured.iter().map(|each| each.counts).fold(Counts::default(), Counts::plus);
            measured.push(Measured {
                name: "all".into(),
                language,
                files: measured.iter().map(|each| each.files).sum(),
                counts,
            });
        }
        languages.extend((!measured.is_empty()).then_some(measured));
    }
    progress.finish();
    Ok(languages)
}

fn measure(
    collection @ &Collection { name, language, .. }: &Collection,
    judge: &Judge,
    progress: &dyn Progress,
) -> Result<Measured> {
    let candidates = Candidates::find(&Vec::from_iter(&collection.files), &Template::default(), progress);
    let by_default = FxHashMap::from_iter(reused(&candidates, judge, language));
    let (profiles, tree) = (Profiles::new(&collection.texts, language), judge.tree(language)?);
    progress.start("Comparing", collection.files.len());
    let rows = profiles.rows().inspect(|_| progress.step()).map(|(a, viewer, later)| {
        let mut counts = Counts::default();
        for (b, is_reuse) in later.filter_map(|b| Some((b, collection.label([a, b])?))) {
            let views = viewer.views(b);
            for (count, method) in counts.methods.iter_mut().zip(Method::ALL) {
                let is_flagged = match method {
                    Method::Relative => {
                        by_default.get(&[a, b]).is_some_and(|&score| Method::is_confirmed(score, &views))
                    }
                    _ => method.verdict(&viewer, b, &views, &tree).is_some(),
                };
                *count += Confusion::of(is_reuse, is_flagged);
            }
            for (sweep, value) in counts.sweeps.iter_mut().zip(views.values()) {
                sweep
                    .iter_mut()
                    .zip(SWEEP)
                    .for_each(|(count, threshold)| *count += Confusion::of(is_reuse, value >= threshold));
            }
        }
        counts
    });
    Ok(Measured {
        name: name.to_owned(),
        language,
        files: collection.files.len(),
        counts: rows.reduce(Counts::default, Counts::plus),
    })
}
