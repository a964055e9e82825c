//! Two pieces of source as the rows of a unified diff.

use similar::{ChangeTag, TextDiff};

use super::{listed, shortened, visible};

pub const LINE_CHARACTERS: usize = 160;
const DIFF_LINES: usize = 80;

/// Of the lines without their indentation's common part. Without a `context`, all lines are shown if they fit.
pub fn unified(old: &str, new: &str, context: Option<usize>) -> String {
    let [old, new] = [old, new].map(|text| {
        let indentation = &text[..text.len() - text.trim_start().len()];
        let lines = text.split_inclusive(['\n']).flat_map(|line| line.trim_end().split('\r')).take(100 * DIFF_LINES);
        let plain = |line: &str| line.strip_prefix(indentation).unwrap_or(line).replace('\t', "    ");
        lines.map(plain).collect::<Vec<_>>()
    });
    let [old, new] = [&old, &new].map(|lines| lines.iter().map(String::as_str).collect::<Vec<_>>());
    let diff = TextDiff::from_slices(&old, &new);
    let context = context.or_else(|| (diff.iter_all_changes().count() > DIFF_LINES).then_some(3));
    let hunks =
        context.filter(|_| old != new).map_or_else(|| vec![diff.ops().to_vec()], |lines| diff.grouped_ops(lines));
    let rows = hunks.iter().enumerate().flat_map(|(number, hunk)| {
        let changes = hunk.iter().flat_map(|step| diff.iter_changes(step)).map(|change| {
            let sign = match change.tag() {
                ChangeTag::Equal => ' ',
                ChangeTag::Delete => '-',
                ChangeTag::Insert => '+',
            };
            // What differs may stand far to the right.
            let characters = if change.tag() == ChangeTag::Equal { LINE_CHARACTERS } else { 2 * LINE_CHARACTERS };
            format!("{sign}{}", visible(&shortened(change.value(), characters)))
        });
        (number > 0).then(|| " …".to_owned()).into_iter().chain(changes)
    });
    listed(rows.collect::<Vec<_>>().into_iter(), DIFF_LINES, "\n")
}
