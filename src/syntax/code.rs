//! What is compared of a method: its statements as words, free of layout and of its own name.

use std::ops::Range;

use super::{JavaFile, Kind, Method, Word, statements};

const END_OF_STATEMENT: u8 = 0;

/// A signature, then a range of statements: a whole method's, or any stretch of them.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Code {
    words: Vec<Word>,
    /// Where the signature ends, then each statement.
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

    pub fn of(file: &JavaFile, method: &Method) -> Self {
        let mut code = Self { words: Vec::with_capacity(method.tokens.len()), ends: Vec::new() };
        let modifiers = method.tokens.start..file.after_modifiers(method);
        if modifiers.clone().any(|at| file.written(at) == "Override") {
            code.words.push(Word::syntax(Kind::At));
        }
        code.push_words(file, modifiers.end..method.name);
        code.push_words(file, method.name + 1..method.open_brace);
        code.ends.push(code.words.len() as u32);
        code.push_statements(file, method.body());
        code
    }

    /// Any stretch of a file, without a signature.
    pub fn of_tokens(file: &JavaFile, tokens: Range<usize>) -> Self {
        let mut code = Self { words: Vec::new(), ends: vec![0] };
        code.push_statements(file, tokens);
        code
    }

    /// Some of the statements, without the signature.
    pub fn part(&self, statements: &Range<usize>) -> Self {
        Self::new(&[], self.ends[statements.start..=statements.end].windows(2).map(|ends| self.between(ends)))
    }

    fn between(&self, ends: &[u32]) -> &[Word] {
        &self.words[ends[0] as usize..ends[1] as usize]
    }

    /// The fields of a file, with whatever else stands between its methods.
    pub fn outside_methods(file: &JavaFile) -> Self {
        let mut code = Self { words: Vec::new(), ends: vec![0] };
        let mut next = file.owners().first().map_or(0, |owner| owner.open_brace + 1);
        for method in file.methods().iter().filter(|method| method.depth == 0) {
            code.push_statements(file, next.min(method.tokens.start)..method.tokens.start);
            next = method.tokens.end;
        }
        code.push_statements(file, next..file.tokens().len());
        code
    }

    fn push_statements(&mut self, file: &JavaFile, tokens: Range<usize>) {
        for statement in statements(&file.tokens()[tokens.clone()]) {
            self.push_words(file, tokens.start + statement.start..tokens.start + statement.end);
            self.end_statement();
        }
    }

    fn push_words(&mut self, file: &JavaFile, tokens: Range<usize>) {
        self.words.extend(tokens.filter_map(|at| Word::at(file, at)));
    }

    fn end_statement(&mut self) {
        let end = self.words.len() as u32;
        if self.ends.last() != Some(&end) {
            self.ends.push(end);
        }
    }

    /// Of the annotations only `@Override` is kept, as an `@` that opens the signature.
    pub fn overrides(&self) -> bool {
        self.signature().first().is_some_and(|word| word.is(Kind::At))
    }

    pub fn signature(&self) -> &[Word] {
        &self.words[..self.ends[0] as usize]
    }

    pub fn body(&self) -> &[Word] {
        &self.words[self.ends[0] as usize..]
    }

    /// None is empty.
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
