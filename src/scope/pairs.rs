//! Pairs of methods that are never reported, however alike they are.

use bstr::{BStr, ByteSlice};

use xxhash_rust::xxh3::xxh3_64;

use super::primitives::without_types;
use super::{Acceptances, Globs, are_mirrors};
use crate::site::Site;

pub struct PairRules {
    pub accepted: Acceptances,
    pub(super) isolated: Globs,
}

impl PairRules {
    pub fn allows(&self, a: &Site, b: &Site) -> bool {
        !are_primitive_twins(a, b)
    }

    /// Whether they are one method in two variants of a class.
    pub fn are_variants(a: &Site, b: &Site) -> bool {
        a.identity == b.identity && are_mirrors(a.path.as_bstr(), b.path.as_bstr())
    }

    /// Of two results of [`Self::part`].
    pub fn may_share(a: Option<u64>, b: Option<u64>) -> bool {
        a.zip(b).is_none_or(|(a, b)| a == b)
    }

    pub fn is_accepted(&self, a: &Site, b: &Site) -> bool {
        !self.accepted.is_empty() && self.accepted.cover(&a.qualified_name(), &b.qualified_name())
    }

    /// Tells the isolated parts apart. Code outside every part, such as a shared library, has none.
    pub fn part(&self, path: &BStr) -> Option<u64> {
        self.isolated.outermost_folder(path).map(xxh3_64)
    }
}

/// One method of `IntList` and of `LongList`.
fn are_primitive_twins(a: &Site, b: &Site) -> bool {
    a.primitives != b.primitives
        && a.class != b.class
        && without_types(&a.class) == without_types(&b.class)
        && without_types(&a.name) == without_types(&b.name)
}
