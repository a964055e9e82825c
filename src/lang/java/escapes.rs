//! Java replaces `\uXXXX` before it lexes, even in comments and keywords (JLS §3.3).

use std::borrow::Cow;

/// This holds a text with its Unicode escapes replaced, and maps its offsets back to the written text.
pub(super) struct Unescaped<'a> {
    text: Cow<'a, str>,
    /// Each pair tells where a replaced escape ends: first in the new text, and then in the written one.
    escape_ends: Vec<(usize, usize)>,
}

impl<'a> Unescaped<'a> {
    pub fn new(written: &'a str) -> Self {
        let mut text = String::new();
        let mut escape_ends = Vec::new();
        let mut copied = 0;
        let mut next_eligible = 0;
        for backslash in memchr::memchr_iter(b'\\', written.as_bytes()) {
            if backslash < next_eligible {
                continue;
            }
            // The second backslash of `\\u0041` opens no escape.
            next_eligible = backslash + 2;
            if let Some((character, length)) = leading_character(&written[backslash..]) {
                text.push_str(&written[copied..backslash]);
                text.push(character);
                copied = backslash + length;
                next_eligible = copied;
                escape_ends.push((text.len(), copied));
            }
        }
        let text = if escape_ends.is_empty() { Cow::Borrowed(written) } else { Cow::Owned(text + &written[copied..]) };
        Self { text, escape_ends }
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn into_text(self) -> Cow<'a, str> {
        self.text
    }

    pub fn written_offset(&self, offset: usize) -> usize {
        let passed = self.escape_ends.partition_point(|&(end, _)| end <= offset);
        match self.escape_ends[..passed].last() {
            Some((end, written_end)) => written_end + (offset - end),
            None => offset,
        }
    }
}

/// Returns the character that a leading escape or surrogate pair spells, and its written length. Half a pair is not a
/// character, and stays as it was written.
fn leading_character(text: &str) -> Option<(char, usize)> {
    let (unit, length) = leading_unit(text)?;
    if let Some(character) = char::from_u32(unit.into()) {
        return Some((character, length));
    }
    let (low, low_length) = leading_unit(&text[length..])?;
    let character = char::decode_utf16([unit, low]).next()?.ok()?;
    Some((character, length + low_length))
}

/// Returns the UTF-16 code unit that a leading escape spells, and its written length.
fn leading_unit(text: &str) -> Option<(u16, usize)> {
    let rest = text.strip_prefix("\\u")?.trim_start_matches('u');
    let digits = rest.get(..4).filter(|digits| !digits.starts_with('+'))?;
    let unit = u16::from_str_radix(digits, 16).ok()?;
    Some((unit, text.len() - rest.len() + digits.len()))
}
