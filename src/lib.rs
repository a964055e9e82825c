//! clonebot finds the Java code that a change duplicates. `ARCHITECTURE.md` maps these modules.

pub mod cli;
pub mod config;
pub mod detect;
pub mod excerpt;
pub mod folder;
mod git;
mod github;
mod hook;
pub mod index;
mod listing;
pub mod model;
pub mod progress;
pub mod report;
pub mod reuse;
mod scan;
pub mod scope;
mod sealed;
pub mod site;
pub mod snapshot;
mod sorted;
pub mod source;
pub mod syntax;
pub mod train;
pub mod workspace;
