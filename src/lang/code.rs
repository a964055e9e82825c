//! Reduces a method to what is compared: its statements as words, without its layout and its own name.

use std::ops::Range;

use xxhash_rust::xxh3::xxh3_64;

use super::{Method, ParsedFile, TokenKind, Word};

const END_OF_STATEMENT: u8 = 0;

/// This is a hash of a [`Code`]'s content, so that identical methods are stored and judged once.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct CodeId(pub(crate) u64);

impl CodeId {
    pub fn of(code: &Code) -> Self {
        Self::of_bytes(&code.to_bytes())
    }

    pub(crate) fn of_bytes(bytes: &[u8]) -> Self {
        Self(xxh3_64(bytes))
    }
}

/// This holds the words of a signature and of some statements, which may be a whole method's or any run of them.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Code {
    words: Vec<Word>,
    /// These offsets in `words` tell where the signature ends, and then where each statement does.
    ends: Vec<u32>,
}

impl Code {
    pub fn new<S: AsRef<[Word]>>(signature: &[Word], statements: impl IntoIterator<Item = S>) -> Self {
        let mut code = Self { words: signature.to_vec(), ends: vec![signature.len() as u32] };
        for statement in statements {
            code.words.extend_from_slice(statement.as_ref());
            code.end_statement();
        }
        code
    }

    pub fn of(file: &ParsedFile, method: &Method) -> Self {
        let mut code = Self { words: Vec::with_capacity(method.tokens.len()), ends: Vec::new() };
        if method.declaration.overrides {
            code.words.push(Word::syntax(TokenKind::At));
        }
        code.push_words(file, method.declaration.after_modifiers..method.name);
        code.push_words(file, method.name + 1..method.open_brace);
        code.ends.push(code.words.len() as u32);
        code.push_statements(file, method.body());
        code
    }

    /// Returns the code of any range of a file's tokens, without a signature.
    pub fn of_tokens(file: &ParsedFile, tokens: Range<usize>) -> Self {
        let mut code = Self { words: Vec::new(), ends: vec![0] };
        code.push_statements(file, tokens);
        code
    }

    /// Returns the code of some of the statements, without the signature.
    pub fn part(&self, statements: &Range<usize>) -> Self {
        Self::new(&[], self.ends[statements.start..=statements.end].windows(2).map(|ends| self.between(ends)))
    }

    fn between(&self, ends: &[u32]) -> &[Word] {
        &self.words[ends[0] as usize..ends[1] as usize]
    }

    /// Returns the code of a file's fields, and of whatever else stands between its methods.
    pub fn outside_methods(file: &ParsedFile) -> Self {
        let mut code = Self { words: Vec::new(), ends: vec![0] };
        let mut next = file.classes().first().map_or(0, |class| class.open_brace + 1);
        for method in file.methods().iter().filter(|method| method.depth == 0) {
            code.push_statements(file, next.min(method.tokens.start)..method.tokens.start);
            next = method.tokens.end;
        }
        code.push_statements(file, next..file.tokens().len());
        code
    }

    fn push_statements(&mut self, file: &ParsedFile, tokens: Range<usize>) {
        for statement in file.statements(tokens) {
            self.push_words(file, statement);
            self.end_statement();
        }
    }

    fn push_words(&mut self, file: &ParsedFile, tokens: Range<usize>) {
        self.words.extend(tokens.filter_map(|at| Word::at(file, at)));
    }

    fn end_statement(&mut self) {
        let end = self.words.len() as u32;
        if self.ends.last() != Some(&end) {
            self.ends.push(end);
        }
    }

    /// Returns true if the method has `@Override`. Only that annotation is kept, as an `@` that opens the signature.
    pub fn overrides(&self) -> bool {
        self.signature().first().is_some_and(|word| word.is(TokenKind::At))
    }

    pub fn signature(&self) -> &[Word] {
        &self.words[..self.ends[0] as usize]
    }

    pub fn body(&self) -> &[Word] {
        &self.words[self.ends[0] as usize..]
    }

    /// Returns the statements, each of which has at least one word.
    pub fn statements(&self) -> impl ExactSizeIterator<Item = &[Word]> + Clone {
        self.ends.windows(2).map(|ends| self.between(ends))
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = Vec::with_capacity(2 * self.words.len());
        for words in std::iter::once(self.signature()).chain(self.statements()) {
            for word in words {
                word.write(&mut bytes);
            }
            bytes.push(END_OF_STATEMENT);
        }
        bytes
    }

    pub fn from_bytes(mut bytes: &[u8]) -> Option<Self> {
        let mut code = Self { words: Vec::with_capacity(bytes.len()), ends: Vec::new() };
        while let Some(&tag) = bytes.split_off_first() {
            if tag == END_OF_STATEMENT {
                code.end_statement();
            } else {
                code.words.push(Word::read(tag, &mut bytes)?);
            }
        }
        (code.ends.last() == Some(&(code.words.len() as u32))).then_some(code)
    }
}
