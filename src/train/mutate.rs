//! Edits code as someone who has pasted it might, and builds look-alikes that are no copies.

use fastrand::Rng;
use rustc_hash::FxHashMap;

use crate::lang::{Code, Role, TokenKind, Word};

const MIN_BLOCK_WORDS: usize = 60;

/// How much a copy is changed. Each is a share, from 0 to 1.
#[derive(Clone, Copy, Debug, Default)]
pub struct Edits {
    pub variables: f32,
    /// This covers literals, constants and fields.
    pub values: f32,
    /// This covers called names and type names.
    pub api: f32,
    /// This counts the words in statements that are inserted, deleted, moved or rewritten. Edits may overlap.
    pub statements: f32,
}

impl Edits {
    /// Draws either a near copy with any names changed, or a heavily edited one that keeps its called and type names.
    /// Where variables keep their names too, a copy cannot be told from a sibling that uses the same fields, so those
    /// pairs are left to the labelled ones.
    pub fn random(rng: &mut Rng) -> Self {
        let values = if rng.bool() { 1.0 } else { rng.f32() };
        if rng.f32() < 0.35 {
            let statements = if rng.bool() { 0.0 } else { 0.1 * rng.f32() };
            return Self { variables: rng.f32(), values, api: (0.7 - 4.0 * statements) * rng.f32(), statements };
        }
        let variables = if rng.bool() { 1.0 } else { 0.4 + 0.6 * rng.f32() };
        Self { variables, values, api: 0.0, statements: 0.9 * variables * rng.f32() }
    }
}

pub struct Mutator<'a> {
    pub rng: &'a mut Rng,
    /// New statements are taken from this unrelated code.
    pub donor: &'a Code,
}

type MutableStatement = Vec<Word>;

