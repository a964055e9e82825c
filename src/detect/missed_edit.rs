//! `missed-edit`: the change edits one copy, and leaves another with the old code.

use std::ops::Range;

use anyhow::Result;
use bstr::ByteSlice;
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::comparison::Comparison;
use super::edit::{Edit, Pairing, Side};
use super::label::labels;
use super::retrieval::{Retrieved, retrieve};
use super::sources::{Sources, with_sources};
use super::text::Marking;
use super::version::Version;
use super::{Detail, Detector, Difference, Finding, History, Match, openings, sketch};
use crate::model::{Picture, Placement};
use crate::site::Site;

/// No more copies of one method are read.
const MOST_COPIES: usize = 16;

/// A copy that differs anywhere, or stands in the same file, is close only at odds this many times a clone's: from 0.99 by default.
const CLOSE_ODDS: f32 = 10.0;

/// A close copy shares more of its features than this, so the rest need no sketch and no score.
const CLOSE_OVERLAP: f32 = 0.2;

/// A change to more of a file's methods reworks that class, and its edits are seldom meant for others.
const MOST_METHODS_TOUCHED: usize = 3;

/// An edited method whose former self has copies that the change left alone.
struct Suspect {
    before: Site,
    after: Site,
    /// The closest first.
    copies: Vec<(Site, f32, Picture)>,
}

pub(super) fn find(history: &History, detector: &Detector) -> Result<Vec<Finding>> {
    let suspects = history.edits().into_par_iter().map(|(old, new)| suspect(old, new, history, detector));
    let suspects = suspects.filter_map(Result::transpose).collect::<Result<Vec<_>>>()?;
    let findings = with_sources(
        &suspects,
        |suspect| suspect.copies.iter().map(|(site, ..)| site).chain([&suspect.before, &suspect.after]).collect(),
        detector.files,
        |suspect, sources| finding(suspect, sources, history, detector),
    )?;
    let mut findings: Vec<(Finding, u64)> = findings.into_iter().flatten().collect();
    // One finding is enough for an edit that was made in several copies, or in a nested method.
    findings.sort_by(|a, b| a.0.location.position().cmp(&b.0.location.position()));
    let mut told = FxHashSet::default();
    findings.retain(|(finding, edit)| {
        let places = finding.matches.iter().map(|other| (other.site.path.clone(), other.site.tokens.start, *edit));
        places.filter(|place| told.insert(place.clone())).count() > 0
    });
    Ok(findings.into_iter().map(|(finding, _)| finding).collect())
}

/// Accepted pairs and isolated parts are no excuse: they are the copies that are here to stay.
fn suspect(old: &Version, new: &Version, history: &History, detector: &Detector) -> Result<Option<Suspect>> {
    let Detector { index, model, scope, checks_file, .. } = *detector;
    if !(scope.checks(new.path.as_bstr()) && checks_file(new.path.as_bstr()))
        || old.tokens.len() < scope.methods.min_tokens
        || history.methods_touched(&new.path) > MOST_METHODS_TOUCHED
    {
        return Ok(None);
    }
    let [before, after] =
        [old, new].map(|side| Site::unnamed(side.path.clone(), side.content, side.tokens.clone(), side.id));

    let Retrieved { alike, sketch: mut former, .. } = retrieve(index, &old.code, new.id, CLOSE_OVERLAP, checks_file)?;
    former.opening = old.opening;
    let mut others = Vec::new();
    for code in alike {
        let is_apart = |site: &Site| !site.contains(&after) && !after.contains(site);
        let sites: Vec<Site> =
            detector.sites(code)?.filter(|site| is_apart(site) && history.left_alone(site)).collect();
        if let Some(first) = sites.first() {
            let mut sketch = sketch(index, &index.code(code)?)?;
            if model.reads_tokens() {
                sketch.opening = openings(&[first], detector.files)?[0];
            }
            others.push((sites, sketch));
        }
    }
    let scores = model.score(&others.iter().map(|(_, other)| (&former, other)).collect::<Vec<_>>())?;
    let mut copies = Vec::new();
    for ((sites, other), scores) in others.iter().zip(scores) {
        let scored = sites.iter().map(|site| (site, scores.at(Placement::of(site.path.as_bstr(), &old.path))));
        let close = scored.filter(|&(_, score)| model.is_clone(score)).take(MOST_COPIES);
        copies.extend(close.map(|(site, score)| (site.clone(), score, model.picture(&former, other))));
    }
    copies.sort_by(|a, b| b.1.total_cmp(&a.1));
    copies.truncate(MOST_COPIES);
    Ok((!copies.is_empty()).then_some(Suspect { before, after, copies }))
}

