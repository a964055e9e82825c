//! A sketch holds all that an image needs of one side. It is worked out once, however many pairs that side is in.

use std::ops::Range;
use std::sync::OnceLock;

use anyhow::Result;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::local_alignment::Seed;
use crate::lang::{Code, Feature, Frequencies, Role, TokenKind, Word, hash_values, hash_words};
use crate::site::CodeOrigin;
use crate::support::Merge;

/// Longer code is sampled down to this many statements, which bounds the cost of a pair.
const MAX_STATEMENTS: usize = 128;

/// A name is rare if no more other methods than this use it.
const RARE: u8 = 4;

/// The collections of words and n-grams whose overlap is measured over the whole code.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Bag {
    ShapeGrams,
    ApiGrams,
    ExactGrams,
    /// This records where each variable was last used, which a consistent renaming keeps.
    Flow,
    Statements,
    Calls,
    Types,
    Variables,
    Members,
    Texts,
    Values,
    LongWords,
    Signature,
}

pub(super) const BAGS: usize = Bag::Signature as usize + 1;
const BAG_SHIFT: u32 = 28;

impl Bag {
    /// Returns whether a repeated item counts again.
    fn counts_repeats(index: usize) -> bool {
        index <= Self::Statements as usize
    }
}

/// A set of hashes, stored as bits. A statement has so few hashes that they seldom collide.
#[derive(Clone, Copy)]
pub(super) struct Bits<const WORDS: usize> {
    words: [u64; WORDS],
    count: f32,
}

impl<const WORDS: usize> Default for Bits<WORDS> {
    fn default() -> Self {
        Self { words: [0; WORDS], count: 0.0 }
    }
}

impl<const WORDS: usize> Bits<WORDS> {
    fn insert(&mut self, hash: u64) {
        let position = (hash >> 40) as usize % (64 * WORDS);
        let (word, bit) = (&mut self.words[position / 64], 1 << (position % 64));
        self.count += f32::from(*word & bit == 0);
        *word |= bit;
    }

    #[inline(always)]
    pub fn shared(&self, other: &Self) -> f32 {
        self.words.iter().zip(other.words).map(|(a, b)| (a & b).count_ones()).sum::<u32>() as f32
    }

    /// Returns Dice's coefficient, or `None` for two empty sets.
    #[inline(always)]
    pub fn likeness(&self, other: &Self) -> Option<f32> {
        let count = self.count + other.count;
        (count > 0.0).then(|| 2.0 * self.shared(other) / count)
    }
}

#[derive(Clone, Copy, Default)]
pub(super) struct StatementSketch {
    pub shape: Bits<2>,
    pub api: Bits<1>,
    pub names: Bits<1>,
    pub rare: Bits<1>,
    /// Each of these hashes covers the whole statement, in one of the views that a [`Word`] has.
    pub shape_hash: u32,
    pub api_hash: u32,
    pub anonymized_hash: u32,
    pub exact_hash: u32,
    pub words: f32,
}

pub(super) fn total_words(statements: &[StatementSketch]) -> f32 {
    statements.iter().map(|statement| statement.words).sum()
}

impl StatementSketch {
    fn new(words: &[Word], frequencies: &Frequencies) -> Self {
        let high_half = |hash: u64| (hash >> 32) as u32;
        let mut statement = Self {
            shape_hash: high_half(hash_words(words, Word::shape)),
            api_hash: high_half(hash_words(words, Word::api)),
            anonymized_hash: high_half(hash_words(words, Word::anonymized)),
            exact_hash: high_half(hash_words(words, Word::exact)),
            words: words.len() as f32,
            ..Self::default()
        };
        let mut previous = 0;
        for &word in words {
            statement.shape.insert(hash_values([previous, word.shape()]));
            previous = word.shape();
            let hash = hash_values([word.exact()]);
            match word.role() {
                Role::Syntax => {}
                role if role.is_api() => statement.api.insert(hash),
                _ => statement.names.insert(hash),
            }
            if Feature::of_name(word).and_then(|name| frequencies.of(name)).is_some_and(|others| others <= RARE) {
                statement.rare.insert(hash);
            }
        }
        statement
    }
}

