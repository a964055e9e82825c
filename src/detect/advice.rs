//! Which original an author could best call, and whether calling it could work.

use bstr::ByteSlice;

use super::Advice;
use super::comparison::Comparison;
use crate::index::Site;
use crate::syntax::Visibility;

/// Lower is better: in the same module, then within reach of a call.
pub(super) fn distance(copy: &Site, original: &Site) -> (bool, bool) {
    (module(copy) != module(original), !can_call(copy, original))
}

pub(super) fn advise(copy: &Site, original: &Site, comparison: &Comparison) -> Advice {
    // In two classes, one name may stand for two things.
    match comparison.interchangeable && (in_one_class(copy, original) || comparison.self_contained) {
        true if can_call(copy, original) => Advice::CallOriginal,
        true => Advice::Share,
        false => Advice::Extract,
    }
}

/// Errs towards no: nothing here knows which modules depend on which, or who has an instance of what.
fn can_call(copy: &Site, original: &Site) -> bool {
    let visible = match original.access.visibility {
        Visibility::Public => module(copy) == module(original),
        Visibility::Package => folder(copy) == folder(original),
        Visibility::Private => copy.path == original.path,
        Visibility::None => false,
    };
    let has_instance = in_one_class(copy, original) && !copy.access.is_static;
    visible && (original.access.is_static || has_instance)
}

fn in_one_class(a: &Site, b: &Site) -> bool {
    a.path == b.path && a.class == b.class
}

/// Maven and Gradle keep a module's code in its `src`.
fn module(site: &Site) -> &[u8] {
    site.path.find("/src/").filter(|_| !site.path.starts_with(b"src/")).map_or(&[], |end| &site.path[..end])
}

fn folder(site: &Site) -> &[u8] {
    site.path.rsplit_once_str("/").map_or(&[], |(folder, _)| folder)
}
