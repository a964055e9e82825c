//! The SOCO paper's three views of a pair of files. `docs/reuse.md` gives the choices that it leaves open.

mod lexical;
mod structural;
mod stylistic;

use rayon::prelude::*;

use super::Language;
use lexical::{Sparse, Spread, Vocabulary, trigrams, unit_vector, without};
use structural::{Function, summary};
use stylistic::Style;

/// Each from 0 to 1.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Views {
    pub lexical: f32,
    /// By maximum and by average.
    pub types: [f32; 2],
    pub names: [f32; 2],
    pub stylistic: f32,
}

impl Views {
    pub const NAMES: [&str; 6] = ["lexical", "types_max", "types_average", "names_max", "names_average", "stylistic"];

    pub fn values(&self) -> [f32; Self::NAMES.len()] {
        [self.lexical, self.types[0], self.types[1], self.names[0], self.names[1], self.stylistic]
    }

    /// Equation 7.
    pub fn weighted_sum(&self) -> f32 {
        0.5 * self.lexical + 0.25 * self.types[0] + 0.25 * self.names[0]
    }
}

/// What the views need of each of some files.
pub struct Profiles {
    vocabulary: Vocabulary,
    files: Vec<Profile>,
}

struct Profile {
    /// Without the reserved words, and with them.
    trigrams: [Sparse; 2],
    functions: Vec<Function>,
    style: Style,
}

/// One file, ready to be set against many.
pub struct Viewer<'a> {
    files: &'a [Profile],
    own: &'a Profile,
    trigrams: [Spread; 2],
}

impl Profiles {
    pub fn new(texts: &[impl AsRef<str> + Sync], language: Language) -> Self {
        let mut profiles = Self { vocabulary: Vocabulary::default(), files: Vec::with_capacity(texts.len()) };
        // A few at a time, since a vector is larger until it is numbered.
        for texts in texts.chunks(256) {
            let read = texts.par_iter().map(AsRef::as_ref).map(|text| {
                let vectors =
                    [trigrams(without(text, |word| language.is_reserved(word))), trigrams([text].into_iter())];
                let signatures = language.signatures(text);
                (
                    vectors.map(|trigrams| unit_vector(&trigrams)),
                    Function::all(&signatures),
                    Style::new(text, signatures.len()),
                )
            });
            profiles.files.extend(read.collect::<Vec<_>>().into_iter().map(|(vectors, functions, style)| Profile {
                trigrams: vectors.map(|vector| profiles.vocabulary.numbered(vector)),
                functions,
                style,
            }));
        }
        profiles
    }

    pub fn viewer(&self, file: usize) -> Viewer<'_> {
        let own = &self.files[file];
        Viewer {
            files: &self.files,
            own,
            trigrams: own.trigrams.each_ref().map(|vector| self.vocabulary.spread(vector)),
        }
    }

    /// For each file: its position, its viewer, and the positions of the files after it.
    pub fn rows(&self) -> impl IndexedParallelIterator<Item = (usize, Viewer<'_>, std::ops::Range<usize>)> {
        (0..self.files.len()).into_par_iter().map(|file| (file, self.viewer(file), file + 1..self.files.len()))
    }
}

impl Viewer<'_> {
    pub fn views(&self, other: usize) -> Views {
        let (own, other) = (self.own, &self.files[other]);
        Views {
            lexical: self.trigrams[0].cosine(&other.trigrams[0]),
            types: summary(&own.functions, &other.functions, Function::by_types),
            names: summary(&own.functions, &other.functions, Function::by_names),
            stylistic: own.style.cosine(&other.style),
        }
    }

    /// The track's baseline: the lexical view, with the reserved words left in.
    pub fn baseline(&self, other: usize) -> f32 {
        self.trigrams[1].cosine(&self.files[other].trigrams[1])
    }
}
