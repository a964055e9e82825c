//! Reduces a file to two sets of token n-grams.

use rustc_hash::FxHashSet;

use super::ReuseLanguage;
use crate::lang::{Token, TokenKind, hash_windows};

pub const LEVELS: usize = 2;
/// The first level holds runs of tokens as they are written. The second holds longer runs of their kinds, which
/// survive renaming.
const LENGTHS: [usize; LEVELS] = [6, 20];
/// With fewer runs as written, a file is too small to be called a copy.
const MIN_GRAMS: usize = 20;

/// Each set is sorted.
pub struct Fingerprint(pub [Vec<u32>; LEVELS]);

/// The n-grams of code that everyone was given.
#[derive(Default)]
pub struct Template([FxHashSet<u32>; LEVELS]);

impl Template {
    pub fn add(&mut self, text: &str, language: ReuseLanguage) {
        let Fingerprint(levels) = Fingerprint::new(text, language, &Self::default());
        for (known, grams) in self.0.iter_mut().zip(levels) {
            known.extend(grams);
        }
    }
}

impl Fingerprint {
    pub fn new(text: &str, language: ReuseLanguage, template: &Template) -> Self {
        let tokens = language.tokens(text);
        let kind = |token: &Token| {
            u32::from(if token.kind == TokenKind::FloatLiteral { TokenKind::IntegerLiteral } else { token.kind }.id())
        };
        let views: [Vec<u32>; LEVELS] =
            [tokens.iter().map(|token| token.hash ^ kind(token)).collect(), tokens.iter().map(kind).collect()];
        Self(std::array::from_fn(|level| {
            let mut grams: Vec<u32> =
                hash_windows(&views[level], LENGTHS[level]).map(|gram| (gram >> 32) as u32).collect();
            grams.retain(|gram| !template.0[level].contains(gram));
            grams.sort_unstable();
            grams.dedup();
            grams.shrink_to_fit();
            grams
        }))
    }

    pub fn is_too_small(&self) -> bool {
        self.0[0].len() < MIN_GRAMS
    }
}
