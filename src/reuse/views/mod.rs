//! The SOCO paper's three views of a pair of files. `docs/reuse.md` gives the choices that it leaves open.

mod lexical;
mod structural;
mod stylistic;

use lexical::{Dense, Sparse, Vocabulary, trigrams, unit_vector, without};
use rayon::prelude::*;
use structural::{Function, summary};
use stylistic::StyleCounts;

use super::ReuseLanguage;

/// Each view is a similarity from 0 to 1.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Views {
    pub lexical: f32,
    /// This and `names` each hold the maximum over all pairs of functions, and then the average.
    pub types: [f32; 2],
    pub names: [f32; 2],
    pub stylistic: f32,
}

impl Views {
    pub const NAMES: [&str; 6] = ["lexical", "types_max", "types_average", "names_max", "names_average", "stylistic"];

    pub fn values(&self) -> [f32; Self::NAMES.len()] {
        [self.lexical, self.types[0], self.types[1], self.names[0], self.names[1], self.stylistic]
    }

    /// This is the paper's equation 7.
    pub fn weighted_sum(&self) -> f32 {
        0.5 * self.lexical + 0.25 * self.types[0] + 0.25 * self.names[0]
    }
}

/// Holds what the views need to know of each file in a collection.
pub struct Profiles {
    vocabulary: Vocabulary,
    files: Vec<Profile>,
}

struct Profile {
    /// These leave out the reserved words.
    trigrams: Sparse,
    /// These include the reserved words.
    baseline_trigrams: Sparse,
    functions: Vec<Function>,
    style: StyleCounts,
}

/// Compares one file with many others.
pub struct Viewer<'a> {
    files: &'a [Profile],
    own: &'a Profile,
    trigrams: Dense,
    baseline_trigrams: Dense,
}

impl Profiles {
    pub fn new(texts: &[impl AsRef<str> + Sync], language: ReuseLanguage) -> Self {
        let mut profiles = Self { vocabulary: Vocabulary::default(), files: Vec::with_capacity(texts.len()) };
        // Files are read a few at a time, since a vector takes more memory until it is numbered.
        for texts in texts.chunks(256) {
            let read = texts.par_iter().map(AsRef::as_ref).map(|text| {
                let vectors =
                    [trigrams(without(text, |word| language.syntax().is_reserved(word))), trigrams([text].into_iter())];
                let signatures = language.signatures(text);
                (
                    vectors.map(|trigrams| unit_vector(&trigrams)),
                    Function::all(&signatures),
                    StyleCounts::new(text, signatures.len()),
                )
            });
            for ([trigrams, baseline_trigrams], functions, style) in read.collect::<Vec<_>>() {
                let trigrams = profiles.vocabulary.numbered(trigrams);
                let baseline_trigrams = profiles.vocabulary.numbered(baseline_trigrams);
                profiles.files.push(Profile { trigrams, baseline_trigrams, functions, style });
            }
        }
        profiles
    }

    pub fn viewer(&self, file: usize) -> Viewer<'_> {
        let own = &self.files[file];
        Viewer {
            files: &self.files,
            own,
            trigrams: self.vocabulary.dense(&own.trigrams),
            baseline_trigrams: self.vocabulary.dense(&own.baseline_trigrams),
        }
    }

    /// Returns each file's position, its viewer, and the positions of the files after it.
    pub fn rows(&self) -> impl IndexedParallelIterator<Item = (usize, Viewer<'_>, std::ops::Range<usize>)> {
        (0..self.files.len()).into_par_iter().map(|file| (file, self.viewer(file), file + 1..self.files.len()))
    }
}

impl Viewer<'_> {
    pub fn views(&self, other: usize) -> Views {
        let (own, other) = (self.own, &self.files[other]);
        Views {
            lexical: self.trigrams.cosine(&other.trigrams),
            types: summary(&own.functions, &other.functions, Function::by_types),
            names: summary(&own.functions, &other.functions, Function::by_names),
            stylistic: own.style.cosine(&other.style),
        }
    }

    /// Returns the SOCO track's baseline, which is the lexical view with the reserved words left in.
    pub fn baseline(&self, other: usize) -> f32 {
        self.baseline_trigrams.cosine(&self.files[other].baseline_trigrams)
    }
}
