//! All that an image needs of one side, worked out once however many pairs that side is in.

use std::ops::Range;
use std::sync::OnceLock;

use rustc_hash::FxHashMap;

use super::Opening;
use super::stretches::Seed;
use crate::sorted::Merge;
use crate::syntax::{Code, Feature, Frequencies, Kind, Role, Word, gram, gram_of};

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
    /// Where each variable was last used, which a consistent renaming keeps.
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
    /// Whether a repeated item counts again.
    fn counts_repeats(index: usize) -> bool {
        index <= Self::Statements as usize
    }
}

/// A set of hashes as bits. Sets of a statement's size seldom collide.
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

    /// Dice's coefficient; none for two empty sets.
    #[inline(always)]
    pub fn likeness(&self, other: &Self) -> Option<f32> {
        let count = self.count + other.count;
        (count > 0.0).then(|| 2.0 * self.shared(other) / count)
    }
}

#[derive(Clone, Copy, Default)]
pub(super) struct Statement {
    pub shape: Bits<2>,
    pub api: Bits<1>,
    pub names: Bits<1>,
    pub rare: Bits<1>,
    /// Hashes of the whole statement: its shape, that with called and type names, and all of it.
    pub hashes: [u32; 3],
    /// A hash of all but its variables' names.
    pub meaning: u32,
    pub words: f32,
}

