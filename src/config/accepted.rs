//! Reads the `[[accepted]]` entries of `clonebot.toml`, which name methods that may be clones of each other.

use rustc_hash::{FxHashMap, FxHashSet};
use serde::Deserialize;
use wildmatch::WildMatch;

/// One entry. Its methods are named `Class.method`, which outlives a move.
#[derive(Clone, Debug, Deserialize, schemars::JsonSchema)]
#[serde(try_from = "WrittenEntry")]
#[schemars(with = "WrittenEntry")]
pub struct Accepted(Vec<String>);

#[derive(Deserialize, schemars::JsonSchema)]
#[serde(deny_unknown_fields)]
struct WrittenEntry {
    /// Two or more names such as `Class.method` or `Outer.Inner.method`, or patterns in which `*` stands for any text.
    #[schemars(length(min = 1))]
    methods: Vec<String>,
    /// For the file's readers.
    #[serde(rename = "reason")]
    _reason: Option<String>,
}

impl TryFrom<WrittenEntry> for Accepted {
    type Error = &'static str;

    fn try_from(WrittenEntry { methods, .. }: WrittenEntry) -> Result<Self, Self::Error> {
        let names_a_pair = methods.len() >= 2 || methods.iter().any(|name| is_pattern(name));
        if !names_a_pair || methods.iter().any(|name| name.contains(['(', '/', '#', ':', ' '])) {
            return Err(
                r#"`methods` takes two or more names without package or parameters, such as ["Orders.total", "Invoices.total"], or a pattern such as ["*Protocol.*"]"#,
            );
        }
        Ok(Self(methods))
    }
}

fn is_pattern(name: &str) -> bool {
    name.contains('*')
}

/// This indexes all entries by name, so that a look-up costs the same however many names they list.
#[derive(Default)]
pub struct Acceptances {
    /// This maps each name to the entries that list it, in order. An entry that lists a name twice appears twice.
    names: FxHashMap<String, Vec<usize>>,
    patterns: Vec<(WildMatch, usize)>,
}

impl Acceptances {
    pub fn new(entries: &[Accepted]) -> Self {
        let mut all = Self::default();
        for (number, Accepted(names)) in entries.iter().enumerate() {
            for name in names {
                if is_pattern(name) {
                    all.patterns.push((WildMatch::new(name), number));
                } else {
                    all.names.entry(name.clone()).or_default().push(number);
                }
            }
        }
        all
    }

    pub fn is_empty(&self) -> bool {
        self.names.is_empty() && self.patterns.is_empty()
    }

    /// Returns true if one entry covers both methods. Two overloads share a name, so the entry must list it twice.
    pub fn cover(&self, a: &str, b: &str) -> bool {
        let (of_a, of_b) = (self.entries_of(a), self.entries_of(b));
        if a == b {
            return of_a.windows(2).any(|pair| pair[0] == pair[1]);
        }
        of_a.iter().any(|entry| of_b.binary_search(entry).is_ok())
    }

    fn entries_of(&self, name: &str) -> Vec<usize> {
        let mut entries = self.names.get(name).cloned().unwrap_or_default();
        for (_, entry) in self.patterns.iter().filter(|(pattern, _)| pattern.matches(name)) {
            // A pattern covers any number of methods, overloads included, so it counts as listing the name twice.
            entries.extend([*entry; 2]);
        }
        entries.sort_unstable();
        entries
    }

    /// Returns the listed names and patterns that match none of `methods`, in alphabetical order.
    pub fn unused<'a, E>(&self, methods: impl Iterator<Item = Result<&'a str, E>>) -> Result<Vec<String>, E> {
        let mut names: FxHashSet<&str> = self.names.keys().map(String::as_str).collect();
        let mut patterns: Vec<&WildMatch> = self.patterns.iter().map(|(pattern, _)| pattern).collect();
        for method in methods {
            if names.is_empty() && patterns.is_empty() {
                break;
            }
            let method = method?;
            names.remove(method);
            patterns.retain(|pattern| !pattern.matches(method));
        }
        let mut unused: Vec<String> = names.into_iter().map(str::to_owned).collect();
        unused.extend(patterns.into_iter().map(WildMatch::pattern));
        unused.sort();
        unused.dedup();
        Ok(unused)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn entries(entries: &[&[&str]]) -> Acceptances {
        let entry = |names: &&[&str]| Accepted(names.iter().map(|&name| name.to_owned()).collect());
        Acceptances::new(&entries.iter().map(entry).collect::<Vec<_>>())
    }

    #[test]
    fn a_pair_needs_one_entry_that_covers_both() {
        let accepted = entries(&[&["A.f", "B.f"], &["B.f", "C.f", "C.f"], &["*Protocol.*", "Base.read"]]);
        for (a, b) in [("A.f", "B.f"), ("C.f", "C.f"), ("FtpProtocol.get", "Base.read"), ("Protocol.f", "Protocol.f")] {
            assert!(accepted.cover(a, b) && accepted.cover(b, a), "{a} {b}");
        }
        for (a, b) in [("A.f", "C.f"), ("B.f", "B.f"), ("FtpProtocol.get", "A.f"), ("Protocols.f", "Base.read")] {
            assert!(!accepted.cover(a, b) && !accepted.cover(b, a), "{a} {b}");
        }
    }
}
