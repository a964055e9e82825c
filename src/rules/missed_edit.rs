//! `missed-edit`: the change edits one copy, and leaves another with the old code.
//!
//! Accepted pairs and isolated parts are no excuse here, since those are the copies that are going to stay.

use std::ops::Range;
use std::sync::Arc;

use anyhow::Result;
use bstr::ByteSlice;
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::Checker;
use super::labels::labels;
use crate::change::{Counterpart, Edit, EditedMethod, Version, WorkingCode};
use crate::finding::{Detail, Difference, DropLog, DropReason, Excerpt, Finding, Match, Place, PlaceKind, Rule};
use crate::lang::{Fragment, Ignored};
use crate::matching::{Candidates, Comparison, Marking, Matcher};
use crate::model::{Placement, Sketch};
use crate::site::{CodeOrigin, MethodSite, ParsedFiles};
use crate::support::overlap;

/// No more copies of one method are read.
const MAX_COPIES: usize = 16;
/// A copy that differs anywhere, or stands in the same file, needs odds this many times a clone's: 0.99 by default.
const CLOSE_ODDS_FACTOR: f32 = 10.0;
/// A close copy shares more of its features than this, so the rest need no sketch and no score.
const MIN_CLOSE_OVERLAP: f32 = 0.2;
/// A change to more of a file's methods reworks that class, and its edits are seldom meant for others.
const MAX_METHODS_TOUCHED: usize = 3;

/// An edited method whose former self has copies that the change left alone.
struct Suspect<'a> {
    edited: EditedMethod<'a>,
    sketch_before: Sketch,
    /// The closest comes first.
    copies: Vec<OldCopy>,
}

struct OldCopy {
    site: MethodSite,
    sketch: Arc<Sketch>,
    score: f32,
}

/// A finding, with a hash that is equal for the same edit in two methods.
struct MissedEdit {
    finding: Finding,
    edit_hash: u64,
}

pub(super) fn find(checker: &Checker) -> Result<Vec<Finding>> {
    let matcher = &checker.matcher;
    let suspects = matcher.history.edits().into_par_iter().map(|edited| suspect(matcher, edited));
    let suspects = suspects.filter_map(Result::transpose).collect::<Result<Vec<_>>>()?;
    let missed = matcher.head.files.map_with_files(
        &suspects,
        |Suspect { edited, copies, .. }| {
            copies.iter().map(|copy| &copy.site.file).chain([&edited.before.file, &edited.after.file]).collect()
        },
        |suspect, files| check(checker, suspect, files),
    )?;

    // One finding is enough for an edit that was made in several copies, or in a nested method.
    let mut missed: Vec<MissedEdit> = missed.into_iter().flatten().collect();
    missed.sort_by(|a, b| a.finding.location.position().cmp(&b.finding.location.position()));
    let (mut findings, mut reported) = (Vec::new(), FxHashSet::default());
    for MissedEdit { finding, edit_hash } in missed {
        let reported_before = reported.len();
        for other in &finding.matches {
            reported.insert((other.place.file.clone(), other.place.span.tokens.start, edit_hash));
        }
        if reported.len() > reported_before {
            findings.push(finding);
        } else {
            let places = || [finding.location.clone(), finding.first_match().place.clone()];
            matcher.dropped.pair(Rule::MissedEdit, DropReason::AlreadyReported, places);
        }
    }
    Ok(findings)
}

