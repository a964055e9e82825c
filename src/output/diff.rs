//! Shows two pieces of source as the rows of a unified diff.

use similar::{ChangeTag, TextDiff};

use super::{listed, shortened, visible};

pub const MAX_LINE_CHARACTERS: usize = 160;
const MAX_DIFF_LINES: usize = 80;
/// The limit keeps the diff of a huge method fast.
const MAX_COMPARED_LINES: usize = 100 * MAX_DIFF_LINES;
const DEFAULT_CONTEXT: usize = 3;

/// `context` is the number of unchanged lines around each change. Without it, all lines are shown if they fit.
pub fn unified(old: &str, new: &str, mut context: Option<usize>) -> String {
    let (old, new) = (unindented_lines(old), unindented_lines(new));
    let [old, new] = [&old, &new].map(|lines| lines.iter().map(String::as_str).collect::<Vec<_>>());
    let diff = TextDiff::from_slices(&old, &new);
    if context.is_none() && diff.iter_all_changes().count() > MAX_DIFF_LINES {
        context = Some(DEFAULT_CONTEXT);
    }
    let hunks = match context {
        Some(lines) if old != new => diff.grouped_ops(lines),
        _ => vec![diff.ops().to_vec()],
    };

    let mut rows = Vec::new();
    for (number, hunk) in hunks.iter().enumerate() {
        if number > 0 {
            rows.push(" …".to_owned());
        }
        for change in hunk.iter().flat_map(|step| diff.iter_changes(step)) {
            // A changed line may be longer, since the difference may be far to the right.
            let (sign, max_characters) = match change.tag() {
                ChangeTag::Equal => (' ', MAX_LINE_CHARACTERS),
                ChangeTag::Delete => ('-', 2 * MAX_LINE_CHARACTERS),
                ChangeTag::Insert => ('+', 2 * MAX_LINE_CHARACTERS),
            };
            rows.push(format!("{sign}{}", visible(&shortened(change.value(), max_characters))));
        }
    }
    listed(rows.into_iter(), MAX_DIFF_LINES, "\n")
}

/// Removes the first line's indentation from every line.
fn unindented_lines(text: &str) -> Vec<String> {
    let indentation = &text[..text.len() - text.trim_start().len()];
    let lines = text.split_inclusive('\n').flat_map(|line| line.trim_end().split('\r')).take(MAX_COMPARED_LINES);
    lines.map(|line| line.strip_prefix(indentation).unwrap_or(line).replace('\t', "    ")).collect()
}
