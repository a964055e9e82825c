//! The stylistic view (the paper's section 4.4): the cosine of eleven counts.

use rustc_hash::FxHashSet;

use super::lexical::is_in_word;

/// The vector has length one, or is all zeros.
pub(super) struct StyleCounts([f64; 11]);

impl StyleCounts {
    pub fn new(text: &str, functions: usize) -> Self {
        let letters = |is_counted: fn(&char) -> bool| text.chars().filter(is_counted).count() as f64;
        let lines = |is_empty: bool| text.lines().filter(|line| line.trim().is_empty() == is_empty).count() as f64;
        let words: Vec<&str> = text.split(|letter| !is_in_word(letter)).filter(|word| !word.is_empty()).collect();
        let per_word = |count: usize| count as f64 / words.len().max(1) as f64;
        let features = [
            lines(false),
            letters(|letter| *letter == ' '),
            letters(|letter| *letter == '\t'),
            lines(true),
            functions as f64,
            per_word(words.iter().map(|word| word.chars().count()).sum()),
            letters(|letter| letter.is_uppercase()),
            letters(|letter| letter.is_lowercase()),
            letters(|letter| *letter == '_'),
            words.len() as f64,
            per_word(words.iter().collect::<FxHashSet<_>>().len()),
        ];
        let length = features.iter().map(|feature| feature * feature).sum::<f64>().sqrt().max(f64::EPSILON);
        Self(features.map(|feature| feature / length))
    }

    pub fn cosine(&self, other: &Self) -> f32 {
        self.0.iter().zip(other.0).map(|(a, b)| a * b).sum::<f64>() as f32
    }
}
