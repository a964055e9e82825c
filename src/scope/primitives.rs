//! Code that is repeated for each primitive type, because Java's generics cannot merge it.

use rustc_hash::FxHashMap;

use crate::syntax::{JavaFile, Kind, Method};

/// `Integer` before `Int`, so that the longer goes first.
const TYPE_WORDS: [&str; 10] =
    ["Boolean", "Byte", "Character", "Char", "Double", "Float", "Integer", "Int", "Long", "Short"];

/// Of one name in one class, no more are remembered, which keeps the search linear.
const MOST_FAMILIES: usize = 8;

/// `IntList` and `LongList` give the same, and so do `readInt` and `readLong`; `Interval` stays.
pub(super) fn without_types(name: &str) -> String {
    let mut rest = name;
    let mut masked = String::with_capacity(name.len());
    while let Some(first) = rest.chars().next() {
        let after_type = TYPE_WORDS.iter().filter_map(|word| rest.strip_prefix(word));
        match after_type
            .map(|after| after.strip_prefix('s').unwrap_or(after))
            .find(|after| !after.starts_with(char::is_lowercase))
        {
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

/// Finds the methods of a file that repeat an earlier one of their class for another type.
/// The first of a family is still compared, so a copy of any of them elsewhere is found.
#[derive(Default)]
pub(super) struct Families<'a> {
    /// By class and by name without types.
    firsts: FxHashMap<(Option<usize>, String), Vec<&'a Method>>,
}

impl<'a> Families<'a> {
    pub fn repeats_earlier(&mut self, file: &JavaFile, method: &'a Method) -> bool {
        let firsts = self.firsts.entry((method.owner, without_types(file.written(method.name)))).or_default();
        let repeats = firsts
            .iter()
            .any(|first| have_like_bodies(file, first, method) && differ_in_a_primitive(file, first, method));
        if !repeats && firsts.len() < MOST_FAMILIES {
            firsts.push(method);
        }
        repeats
    }
}

/// Whether, in the result or some parameter, one has a primitive where the other has another, an
/// `Object` or a type variable.
fn differ_in_a_primitive(file: &JavaFile, a: &Method, b: &Method) -> bool {
    let types = |method: &Method| {
        let result = (file.after_modifiers(method)..method.name).rfind(|&at| !matches!(file.written(at), "[" | "]"));
        let parameters = file.parameter_types(method);
        let firsts =
            parameters.split(|&at| file.kind(at) == Some(Kind::Comma)).filter_map(|tokens| tokens.first().copied());
        result.into_iter().chain(firsts).collect::<Vec<_>>()
    };
    let is_primitive = |at: usize| file.tokens()[at].kind.is_primitive();
    let is_any = |at: usize| file.written(at) == "Object" || matches!(file.written(at).as_bytes(), [b'A'..=b'Z']);
    let stands_for = |a: usize, b: usize| is_primitive(a) && (is_primitive(b) || is_any(b));
    let (a, b) = (types(a), types(b));
    a.len() == b.len()
        && a.into_iter().zip(b).any(|(a, b)| file.kind(a) != file.kind(b) && (stands_for(a, b) || stands_for(b, a)))
}

/// Whether four in five of their tokens agree in kind, in any order.
fn have_like_bodies(file: &JavaFile, a: &Method, b: &Method) -> bool {
    let [a, b] = [a, b].map(|method| &file.tokens()[method.open_brace..method.tokens.end]);
    if a.len().max(b.len()) > 2 * a.len().min(b.len()) {
        return false;
    }
    let mut surplus = [0isize; 1 << u8::BITS];
    for (body, step) in [(a, 1), (b, -1)] {
        for token in body {
            let kind = if token.kind.is_primitive() { Kind::Identifier } else { token.kind };
            surplus[usize::from(kind.id())] += step;
        }
    }
    5 * surplus.iter().map(|count| count.unsigned_abs()).sum::<usize>() <= a.len() + b.len()
}
