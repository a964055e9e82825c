//! Recognises code that is repeated for each primitive type, because Java's generics cannot merge it.

use rustc_hash::FxHashMap;

use super::headers::parameter_types;
use crate::lang::{Method, ParsedFile, Token, TokenKind};

/// `Integer` stands before `Int`, so that the longer word is tried first.
const TYPE_WORDS: [&str; 10] =
    ["Boolean", "Byte", "Character", "Char", "Double", "Float", "Integer", "Int", "Long", "Short"];

/// No more families are remembered for one name in one class, which keeps the search linear.
const MAX_FAMILIES: usize = 8;

/// Returns a bit for each primitive type among the tokens.
pub(super) fn bits(tokens: &[Token]) -> u8 {
    use TokenKind::*;
    const PRIMITIVES: [TokenKind; 8] = [Boolean, Byte, Char, Double, Float, Int, Long, Short];
    let mut bits = 0;
    for token in tokens.iter().filter(|token| token.kind.is_primitive()) {
        if let Some(bit) = PRIMITIVES.iter().position(|&kind| kind == token.kind) {
            bits |= 1 << bit;
        }
    }
    bits
}

/// Returns `name` with a `*` for each primitive type in it. `IntList` and `LongList` then agree, and so do `readInt`
/// and `readLong`, while `Interval` stays as it is.
pub(super) fn without_types(name: &str) -> String {
    let mut rest = name;
    let mut masked = String::with_capacity(name.len());
    while let Some(first) = rest.chars().next() {
        match after_type_word(rest) {
            Some(after) => {
                masked.push('*');
                rest = after;
            }
            None => {
                masked.push(first);
                rest = &rest[first.len_utf8()..];
            }
        }
    }
    masked
}

/// Returns the rest of `name`, if it begins with a whole type word such as `Int` or `Ints`.
fn after_type_word(name: &str) -> Option<&str> {
    for word in TYPE_WORDS {
        let Some(after) = name.strip_prefix(word) else { continue };
        let after = after.strip_prefix('s').unwrap_or(after);
        if !after.starts_with(char::is_lowercase) {
            return Some(after);
        }
    }
    None
}

/// This finds the methods of a file that repeat an earlier one of their class for another type. The first of a family
/// is still compared, so a copy of any of them elsewhere is found.
#[derive(Default)]
pub(super) struct Families<'a> {
    /// This holds the first method of each family, by its class and its name without types.
    firsts: FxHashMap<(Option<usize>, String), Vec<&'a Method>>,
}

impl<'a> Families<'a> {
    pub fn repeats_earlier(&mut self, file: &ParsedFile, method: &'a Method) -> bool {
        let firsts = self.firsts.entry((method.class, without_types(file.written(method.name)))).or_default();
        let repeats = firsts
            .iter()
            .any(|first| have_like_bodies(file, first, method) && differ_in_a_primitive(file, first, method));
        if !repeats && firsts.len() < MAX_FAMILIES {
            firsts.push(method);
        }
        repeats
    }
}

/// Returns true if, in the result or some parameter, one method has a primitive where the other has another primitive,
/// an `Object` or a type variable.
fn differ_in_a_primitive(file: &ParsedFile, a: &Method, b: &Method) -> bool {
    let types = |method: &Method| {
        let result =
            (method.declaration.after_modifiers..method.name).rfind(|&at| !matches!(file.written(at), "[" | "]"));
        let parameters = parameter_types(file, method);
        let firsts = parameters
            .split(|&at| file.kind(at) == Some(TokenKind::Comma))
            .filter_map(|tokens| tokens.first().copied());
        result.into_iter().chain(firsts).collect::<Vec<_>>()
    };
    let is_primitive = |at: usize| file.tokens()[at].kind.is_primitive();
    let is_any = |at: usize| file.written(at) == "Object" || matches!(file.written(at).as_bytes(), [b'A'..=b'Z']);
    let stands_for = |a: usize, b: usize| is_primitive(a) && (is_primitive(b) || is_any(b));
    let (a, b) = (types(a), types(b));
    a.len() == b.len()
        && a.into_iter().zip(b).any(|(a, b)| file.kind(a) != file.kind(b) && (stands_for(a, b) || stands_for(b, a)))
}

/// Returns true if four in five of the two bodies' tokens agree in kind, in any order.
fn have_like_bodies(file: &ParsedFile, a: &Method, b: &Method) -> bool {
    let [a, b] = [a, b].map(|method| &file.tokens()[method.open_brace..method.tokens.end]);
    if a.len().max(b.len()) > 2 * a.len().min(b.len()) {
        return false;
    }
    let mut surplus = [0isize; 1 << u8::BITS];
    for (body, step) in [(a, 1), (b, -1)] {
        for token in body {
            let kind = if token.kind.is_primitive() { TokenKind::Identifier } else { token.kind };
            surplus[usize::from(kind.id())] += step;
        }
    }
    5 * surplus.iter().map(|count| count.unsigned_abs()).sum::<usize>() <= a.len() + b.len()
}