pub struct Sketch {
    /// A scorer can use this to read the code's names as they are spelled.
    pub origin: CodeOrigin,
    token_kinds: OnceLock<Vec<TokenKind>>,
    /// This holds only a sample if the code has more than [`MAX_STATEMENTS`].
    pub(super) statements: Vec<StatementSketch>,
    unsampled: Option<Vec<StatementSketch>>,
    pub(super) seeds: OnceLock<Vec<Seed>>,
    /// The items of all bags are sorted together, and the high bits of each item say which bag it is in.
    items: Vec<u32>,
    pub(super) frequencies: Frequencies,
    pub(super) bag_sizes: [u32; BAGS],
    words: usize,
    pub(super) branches: usize,
    pub(super) overrides: bool,
    /// These two hashes cover the whole body.
    pub(super) shape_hash: u64,
    pub(super) anonymized_hash: u64,
    /// This hash covers all that the network can see.
    identity: u64,
    /// This is the share of its shape n-grams that are distinct, which is low in a table.
    pub(super) variety: f32,
}

impl Sketch {
    pub fn new(code: &Code, frequencies: Frequencies, origin: CodeOrigin) -> Self {
        let body = code.body();
        let statements: Vec<StatementSketch> =
            code.statements().map(|words| StatementSketch::new(words, &frequencies)).collect();
        let items = bag_items(code, &statements);
        let mut bag_sizes = [0; BAGS];
        for item in &items {
            bag_sizes[(item >> BAG_SHIFT) as usize] += 1;
        }
        let shape_grams = &items[..bag_sizes[Bag::ShapeGrams as usize] as usize];
        let branching = [TokenKind::If, TokenKind::For, TokenKind::While, TokenKind::Catch, TokenKind::Question];
        let (statements, unsampled) = if statements.len() <= MAX_STATEMENTS {
            (statements, None)
        } else {
            (sample(&statements), Some(statements))
        };
        Self {
            origin,
            token_kinds: OnceLock::new(),
            statements,
            unsampled,
            seeds: OnceLock::new(),
            bag_sizes,
            overrides: code.overrides(),
            shape_hash: hash_words(body, Word::shape),
            anonymized_hash: hash_words(body, Word::anonymized),
            branches: body.iter().filter(|word| branching.iter().any(|&kind| word.is(kind))).count(),
            variety: shape_grams.chunk_by(|a, b| a == b).count() as f32 / shape_grams.len().max(1) as f32,
            words: body.len(),
            identity: hash_values(items.iter().copied()) ^ hash_words(body, Word::exact) ^ u64::from(code.overrides()),
            items,
            frequencies,
        }
    }

    /// Returns the sketch of some statements of `code`, whose sketch this is.
    pub fn part(&self, code: &Code, statements: &Range<usize>) -> Self {
        let part = code.part(statements);
        Self::new(&part, self.frequencies.of_part(&part), self.origin.of_block(statements))
    }

    /// Returns the kinds of the code's tokens as the file has them. The file is read at the first call.
    pub fn token_kinds(&self) -> Result<&[TokenKind]> {
        if let Some(kinds) = self.token_kinds.get() {
            return Ok(kinds);
        }
        let kinds = match self.origin.read()? {
            Some((file, tokens)) => file.tokens()[tokens].iter().map(|token| token.kind).collect(),
            None => Vec::new(),
        };
        Ok(self.token_kinds.get_or_init(|| kinds))
    }

    /// Reads the token kinds of many sketches file by file, so that each file is parsed only once.
    pub fn read_token_kinds<'a>(sketches: impl Iterator<Item = &'a Self>) -> Result<()> {
        let mut unread: Vec<&Self> = sketches.filter(|sketch| sketch.token_kinds.get().is_none()).collect();
        unread.par_sort_unstable_by_key(|sketch| sketch.origin.file());
        let by_file = unread.par_chunk_by(|a, b| a.origin.file() == b.origin.file());
        by_file.try_for_each(|in_file| in_file.iter().try_for_each(|sketch| sketch.token_kinds().map(drop)))
    }

    pub(super) fn all_statements(&self) -> &[StatementSketch] {
        self.unsampled.as_ref().unwrap_or(&self.statements)
    }

    /// Counts the words of some statements.
    pub fn words_in(&self, statements: &Range<usize>) -> usize {
        self.all_statements()[statements.clone()].iter().map(|statement| statement.words as usize).sum()
    }

    /// Counts the words of the body.
    pub fn words(&self) -> usize {
        self.words
    }

    /// Returns a key that puts any two sides in a fixed order, with the shorter first.
    pub(super) fn sort_key(&self) -> (usize, u64) {
        (self.words, self.identity)
    }

    /// Counts the items of each bag that the two have in common.
    pub fn shared(&self, other: &Self) -> Shared {
        let (mut own_rest, mut other_rest) = (self.items.as_slice(), other.items.as_slice());
        let mut merges: [Merge; BAGS] = std::array::from_fn(|bag| {
            let own_items = own_rest.split_off(..self.bag_sizes[bag] as usize).unwrap_or_default();
            let other_items = other_rest.split_off(..other.bag_sizes[bag] as usize).unwrap_or_default();
            Merge::new([own_items, other_items])
        });
        // Each step of a merge waits for the one before, so the three largest bags take turns, and the processor can
        // overlap their steps.
        let [mut shapes, mut apis, mut exacts, ..] = merges;
        while shapes.step() && apis.step() && exacts.step() {}
        merges[..3].copy_from_slice(&[shapes, apis, exacts]);
        Shared { counts: merges.map(Merge::finish), own_sizes: self.bag_sizes, other_sizes: other.bag_sizes }
    }
}

