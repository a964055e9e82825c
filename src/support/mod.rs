//! This module has small tools that know nothing of clonebot.

mod checksummed;
mod intervals;
mod progress;
mod sorted;

pub use checksummed::{verify_checksum, with_checksum};
pub use intervals::{IntervalSet, overlap};
pub use progress::{NotesOnly, Progress, Silent};
pub use sorted::Merge;