impl Mutator<'_> {
    pub fn copy(&mut self, code: &Code, edits: Edits) -> Code {
        let mut statements: Vec<MutableStatement> = code.statements().map(<[Word]>::to_vec).collect();
        let mut budget = (edits.statements * code.body().len() as f32) as usize;
        while budget > 0 && !statements.is_empty() {
            budget = budget.saturating_sub(self.edit(&mut statements, code, budget).max(1));
        }
        let signature = if self.rng.f32() < edits.statements && !code.signature().is_empty() {
            self.donor.signature()
        } else {
            code.signature()
        };
        self.renamed(&Code::new(signature, statements), edits)
    }

    /// Puts `code`'s signature and its first and last statements around the donor's body, as two overrides of one
    /// method have them. Returns `None` if too much would be shared.
    pub fn sibling(&mut self, code: &Code) -> Option<Code> {
        let statements: Vec<&[Word]> = code.statements().collect();
        let mut allowance = ((0.1 + 0.3 * self.rng.f32()) * code.body().len() as f32) as usize;
        let (mut opening, mut closing) = (0, statements.len());
        while opening < closing {
            let from_top = self.rng.f32() < 0.6;
            let next = statements[if from_top { opening } else { closing - 1 }];
            let Some(left) = allowance.checked_sub(next.len()) else { break };
            allowance = left;
            if from_top { opening += 1 } else { closing -= 1 }
        }
        if opening == 0 && closing == statements.len() {
            return None;
        }
        let middle = self.donor.statements().map(|statement| self.adapted(statement, code));
        let frame = |range: &[&[Word]]| range.iter().map(|statement| statement.to_vec()).collect::<Vec<_>>();
        let body = frame(&statements[..opening]).into_iter().chain(middle).chain(frame(&statements[closing..]));
        Some(Code::new(code.signature(), body))
    }

    /// Returns consecutive statements of `code`, without a signature, or `None` if it is too short to have a part.
    pub fn block(&mut self, code: &Code) -> Option<Code> {
        let max_words = code.body().len().saturating_sub(MIN_BLOCK_WORDS);
        if max_words < MIN_BLOCK_WORDS {
            return None;
        }
        let wanted = self.rng.usize(MIN_BLOCK_WORDS..=max_words);
        let start = self.rng.usize(..=code.statements().len() / 2);
        let (mut statements, mut words) = (Vec::new(), 0);
        for statement in code.statements().skip(start) {
            if words >= wanted {
                break;
            }
            words += statement.len();
            statements.push(statement);
        }
        if words < MIN_BLOCK_WORDS { None } else { Some(Code::new(&[], statements)) }
    }

    /// Makes one edit of about `budget` words, and returns how many words it touched.
    fn edit(&mut self, statements: &mut Vec<MutableStatement>, host: &Code, budget: usize) -> usize {
        let at = self.rng.usize(..statements.len());
        let length = statements[at].len();
        match self.rng.usize(..10) {
            0..2 if length <= 2 * budget && statements.len() > 2 => statements.remove(at).len(),
            2..4 => {
                let at = [0, statements.len(), at, at][self.rng.usize(..4)];
                let block = self.borrowed_block(host, 2 * budget);
                let words = block.iter().map(Vec::len).sum();
                statements.splice(at..at, block);
                words
            }
            4 if at > 0 => {
                let moved = statements.remove(at);
                statements.insert(at - self.rng.usize(1..=at.min(3)), moved);
                length / 2
            }
            5 | 6 if length <= 2 * budget => {
                statements.splice(at..=at, self.borrowed_block(host, length + budget));
                length
            }
            7 => self.extract_variable(statements, at),
            _ => self.rewrite(&mut statements[at], host, budget),
        }
    }

    /// Returns a few consecutive statements of the donor, of at most `budget` words.
    fn borrowed_block(&mut self, host: &Code, mut budget: usize) -> Vec<MutableStatement> {
        let donor = self.donor;
        let (start, length) = (self.rng.usize(..donor.statements().len().max(1)), self.rng.usize(1..5));
        let mut block = Vec::new();
        for statement in donor.statements().skip(start).take(length) {
            if statement.len() > budget {
                break;
            }
            budget -= statement.len();
            block.push(self.adapted(statement, host));
        }
        block
    }

    /// Replaces a few words with a few of the donor's.
    fn rewrite(&mut self, statement: &mut MutableStatement, host: &Code, budget: usize) -> usize {
        let mut random_range = |words: usize| {
            let start = self.rng.usize(..=words);
            start..words.min(start + self.rng.usize(..=budget.min(7)))
        };
        let (replaced, borrowed) = (random_range(statement.len()), random_range(self.donor.body().len()));
        let touched = replaced.len().max(borrowed.len()) + 2;
        statement.splice(replaced, self.adapted(&self.donor.body()[borrowed], host));
        touched
    }

    /// Gives the contents of a pair of parentheses a statement and a name of their own.
    fn extract_variable(&mut self, statements: &mut Vec<MutableStatement>, at: usize) -> usize {
        let statement = &mut statements[at];
        let open = statement.iter().position(|word| word.is(TokenKind::OpenParen));
        let close = statement.iter().rposition(|word| word.is(TokenKind::CloseParen));
        let Some(inside) = open.zip(close).map(|(open, close)| open + 1..close).filter(|inside| inside.len() > 2)
        else {
            return 0;
        };
        let variable = self.new_word(Role::Variable);
        let mut declaration = vec![self.new_word(Role::Type), variable, Word::syntax(TokenKind::Assign)];
        declaration.extend(statement.splice(inside, [variable]));
        statements.insert(at, declaration);
        6
    }

    /// Returns the donor's words, with some of their variables replaced by the host's.
    fn adapted(&mut self, words: &[Word], host: &Code) -> MutableStatement {
        let mut adapt = |&word: &Word| match self.rng.choice(host.body()) {
            Some(&own) if word.role() == Role::Variable && own.role() == Role::Variable => own,
            _ => word,
        };
        words.iter().map(&mut adapt).collect()
    }

    /// Changes each chosen name everywhere.
    fn renamed(&mut self, code: &Code, edits: Edits) -> Code {
        let mut names: FxHashMap<Word, Word> = FxHashMap::default();
        let mut rename = |words: &[Word]| -> MutableStatement {
            let renamed = words.iter().map(|&word| {
                let share = match word.role() {
                    Role::Syntax => return word,
                    Role::Variable => edits.variables,
                    Role::Member | Role::Text | Role::Value => edits.values,
                    Role::Call | Role::Type => edits.api,
                };
                *names
                    .entry(word)
                    .or_insert_with(|| if self.rng.f32() < share { self.new_word(word.role()) } else { word })
            });
            renamed.collect()
        };
        Code::new(&rename(code.signature()), code.statements().map(rename))
    }

    fn new_word(&mut self, role: Role) -> Word {
        let long_share = if matches!(role, Role::Variable | Role::Value) { 0.1 } else { 0.4 };
        Word::spelled(role, self.rng.u16(..), self.rng.f32() < long_share)
    }
}
