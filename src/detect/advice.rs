//! Which original an author could best call, and whether calling it would work.

use bstr::ByteSlice;

use super::comparison::Comparison;
use super::{Advice, CloneKind};
use crate::site::Site;
use crate::syntax::{Obstacle, Visibility, can_call, declaration_obstacle, module_of, obstacle};

/// Lower is better: in the same module, then within reach of a call.
pub(super) fn distance(copy: &Site, original: &Site) -> (bool, bool) {
    (module(copy) != module(original), !may_call(copy, original))
}

pub(super) fn advise(copy_site: &Site, original_site: &Site, comparison: &Comparison) -> Advice {
    let [original, copy] = comparison.texts;
    let is_in_reach = can_call(
        (copy_site.path.as_bstr(), copy.file, copy.method),
        (original_site.path.as_bstr(), original.file, original.method),
    );
    if comparison.kind == CloneKind::Partial {
        let is_all = original.tokens().start == original.method.body().start
            && original.tokens().end + 1 >= original.method.tokens.end;
        let fits = is_all && is_in_reach && declaration_obstacle((original.file, original.method)).is_none();
        return if fits { Advice::CallForBlock } else { Advice::ExtractBlock };
    }
    let in_one_class = copy_site.path == original_site.path && copy.method.owner == original.method.owner;
    match obstacle((original.file, original.method), (copy.file, copy.method), in_one_class) {
        None if is_in_reach => Advice::CallOriginal,
        Some(Obstacle::Overridable) if !is_in_reach => Advice::Share,
        None => Advice::Share,
        Some(obstacle) => Advice::Extract(obstacle),
    }
}

/// A guess from what the index holds, which is good enough to order the originals.
fn may_call(copy: &Site, original: &Site) -> bool {
    let visible = match original.access.visibility {
        Visibility::Public => module(copy) == module(original),
        Visibility::Package => folder(copy) == folder(original),
        Visibility::Private => copy.path == original.path,
        Visibility::None => false,
    };
    let has_instance = copy.path == original.path && copy.class == original.class && !copy.access.is_static;
    visible && (original.access.is_static || has_instance)
}

fn module(site: &Site) -> &[u8] {
    module_of(site.path.as_bstr())
}

fn folder(site: &Site) -> &[u8] {
    site.path.rsplit_once_str("/").map_or(&[], |(folder, _)| folder)
}
