//! What the rules return. Every output format is a function of these types alone.

mod dropped;
mod excerpt;
mod place;
mod report;

pub use dropped::{DropLog, DropReason, Dropped, NotLeftOver};
pub use excerpt::{CloneKind, Difference, Excerpt};
pub use place::{Place, Subject};
pub use report::{Coverage, Exclusion, Exemption, Inspection, JudgedPair, ListedMethod, Listing, Replayed, Report};
use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::xxh3_64_with_seed;

pub use crate::change::{Harmless, NotMissed};
use crate::lang::{Obstacle, Span};
pub use crate::model::Picture;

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

    /// Whether it reports a likely mistake, and not duplication.
    pub fn is_bug(self) -> bool {
        matches!(self, Self::MissedEdit | Self::MissedRename)
    }
}

#[derive(Clone, Debug)]
pub struct Finding {
    pub detail: Detail,
    /// How the location differs from the first match.
    pub kind: CloneKind,
    pub location: Place,
    /// The line to point at, which the change wrote: that of a new method's name, or of the first new statement.
    pub line: u32,
    /// There is always at least one. Older code comes first, then what is easiest to call, then the best score.
    pub matches: Vec<Match>,
    pub labels: Labels,
    /// The number of tokens that a fix would remove.
    pub duplicated_tokens: usize,
    pub renames: Vec<Rename>,
    /// The source of the location.
    pub copy: Excerpt,
    /// The source of the first match.
    pub original: Excerpt,
    /// What the network saw of those two, if the scan was asked for that.
    pub picture: Option<Picture>,
}

/// What only one rule has to say.
#[derive(Clone, Debug)]
pub enum Detail {
    Clone(Advice),
    MissedEdit {
        /// The method's source before the edit.
        before: String,
    },
    MissedRename(Leftover),
    CopiedFile {
        /// How many of the old file's methods were copied.
        methods: usize,
        /// Together these accept all the clones that the finding stands for.
        acceptances: Vec<Acceptance>,
    },
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Advice {
    /// The two do the same, and the original can be called from the copy.
    CallOriginal,
    /// The two do the same, but one must move or become visible first.
    Share,
    /// They may behave differently, for this reason.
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
    /// In how many places the copy has the expected name.
    pub renamed: usize,
    pub fixed_line: Option<String>,
}

#[derive(Clone, Debug)]
pub struct Match {
    pub place: Place,
    pub score: f32,
    /// Whether it arrived together with the location, so that neither is the original.
    pub is_peer: bool,
    /// This is set where the copy is another block of the method than the location.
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
    /// Whether both are variables that their methods declare.
    pub is_local: bool,
}

/// What a finding calls its location and its first match, so that a reader can tell them apart.
#[derive(Clone, Debug)]
pub struct Labels {
    pub copy: Label,
    pub original: Label,
}

#[derive(Clone, Debug)]
pub struct Label {
    pub name: String,
    /// The module or source set, where even the package is the same.
    pub folder: Option<String>,
}

/// The names for one `[[accepted]]` entry.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Acceptance(pub Vec<String>);

impl Acceptance {
    pub fn new(copy: String, mut others: Vec<String>) -> Self {
        others.sort();
        let mut names = vec![copy];
        // An entry accepts all pairs of its names, and a name with itself if it stands twice.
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

    /// The id depends only on the rule and on which method this is, so it outlives edits and rebases.
    pub fn id(&self) -> String {
        self.id_at(&self.location)
    }

    /// Returns the ids that it would have if a copy that arrived with the location led it.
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

    /// Returns what the line should be, where that is all there is to do.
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
/// Of the findings that share an id, all but the first by path have their path hashed in.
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
