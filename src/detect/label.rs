//! What a finding calls its two places, so that a reader can tell them apart.

use bstr::ByteSlice;

use crate::site::Site;
use crate::syntax::{JavaFile, Kind};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Label {
    pub name: String,
    /// The module or source set, where even the package is the same.
    pub folder: Option<String>,
}

/// Each is `Class.method`. Equal names get the parameter types, the package or the folder, whichever differs.
pub(super) fn labels(places: [(&Site, &JavaFile); 2]) -> [Label; 2] {
    let [(a, file_a), (b, file_b)] = places;
    let mut labels = places.map(|(site, _)| Label { name: site.qualified_name(), folder: None });
    if labels[0] != labels[1] || (a.path == b.path && a.identity == b.identity) {
        return labels;
    }
    let folders = differing_folders([a, b]);
    for ((label, (site, file)), folder) in labels.iter_mut().zip(places).zip(folders) {
        if a.path == b.path {
            label.name += &format!("({})", parameter_types(site, file));
        } else if file_a.package() == file_b.package() {
            label.folder = Some(folder);
        } else if !file.package().is_empty() {
            label.name = format!("{}.{}", file.package(), label.name);
        }
    }
    labels
}

fn parameter_types(site: &Site, file: &JavaFile) -> String {
    let method = file.methods().iter().find(|method| method.tokens.start == site.method_start() as usize);
    let tokens = method.map(|method| file.parameter_types(method)).unwrap_or_default();
    let written = tokens.into_iter().map(|at| match file.kind(at) {
        Some(Kind::Comma) => ", ".to_owned(),
        Some(Kind::Extends | Kind::Super) => format!(" {} ", file.written(at)),
        _ => file.written(at).to_owned(),
    });
    written.collect()
}

/// Each path without the ending that both have, but never empty.
fn differing_folders(sites: [&Site; 2]) -> [String; 2] {
    let [mut a, mut b] = sites.map(|site| site.path.split_str("/").collect::<Vec<_>>());
    while a.len() > 1 && b.len() > 1 && a.last() == b.last() {
        a.pop();
        b.pop();
    }
    [a, b].map(|folders| bstr::join("/", folders).to_str_lossy().into_owned())
}
