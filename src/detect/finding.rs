//! What is reported. Every output format is a function of these types alone.

use std::ops::Range;

use bstr::BString;
use rustc_hash::FxHashMap;
use serde::Serialize;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::{Difference, Rename};
use crate::index::Site;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rule {
    Clone,
}

impl Rule {
    pub fn name(self) -> &'static str {
        match self {
            Self::Clone => "clone",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum CloneKind {
    /// The same tokens, apart from modifiers and annotations.
    Exact,
    /// The same statements, with other names, types or literals.
    Renamed,
    Edited,
}

#[derive(Clone, Debug)]
pub struct Finding {
    pub rule: Rule,
    /// How the location differs from the first match.
    pub kind: CloneKind,
    pub location: Site,
    /// The line to point at, which the change wrote: that of a new method's name, or of the first new statement.
    pub line: u32,
    /// Never empty. What was there before comes first, then what is easiest to call, then the best score.
    pub matches: Vec<Match>,
    /// What a fix would remove.
    pub duplicated_tokens: usize,
    /// From the first match's spelling to the location's.
    pub renames: Vec<Rename>,
    pub copy: Excerpt,
    /// Of the first match.
    pub original: Excerpt,
    pub advice: Advice,
}

#[derive(Clone, Debug)]
pub struct Match {
    pub site: Site,
    pub score: f32,
    /// Whether it arrived together with the location, so that neither is the original.
    pub is_peer: bool,
}

/// The source of a method, from its indentation on. Spans are bytes of `text`.
#[derive(Clone, Debug)]
pub struct Excerpt {
    pub text: String,
    pub name: Range<usize>,
    /// The statements that the other side lacks or has otherwise.
    pub differences: Vec<(Range<usize>, Difference)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Advice {
    /// The two do the same, and the original can be called from the copy.
    CallOriginal,
    /// The two do the same, but one must move or open up first.
    Share,
    /// They differ in values or statements.
    Extract,
}

impl Finding {
    /// Depends only on the rule and on which method this is, so it outlives edits and rebases.
    pub fn id(&self) -> String {
        self.id_at(&self.location)
    }

    /// The ids that it would have if a copy that arrived with the location led it.
    pub fn peer_ids(&self) -> impl Iterator<Item = String> {
        self.matches.iter().filter(|other| other.is_peer).map(|other| self.id_at(&other.site))
    }

    fn id_at(&self, site: &Site) -> String {
        format!("{:016x}", xxh3_64_with_seed(self.rule.name().as_bytes(), site.identity))
    }

    pub fn first_match(&self) -> &Match {
        &self.matches[0]
    }

    pub fn message(&self) -> String {
        self.sentence(quoted)
    }

    /// For a format that has one line to say where the original is and what to do.
    pub fn plain_message(&self) -> String {
        let located = |site: &Site| format!("{} ({}:{})", site.qualified_name(), site.path, site.lines.start());
        let sentence = self.sentence(|site| if *site == self.location { site.qualified_name() } else { located(site) });
        format!("{sentence}: {}.", self.remedy_naming(Site::qualified_name))
    }

    /// The message, with each method as `name` writes it.
    pub fn sentence(&self, name: impl Fn(&Site) -> String) -> String {
        let (copy, original) = (name(&self.location), name(&self.first_match().site));
        let (article, kind) = match self.kind {
            CloneKind::Exact => ("an", "exact"),
            CloneKind::Renamed => ("a", "renamed"),
            CloneKind::Edited => ("an", "edited"),
        };
        let others = match self.matches.len() - 1 {
            0 => String::new(),
            1 => ", with 1 more copy".to_owned(),
            more => format!(", with {more} more copies"),
        };
        if self.first_match().is_peer {
            format!("{copy} and {original} are {kind} copies of each other{others}")
        } else {
            format!("{copy} is {article} {kind} copy of {original}{others}")
        }
    }

    /// The entry for `clonebot.toml` that says "on purpose" to this finding.
    pub fn acceptance(&self) -> String {
        let mut others: Vec<String> = self.matches.iter().map(|other| other.site.qualified_name()).collect();
        others.sort();
        // An entry accepts all pairs of its names, and a name with itself if it stands twice.
        let others = others.chunk_by(|a, b| a == b).flat_map(|namesakes| namesakes.iter().take(2).cloned());
        let names: Vec<String> = std::iter::once(self.location.qualified_name()).chain(others).collect();
        format!("[[accepted]]\nmethods = {}", toml::Value::from(names))
    }

    /// None where it would be too long to read.
    pub fn short_acceptance(&self) -> Option<String> {
        (self.matches.len() <= 12).then(|| self.acceptance()).filter(|entry| entry.len() <= 2000)
    }

    pub fn remedy(&self) -> String {
        self.remedy_naming(quoted)
    }

    pub fn remedy_naming(&self, name: impl Fn(&Site) -> String) -> String {
        let original = name(&self.first_match().site);
        match self.advice {
            Advice::CallOriginal => format!("call {original} instead"),
            Advice::Share => "keep one of them, in a place that both callers can reach".to_owned(),
            Advice::Extract => "extract what they share into one method, and pass in what differs".to_owned(),
        }
    }
}

fn quoted(site: &Site) -> String {
    format!("`{}`", site.qualified_name())
}

/// For each finding, its id, made unique: two modules may hold the same qualified class. Of those
/// that share an id, all but the first by path have their path hashed in.
pub fn keys(findings: &[Finding]) -> Vec<String> {
    let mut first_paths: FxHashMap<String, &BString> = FxHashMap::default();
    for finding in findings {
        let first = first_paths.entry(finding.id()).or_insert(&finding.location.path);
        *first = (*first).min(&finding.location.path);
    }
    let key = |finding: &Finding| match (finding.id(), &finding.location.path) {
        (id, path) if first_paths[&id] == path => id,
        (id, path) => format!("{:016x}", xxh3_64_with_seed(&[id.as_bytes(), path].concat(), 0)),
    };
    findings.iter().map(key).collect()
}
