//! What a finding says, in every format.

use super::{Advice, CloneKind, Detail, Finding, Label, Leftover};
use crate::site::Site;
use crate::syntax::Obstacle;

/// How a format writes a method, and a name from the source.
pub trait Style {
    fn method(&self, site: &Site, name: &str) -> String;
    fn code(&self, text: &str) -> String;
}

/// For terminals and JSON.
struct Quoted;

impl Style for Quoted {
    fn method(&self, _: &Site, name: &str) -> String {
        self.code(name)
    }

    fn code(&self, text: &str) -> String {
        format!("`{text}`")
    }
}

/// Says where each method is, but for the one given.
struct Located<'a>(Option<&'a Site>);

impl Style for Located<'_> {
    fn method(&self, site: &Site, name: &str) -> String {
        match self.0 {
            Some(known) if known != site => format!("{name} ({}:{})", site.path, site.lines.start()),
            _ => name.to_owned(),
        }
    }

    fn code(&self, text: &str) -> String {
        text.to_owned()
    }
}

impl Finding {
    pub fn message(&self) -> String {
        self.sentence(&Quoted)
    }

    /// For a format that has one line to say where the original is and what to do.
    pub fn plain_message(&self) -> String {
        format!("{}: {}.", self.sentence(&Located(Some(&self.location))), self.remedy_in(&Located(None)))
    }

    /// It holds no line number, so a comment stays right while lines move.
    pub fn sentence(&self, style: &impl Style) -> String {
        let first = self.first_match();
        let (copy, original) =
            (named(&self.location, &self.labels[0], style), named(&first.site, &self.labels[1], style));
        let others = match self.matches.len() - 1 {
            0 => String::new(),
            1 => ", with 1 more copy".to_owned(),
            more => format!(", with {more} more copies"),
        };
        let is_repeat = (&first.site.path, first.site.identity) == (&self.location.path, self.location.identity);
        let (kind, article) = (self.kind.name(), if self.kind == CloneKind::Renamed { "a" } else { "an" });
        match (&self.detail, self.kind) {
            (Detail::MissedEdit { .. }, _) => {
                format!("{copy} was changed, and its copy {original} still has the old code{others}")
            }
            (Detail::MissedRename(Leftover { name, expected, renamed, .. }), _) => {
                let (name, expected) = (style.code(name), style.code(expected));
                format!(
                    "{copy} still has {name} here, and {expected} in the {renamed} other places where {original} has it"
                )
            }
            (Detail::CopiedFile { methods, .. }, _) => {
                format!(
                    "the new file {copy} is {article} {kind} copy of {original}, and has {methods} of its methods{others}"
                )
            }
            (_, CloneKind::Partial) if is_repeat => format!("{copy} has one block twice{others}"),
            (_, CloneKind::Partial) if first.is_peer => format!("{copy} and {original} have a block in common{others}"),
            (_, CloneKind::Partial) => format!("{copy} has a block copied from {original}{others}"),
            _ if first.is_peer => format!("{copy} and {original} are {kind} copies of each other{others}"),
            _ => format!("{copy} is {article} {kind} copy of {original}{others}"),
        }
    }

    pub fn remedy(&self) -> String {
        self.remedy_in(&Quoted)
    }

    pub fn remedy_in(&self, style: &impl Style) -> String {
        let original = named(&self.first_match().site, &self.labels[1], style);
        match &self.detail {
            Detail::Clone(Advice::CallOriginal) => format!("call {original} instead"),
            Detail::Clone(Advice::Share) => "keep one of them, in a place that both callers can reach".to_owned(),
            Detail::Clone(Advice::Extract(obstacle)) => extraction(obstacle, style),
            Detail::Clone(Advice::ExtractBlock) => {
                "move the block into a method, and call that from both places".to_owned()
            }
            Detail::Clone(Advice::CallForBlock) => format!("the block is all of {original}, so call that if it fits"),
            Detail::CopiedFile { .. } => format!("use or extend {original}, or move what they share into one class"),
            Detail::MissedEdit { .. } => format!("make the same edit in {original}, or let both call one method"),
            Detail::MissedRename(Leftover { expected, .. }) => format!("change it to {}", style.code(expected)),
        }
    }

    /// The entry for `clonebot.toml` that says "on purpose" to this finding; none where it would not.
    pub fn acceptance(&self) -> Option<String> {
        match &self.detail {
            Detail::MissedEdit { .. } => None,
            Detail::CopiedFile { acceptance, .. } => Some(acceptance.clone()),
            _ => Some(acceptance_of(&self.location, self.matches.iter().map(|other| &other.site))),
        }
    }

    /// Returns `None` for a missed edit, which is reported for one change only and needs no lasting mark.
    pub fn how_to_ignore(&self) -> Option<&'static str> {
        // With the first of several copies marked, the next would be reported in its place.
        let has_further_copies = self.matches.len() > 1 && self.matches.iter().any(|other| other.is_peer);
        match self.detail {
            Detail::MissedEdit { .. } => None,
            Detail::CopiedFile { .. } if has_further_copies => Some("put `// clonebot:ignore` on each copied class"),
            Detail::CopiedFile { .. } => Some("put `// clonebot:ignore` on the class"),
            _ if has_further_copies => Some("put `// clonebot:ignore` on each copy"),
            _ => Some("put `// clonebot:ignore` on the method"),
        }
    }

    /// None, too, where it would be too long to read.
    pub fn short_acceptance(&self) -> Option<String> {
        (self.matches.len() <= 12).then(|| self.acceptance())?.filter(|entry| entry.len() <= 2000)
    }
}

fn named(site: &Site, Label { name, folder }: &Label, style: &impl Style) -> String {
    match folder {
        Some(folder) => format!("{} in {}", style.method(site, name), style.code(folder)),
        None => style.method(site, name),
    }
}

fn extraction(obstacle: &Obstacle, style: &impl Style) -> String {
    let care = match obstacle {
        Obstacle::Code => "and pass in what differs".to_owned(),
        Obstacle::Exceptions => "and mind that they declare different exceptions".to_owned(),
        Obstacle::Modifiers => "and keep the locks and annotations on the methods that call it".to_owned(),
        Obstacle::Name(name) => format!("and mind that {} may not mean the same in both classes", style.code(name)),
        Obstacle::Overridable => "and make that private, since a subclass could override either copy".to_owned(),
        Obstacle::Encoding => "after checking their strings, which could not be decoded".to_owned(),
    };
    format!("extract what they share into one method, {care}")
}

pub(super) fn acceptance_of<'a>(copy: &Site, others: impl IntoIterator<Item = &'a Site>) -> String {
    let mut others: Vec<String> = others.into_iter().map(Site::qualified_name).collect();
    others.sort();
    // An entry accepts all pairs of its names, and a name with itself if it stands twice.
    let others = others.chunk_by(|a, b| a == b).flat_map(|namesakes| namesakes.iter().take(2).cloned());
    let names: Vec<String> = std::iter::once(copy.qualified_name()).chain(others).collect();
    let mut entry = "[[accepted]]\nmethods = ".to_owned();
    for character in toml::Value::from(names).to_string().chars() {
        // A terminal gets escapes for these, and only TOML's own would survive pasting.
        if character.is_control() || matches!(character, '\u{2028}'..='\u{202E}' | '\u{2066}'..='\u{2069}') {
            entry += &format!("\\u{:04X}", u32::from(character));
        } else {
            entry.push(character);
        }
    }
    entry
}
