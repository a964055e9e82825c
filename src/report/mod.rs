//! Findings → text. Each format is a pure function, and knows nothing of how they were found.

pub mod json;
pub mod summary;
pub mod text;
pub mod training;

use std::fmt::Display;

/// Text from the repository, made safe for a terminal or a log: it can neither move the cursor,
/// start a line, reorder what is shown, nor pass for a command to a CI runner.
pub fn printable(text: impl Display) -> String {
    let mut printable = String::new();
    for character in text.to_string().chars() {
        if character.is_control() || matches!(character, '\u{202A}'..='\u{202E}' | '\u{2066}'..='\u{2069}') {
            printable.extend(character.escape_default());
        } else {
            printable.push(character);
        }
    }
    defuse(&printable)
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
