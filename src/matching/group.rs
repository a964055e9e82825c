//! A method or block together with its copies, of which one finding is made.

use std::sync::Arc;

use anyhow::Result;
use bstr::ByteSlice;
use rustc_hash::FxHashMap;

use crate::finding::{Place, PlaceKind};
use crate::lang::{Fragment, ParsedFile, Span, Visibility};
use crate::model::Sketch;
use crate::site::MethodSite;
use crate::source::{RepositoryId, SourceFile};
use crate::support::IntervalSet;

pub struct Group {
    /// The code that the finding is about.
    pub leader: Occurrence,
    /// There is always at least one, and the best original comes first.
    pub matches: Vec<GroupMatch>,
}

pub struct GroupMatch {
    pub code: Occurrence,
    pub score: f32,
    /// Whether it arrived together with the leader, so that neither is the original.
    pub is_peer: bool,
    /// The leader's method may hold several pasted blocks. If this match is the original of another of them than
    /// the leader, this is that other block.
    pub copied_to: Option<Box<Occurrence>>,
}

/// A method, or one block of it, where it stands in the head.
#[derive(Clone)]
pub struct Occurrence {
    pub method: MethodSite,
    pub block: Option<Span>,
    pub sketch: Arc<Sketch>,
}

impl Occurrence {
    pub fn file(&self) -> &SourceFile {
        &self.method.file
    }

    pub fn span(&self) -> &Span {
        self.block.as_ref().unwrap_or(&self.method.span)
    }

    pub fn place(&self) -> Place {
        match &self.block {
            Some(block) => Place::in_method(&self.method, PlaceKind::Block, block.clone()),
            None => Place::of_method(&self.method),
        }
    }

    pub fn find_in<'a>(&self, parsed: &'a ParsedFile) -> Result<Fragment<'a>> {
        Ok(self.method.find_in(parsed)?.narrowed(self.span().token_range()))
    }
}

impl Group {
    /// Returns the code that the change brought, which is the leader and its peers.
    pub fn arrivals(&self) -> impl Iterator<Item = &Occurrence> {
        self.matches.iter().filter(|other| other.is_peer).map(|other| &other.code).chain([&self.leader])
    }

    /// Takes out the matches for which `is_kept` is false, and returns `None` if none is left.
    pub fn retain_matches(mut self, mut is_kept: impl FnMut(&Occurrence, &Occurrence) -> bool) -> Option<Self> {
        self.matches.retain(|other| is_kept(&self.leader, &other.code));
        // If only a further block of the method is left, that block leads.
        if let Some(block) = self.matches.first()?.copied_to.clone() {
            for other in &mut self.matches {
                other.copied_to.take_if(|own| own.block == block.block);
            }
            self.leader = *block;
        }
        Some(self)
    }
}

/// Puts the original that an author could best use first: older code, then what is near and callable, then the best score.
pub(super) fn rank(leader: &Occurrence, matches: &mut [GroupMatch]) {
    let usefulness = |other: &GroupMatch| {
        let (copy, original) = (&leader.method, &other.code.method);
        (other.is_peer, module(copy) != module(original), !may_call(copy, original))
    };
    let differs = |other: &GroupMatch| leader.block.is_none() && other.code.method.code != leader.method.code;
    matches.sort_by(|a, b| {
        let [position_a, position_b] = [a, b].map(|other| (other.code.file(), other.code.span().tokens.start));
        (usefulness(a).cmp(&usefulness(b)))
            .then(b.score.total_cmp(&a.score))
            .then(differs(a).cmp(&differs(b)))
            .then(position_a.cmp(&position_b))
    });
}

/// This is a guess from what the index holds, which is good enough to order the originals.
fn may_call(copy: &MethodSite, original: &MethodSite) -> bool {
    let is_visible = match original.access.visibility {
        Visibility::Public => module(copy) == module(original),
        Visibility::Package => folder(copy) == folder(original),
        Visibility::Private => copy.file == original.file,
        Visibility::None => false,
    };
    let has_instance = copy.file == original.file && copy.name.class == original.name.class && !copy.access.is_static;
    is_visible && (original.access.is_static || has_instance)
}

fn module(method: &MethodSite) -> (RepositoryId, &[u8]) {
    (method.file.repository, method.language().map_or(&[][..], |language| language.module_of(method.path())))
}

fn folder(method: &MethodSite) -> (RepositoryId, &[u8]) {
    (method.file.repository, method.file.path.rsplit_once_str("/").map_or(&[][..], |(folder, _)| folder))
}

/// The tokens that findings already cover, for each file.
#[derive(Default)]
pub(super) struct Covered<'a>(FxHashMap<&'a SourceFile, IntervalSet>);

impl<'a> Covered<'a> {
    pub fn add(&mut self, file: &'a SourceFile, span: &Span) {
        self.0.entry(file).or_default().insert(span.tokens.clone());
    }

    pub fn has_all_of(&self, file: &SourceFile, span: &Span) -> bool {
        self.count(file, span) == span.tokens.len()
    }

    pub fn has_half_of(&self, file: &SourceFile, span: &Span) -> bool {
        2 * self.count(file, span) >= span.tokens.len()
    }

    fn count(&self, file: &SourceFile, span: &Span) -> usize {
        self.0.get(file).map_or(0, |covered| covered.count_in(&span.tokens))
    }
}
