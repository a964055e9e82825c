//! How much of the checked code is in some clone, and in which folders.

use std::cmp::Reverse;
use std::ops::RangeInclusive;

use bstr::{BStr, ByteSlice};
use rustc_hash::FxHashMap;

use crate::scan::Outcome;

#[derive(Clone, Default)]
pub struct Share {
    pub duplicated: u64,
    pub lines: u64,
}

impl Share {
    pub fn percent(&self) -> f64 {
        100.0 * self.duplicated as f64 / self.lines.max(1) as f64
    }
}

pub struct Spread {
    pub total: Share,
    /// Those with any duplicated line, the most first. Each ends in `/`, but for the root.
    pub folders: Vec<(String, Share)>,
}

impl Spread {
    /// A line counts once, however many findings tell of it.
    pub fn of(Outcome { findings, coverage, .. }: &Outcome) -> Self {
        let mut told: FxHashMap<&BStr, Vec<&RangeInclusive<u32>>> = FxHashMap::default();
        for finding in findings.iter().filter(|finding| !finding.rule().is_bug()) {
            let further = finding.matches.iter().filter_map(|other| other.copied_to.as_ref());
            told.entry(finding.location.path.as_bstr()).or_default().extend(further.chain([&finding.location.lines]));
            for other in &finding.matches {
                told.entry(other.site.path.as_bstr()).or_default().push(&other.site.lines);
            }
        }
        let mut total = Share::default();
        let mut folders: FxHashMap<&[u8], Share> = FxHashMap::default();
        for (path, lines) in &coverage.checked {
            let duplicated = told.remove(path.as_bstr()).map_or(0, distinct_lines);
            let folder = &path[..path.rfind_byte(b'/').map_or(0, |slash| slash + 1)];
            for share in [&mut total, folders.entry(folder).or_default()] {
                share.duplicated += duplicated;
                share.lines += u64::from(*lines);
            }
        }
        let folders = folders.into_iter().filter(|(_, share)| share.duplicated > 0);
        let mut folders: Vec<_> = folders.map(|(folder, share)| (folder.as_bstr().to_string(), share)).collect();
        folders.sort_by_cached_key(|(folder, share)| (Reverse(share.duplicated), folder.clone()));
        Self { total, folders }
    }
}

fn distinct_lines(mut ranges: Vec<&RangeInclusive<u32>>) -> u64 {
    ranges.sort_by_key(|range| range.start());
    let mut last_counted = 0;
    let uncounted = ranges.into_iter().map(|range| {
        let count = range.end().saturating_sub(last_counted.max(range.start().saturating_sub(1)));
        last_counted = last_counted.max(*range.end());
        u64::from(count)
    });
    uncounted.sum()
}