pub struct Shared {
    pub(super) counts: [u32; BAGS],
    own_sizes: [u32; BAGS],
    other_sizes: [u32; BAGS],
}

impl Shared {
    pub fn count(&self, bag: Bag) -> u32 {
        self.counts[bag as usize]
    }

    /// Returns Dice's coefficient.
    pub fn likeness(&self, bag: Bag) -> f32 {
        let sizes = self.own_sizes[bag as usize] + self.other_sizes[bag as usize];
        2.0 * self.count(bag) as f32 / sizes.max(1) as f32
    }
}

fn bag_items(code: &Code, statements: &[StatementSketch]) -> Vec<u32> {
    let body = code.body();
    let mut items = Vec::with_capacity(5 * body.len());
    let mut add = |bag: Bag, hash: u64| items.push((bag as u32) << BAG_SHIFT | (hash >> (64 - BAG_SHIFT)) as u32);
    let (shapes, apis, exacts): (Vec<u32>, Vec<u32>, Vec<u32>) =
        body.iter().map(|word| (word.shape(), word.api(), word.exact())).collect();
    for start in 0..body.len().saturating_sub(3) {
        add(Bag::ShapeGrams, hash_values(shapes[start..start + 4].iter().copied()));
        add(Bag::ApiGrams, hash_values(apis[start..start + 4].iter().copied()));
        add(Bag::ExactGrams, hash_values(exacts[start..start + 3].iter().copied()));
    }
    let mut last_use = FxHashMap::default();
    for (at, &word) in body.iter().enumerate() {
        let bag = match word.role() {
            Role::Syntax => continue,
            Role::Call => Bag::Calls,
            Role::Type => Bag::Types,
            Role::Variable => Bag::Variables,
            Role::Member => Bag::Members,
            Role::Text => Bag::Texts,
            Role::Value => Bag::Values,
        };
        let hash = hash_values([word.exact()]);
        add(bag, hash);
        if word.is_long() {
            add(Bag::LongWords, hash);
        }
        if bag == Bag::Variables {
            let setting = (hash_words(&body[at.saturating_sub(1)..body.len().min(at + 3)], Word::shape) >> 32) as u32;
            add(Bag::Flow, hash_values([last_use.insert(word, setting).unwrap_or_default(), setting]));
        }
    }
    for statement in statements {
        add(Bag::Statements, hash_values([statement.api_hash]));
    }
    for word in code.signature().iter().filter(|word| word.role() == Role::Type) {
        add(Bag::Signature, hash_values([word.exact()]));
    }
    items.sort_unstable();
    items.dedup_by(|a, b| a == b && !Bag::counts_repeats((*a >> BAG_SHIFT) as usize));
    items.shrink_to_fit();
    items
}

/// Chooses [`MAX_STATEMENTS`] statements by their shape, so that two long copies keep the same ones.
fn sample(statements: &[StatementSketch]) -> Vec<StatementSketch> {
    let mut repeats: FxHashMap<u32, u32> = FxHashMap::default();
    let mut ranked: Vec<(u64, usize)> = Vec::with_capacity(statements.len());
    for (at, statement) in statements.iter().enumerate() {
        let repeat = repeats.entry(statement.shape_hash).or_default();
        *repeat += 1;
        ranked.push((hash_values([statement.shape_hash, *repeat]), at));
    }
    ranked.select_nth_unstable(MAX_STATEMENTS);
    ranked.truncate(MAX_STATEMENTS);
    ranked.sort_unstable_by_key(|&(_, at)| at);
    ranked.into_iter().map(|(_, at)| statements[at]).collect()
}
