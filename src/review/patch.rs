//! Finds a line that can take a comment. Only the host's own patch can tell, since a local diff has other hunks.

use std::ops::RangeInclusive;

use rustc_hash::FxHashMap;

/// Maps the new path of each changed file to its hunks, in the format of a unified diff.
pub(super) type Patches = FxHashMap<String, String>;

/// Returns `preferred` if the patch shows that line, or else the first line that the patch adds to `method`.
pub(super) fn anchor(patch: &str, method: &RangeInclusive<u32>, preferred: u32) -> Option<u32> {
    let mut first_added = None;
    let mut next_line = None;
    for row in patch.split('\n') {
        let line = match (row.as_bytes().first(), next_line) {
            (Some(b'@'), _) => {
                next_line = hunk_start(row);
                continue;
            }
            (Some(b'+' | b' '), Some(line)) => line,
            _ => continue,
        };
        if line == preferred {
            return Some(line);
        }
        if row.starts_with('+') && method.contains(&line) {
            first_added.get_or_insert(line);
        }
        next_line = line.checked_add(1);
    }
    first_added
}

/// Returns the `c` of `@@ -a,b +c,d @@`.
fn hunk_start(header: &str) -> Option<u32> {
    header.split(' ').nth(2)?.strip_prefix('+')?.split(',').next()?.parse().ok()
}
