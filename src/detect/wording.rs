//! What a finding says, in every format.

use super::{Advice, CloneKind, Detail, Finding, Leftover};
use crate::site::Site;

/// How a format writes a method, and a name from the source.
pub trait Style {
    fn method(&self, site: &Site) -> String;
    fn code(&self, text: &str) -> String;
}

/// For terminals and JSON.
struct Quoted;

impl Style for Quoted {
    fn method(&self, site: &Site) -> String {
        self.code(&site.qualified_name())
    }

    fn code(&self, text: &str) -> String {
        format!("`{text}`")
    }
}

/// Says where each method is, but for the one given.
struct Located<'a>(Option<&'a Site>);

impl Style for Located<'_> {
    fn method(&self, site: &Site) -> String {
        match self.0 {
            Some(known) if known != site => format!("{} ({}:{})", site.qualified_name(), site.path, site.lines.start()),
            _ => site.qualified_name(),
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
        let (copy, original) = (style.method(&self.location), style.method(&first.site));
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
        let original = style.method(&self.first_match().site);
        match &self.detail {
            Detail::Clone(Advice::CallOriginal) => format!("call {original} instead"),
            Detail::Clone(Advice::Share) => "keep one of them, in a place that both callers can reach".to_owned(),
            Detail::Clone(Advice::Extract) => {
                "extract what they share into one method, and pass in what differs".to_owned()
            }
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

    pub fn how_to_ignore(&self) -> &'static str {
        match self.detail {
            Detail::CopiedFile { .. } => "put `// clonebot:ignore` on the class",
            _ => "put `// clonebot:ignore` on the method",
        }
    }

    /// None, too, where it would be too long to read.
    pub fn short_acceptance(&self) -> Option<String> {
        (self.matches.len() <= 12).then(|| self.acceptance())?.filter(|entry| entry.len() <= 2000)
    }
}

pub(super) fn acceptance_of<'a>(copy: &Site, others: impl IntoIterator<Item = &'a Site>) -> String {
    let mut others: Vec<String> = others.into_iter().map(Site::qualified_name).collect();
    others.sort();
    // An entry accepts all pairs of its names, and a name with itself if it stands twice.
    let others = others.chunk_by(|a, b| a == b).flat_map(|namesakes| namesakes.iter().take(2).cloned());
    let names: Vec<String> = std::iter::once(copy.qualified_name()).chain(others).collect();
    format!("[[accepted]]\nmethods = {}", toml::Value::from(names))
}
