//! The bot for GitHub. It reads from the event which commits to scan, and carries out the posting plan.

mod api;
mod client;
mod environment;
mod event;
mod pull_request;
mod steps;
mod target;

pub use api::Api;
pub use client::Timing;
pub use environment::Environment;
pub use pull_request::deliver;
pub use steps::StepResult;
pub use target::{Job, Target, target};
