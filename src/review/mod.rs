//! Keeps the comments on a pull request in line with the findings.
//!
//! `plan` compares the findings with the earlier comments and decides what to write, without knowing the code host.
//! Each host has a folder that fetches those comments and carries out the plan.

pub mod github;
mod marker;
mod plan;
mod thread;
