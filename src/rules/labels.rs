//! Names a finding's two places so that a reader can tell them apart.

use bstr::ByteSlice;

use crate::finding::{Label, Labels, Place};
use crate::lang::ParsedFile;

/// Each label is `Class.method`. Equal names get the parameter types, the package or the folder, whichever differs.
pub(super) fn labels(copy: (&Place, &ParsedFile), original: (&Place, &ParsedFile)) -> Labels {
    Labels { copy: label(copy, original), original: label(original, copy) }
}

fn label((place, file): (&Place, &ParsedFile), (other, other_file): (&Place, &ParsedFile)) -> Label {
    let mut label = Label { name: place.qualified_name(), folder: None };
    if label.name != other.qualified_name() || place.is_in_same_method(other) {
        return label;
    }
    if place.file == other.file {
        if let Some(method) = file.methods().iter().find(|method| method.declaration.identity == place.identity()) {
            label.name += &format!("({})", file.language().parameter_list(file, method));
        }
    } else if file.package() == other_file.package() {
        label.folder = Some(distinguishing_folder(place, other));
    } else if !file.package().is_empty() {
        label.name = format!("{}.{}", file.package(), label.name);
    }
    label
}

/// Returns the path of `place` without the ending that it shares with that of `other`. It is never empty.
fn distinguishing_folder(place: &Place, other: &Place) -> String {
    let [mut own, mut others] = [place, other].map(|place| place.path().split_str("/").collect::<Vec<_>>());
    while own.len() > 1 && others.len() > 1 && own.last() == others.last() {
        own.pop();
        others.pop();
    }
    bstr::join("/", own).to_str_lossy().into_owned()
}
