//! Keeps the comments on a pull request in line with the findings.
//!
//! Each code host has a folder that implements `host::Host` and calls `delivery::deliver`. The host only reads and
//! writes. What to write is decided here, in the same way for every host.

mod delivery;
pub mod github;
mod host;
mod marker;
mod patch;
mod plan;
mod thread;

pub use delivery::{Delivery, DeliveryOptions};
