//! Counts right and wrong answers, and works out the measures that follow from them.

use std::iter::Sum;
use std::ops::AddAssign;

use serde::{Serialize, Serializer};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Confusion {
    pub found: usize,
    pub missed: usize,
    pub false_alarms: usize,
    pub rejected: usize,
}

/// A pair's score, and its label.
#[derive(Clone, Copy, Debug)]
pub struct Scored {
    pub score: f32,
    pub is_clone: bool,
}

impl Confusion {
    pub fn of(is_clone: bool, is_flagged: bool) -> Self {
        let count = |truth: bool, answer: bool| usize::from((truth, answer) == (is_clone, is_flagged));
        Self {
            found: count(true, true),
            missed: count(true, false),
            false_alarms: count(false, true),
            rejected: count(false, false),
        }
    }

    /// Returns the counts with the two labels swapped.
    pub fn inverted(self) -> Self {
        Self { found: self.rejected, missed: self.false_alarms, false_alarms: self.missed, rejected: self.found }
    }

    pub fn clones(self) -> usize {
        self.found + self.missed
    }

    pub fn others(self) -> usize {
        self.false_alarms + self.rejected
    }

    pub fn recall(self) -> Option<f64> {
        share(self.found, self.clones())
    }

    pub fn precision(self) -> Option<f64> {
        share(self.found, self.found + self.false_alarms)
    }

    pub fn false_alarm_rate(self) -> Option<f64> {
        share(self.false_alarms, self.others())
    }

    pub fn accuracy(self) -> Option<f64> {
        share(self.found + self.rejected, self.clones() + self.others())
    }

    pub fn f_measure(self) -> Option<f64> {
        share(2 * self.found, 2 * self.found + self.missed + self.false_alarms)
    }
}

/// Returns `None` if `whole` is zero.
pub fn share(part: usize, whole: usize) -> Option<f64> {
    (whole > 0).then(|| part as f64 / whole as f64)
}

impl AddAssign for Confusion {
    fn add_assign(&mut self, other: Self) {
        self.found += other.found;
        self.missed += other.missed;
        self.false_alarms += other.false_alarms;
        self.rejected += other.rejected;
    }
}

impl Sum for Confusion {
    fn sum<I: Iterator<Item = Self>>(parts: I) -> Self {
        let mut sum = Self::default();
        for part in parts {
            sum += part;
        }
        sum
    }
}

impl Serialize for Confusion {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let counts_and_measures = serde_json::json!({
            "found": self.found,
            "missed": self.missed,
            "false_alarms": self.false_alarms,
            "rejected": self.rejected,
            "recall": self.recall(),
            "precision": self.precision(),
            "false_alarm_rate": self.false_alarm_rate(),
            "accuracy": self.accuracy(),
            "f": self.f_measure(),
        });
        counts_and_measures.serialize(serializer)
    }
}

/// Holds the recall and the precision at each score, from the highest down.
#[derive(Clone, Debug, Default)]
pub struct Curve(pub Vec<(f64, f64)>);

impl Curve {
    pub fn of(pairs: impl IntoIterator<Item = Scored>) -> Self {
        let mut pairs: Vec<Scored> = pairs.into_iter().collect();
        pairs.sort_by(|a, b| b.score.total_cmp(&a.score));
        let clones = pairs.iter().filter(|pair| pair.is_clone).count();
        let (mut flagged, mut found) = (0, 0);
        let points = pairs.chunk_by(|a, b| a.score == b.score).filter_map(|tied| {
            flagged += tied.len();
            found += tied.iter().filter(|pair| pair.is_clone).count();
            share(found, clones).zip(share(found, flagged))
        });
        Self(points.collect())
    }
}