fn suspect<'a>(matcher: &Matcher, edited: EditedMethod<'a>) -> Result<Option<Suspect<'a>>> {
    let Matcher { head, history, model, scope, .. } = *matcher;
    let EditedMethod { before, after } = edited;
    let path = after.file.path.as_bstr();
    if !scope.checks(path) || !(head.is_checked)(path) {
        return Ok(None);
    }
    let log = Log::new(matcher, after)?;
    let (tokens, min_tokens) = (before.tokens.len(), scope.methods.min_tokens);
    if tokens < min_tokens {
        log.method(DropReason::Ignored(Ignored::TooSmall { tokens, min_tokens }));
        return Ok(None);
    }
    if history.methods_touched(path) > MAX_METHODS_TOUCHED {
        log.method(DropReason::Rework);
        return Ok(None);
    }

    let candidates = Candidates::look_up(head.index, &before.code, after.id, MIN_CLOSE_OVERLAP)?;
    let mut others: Vec<(Vec<MethodSite>, Arc<Sketch>)> = Vec::new();
    for code in candidates.for_method(head.is_checked)? {
        let mut sites = head.sites(code)?;
        for site in sites.extract_if(.., |site| overlaps(site, after)) {
            log.copy(&site, DropReason::Overlapping);
        }
        for site in sites.extract_if(.., |site| !history.left_alone(site)) {
            log.copy(&site, DropReason::CopyEdited);
        }
        if let Some(first) = sites.first() {
            let sketch = Arc::new(head.sketch(first)?);
            others.push((sites, sketch));
        }
    }
    if others.is_empty() {
        return Ok(None);
    }
    let sketch_before = candidates.into_sketch(CodeOrigin::of_method(head.files, &before.file, before.tokens.start));
    let scores = model.score(&others.iter().map(|(_, other)| (&sketch_before, &**other)).collect::<Vec<_>>())?;

    let mut copies = Vec::new();
    for ((sites, sketch), scores) in others.into_iter().zip(scores) {
        for site in sites {
            let score = scores.at(Placement::of(&site.file, &before.file));
            if model.is_clone(score) {
                copies.push(OldCopy { site, sketch: sketch.clone(), score });
            } else {
                log.copy(&site, DropReason::BelowThreshold { score, threshold: model.threshold });
            }
        }
    }
    copies.sort_by(|a, b| b.score.total_cmp(&a.score));
    for copy in copies.drain(MAX_COPIES.min(copies.len())..) {
        log.copy(&copy.site, DropReason::TooManyCopies);
    }
    Ok((!copies.is_empty()).then_some(Suspect { edited, sketch_before, copies }))
}

/// Whether the two are one method, or one is nested in the other.
fn overlaps(site: &MethodSite, version: &Version) -> bool {
    site.file == version.file && overlap(&site.span.token_range(), &version.tokens) > 0
}

fn check(checker: &Checker, suspect: &Suspect, files: &ParsedFiles) -> Result<Option<MissedEdit>> {
    let matcher @ Matcher { history, model, scope, .. } = &checker.matcher;
    let EditedMethod { before, after } = suspect.edited;
    let log = Log::new(matcher, after)?;
    let (code_before, code_after) = (before.find_in(files.get(&before.file))?, after.find_in(files.get(&after.file))?);
    let edited = MethodSite::new(&after.file, code_after.file, code_after.method, after.id);
    // An edit may leave the method too small or too plain to be checked. The copy still lacks that edit, so only
    // the other reasons to ignore a method count here.
    if let Some(ignored) =
        scope.methods.verdict_on(edited.path(), code_after).filter(|ignored| !ignored.is_for_its_shape())
    {
        log.method(DropReason::Ignored(ignored));
        return Ok(None);
    }

    let edit = Edit::new(code_before, code_after, |name| history.reworks(name));
    let close_threshold = model.threshold_at(CLOSE_ODDS_FACTOR);
    let mut finding: Option<Finding> = None;
    for copy @ OldCopy { site, score, .. } in &suspect.copies {
        let counterpart = Counterpart::new(&edit.before, WorkingCode::new(site.find_in(files.get(&site.file))?));
        let is_identical = counterpart.has_every_statement() && site.file != edited.file;
        if !is_identical && *score < close_threshold {
            log.copy(site, DropReason::BelowThreshold { score: *score, threshold: close_threshold });
            continue;
        }
        let hunks = match edit.missing_from(&counterpart) {
            Ok(hunks) => hunks,
            Err(reason) => {
                log.copy(site, DropReason::NotMissed(reason));
                continue;
            }
        };
        let old_code = EditedRuns::new(&counterpart.copy, hunks.iter().map(|hunk| &hunk.in_copy));
        let other = Match::original(old_code.place(site), *score);
        match &mut finding {
            // A nested method's statements are those of the method around it too.
            Some(finding) if finding.matches.iter().any(|listed| listed.place.position() == other.place.position()) => {
            }
            Some(finding) => finding.matches.push(other),
            None => {
                let new_code = EditedRuns::new(&edit.after, hunks.iter().map(|hunk| &hunk.in_edited));
                let now = Comparison::new(old_code.method, code_after);
                let location = new_code.place(&edited);
                let source_before = Marking::default().excerpt(code_before, &code_before.heading()).text;
                finding = Some(Finding {
                    detail: Detail::MissedEdit { before: source_before },
                    kind: Comparison::new(old_code.method, code_before).kind(),
                    labels: labels((&location, code_after.file), (&other.place, old_code.method.file)),
                    line: location.first_line(),
                    location,
                    matches: vec![other],
                    duplicated_tokens: site.span.tokens.len(),
                    renames: Vec::new(),
                    copy: new_code.excerpt(now.in_copy.anchors),
                    original: old_code.excerpt(now.in_original.anchors),
                    picture: checker.picture(&suspect.sketch_before, &copy.sketch)?,
                });
            }
        }
    }
    Ok(finding.map(|finding| MissedEdit { finding, edit_hash: edit.hash() }))
}

