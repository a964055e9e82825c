//! Extracts what the index keeps of one file.

use std::sync::Arc;

use super::FileFacts;
use crate::config::{MethodRules, Survey};
use crate::lang::{Code, CodeId, ParsedFile};
use crate::site::MethodSite;
use crate::source::{Skip, SourceFile};

pub(super) struct Entry {
    pub file: SourceFile,
    pub methods: Result<Vec<EntryMethod>, Skip>,
    pub facts: FileFacts,
}

/// Holds one of the methods that are compared. Ignored methods are not indexed.
pub(super) struct EntryMethod {
    pub site: MethodSite,
    /// These are the bytes of the method's [`Code`].
    pub code: Vec<u8>,
}

impl Entry {
    pub fn new(file: SourceFile, parsed: Result<Arc<ParsedFile>, Skip>, rules: &MethodRules) -> Self {
        let parsed = match parsed {
            Ok(parsed) => parsed,
            Err(skip) => return Self { file, methods: Err(skip), facts: FileFacts::default() },
        };
        let Survey { verdicts, left_out, unchecked } = rules.survey(file.path.as_ref(), &parsed);
        let mut methods = Vec::new();
        for (method, verdict) in parsed.methods().iter().zip(verdicts) {
            if verdict.is_none() {
                let code = Code::of(&parsed, method).to_bytes();
                methods
                    .push(EntryMethod { site: MethodSite::new(&file, &parsed, method, CodeId::of_bytes(&code)), code });
            }
        }
        let facts = FileFacts { left_out, is_misdecoded: parsed.is_misdecoded, lines: parsed.line_count(), unchecked };
        Self { file, methods: Ok(methods), facts }
    }
}
