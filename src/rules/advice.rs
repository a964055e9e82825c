//! Chooses the remedy for a clone.

use crate::finding::Advice;
use crate::lang::{MethodInFile, Obstacle};
use crate::matching::Comparison;

/// `copy_path` and `original_path` are those of the comparison's two sides.
pub(super) fn advise(comparison: &Comparison, copy_path: &bstr::BStr, original_path: &bstr::BStr) -> Advice {
    let Comparison { original, copy, .. } = *comparison;
    let caller = MethodInFile { path: copy_path, file: copy.file, method: copy.method };
    let callee = MethodInFile { path: original_path, file: original.file, method: original.method };
    let language = copy.file.language();
    let can_call = language.can_call(caller, callee);
    if !(original.is_whole() && copy.is_whole()) {
        // A body ends with its closing brace, which a block lacks.
        let (block, body) = (original.tokens(), original.method.body());
        let is_whole_body = block.start == body.start && block.end + 1 >= body.end;
        let fits = is_whole_body && can_call && language.only_runs_its_body(original);
        return if fits { Advice::CallForBlock } else { Advice::ExtractBlock };
    }
    match language.obstacle(callee, caller) {
        None if can_call => Advice::CallOriginal,
        None => Advice::Share,
        Some(Obstacle::Overridable) if !can_call => Advice::Share,
        Some(obstacle) => Advice::Extract(obstacle),
    }
}
