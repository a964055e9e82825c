//! Merges segments in size tiers, which keeps them few and drops the files that no recent tree has.

use std::sync::Arc;

use anyhow::Result;
use fixedbitset::FixedBitSet;

use super::Damaged;
use super::build::build;
use super::segment::{Found, Segment};
use crate::source::RepositoryId;

/// Merging fewer segments than this is not worth rewriting them.
const MIN_SEGMENTS: usize = 4;

/// Merges the newest segments once they are together as large as the one before them, so that a file is rewritten only
/// a logarithmic number of times. For each tree, `snapshots` holds the set of live files in each segment.
pub(super) fn merge_tiers(segments: &mut Vec<Arc<Segment>>, snapshots: &mut [&mut Vec<FixedBitSet>]) -> Result<()> {
    let sizes: Vec<usize> = segments.iter().map(|segment| segment.bytes().len()).collect();
    let is_outweighed = |&first: &usize| sizes[first] <= sizes[first + 1..].iter().sum();
    let mut possible_starts = 0..(sizes.len() + 1).saturating_sub(MIN_SEGMENTS);
    let Some(first) = possible_starts.find(is_outweighed) else { return Ok(()) };

    let old = segments.split_off(first);
    let mut entries = Vec::new();
    for (number, segment) in old.iter().enumerate() {
        let is_kept = |&row: &usize| snapshots.iter().any(|live| live[first + number].contains(row));
        for row in (0..segment.file_count()).filter(is_kept) {
            // A segment does not store its repository, so any will do.
            entries.push(segment.entry(row, RepositoryId::default())?);
        }
    }
    let merged = build(entries)?;

    for live in snapshots {
        let mut merged_live = FixedBitSet::with_capacity(merged.file_count());
        for (segment, rows) in old.iter().zip(live.split_off(first)) {
            for row in rows.ones() {
                let file = segment.file(row)?;
                let Some(Found::AtPath(row)) = merged.find_file(file.content.into(), segment.path(file)?)? else {
                    return Err(Damaged.into());
                };
                merged_live.insert(row);
            }
        }
        live.push(merged_live);
    }
    segments.push(Arc::new(merged));
    Ok(())
}
