//! This module counts how many of the files that a scan was about were really checked.

use bstr::{BStr, BString, ByteSlice};

use crate::config::LeftOut;
use crate::finding::Coverage;
use crate::index::{Damaged, Index};
use crate::lang::is_source;
use crate::source::{FileChange, Skip};

/// `skipped` must be sorted by path. `left_out` says why a file is left out, going by its path alone.
pub(super) fn count(
    concerned: &[FileChange],
    index: &Index,
    skipped: &[(BString, Skip)],
    left_out: impl Fn(&BStr) -> Option<LeftOut>,
) -> Result<Coverage, Damaged> {
    let mut coverage = Coverage::default();
    for file in concerned.iter().filter(|file| is_source(file.path.as_bstr())) {
        let (path, Some(content)) = (file.path.as_bstr(), file.new) else { continue };
        if let Some(reason) = left_out(path) {
            *coverage.left_out.entry(reason).or_default() += 1;
            continue;
        }
        let facts = index.facts(path, content)?.unwrap_or_default();
        if let Some(reason) = facts.left_out {
            *coverage.left_out.entry(reason).or_default() += 1;
        } else if skipped.binary_search_by(|(skipped, _)| skipped.as_bstr().cmp(path)).is_ok() {
            coverage.unreadable += 1;
        } else {
            coverage.checked.push((path.to_owned(), facts.lines));
            coverage.unchecked += facts.unchecked;
            if facts.is_misdecoded {
                coverage.misdecoded.push(path.to_owned());
            }
        }
    }
    Ok(coverage)
}
