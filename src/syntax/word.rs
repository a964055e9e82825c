//! A token as it is compared: its kind, its role and a short hash of its spelling.

use std::hint::select_unpredictable;

use super::{JavaFile, Kind};

/// What a word does in its statement, as far as its neighbours and its capitals tell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// A keyword, an operator or punctuation.
    Syntax,
    Call,
    Type,
    Variable,
    /// A constant, or a field of another object.
    Member,
    /// A string literal.
    Text,
    /// Any other literal.
    Value,
}

impl Role {
    const ALL: [Self; 7] =
        [Self::Syntax, Self::Call, Self::Type, Self::Variable, Self::Member, Self::Text, Self::Value];

    /// Called and type names say what code does; copying seldom changes them.
    pub fn is_api(self) -> bool {
        matches!(self, Self::Call | Self::Type)
    }
}

/// A token in three bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Word {
    /// A syntax word's [`Kind::id`]; for the others `SPELLED`, the role, and a bit for "long".
    tag: u8,
    spelling: u16,
}

const SPELLED: u8 = 0x80;
/// Long names and strings are seldom shared by chance.
const LONG_SPELLING: usize = 12;

impl Word {
    /// The word for a token. `final` and `this.` are a matter of style, and have none.
    pub fn at(file: &JavaFile, at: usize) -> Option<Self> {
        let token = file.tokens()[at];
        let role = match token.kind {
            Kind::Final => return None,
            Kind::This if file.kind(at + 1) == Some(Kind::Dot) => return None,
            Kind::Dot if file.kind_before(at, 1) == Some(Kind::This) => return None,
            Kind::Identifier => identifier_role(file, at),
            Kind::StringLiteral => Role::Text,
            kind if kind.is_literal() => Role::Value,
            kind if kind.is_primitive() => Role::Type,
            kind => return Some(Self::syntax(kind)),
        };
        // A text block's length depends on its indentation.
        let long = token.span().len() >= LONG_SPELLING || file.written(at).starts_with("\"\"\"");
        Some(Self::spelled(role, token.spelling as u16 ^ u16::from(token.kind.id()), long))
    }

    pub fn syntax(kind: Kind) -> Self {
        Self { tag: kind.id(), spelling: 0 }
    }

    pub fn spelled(role: Role, spelling: u16, long: bool) -> Self {
        Self { tag: SPELLED | (role as u8) << 1 | u8::from(long), spelling }
    }

    pub fn role(self) -> Role {
        let index = self.tag.checked_sub(SPELLED).map_or(0, |bits| bits >> 1);
        Role::ALL.get(usize::from(index)).copied().unwrap_or(Role::Syntax)
    }

    fn has_role(self, role: Role) -> bool {
        self.tag & !1 == SPELLED | (role as u8) << 1
    }

    pub fn is(self, kind: Kind) -> bool {
        self.tag == kind.id()
    }

    pub fn is_long(self) -> bool {
        self.tag & SPELLED != 0 && self.tag & 1 != 0
    }

    /// The word as no renaming changes it: its kind, with one id for all literals.
    pub fn shape(self) -> u32 {
        let is_literal = self.has_role(Role::Text) | self.has_role(Role::Value);
        let spelled = select_unpredictable(is_literal, Kind::IntegerLiteral.id(), Kind::Identifier.id());
        u32::from(select_unpredictable(self.tag < SPELLED, self.tag, spelled))
    }

    /// The shape, but with called and type names told apart.
    pub fn api(self) -> u32 {
        select_unpredictable(self.has_role(Role::Call) | self.has_role(Role::Type), self.exact(), self.shape())
    }

    /// All of the word, unless it is a variable's name.
    pub fn meaning(self) -> u32 {
        select_unpredictable(self.has_role(Role::Variable), self.shape(), self.exact())
    }

    pub fn exact(self) -> u32 {
        u32::from(self.spelling) << 8 | u32::from(self.tag)
    }

    /// Appends one byte or three, of which the first is not zero.
    pub(super) fn write(self, bytes: &mut Vec<u8>) {
        bytes.push(self.tag);
        if self.tag & SPELLED != 0 {
            bytes.extend(self.spelling.to_le_bytes());
        }
    }

    pub(super) fn read(tag: u8, rest: &mut &[u8]) -> Option<Self> {
        let spelling = if tag & SPELLED == 0 { 0 } else { u16::from_le_bytes(rest.split_off(..2)?.try_into().ok()?) };
        Some(Self { tag, spelling })
    }
}

/// A hash of a run of words as `view` sees them: [`Word::shape`], [`Word::api`] and so on.
pub fn gram(words: &[Word], view: impl Fn(Word) -> u32) -> u64 {
    gram_of(words.iter().map(|&word| view(word)))
}

/// The hash of each run of `length` values.
pub fn grams_of(values: &[u32], length: usize) -> impl Iterator<Item = u64> {
    values.windows(length).map(|window| gram_of(window.iter().copied()))
}

/// A hash of a few numbers. It is spelled out because the index and the weights depend on its
/// values, which must not change with a library's version or the platform.
pub fn gram_of(values: impl IntoIterator<Item = u32>) -> u64 {
    const GOLDEN_RATIO: u64 = 0x9E37_79B9_7F4A_7C15;
    let mix = |hash: u64, value: u32| (hash.rotate_left(26) ^ u64::from(value)).wrapping_mul(GOLDEN_RATIO);
    mix(values.into_iter().fold(GOLDEN_RATIO, mix), 0)
}

fn identifier_role(file: &JavaFile, at: usize) -> Role {
    let previous = file.kind_before(at, 1);
    let name = file.written(at).as_bytes();
    let capitalised = name.first().is_some_and(u8::is_ascii_uppercase);
    let next = file.kind(at + 1);
    if capitalised
        && (name.iter().any(u8::is_ascii_lowercase) || matches!(next, Some(Kind::Identifier | Kind::OpenParen)))
    {
        Role::Type
    } else if next == Some(Kind::OpenParen) || previous == Some(Kind::ColonColon) {
        Role::Call
    } else if capitalised || (previous == Some(Kind::Dot) && file.kind_before(at, 2) != Some(Kind::This)) {
        Role::Member
    } else {
        Role::Variable
    }
}
