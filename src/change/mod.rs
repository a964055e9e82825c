//! This module finds what a change did to each method: which old method it comes from, and what the edit was.

mod counterpart;
mod edit;
mod freshness;
mod history;
mod lineage;
mod statement_diff;
mod token_delta;
mod version;

pub use counterpart::{Counterpart, WorkingCode};
pub use edit::{Edit, MissingHunk, NotMissed};
pub use history::{EditedMethod, History};
pub use statement_diff::{align, hash_statement, tokens_of};
pub use token_delta::Harmless;
pub use version::Version;
