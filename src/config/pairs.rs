//! Decides which pairs of methods are not reported, however alike they are.

use bstr::BStr;
use xxhash_rust::xxh3::xxh3_64;

use super::{Acceptances, Globs};
use crate::site::MethodSite;

pub struct PairRules {
    pub accepted: Acceptances,
    pub(super) isolated: Globs,
}

/// The `isolated` setting divides a project into parts, and each file is in one of them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Part {
    /// Code outside every isolated folder, such as a shared library, is compared with all other code.
    Shared,
    /// The number is a hash of the isolated folder's path.
    Isolated(u64),
}

impl Part {
    pub fn is_compared_with(self, other: Self) -> bool {
        self == Self::Shared || other == Self::Shared || self == other
    }
}

impl PairRules {
    pub fn part(&self, path: &BStr) -> Part {
        self.isolated.outermost_folder(path).map_or(Part::Shared, |folder| Part::Isolated(xxh3_64(folder)))
    }

    pub fn is_accepted(&self, a: &MethodSite, b: &MethodSite) -> bool {
        !self.accepted.is_empty() && self.accepted.cover(&a.name.qualified(), &b.name.qualified())
    }

    /// Returns true if `a` and `b` are the same method in two variants of a class, such as those for two Java releases.
    pub fn are_mirrors(a: &MethodSite, b: &MethodSite) -> bool {
        a.name.identity == b.name.identity
            && a.language().is_some_and(|language| language.are_mirrors(a.path(), b.path()))
    }

    /// Returns true if `a` and `b` are the same method in two classes such as `IntList` and `LongList`.
    pub fn are_primitive_twins(a: &MethodSite, b: &MethodSite) -> bool {
        let Some(language) = a.language() else { return false };
        a.primitives != b.primitives
            && a.name.class != b.name.class
            && language.differ_only_in_primitives(&a.name.class, &b.name.class)
            && language.differ_only_in_primitives(&a.name.name, &b.name.name)
    }
}
