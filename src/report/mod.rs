//! Findings → text. Each format is a pure function, and knows nothing of how they were found.

pub mod annotations;
mod diff;
pub mod gitlab;
pub mod html;
pub mod inspection;
pub mod json;
pub mod markdown;
pub mod paper;
pub mod plot;
pub mod reuse;
pub mod sarif;
mod side_by_side;
pub mod summary;
mod table;
pub mod text;
pub mod training;

use std::fmt::Display;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_encode};

/// Text from the repository, made safe for a terminal or a log: visible, and no command to a CI runner.
pub fn printable(text: impl Display) -> String {
    let text = defuse(&visible(&text.to_string()));
    if text.trim_start().starts_with("::") { text.replacen("::", "\\::", 1) } else { text }
}

/// With escapes for the characters that move the cursor, start a line or reorder what is shown.
pub fn visible(text: &str) -> String {
    let mut visible = String::with_capacity(text.len());
    for character in text.chars() {
        if is_unprintable(character) {
            visible.extend(character.escape_default());
        } else {
            visible.push(character);
        }
    }
    visible
}

fn is_unprintable(character: char) -> bool {
    character.is_control() || matches!(character, '\u{2028}'..='\u{202E}' | '\u{2066}'..='\u{2069}')
}

pub fn url_path(path: &[u8]) -> String {
    const ESCAPED: AsciiSet = NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_');
    percent_encode(path, &ESCAPED).to_string()
}

fn listed(items: impl ExactSizeIterator<Item = String>, shown: usize, separator: &str) -> String {
    let more = items.len().checked_sub(shown).filter(|&more| more > 0).map(|more| format!("and {more} more"));
    items.take(shown).chain(more).collect::<Vec<_>>().join(separator)
}

fn shortened(text: &str, characters: usize) -> String {
    text.char_indices().nth(characters).map_or_else(|| text.to_owned(), |(cut, _)| format!("{}…", &text[..cut]))
}

/// GitHub's and Azure's runners obey `##[…]` and `##vso[…]` anywhere in a line, and TeamCity its own form.
fn defuse(text: &str) -> String {
    ["[", "vso[", "teamcity["]
        .iter()
        .fold(text.to_owned(), |text, opener| text.replace(&format!("##{opener}"), &format!("#\u{FF03}{opener}")))
}

/// "1 file", "2 files".
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
