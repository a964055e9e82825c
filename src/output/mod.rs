//! Turns findings into text. Each format is a pure function, and does not know how they were found.

pub mod annotations;
mod diff;
pub mod gitlab;
pub mod html;
pub mod inspection;
pub mod json;
pub mod markdown;
pub mod sarif;
mod side_by_side;
pub mod summary;
pub mod table;
pub mod text;
pub mod wording;

use std::fmt::Display;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_encode};

/// Escapes text from the repository, so that neither a terminal nor a CI runner takes it for a command.
pub fn printable(text: impl Display) -> String {
    let text = escape_ci_commands(&visible(&text.to_string()));
    if text.trim_start().starts_with("::") { text.replacen("::", "\\::", 1) } else { text }
}

/// Escapes the characters that move the cursor, start a line or reorder what is shown.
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

/// Joins up to `max_shown` items, and says how many more there are.
fn listed(items: impl ExactSizeIterator<Item = String>, max_shown: usize, separator: &str) -> String {
    let total = items.len();
    let mut shown: Vec<String> = items.take(max_shown).collect();
    if total > max_shown {
        shown.push(format!("and {} more", total - max_shown));
    }
    shown.join(separator)
}

fn shortened(text: &str, max_characters: usize) -> String {
    match text.char_indices().nth(max_characters) {
        Some((cut, _)) => format!("{}…", &text[..cut]),
        None => text.to_owned(),
    }
}

/// GitHub's and Azure's runners obey `##[…]` and `##vso[…]` anywhere in a line, and TeamCity its own form.
fn escape_ci_commands(text: &str) -> String {
    let mut text = text.to_owned();
    for opener in ["[", "vso[", "teamcity["] {
        text = text.replace(&format!("##{opener}"), &format!("#\u{FF03}{opener}"));
    }
    text
}

/// Writes a count with its noun, as in "1 file" and "2 files".
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
