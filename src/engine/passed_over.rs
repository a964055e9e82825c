//! Says why a changed method never became a candidate, for `scan --explain`.

use anyhow::Result;
use bstr::ByteSlice;

use crate::finding::{DropReason, Place, Rule};
use crate::lang::{Code, CodeId};
use crate::matching::Matcher;
use crate::site::MethodSite;
use crate::source::{FileChange, SourceFile};

/// The index does not hold the methods that are ignored, so this reads them from the `changed` files.
pub(super) fn explain(matcher: &Matcher, changed: &[FileChange]) -> Result<()> {
    let Matcher { head, history, scope, dropped, .. } = *matcher;
    for FileChange { path, new, .. } in changed {
        let path = path.as_bstr();
        let Some(content) = new.filter(|_| scope.checks(path) && (head.is_checked)(path)) else { continue };
        let file = SourceFile::scanned(path, content);
        let Ok(parsed) = head.files.parse(&file)? else { continue };
        for (method, verdict) in parsed.methods().iter().zip(scope.methods.survey(path, &parsed).verdicts) {
            let site = MethodSite::new(&file, &parsed, method, CodeId::of(&Code::of(&parsed, method)));
            if method.is_initialiser || history.left_alone(&site) {
                continue;
            }
            let reason = match verdict {
                Some(ignored) => DropReason::Ignored(ignored),
                None if !history.wrote(&site) => DropReason::SmallEdit,
                None => continue,
            };
            dropped.alone(Rule::Clone, reason, || Place::of_method(&site));
        }
    }
    Ok(())
}
