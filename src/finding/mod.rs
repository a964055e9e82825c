//! This module has the types that the rules return. Every output format is written from these types alone.

mod dropped;
mod excerpt;
mod place;
mod report;

pub use dropped::{DropLog, DropReason, Dropped, NotLeftOver};
pub use excerpt::{CloneKind, Difference, Excerpt};
pub use place::{Place, PlaceKind};
pub use report::{Coverage, Exclusion, Exemption, Inspection, JudgedPair, ListedMethod, Listing, Replayed, Report};
use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::xxh3_64_with_seed;

pub use crate::change::{Harmless, NotMissed};
use crate::lang::{Obstacle, Span};
pub use crate::model::Picture;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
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

    /// Returns true if the rule reports a likely mistake, and false if it reports duplication.
    pub fn is_bug(self) -> bool {
        match self {
            Self::MissedEdit | Self::MissedRename => true,
            Self::Clone | Self::CopiedFile => false,
        }
    }
}

#[derive(Clone, Debug)]
pub struct Finding {
    pub detail: Detail,
    /// This says how the location differs from the first match.
    pub kind: CloneKind,
    pub location: Place,
    /// This is the line to point at, and the change wrote it. It is the line of a new method's name, or of the first
    /// new statement.
    pub line: u32,
    /// There is always at least one match. They are sorted by age with older code first, then by how easy they are to
    /// call, and then by score.
    pub matches: Vec<Match>,
    pub labels: Labels,
    /// This counts the tokens that a fix would remove.
    pub duplicated_tokens: usize,
    pub renames: Vec<Rename>,
    /// This is the source of the location.
    pub copy: Excerpt,
    /// This is the source of the first match.
    pub original: Excerpt,
    /// This shows what the network saw of the location and the first match, if the scan was asked for pictures.
    pub picture: Option<Picture>,
}

/// The part of a finding that is particular to its rule.
#[derive(Clone, Debug)]
pub enum Detail {
    Clone(Advice),
    MissedEdit {
        /// This is the method's source before the edit.
        before: String,
    },
    MissedRename(Leftover),
    CopiedFile {
        /// This counts the methods of the old file that were copied.
        methods: usize,
        /// Together, these entries accept all the clones that the finding stands for.
        acceptances: Vec<Acceptance>,
    },
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Advice {
    /// The two methods do the same, and the original can be called from the copy.
    CallOriginal,
    /// The two methods do the same, but one must move or become visible before the other can call it.
    Share,
    /// The two methods may behave differently, for this reason.
    Extract(Obstacle),
    ExtractBlock,
    /// The block is the whole body of the original, which can be called from here.
    CallForBlock,
}

/// A name that a copy replaced everywhere but once.
#[derive(Clone, Debug)]
pub struct Leftover {
    pub name: String,
    pub expected: String,
    /// This counts the places where the copy has the expected name.
    pub renamed: usize,
    pub fixed_line: Option<String>,
}

#[derive(Clone, Debug)]
pub struct Match {
    pub place: Place,
    pub score: f32,
    /// This is true if the match arrived in the same change as the location, so that neither is the original.
    pub is_peer: bool,
    /// This is the block that `place` was copied to, if that is not the finding's location but another block of the
    /// same method. For example, `f` has one block from `A.a` on lines 3-9 and one from `B.b` on lines 20-30. The
    /// location is lines 3-9, so the match for `A.a` has `None` here, and the match for `B.b` has lines 20-30.
    pub copied_to: Option<Span>,
}

impl Match {
    pub fn original(place: Place, score: f32) -> Self {
        Self { place, score, is_peer: false, copied_to: None }
    }
}

/// A name or a literal that the copy spells differently.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Rename {
    pub original: String,
    pub copy: String,
    /// This is true if both are variables that their methods declare.
    pub is_local: bool,
}

/// The names that a finding gives to its location and its first match, so that a reader can tell them apart.
#[derive(Clone, Debug)]
pub struct Labels {
    pub copy: Label,
    pub original: Label,
}

#[derive(Clone, Debug)]
pub struct Label {
    pub name: String,
    /// This names the module or source set. It is set only if even the packages are the same.
    pub folder: Option<String>,
}

/// The names for one `[[accepted]]` entry.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Acceptance(pub Vec<String>);

impl Acceptance {
    pub fn new(copy: String, mut others: Vec<String>) -> Self {
        others.sort();
        let mut names = vec![copy];
        // An entry accepts all pairs of its names. It accepts a name paired with itself only if it lists it twice.
        for namesakes in others.chunk_by(|a, b| a == b) {
            names.extend(namesakes.iter().take(2).cloned());
        }
        Self(names)
    }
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

    /// Returns the finding's id. It depends only on the rule and on which method this is, so it survives edits and
    /// rebases.
    pub fn id(&self) -> String {
        self.id_at(&self.location)
    }

    /// Returns the ids that the finding would have if one of its peers were the location.
    pub fn peer_ids(&self) -> impl Iterator<Item = String> {
        self.matches.iter().filter(|other| other.is_peer).map(|other| self.id_at(&other.place))
    }

    fn id_at(&self, place: &Place) -> String {
        format!("{:016x}", xxh3_64_with_seed(self.rule().name().as_bytes(), place.identity()))
    }

    pub fn first_match(&self) -> &Match {
        &self.matches[0]
    }

    /// Returns the method's source before a missed edit.
    pub fn before(&self) -> Option<&str> {
        if let Detail::MissedEdit { before } = &self.detail { Some(before) } else { None }
    }

    /// Returns the corrected line, if replacing that line is the whole fix.
    pub fn fixed_line(&self) -> Option<&str> {
        if let Detail::MissedRename(leftover) = &self.detail { leftover.fixed_line.as_deref() } else { None }
    }

    /// Returns the entries that silence this finding. No entry silences a missed edit.
    pub fn acceptances(&self) -> Vec<Acceptance> {
        match &self.detail {
            Detail::MissedEdit { .. } => Vec::new(),
            Detail::CopiedFile { acceptances, .. } => acceptances.clone(),
            Detail::Clone(_) | Detail::MissedRename(_) => {
                let others = self.matches.iter().map(|other| other.place.qualified_name());
                vec![Acceptance::new(self.location.qualified_name(), others.collect())]
            }
        }
    }
}

/// Returns each finding's id, made unique, since two modules may hold the same qualified class.
///
/// If several findings share an id, the first by path keeps it, and the others hash their path into it.
pub fn unique_ids(findings: &[Finding]) -> Vec<String> {
    let mut first_paths = FxHashMap::default();
    for finding in findings {
        let first = first_paths.entry(finding.id()).or_insert(finding.location.path());
        *first = finding.location.path().min(first);
    }
    let unique_id = |finding: &Finding| match (finding.id(), finding.location.path()) {
        (id, path) if first_paths[&id] == path => id,
        (id, path) => format!("{:016x}", xxh3_64_with_seed(&[id.as_bytes(), path].concat(), 0)),
    };
    findings.iter().map(unique_id).collect()
}
