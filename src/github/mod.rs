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

pub use api::Api;
pub use client::Patience;
pub use environment::Environment;
pub use review::{Delivery, Reviewer};
pub use steps::StepResult;
pub use target::{Job, Target, target};
