//! Represents text that an editor holds and has not saved.

use std::sync::Arc;

use bstr::BString;
use xxhash_rust::xxh3::xxh3_128;

use super::{Content, ObjectId};

#[derive(Clone)]
pub struct Buffer {
    /// The path is relative to the root, with `/` between folders.
    pub path: BString,
    pub text: Arc<str>,
}

impl Buffer {
    pub fn content(&self) -> Content {
        Content::Unsaved(ObjectId::new(&xxh3_128(self.text.as_bytes()).to_le_bytes()))
    }
}
