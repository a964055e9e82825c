//! Reduces a file to two sets of token n-grams.

use rustc_hash::FxHashSet;

use super::ReuseLanguage;
use crate::lang::{Token, TokenKind, hash_windows};

pub const FAMILIES: usize = 2;
/// The first family holds runs of tokens as they are written. The second holds longer runs of their kinds, which
/// survive renaming.
const LENGTHS: [usize; FAMILIES] = [6, 20];
/// With fewer runs as written, a file is too too_small to be called a copy.
const MIN_GRAMS: usize = 20;

/// Each set is sorted.
pub struct Fingerprint(pub [Vec<u32>; FAMILIES]);

/// The n-grams of code that everyone was given.
#[derive(Default)]
pub struct Template([FxHashSet<u32>; FAMILIES]);

impl Template {
    pub fn add(&mut self, text: &str, language: ReuseLanguage) {
        let Fingerprint(families) = Fingerprint::new(text, language, &Self::default());
        for (known, grams) in self.0.iter_mut().zip(families) {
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
        let views: [Vec<u32>; FAMILIES] =
            [tokens.iter().map(|token| token.hash ^ kind(token)).collect(), tokens.iter().map(kind).collect()];
        Self(std::array::from_fn(|family| {
            let mut grams: Vec<u32> =
                hash_windows(&views[family], LENGTHS[family]).map(|gram| (gram >> 32) as u32).collect();
            grams.retain(|gram| !template.0[family].contains(gram));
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