impl Statement {
    fn new(words: &[Word], frequencies: &Frequencies) -> Self {
        let hash = |gram: u64| (gram >> 32) as u32;
        let hashes = [gram(words, Word::shape), gram(words, Word::api), gram(words, Word::exact)].map(hash);
        let meaning = hash(gram(words, Word::meaning));
        let mut statement = Self { hashes, meaning, words: words.len() as f32, ..Self::default() };
        let mut previous = 0;
        for &word in words {
            statement.shape.insert(gram_of([previous, word.shape()]));
            previous = word.shape();
            let hash = gram_of([word.exact()]);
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
    /// Blank until someone who has the source fills it in.
    pub opening: Opening,
    /// A sample, if there are too many.
    pub(super) statements: Vec<Statement>,
    unsampled: Option<Vec<Statement>>,
    pub(super) seeds: OnceLock<Vec<Seed>>,
    /// Every bag's items, sorted, with the bag in the high bits.
    items: Vec<u32>,
    pub(super) frequencies: Frequencies,
    pub(super) bag_sizes: [u32; BAGS],
    pub(super) branches: usize,
    pub(super) overrides: bool,
    /// Of the whole body: its shape, and all of it but its variables' names.
    pub(super) hashes: [u64; 2],
    /// The share of its shape n-grams that are distinct: low in a table.
    pub(super) variety: f32,
    /// Puts any two sides in one order.
    pub(super) order: (usize, u64),
}

impl Sketch {
    pub fn new(code: &Code, frequencies: Frequencies) -> Self {
        let body = code.body();
        let statements: Vec<Statement> = code.statements().map(|words| Statement::new(words, &frequencies)).collect();
        let items = bag_items(code, &statements);
        let mut bag_sizes = [0; BAGS];
        for item in &items {
            bag_sizes[(item >> BAG_SHIFT) as usize] += 1;
        }
        let shape_grams = &items[..bag_sizes[Bag::ShapeGrams as usize] as usize];
        let branching = [Kind::If, Kind::For, Kind::While, Kind::Catch, Kind::Question];
        let (statements, unsampled) = match statements.len() {
            ..=MAX_STATEMENTS => (statements, None),
            _ => (sample(&statements), Some(statements)),
        };
        Self {
            opening: Opening::of(&[]),
            statements,
            unsampled,
            seeds: OnceLock::new(),
            bag_sizes,
            overrides: code.overrides(),
            hashes: [Word::shape, Word::meaning].map(|view| gram(body, view)),
            branches: body.iter().filter(|word| branching.iter().any(|&kind| word.is(kind))).count(),
            variety: shape_grams.chunk_by(|a, b| a == b).count() as f32 / shape_grams.len().max(1) as f32,
            order: (body.len(), gram_of(items.iter().copied()) ^ gram(body, Word::exact) ^ u64::from(code.overrides())),
            items,
            frequencies,
        }
    }

    /// Of some statements of `code`, whose sketch this is.
    pub fn part(&self, code: &Code, statements: &Range<usize>) -> Self {
        let part = code.part(statements);
        Self::new(&part, self.frequencies.of_part(&part))
    }

    pub(super) fn all_statements(&self) -> &[Statement] {
        self.unsampled.as_ref().unwrap_or(&self.statements)
    }

    /// For each of some statements.
    pub fn words_in(&self, statements: &Range<usize>) -> impl Iterator<Item = usize> {
        self.all_statements()[statements.clone()].iter().map(|statement| statement.words as usize)
    }

    /// Of the body.
    pub fn words(&self) -> usize {
        self.order.0
    }

    /// How many items of each bag the two have in common.
    pub fn shared(&self, other: &Self) -> Shared {
        let mut rests = [self, other].map(|side| side.items.as_slice());
        let mut merges: [Merge; BAGS] = std::array::from_fn(|bag| {
            let sizes = [self.bag_sizes[bag], other.bag_sizes[bag]];
            Merge::new([0, 1].map(|side| rests[side].split_off(..sizes[side] as usize).unwrap_or_default()))
        });
        // Each step waits for the one before, so the three largest bags take theirs in turn.
        let [mut shapes, mut apis, mut exacts, ..] = merges;
        while shapes.step() && apis.step() && exacts.step() {}
        merges[..3].copy_from_slice(&[shapes, apis, exacts]);
        Shared { counts: merges.map(Merge::finish), sizes: [self.bag_sizes, other.bag_sizes] }
    }
}

pub struct Shared {
    pub(super) counts: [u32; BAGS],
    pub(super) sizes: [[u32; BAGS]; 2],
}

impl Shared {
    pub fn count(&self, bag: Bag) -> u32 {
        self.counts[bag as usize]
    }

    /// Dice's coefficient.
    pub fn likeness(&self, bag: Bag) -> f32 {
        let sizes = self.sizes[0][bag as usize] + self.sizes[1][bag as usize];
        2.0 * self.count(bag) as f32 / sizes.max(1) as f32
    }
}

fn bag_items(code: &Code, statements: &[Statement]) -> Vec<u32> {
    let body = code.body();
    let mut items = Vec::with_capacity(5 * body.len());
    let mut add = |bag: Bag, hash: u64| items.push((bag as u32) << BAG_SHIFT | (hash >> (64 - BAG_SHIFT)) as u32);
    let views: Vec<[u32; 3]> = body.iter().map(|word| [word.shape(), word.api(), word.exact()]).collect();
    for words in views.array_windows::<4>() {
        add(Bag::ShapeGrams, gram_of(words.map(|views| views[0])));
        add(Bag::ApiGrams, gram_of(words.map(|views| views[1])));
        add(Bag::ExactGrams, gram_of(words[..3].iter().map(|views| views[2])));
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
        let hash = gram_of([word.exact()]);
        add(bag, hash);
        if word.is_long() {
            add(Bag::LongWords, hash);
        }
        if bag == Bag::Variables {
            let setting = (gram(&body[at.saturating_sub(1)..body.len().min(at + 3)], Word::shape) >> 32) as u32;
            add(Bag::Flow, gram_of([last_use.insert(word, setting).unwrap_or_default(), setting]));
        }
    }
    for statement in statements {
        add(Bag::Statements, gram_of([statement.hashes[1]]));
    }
    for word in code.signature().iter().filter(|word| word.role() == Role::Type) {
        add(Bag::Signature, gram_of([word.exact()]));
    }
    items.sort_unstable();
    items.dedup_by(|a, b| a == b && !Bag::counts_repeats((*a >> BAG_SHIFT) as usize));
    items.shrink_to_fit();
    items
}

/// Chooses by shape, so that two long copies keep the same statements.
fn sample(statements: &[Statement]) -> Vec<Statement> {
    let mut repeats: FxHashMap<u32, u32> = FxHashMap::default();
    let mut ranked: Vec<(u64, usize)> = Vec::with_capacity(statements.len());
    for (at, statement) in statements.iter().enumerate() {
        let repeat = repeats.entry(statement.hashes[0]).or_default();
        *repeat += 1;
        ranked.push((gram_of([statement.hashes[0], *repeat]), at));
    }
    ranked.select_nth_unstable(MAX_STATEMENTS);
    ranked.truncate(MAX_STATEMENTS);
    ranked.sort_unstable_by_key(|&(_, at)| at);
    ranked.into_iter().map(|(_, at)| statements[at]).collect()
}
