//! Extracts the n-grams by which code is looked up, and records how common each is in a snapshot.
//!
//! An n-gram's content alone decides whether it is kept, so a block has the same features in any method.

use super::{Code, Role, Word, hash_values, hash_windows, hash_words};

const SHAPE_GRAM_LENGTH: usize = 9;
/// One shape n-gram in this many is kept.
const SHAPE_SAMPLING: u64 = 4;

/// A feature is a hash of an n-gram, with its [`Level`] in the two low bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Feature(u32);

#[derive(Clone, Copy)]
enum Level {
    /// The feature holds only token kinds, which survive any renaming.
    Shape,
    /// The feature is one called name, type name, long literal or long constant. These survive heavy edits.
    Name,
    /// The feature is two called or type names in a row, or a statement's kinds with its called and type names.
    Phrase,
}

impl Feature {
    pub const LEVELS: usize = 3;

    fn new(level: Level, hash: u64) -> Self {
        Self((hash >> 32) as u32 & !3 | level as u32)
    }

    pub fn of_name(word: Word) -> Option<Self> {
        let is_distinctive = word.role().is_api() || (word.is_long() && word.role() != Role::Variable);
        is_distinctive.then(|| Self::new(Level::Name, hash_values([word.exact()])))
    }

    /// Returns the features of `code`, sorted and without repeats.
    pub fn all_of(code: &Code) -> Vec<Self> {
        let body = code.body();
        let shapes: Vec<u32> = body.iter().map(|word| word.shape()).collect();
        // The hashes of the whole body make sure that a renamed copy is always found.
        let whole = |level: Level, view: fn(Word) -> u32| Self::new(level, hash_words(body, view));
        let mut features = vec![
            whole(Level::Shape, Word::shape),
            whole(Level::Phrase, Word::api),
            whole(Level::Phrase, Word::anonymized),
        ];
        for hash in hash_windows(&shapes, SHAPE_GRAM_LENGTH) {
            if (hash >> 40).is_multiple_of(SHAPE_SAMPLING) {
                features.push(Self::new(Level::Shape, hash));
            }
        }

        let mut previous = 0;
        for &word in body {
            features.extend(Self::of_name(word));
            if word.role().is_api() {
                features.push(Self::new(Level::Phrase, hash_values([previous, word.exact()])));
                previous = word.exact();
            }
        }
        features.extend(code.statements().map(|statement| Self::new(Level::Phrase, hash_words(statement, Word::api))));
        features.sort_unstable();
        features.dedup();
        features
    }

    pub fn bits(self) -> u32 {
        self.0
    }

    /// Returns a number below [`Feature::LEVELS`].
    pub fn level(self) -> usize {
        self.0 as usize & 3
    }
}

/// This lists the features of some code in order, each with a count of the other code in the snapshot that has it. The
/// counts stop at a few dozen.
#[derive(Clone, Default)]
pub struct Frequencies(pub Vec<(Feature, u8)>);

impl Frequencies {
    /// Returns the frequencies for a part of the same code. The whole does not count as other code.
    pub fn of_part(&self, part: &Code) -> Self {
        Self(Feature::all_of(part).into_iter().map(|feature| (feature, self.of(feature).unwrap_or(0))).collect())
    }

    pub fn of(&self, feature: Feature) -> Option<u8> {
        let at = self.0.binary_search_by_key(&feature, |&(feature, _)| feature).ok()?;
        let (_, count) = self.0[at];
        Some(count)
    }
}

/// Returns a feature's weight, which falls as more other code has it.
pub fn rarity(others: u8) -> f32 {
    1.0 / (f32::from(others) + 1.0).sqrt()
}
