//! What is reported. Every output format is a function of these types alone.

use bstr::BString;
use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::{Label, Rename};
use crate::excerpt::{CloneKind, Excerpt};
use crate::model::Picture;
use crate::site::Site;
use crate::syntax::Obstacle;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Rule {
    Clone,
    MissedEdit,
    MissedRename,
    CopiedFile,
}

impl Rule {
    pub const ALL: [Self; 4] = [Self::Clone, Self::CopiedFile, Self::MissedEdit, Self::MissedRename];

    pub fn name(self) -> &'static str {
        match self {
            Self::Clone => "clone",
            Self::MissedEdit => "missed-edit",
            Self::MissedRename => "missed-rename",
            Self::CopiedFile => "copied-file",
        }
    }

    /// Whether it tells of a likely mistake, and not of duplication.
    pub fn is_bug(self) -> bool {
        matches!(self, Self::MissedEdit | Self::MissedRename)
    }
}

#[derive(Clone, Debug)]
pub struct Finding {
    pub detail: Detail,
    /// How the location differs from the first match.
    pub kind: CloneKind,
    pub location: Site,
    /// The line to point at, which the change wrote: that of a new method's name, or of the first new statement.
    pub line: u32,
    /// Never empty. What was there before comes first, then what is easiest to call, then the best score.
    pub matches: Vec<Match>,
    /// Of the location and of the first match.
    pub labels: [Label; 2],
    /// What a fix would remove.
    pub duplicated_tokens: usize,
    /// From the first match's spelling to the location's.
    pub renames: Vec<Rename>,
    pub copy: Excerpt,
    /// Of the first match.
    pub original: Excerpt,
    /// What the network saw.
    pub picture: Picture,
}

/// What only one rule has to say.
#[derive(Clone, Debug)]
pub enum Detail {
    Clone(Advice),
    /// With the method's source before the edit.
    MissedEdit {
        before: String,
    },
    MissedRename(Leftover),
    /// With how many methods are clones, and the entries that accept them.
    CopiedFile {
        methods: usize,
        acceptance: String,
    },
}

#[derive(Clone, Debug)]
pub struct Leftover {
    pub name: String,
    pub expected: String,
    /// In how many places the copy has the expected name.
    pub renamed: usize,
    pub fixed_line: Option<String>,
}

#[derive(Clone, Debug)]
pub struct Match {
    pub site: Site,
    pub score: f32,
    /// Whether it arrived together with the location, so that neither is the original.
    pub is_peer: bool,
    /// The copy, where it is another block of the method than the location.
    pub copied_to: Option<Site>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Advice {
    /// The two do the same, and the original can be called from the copy.
    CallOriginal,
    /// The two do the same, but one must move or open up first.
    Share,
    /// They may behave differently, for this reason.
    Extract(Obstacle),
    ExtractBlock,
    /// The block is the whole body of the original, which can be called from here.
    CallForBlock,
}

impl Finding {
    pub fn rule(&self) -> Rule {
        match self.detail {
            Detail::Clone(_) => Rule::Clone,
            Detail::MissedEdit { .. } => Rule::MissedEdit,
            Detail::MissedRename(_) => Rule::MissedRename,
            Detail::CopiedFile { .. } => Rule::CopiedFile,
        }
    }

    /// Depends only on the rule and on which method this is, so it outlives edits and rebases.
    pub fn id(&self) -> String {
        self.id_at(&self.location)
    }

    /// The ids that it would have if a copy that arrived with the location led it.
    pub fn peer_ids(&self) -> impl Iterator<Item = String> {
        self.matches.iter().filter(|other| other.is_peer).map(|other| self.id_at(&other.site))
    }

    fn id_at(&self, site: &Site) -> String {
        format!("{:016x}", xxh3_64_with_seed(self.rule().name().as_bytes(), site.identity))
    }

    /// The method's source before a missed edit.
    pub fn before(&self) -> Option<&str> {
        if let Detail::MissedEdit { before } = &self.detail { Some(before) } else { None }
    }

    /// What the line should be, where that is all there is to do.
    pub fn fixed_line(&self) -> Option<&str> {
        if let Detail::MissedRename(leftover) = &self.detail { leftover.fixed_line.as_deref() } else { None }
    }

    pub fn first_match(&self) -> &Match {
        &self.matches[0]
    }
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
