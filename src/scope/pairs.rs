//! Pairs of methods that are never reported, however alike they are.

use bstr::{BStr, ByteSlice};
use serde::Deserialize;

use super::Globs;
use super::primitives::without_types;
use crate::index::Site;

/// Methods that may be clones of each other. They are named `Class.method`, which outlives a move.
#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "AcceptedEntry")]
pub struct Accepted(Vec<String>);

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct AcceptedEntry {
    methods: Vec<String>,
    /// For the file's readers.
    #[serde(rename = "reason")]
    _reason: Option<String>,
}

impl TryFrom<AcceptedEntry> for Accepted {
    type Error = &'static str;

    fn try_from(AcceptedEntry { methods, .. }: AcceptedEntry) -> Result<Self, Self::Error> {
        let is_name = |name: &String| name.split('.').count() <= 2 && !name.contains(['(', '/', '#', ':', ' ']);
        if methods.len() < 2 || !methods.iter().all(is_name) {
            return Err(r#"`methods` takes two or more names, such as ["Orders.total", "Invoices.total"]"#);
        }
        Ok(Self(methods))
    }
}

impl Accepted {
    /// Two overloads have one name, which must then stand twice.
    fn holds(&self, a: &str, b: &str) -> bool {
        let count = |name: &str| self.0.iter().filter(|listed| *listed == name).count();
        count(a) > usize::from(a == b) && count(b) > 0
    }
}

pub struct PairRules {
    pub(super) accepted: Vec<Accepted>,
    pub(super) isolated: Globs,
}

impl PairRules {
    pub fn allows(&self, a: &Site, b: &Site) -> bool {
        !(self.is_accepted(a, b) || self.are_isolated(a, b) || are_primitive_twins(a, b))
    }

    fn is_accepted(&self, a: &Site, b: &Site) -> bool {
        self.accepted.iter().any(|entry| entry.holds(&a.qualified_name(), &b.qualified_name()))
    }

    /// Code outside every part, such as a shared library, is compared with all of them.
    fn are_isolated(&self, a: &Site, b: &Site) -> bool {
        let parts = [a, b].map(|site| self.isolated.outermost_folder(site.path.as_bstr()));
        matches!(parts, [Some(a), Some(b)] if a != b)
    }
}

/// One method of `IntList` and of `LongList`.
fn are_primitive_twins(a: &Site, b: &Site) -> bool {
    a.class != b.class
        && without_types(&a.class) == without_types(&b.class)
        && without_types(&a.name) == without_types(&b.name)
}

/// Whether two files that hold one qualified class are variants of it for different builds: they
/// differ in a folder named for a platform or a Java release, or in the source set of one module.
pub fn are_mirrors(a: &BStr, b: &BStr) -> bool {
    let [a, b] = [a, b].map(|path| path.split_str("/").collect::<Vec<_>>());
    let prefix = a.iter().zip(&b).take_while(|(a, b)| a == b).count();
    let suffix = a[prefix..].iter().rev().zip(b[prefix..].iter().rev()).take_while(|(a, b)| a == b).count();
    let differing = [&a, &b].map(|path| &path[prefix..path.len() - suffix]);
    let in_source_sets = prefix > 0 && a[prefix - 1] == b"src" && suffix > 0;
    suffix > 0
        && (in_source_sets || differing.into_iter().flatten().any(|folder| names_a_variant(&folder.to_str_lossy())))
}

fn names_a_variant(folder: &str) -> bool {
    const PLATFORMS: [&str; 17] = [
        "android", "jre", "gwt", "j2cl", "j2objc", "emul", "super", "jakarta", "javax", "versions", "linux", "unix",
        "windows", "macosx", "macos", "aix", "solaris",
    ];
    folder.split(['-', '_', '.']).any(|word| {
        let stem = word.trim_end_matches(|last: char| last.is_ascii_digit());
        PLATFORMS.contains(&word)
            || (matches!(stem, "java" | "jdk") && folder.ends_with(|last: char| last.is_ascii_digit()))
    })
}
