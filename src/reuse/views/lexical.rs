//! The lexical view (the paper's section 4.1): the cosine of two files' character 3-grams.

use rustc_hash::FxHashMap;

pub(super) type Trigram = [char; 3];

/// Returns the sorted 3-grams of the text, in lower case and without white space.
pub(super) fn trigrams<'a>(pieces: impl Iterator<Item = &'a str>) -> Vec<Trigram> {
    let kept: Vec<char> =
        pieces.flat_map(str::chars).filter(|letter| !letter.is_whitespace()).flat_map(char::to_lowercase).collect();
    let mut trigrams: Vec<Trigram> = kept.array_windows().copied().collect();
    trigrams.sort_unstable();
    trigrams
}

/// Returns the text in pieces, without the reserved words. They are removed from comments and strings too.
pub(super) fn without(text: &str, is_reserved: impl Fn(&str) -> bool) -> impl Iterator<Item = &str> {
    text.split_inclusive(|letter| !is_in_word(letter)).map(move |piece| {
        let word = piece.trim_end_matches(|letter| !is_in_word(letter));
        if is_reserved(word) { &piece[word.len()..] } else { piece }
    })
}

pub(super) fn is_in_word(letter: char) -> bool {
    letter.is_alphanumeric() || letter == '_'
}

/// Returns each distinct 3-gram of a sorted list, with its count divided by the vector's length.
pub(super) fn unit_vector(trigrams: &[Trigram]) -> Vec<(Trigram, f32)> {
    let counts = || trigrams.chunk_by(Trigram::eq).map(|run| (run[0], run.len() as f64));
    let length = counts().map(|(_, count)| count * count).sum::<f64>().sqrt();
    counts().map(|(trigram, count)| (trigram, (count / length) as f32)).collect()
}

/// Numbers the 3-grams of a collection, so that one file's vector can be made dense and compared with many.
#[derive(Default)]
pub(super) struct Vocabulary(FxHashMap<Trigram, u32>);

pub(super) struct Sparse(Vec<(u32, f32)>);

pub(super) struct Dense(Vec<f32>);

impl Vocabulary {
    pub fn numbered(&mut self, vector: Vec<(Trigram, f32)>) -> Sparse {
        let numbered = vector.into_iter().map(|(trigram, value)| {
            let next = self.0.len() as u32;
            (*self.0.entry(trigram).or_insert(next), value)
        });
        Sparse(numbered.collect())
    }

    pub fn dense(&self, Sparse(vector): &Sparse) -> Dense {
        let mut values = vec![0.0; self.0.len()];
        for &(number, value) in vector {
            values[number as usize] = value;
        }
        Dense(values)
    }
}

impl Dense {
    /// This is the paper's equation 1.
    pub fn cosine(&self, Sparse(other): &Sparse) -> f32 {
        // Several sums are kept at once, since each addition to one sum has to wait for the one before.
        let mut sums = [0.0f32; 4];
        for chunk in other.chunks(sums.len()) {
            for (sum, &(number, value)) in sums.iter_mut().zip(chunk) {
                *sum += self.0[number as usize] * value;
            }
        }
        sums.iter().sum()
    }
}
