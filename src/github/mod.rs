//! The bot: event → range of commits; findings + earlier comments → a plan; a client that carries it out.
//! Knows nothing of Java or of the model.

mod api;
mod client;
mod environment;
mod event;
mod execute;
mod marker;
mod patch;
mod plan;
mod review;
mod steps;
mod target;

use serde::Deserialize;

pub use api::Api;
pub use client::Patience;
pub use environment::Environment;
pub use review::{Delivery, Reviewer};
pub use steps::StepResult;
pub use target::{Job, Target, target};

/// Where findings go on a pull request.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, serde::Serialize, schemars::JsonSchema, clap::ValueEnum,
)]
#[serde(rename_all = "kebab-case")]
pub enum Comments {
    /// On the lines, with one summary comment for the rest
    #[default]
    Inline,
    /// In one comment, which opens no thread
    Summary,
    /// Only in annotations and the step summary
    None,
}
