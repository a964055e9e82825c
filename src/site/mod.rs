//! Says where a method stands, and leads back from there to its parsed file.

mod method;
mod origin;
mod parse_cache;

pub use method::{MethodName, MethodSite, find_method};
pub use origin::CodeOrigin;
pub use parse_cache::{Mismatch, ParseCache, ParsedFiles, mismatch};
