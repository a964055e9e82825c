//! Which original an author could best call, and whether calling it could work.

use bstr::ByteSlice;
use rustc_hash::FxHashSet;

use super::comparison::Comparison;
use super::text::Text;
use super::{Advice, CloneKind};
use crate::site::Site;
use crate::syntax::{Kind, Role, Visibility};

/// Lower is better: in the same module, then within reach of a call.
pub(super) fn distance(copy: &Site, original: &Site) -> (bool, bool) {
    (module(copy) != module(original), !can_call(copy, original))
}

pub(super) fn advise(copy: &Site, original: &Site, comparison: &Comparison) -> Advice {
    let [source, _] = comparison.texts;
    if comparison.kind == CloneKind::Partial {
        let is_all =
            source.tokens().start == source.method.body().start && source.tokens().end + 1 >= source.method.tokens.end;
        return if is_all && can_call(copy, original) { Advice::CallForBlock } else { Advice::ExtractBlock };
    }
    // In two classes, one name may stand for two things.
    match comparison.interchangeable && (in_one_class(copy, original) || is_self_contained(source)) {
        true if can_call(copy, original) => Advice::CallOriginal,
        true => Advice::Share,
        false => Advice::Extract,
    }
}

/// Whether a method uses no field, constant or method of its class.
fn is_self_contained(text @ Text { file, method, .. }: Text) -> bool {
    let mut declared = FxHashSet::default();
    text.words(method.parameters.start..method.tokens.end).into_iter().all(|(word, at)| {
        let is_qualified = matches!(file.kind_before(at, 1), Some(Kind::Dot | Kind::ColonColon | Kind::At));
        match word.role() {
            _ if word.is(Kind::This) || word.is(Kind::Super) || file.kind_before(at, 2) == Some(Kind::This) => false,
            Role::Variable if text.file.declares(at) => {
                declared.insert(word);
                true
            }
            Role::Variable => declared.contains(&word),
            Role::Call | Role::Member => is_qualified,
            Role::Syntax | Role::Type | Role::Text | Role::Value => true,
        }
    })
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