/// The tokens that an edit's hunks have in one method.
struct EditedRuns<'a> {
    method: Fragment<'a>,
    /// There is one for each hunk. Where a hunk has no statements in this method, it is what follows their place.
    runs: Vec<Range<usize>>,
    differences: Vec<(Range<usize>, Difference)>,
}

impl<'a> EditedRuns<'a> {
    /// There must be at least one run of `statements`.
    fn new<'r>(code: &WorkingCode<'a>, statements: impl Iterator<Item = &'r Range<usize>>) -> Self {
        let mut edited = Self { method: code.code, runs: Vec::new(), differences: Vec::new() };
        for run in statements {
            edited.runs.push(code.tokens(run));
            if !run.is_empty() {
                edited.differences.push((code.tokens(run), Difference::Changed));
            }
        }
        edited
    }

    fn place(&self, site: &MethodSite) -> Place {
        let tokens = self.runs[0].start..self.runs[self.runs.len() - 1].end;
        Place::in_method(site, PlaceKind::Edit, self.method.file.span(&tokens))
    }

    fn excerpt(self, anchors: Vec<usize>) -> Excerpt {
        Marking { differences: self.differences, renamed: Vec::new(), anchors }.excerpt(self.method, &self.runs[0])
    }
}

/// Records what is dropped for one edited method. That method's file is read only if the log is on.
struct Log<'a> {
    dropped: &'a DropLog,
    edited: Option<MethodSite>,
}

impl<'a> Log<'a> {
    fn new(matcher: &Matcher<'a>, edited: &Version) -> Result<Self> {
        let mut log = Self { dropped: matcher.dropped, edited: None };
        if log.dropped.is_on() {
            let parsed = matcher.head.files.parse_known(&edited.file)?;
            log.edited = Some(MethodSite::new(&edited.file, &parsed, edited.find_in(&parsed)?.method, edited.id));
        }
        Ok(log)
    }

    fn method(&self, reason: DropReason) {
        if let Some(edited) = &self.edited {
            self.dropped.alone(Rule::MissedEdit, reason, || Place::of_method(edited));
        }
    }

    fn copy(&self, copy: &MethodSite, reason: DropReason) {
        if let Some(edited) = &self.edited {
            self.dropped.methods(Rule::MissedEdit, reason, edited, copy);
        }
    }
}
