//! Pairs of methods that are never reported, however alike they are.

use bstr::{BStr, ByteSlice};
use serde::Deserialize;
use xxhash_rust::xxh3::xxh3_64;

use super::primitives::without_types;
use super::{Globs, are_mirrors};
use crate::site::Site;

/// Methods that may be clones of each other. They are named `Class.method`, which outlives a move.
#[derive(Clone, Debug, Deserialize, schemars::JsonSchema)]
#[serde(try_from = "AcceptedEntry")]
#[schemars(with = "AcceptedEntry")]
pub struct Accepted(Vec<String>);

#[derive(Deserialize, schemars::JsonSchema)]
#[serde(deny_unknown_fields)]
struct AcceptedEntry {
    /// Two or more, as `Class.method` or `Outer.Inner.method`.
    #[schemars(length(min = 2))]
    methods: Vec<String>,
    /// For the file's readers.
    #[serde(rename = "reason")]
    _reason: Option<String>,
}

impl TryFrom<AcceptedEntry> for Accepted {
    type Error = &'static str;

    fn try_from(AcceptedEntry { methods, .. }: AcceptedEntry) -> Result<Self, Self::Error> {
        let is_name = |name: &String| {
            let has_package = name.starts_with(char::is_lowercase) && name.split('.').count() > 2;
            !has_package && !name.contains(['(', '/', '#', ':', ' '])
        };
        if methods.len() < 2 || !methods.iter().all(is_name) {
            return Err(
                r#"`methods` takes two or more names without package or parameters, such as ["Orders.total", "Invoices.total"]"#,
            );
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
        !(self.is_accepted(a, b) || are_primitive_twins(a, b))
    }

    /// Whether they are one method in two variants of a class.
    pub fn are_variants(a: &Site, b: &Site) -> bool {
        a.identity == b.identity && are_mirrors(a.path.as_bstr(), b.path.as_bstr())
    }

    /// Of two results of [`Self::part`].
    pub fn may_share(a: Option<u64>, b: Option<u64>) -> bool {
        a.zip(b).is_none_or(|(a, b)| a == b)
    }

    fn is_accepted(&self, a: &Site, b: &Site) -> bool {
        self.accepted.iter().any(|entry| entry.holds(&a.qualified_name(), &b.qualified_name()))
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
