//! clonebot finds the Java code that a change duplicates. `ARCHITECTURE.md` maps these modules.

pub mod cli;
pub mod config;
pub mod detect;
pub mod excerpt;
pub mod folder;
pub mod git;
pub mod github;
pub mod hook;
pub mod index;
pub mod listing;
pub mod model;
pub mod progress;
pub mod report;
pub mod reuse;
pub mod scan;
pub mod scope;
pub mod snapshot;
mod sorted;
pub mod source;
pub mod syntax;
pub mod train;
pub mod workspace;
