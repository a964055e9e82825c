//! Gathers pairs into groups of linked files, and ranks them.

use bstr::BString;
use rustc_hash::FxHashMap;

use super::Pair;

pub(super) fn groups(mut pairs: Vec<Pair>) -> Vec<Vec<Pair>> {
    pairs.sort_by(|a, b| b.score.total_cmp(&a.score).then_with(|| names(a).cmp(&names(b))));
    let mut links: FxHashMap<&BString, Vec<&BString>> = FxHashMap::default();
    for [a, b] in pairs.iter().map(names) {
        links.entry(a).or_default().push(b);
        links.entry(b).or_default().push(a);
    }
    let mut groups: Vec<Vec<Pair>> = Vec::new();
    let mut numbers: FxHashMap<&BString, usize> = FxHashMap::default();
    for pair in pairs {
        let [first, _] = names(&pair);
        if !numbers.contains_key(first) {
            let mut reached = vec![first];
            while let Some(file) = reached.pop() {
                numbers.insert(file, groups.len());
                reached.extend(links.remove(file).into_iter().flatten());
            }
            groups.push(Vec::new());
        }
        groups[numbers[first]].push(pair);
    }
    groups
}

fn names<'a>(pair: &Pair<'a>) -> [&'a BString; 2] {
    pair.files.map(|file| &file.name)
}
