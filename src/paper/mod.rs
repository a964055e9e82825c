//! The LeNet of Dişli and Tosun's CNN paper, and their experiment. A scan knows it only as one more scorer.

mod experiment;
mod lenet;
mod probes;
pub mod report;
mod sampling;
mod token_ids;

pub use experiment::{Experiment, Results, Run};
pub use lenet::{LeNet, TokenPrefix, Variant};
pub use probes::Probe;
pub use sampling::{Counts, Sampling, TYPES};
pub use token_ids::token_id;
