//! This module keeps a set of numbers as ranges.

use std::collections::BTreeMap;
use std::ops::Range;

/// Counts the numbers that are in both ranges.
pub fn overlap(a: &Range<usize>, b: &Range<usize>) -> usize {
    a.end.min(b.end).saturating_sub(a.start.max(b.start))
}

#[derive(Default)]
pub struct IntervalSet {
    /// This maps the start of each range to its end. No two ranges overlap.
    ends: BTreeMap<u32, u32>,
}

impl IntervalSet {
    pub fn insert(&mut self, range: Range<u32>) {
        let mut joined = range.clone();
        for other in self.overlapping(&range).collect::<Vec<_>>() {
            self.ends.remove(&other.start);
            joined = joined.start.min(other.start)..joined.end.max(other.end);
        }
        self.ends.insert(joined.start, joined.end);
    }

    /// Counts the numbers of `range` that are in the set.
    pub fn count_in(&self, range: &Range<u32>) -> usize {
        self.overlapping(range).map(|other| (other.start.max(range.start)..other.end.min(range.end)).len()).sum()
    }

    fn overlapping(&self, range: &Range<u32>) -> impl Iterator<Item = Range<u32>> {
        let earlier = self.ends.range(..range.end).rev();
        earlier.map(|(&start, &end)| start..end).take_while(|other| other.end > range.start)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_agrees_with_a_plain_set_of_numbers() {
        let mut rng = fastrand::Rng::with_seed(1);
        let mut random_range = || {
            let start = rng.u32(..100);
            start..start + rng.u32(1..12)
        };
        for _ in 0..200 {
            let (mut intervals, mut numbers) = (IntervalSet::default(), std::collections::BTreeSet::new());
            for _ in 0..10 {
                let (added, asked) = (random_range(), random_range());
                intervals.insert(added.clone());
                numbers.extend(added);
                assert_eq!(intervals.count_in(&asked), numbers.range(asked).count());
            }
        }
    }
}
