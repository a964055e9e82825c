//! This module leads from compared code back to its source, for a scorer that needs more than the index holds.

use std::ops::Range;
use std::sync::Arc;

use anyhow::Result;

use super::{ParseCache, mismatch};
use crate::lang::{Fragment, Language, ParsedFile};
use crate::source::SourceFile;

#[derive(Clone, Default)]
pub enum CodeOrigin {
    /// The code has no source, as when training made it up.
    #[default]
    Unknown,
    /// The code is all of this text.
    Text(Arc<str>, &'static dyn Language),
    /// The code is the method that starts at `first_token`, or a run of its `statements`.
    InFile { files: Arc<ParseCache>, file: SourceFile, first_token: usize, statements: Option<Range<usize>> },
}

impl CodeOrigin {
    pub fn of_method(files: &Arc<ParseCache>, file: &SourceFile, first_token: usize) -> Self {
        Self::InFile { files: files.clone(), file: file.clone(), first_token, statements: None }
    }

    pub fn file(&self) -> Option<&SourceFile> {
        match self {
            Self::InFile { file, .. } => Some(file),
            Self::Unknown | Self::Text(..) => None,
        }
    }

    /// Returns the origin of a run of this method's statements.
    pub fn of_block(&self, block: &Range<usize>) -> Self {
        let mut origin = self.clone();
        match &mut origin {
            Self::InFile { statements, .. } => *statements = Some(block.clone()),
            _ => origin = Self::Unknown,
        }
        origin
    }

    /// Returns the parsed file and the code's tokens in it. That gives its names as written, and its comments.
    pub fn read(&self) -> Result<Option<(Arc<ParsedFile>, Range<usize>)>> {
        match self {
            Self::Unknown => Ok(None),
            Self::Text(text, language) => {
                let parsed = language.parse(text.to_string());
                let tokens = 0..parsed.tokens().len();
                Ok(Some((Arc::new(parsed), tokens)))
            }
            Self::InFile { files, file, first_token, statements } => {
                let parsed = files.parse_known(file)?;
                let number = parsed.method_starting_at(*first_token).ok_or_else(|| mismatch(file))?;
                let mut code = Fragment::whole(&parsed, &parsed.methods()[number]);
                if let Some(statements) = statements {
                    code = code.block(statements).ok_or_else(|| mismatch(file))?;
                }
                let tokens = code.tokens();
                Ok(Some((parsed, tokens)))
            }
        }
    }
}
