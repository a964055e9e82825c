//! The n-grams by which code is looked up, and how common each is in a snapshot.
//!
//! Which n-grams are kept depends on their content alone, so a block has the same features in
//! whatever method it stands.

use super::{Code, Role, Word, gram, gram_of, grams_of};

const SHAPE_GRAM: usize = 9;
/// One shape n-gram in this many is kept.
const SHAPE_SAMPLING: u64 = 4;

/// A hash, with its [`Level`] in the low bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Feature(u32);

#[derive(Clone, Copy)]
enum Level {
    /// Token kinds alone, which survive any renaming.
    Shape,
    /// One called or type name, or a long literal or constant: these survive heavy edits.
    Name,
    /// Two called or type names in a row, or a statement's kinds with its called and type names.
    Phrase,
}

impl Feature {
    pub const LEVELS: usize = 3;

    fn new(level: Level, hash: u64) -> Self {
        Self((hash >> 32) as u32 & !3 | level as u32)
    }

    pub fn of_name(word: Word) -> Option<Self> {
        let is_telling = word.role().is_api() || (word.is_long() && word.role() != Role::Variable);
        is_telling.then(|| Self::new(Level::Name, gram_of([word.exact()])))
    }

    /// Sorted, without repeats.
    pub fn all_of(code: &Code) -> Vec<Self> {
        let body = code.body();
        let shapes: Vec<u32> = body.iter().map(|word| word.shape()).collect();
        // Those of the whole body see to it that a renamed copy is always found.
        let whole = |level: Level, view: fn(Word) -> u32| Self::new(level, gram(body, view));
        let mut features = vec![
            whole(Level::Shape, Word::shape),
            whole(Level::Phrase, Word::api),
            whole(Level::Phrase, Word::meaning),
        ];
        let grams = grams_of(&shapes, SHAPE_GRAM);
        features
            .extend(grams.filter(|hash| (hash >> 40) % SHAPE_SAMPLING == 0).map(|hash| Self::new(Level::Shape, hash)));

        let mut previous = 0;
        for &word in body {
            features.extend(Self::of_name(word));
            if word.role().is_api() {
                features.push(Self::new(Level::Phrase, gram_of([previous, word.exact()])));
                previous = word.exact();
            }
        }
        features.extend(code.statements().map(|statement| Self::new(Level::Phrase, gram(statement, Word::api))));
        features.sort_unstable();
        features.dedup();
        features
    }

    pub fn bits(self) -> u32 {
        self.0
    }

    /// Less than [`Feature::LEVELS`].
    pub fn level(self) -> usize {
        self.0 as usize & 3
    }
}

/// Each feature of some code, in order, with how much other code in the snapshot has it.
/// The counts stop at a few dozen.
#[derive(Clone, Default)]
pub struct Frequencies(pub Vec<(Feature, u8)>);

impl Frequencies {
    /// For a part of the code that these are of. The whole does not count as other code.
    pub fn of_part(&self, part: &Code) -> Self {
        Self(Feature::all_of(part).into_iter().map(|feature| (feature, self.of(feature).unwrap_or(0))).collect())
    }

    pub fn of(&self, feature: Feature) -> Option<u8> {
        self.0.binary_search_by_key(&feature, |&(feature, _)| feature).ok().map(|at| self.0[at].1)
    }
}

/// A feature's weight, from how much other code has it.
pub fn rarity(others: u8) -> f32 {
    1.0 / (f32::from(others) + 1.0).sqrt()
}
