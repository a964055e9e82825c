//! A word is a token as it is compared: its kind, its role and a short hash of its spelling.

use std::hint::select_unpredictable;

use super::{ParsedFile, Role, TokenKind};

/// A word takes three bytes. Its hash may collide, so [`Spelling`](super::Spelling) decides what is the same.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Word {
    /// For a syntax word this is its [`TokenKind::id`]. For any other it holds `SPELLED`, the role and a bit for
    /// "long".
    tag: u8,
    spelling: u16,
}

/// This bit of the tag marks a name, a primitive type or a literal, whose spelling is kept.
const SPELLED: u8 = 0x80;

impl Word {
    /// Returns the word for a token, unless that is a matter of style.
    pub fn at(file: &ParsedFile, at: usize) -> Option<Self> {
        let token = file.tokens()[at];
        Some(match token.role? {
            Role::Syntax => Self::syntax(token.kind),
            role => Self::spelled(role, token.hash as u16 ^ u16::from(token.kind.id()), token.is_long),
        })
    }

    pub fn syntax(kind: TokenKind) -> Self {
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

    pub fn is(self, kind: TokenKind) -> bool {
        self.tag == kind.id()
    }

    pub fn is_long(self) -> bool {
        self.tag & SPELLED != 0 && self.tag & 1 != 0
    }

    /// Returns what no renaming changes: the word's kind, with one id for all literals.
    pub fn shape(self) -> u32 {
        let is_literal = self.has_role(Role::Text) | self.has_role(Role::Value);
        let spelled = select_unpredictable(is_literal, TokenKind::IntegerLiteral.id(), TokenKind::Identifier.id());
        u32::from(select_unpredictable(self.tag < SPELLED, self.tag, spelled))
    }

    /// Returns the shape, except that called names and type names keep their spelling.
    pub fn api(self) -> u32 {
        select_unpredictable(self.has_role(Role::Call) | self.has_role(Role::Type), self.exact(), self.shape())
    }

    /// Returns the exact word, except that a variable loses its name.
    pub fn anonymized(self) -> u32 {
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

/// Returns a hash of a run of words as `view` sees them. Examples of views are [`Word::shape`] and [`Word::api`].
pub fn hash_words(words: &[Word], view: impl Fn(Word) -> u32) -> u64 {
    hash_values(words.iter().map(|&word| view(word)))
}

/// Returns the hash of each run of `length` values.
pub fn hash_windows(values: &[u32], length: usize) -> impl Iterator<Item = u64> {
    values.windows(length).map(|window| hash_values(window.iter().copied()))
}

/// Returns a hash of a few numbers. The function is written out here because the index and the weights depend on its
/// values, which must not change with a library's version or the platform.
pub fn hash_values(values: impl IntoIterator<Item = u32>) -> u64 {
    const GOLDEN_RATIO: u64 = 0x9E37_79B9_7F4A_7C15;
    let mix = |hash: u64, value: u32| (hash.rotate_left(26) ^ u64::from(value)).wrapping_mul(GOLDEN_RATIO);
    mix(values.into_iter().fold(GOLDEN_RATIO, mix), 0)
}
