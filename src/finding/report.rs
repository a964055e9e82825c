//! This module has the types that the engine returns.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use bstr::BString;

use super::{CloneKind, DropReason, Dropped, Excerpt, Finding, Place};
use crate::config::{LeftOut, UncheckedMethods};
use crate::lang::Ignored;
use crate::model::Picture;
use crate::site::MethodName;
use crate::source::Skip;

/// The findings of a scan, with a record of what it looked at.
#[derive(Default)]
pub struct Report {
    pub findings: Vec<Finding>,
    pub skipped: Vec<(BString, Skip)>,
    pub coverage: Coverage,
    /// These are the names and patterns in `[[accepted]]` entries that fit no checked method.
    pub unused_acceptances: Vec<String>,
    /// This is `None` unless the scan was asked to explain itself.
    pub dropped: Option<Vec<Dropped>>,
}

/// Counts of the files that a scan was about, which are either the changed files or all files.
#[derive(Default)]
pub struct Coverage {
    pub is_change: bool,
    /// Each file comes with its number of lines.
    pub checked: Vec<(BString, u32)>,
    pub unreadable: usize,
    pub left_out: BTreeMap<LeftOut, usize>,
    /// This counts the methods that were left out of the checked files.
    pub unchecked: UncheckedMethods,
    /// These checked files have code with bytes that are invalid in the configured encoding.
    pub misdecoded: Vec<BString>,
}

impl Coverage {
    /// Returns true if any file is in a language that is checked, even if that file was left out.
    pub fn has_checked_language(&self) -> bool {
        self.checked.len() + self.unreadable > 0 || self.left_out.keys().any(|&reason| reason != LeftOut::OtherLanguage)
    }

    pub fn is_empty(&self) -> bool {
        self.checked.is_empty() && self.unreadable == 0 && self.left_out.is_empty()
    }
}

/// The report that one past commit would have received.
pub struct Replayed {
    pub commit: String,
    pub subject: String,
    pub report: Report,
}

/// A list of every method in some files.
#[derive(Default)]
pub struct Listing {
    pub methods: Vec<ListedMethod>,
    pub skipped: Vec<(BString, Skip)>,
    /// These files have code with bytes that are invalid in the configured encoding.
    pub misdecoded: Vec<BString>,
}

pub struct ListedMethod {
    pub path: BString,
    pub name: MethodName,
    pub lines: RangeInclusive<u32>,
    pub exclusion: Option<Exclusion>,
}

/// The reason why a method is not checked.
#[derive(Clone)]
pub enum Exclusion {
    File(LeftOut),
    /// `.gitattributes` calls the file generated or vendored.
    MarkedFile,
    Method(Ignored),
    /// The method is not compared with its variant in this file.
    MirrorOf(BString),
}

/// Two methods that the user named, as a scan would judge them.
pub struct Inspection {
    pub whole: JudgedPair,
    /// This is the largest block that they share. It is `None` if they are clones as a whole.
    pub block: Option<JudgedPair>,
    /// These say why a scan would not report them, whatever their score.
    pub exemptions: Vec<Exemption>,
}

pub struct JudgedPair {
    pub places: [Place; 2],
    pub excerpts: [Excerpt; 2],
    pub kind: CloneKind,
    pub score: f32,
    pub threshold: f32,
    pub is_clone: bool,
    pub picture: Picture,
}

pub enum Exemption {
    Method(MethodName, Exclusion),
    Pair(DropReason),
}
