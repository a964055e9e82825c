//! Counts the methods that a scan left out, so that "no findings" never hides that little was checked.

use std::ops::AddAssign;

use crate::lang::Ignored;

/// This is the reason why a method in a checked file was left out, or why its clone was not reported.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Unchecked {
    Suppressed,
    /// A marked region covers some of the method, and the rest was checked.
    PartlySuppressed,
    Deprecated,
    Generated,
    Mirror,
    Accepted,
    Boilerplate,
    TooSmall,
}

impl Unchecked {
    pub const ALL: [Self; 8] = [
        Self::Suppressed,
        Self::PartlySuppressed,
        Self::Deprecated,
        Self::Generated,
        Self::Mirror,
        Self::Accepted,
        Self::Boilerplate,
        Self::TooSmall,
    ];

    /// Returns `None` where the method is counted with its file, or is checked as part of another method.
    pub fn of(ignored: Ignored) -> Option<Self> {
        match ignored {
            Ignored::TooSmall { .. } => Some(Self::TooSmall),
            Ignored::Suppressed(_) => Some(Self::Suppressed),
            Ignored::Generated => Some(Self::Generated),
            Ignored::Deprecated => Some(Self::Deprecated),
            Ignored::Boilerplate(_) | Ignored::PrimitiveOverload => Some(Self::Boilerplate),
            Ignored::DeeplyNested | Ignored::Test => None,
        }
    }
}

/// This counts the methods that were left out for each reason, in the order of [`Unchecked::ALL`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct UncheckedMethods(pub [u32; Unchecked::ALL.len()]);

impl UncheckedMethods {
    pub fn add(&mut self, reason: Unchecked, count: usize) {
        let total = &mut self.0[reason as usize];
        *total = total.saturating_add(count as u32);
    }

    /// Returns the reasons that apply to some method, with their counts.
    pub fn counts(&self) -> impl Iterator<Item = (Unchecked, usize)> {
        Unchecked::ALL.into_iter().zip(self.0.map(|count| count as usize)).filter(|&(_, count)| count > 0)
    }
}

impl AddAssign for UncheckedMethods {
    fn add_assign(&mut self, other: Self) {
        for (reason, count) in other.counts() {
            self.add(reason, count);
        }
    }
}