/// With a hash of what the edit wrote.
fn finding(
    suspect: &Suspect,
    sources: &Sources,
    history: &History,
    detector: &Detector,
) -> Result<Option<(Finding, u64)>> {
    let (before, after) = (sources.text(&suspect.before)?, sources.text(&suspect.after)?);
    let (edited, ignored) = after.site(suspect.after.path.as_bstr(), suspect.after.content, detector.scope);
    // The edit itself may have left too little to be compared, and is missing from the copy all the same.
    if ignored.is_some_and(|reason| !reason.is_for_its_shape()) {
        return Ok(None);
    }
    let edit = Edit::new(before, after, |word| history.reworks(word));
    let mut finding: Option<Finding> = None;
    for (site, score, picture) in &suspect.copies {
        let copy = Side::new(sources.text(site)?);
        let pairing = Pairing::new(&edit.before, &copy);
        let is_twin = pairing.holds_all() && site.path != edited.path;
        if !(is_twin || *score >= detector.model.threshold_at(CLOSE_ODDS)) {
            continue;
        }
        let (hunks, places): (Vec<_>, Vec<_>) = edit.missing_from(&copy, &pairing).into_iter().unzip();
        let Some((there, in_copy)) = marked(&copy, &places) else { continue };
        let other =
            Match { site: site.narrowed(copy.text.file, &there), score: *score, is_peer: false, copied_to: None };
        if let Some(finding) = &mut finding {
            // A nested method's statements are those of the method around it too.
            let is_listed = finding.matches.iter().any(|listed| listed.site.position() == other.site.position());
            finding.matches.extend((!is_listed).then_some(other));
            continue;
        }
        let written: Vec<_> = hunks.iter().map(|hunk| hunk.new.clone()).collect();
        let Some((here, in_edit)) = marked(&edit.after, &written) else { continue };
        let now = Comparison::new(copy.text, after);
        let [in_copy, in_edit] = [(in_copy, 0), (in_edit, 1)].map(|(differences, side)| Marking {
            differences,
            renamed: Vec::new(),
            ..now.markings[side].clone()
        });
        finding = Some(Finding {
            kind: Comparison::new(copy.text, before).kind,
            detail: Detail::MissedEdit { before: before.excerpt(&before.heading(), &Marking::default()).text },
            labels: labels([(&edited, after.file), (site, copy.text.file)]),
            location: edited.narrowed(after.file, &here),
            line: after.line(here.start),
            matches: vec![other],
            duplicated_tokens: site.tokens.len(),
            renames: Vec::new(),
            copy: after.excerpt(&edit.after.tokens(&written[0]), &in_edit),
            original: copy.text.excerpt(&copy.tokens(&places[0]), &in_copy),
            picture: picture.clone(),
        });
    }
    Ok(finding.map(|finding| (finding, edit.hash())))
}

type Differences = Vec<(Range<usize>, Difference)>;

/// The tokens from the first of some runs of statements to the last, and those of each.
fn marked(side: &Side, runs: &[Range<usize>]) -> Option<(Range<usize>, Differences)> {
    let all = side.tokens(runs.first()?).start..side.tokens(runs.last()?).end;
    Some((all, runs.iter().filter(|run| !run.is_empty()).map(|run| (side.tokens(run), Difference::Changed)).collect()))
}
