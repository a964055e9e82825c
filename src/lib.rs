//! clonebot finds the Java code that a change duplicates. `ARCHITECTURE.md` maps these modules.

pub mod change;
pub mod cli;
pub mod config;
pub mod engine;
pub mod finding;
pub mod index;
pub mod lang;
pub mod matching;
pub mod model;
pub mod output;
pub mod paper;
pub mod reuse;
mod review;
pub mod rules;
pub mod site;
pub mod source;
pub mod support;
pub mod train;
