//! What the index keeps of one file.

use bstr::{BStr, BString};

use super::FileFacts;
use crate::scope::{Ignored, LeftOut, Scope};
use crate::site::{CodeId, Site};
use crate::snapshot::Content;
use crate::source::{Skip, Source};
use crate::syntax::{Code, JavaFile};

/// The methods of `file` that are compared, each with its code as bytes.
fn sites(path: &BStr, content: Content, file: &JavaFile, verdicts: Vec<Option<Ignored>>) -> Vec<(Site, Vec<u8>)> {
    let methods = file.methods().iter().zip(file.identities()).zip(verdicts);
    methods
        .filter(|(_, ignored)| ignored.is_none())
        .map(|((method, identity), _)| {
            let code = Code::of(file, method).to_bytes();
            let site = Site::new(path, content, file, method, identity, CodeId::of_bytes(&code));
            (site, code)
        })
        .collect()
}

pub(super) struct Entry {
    pub path: BString,
    pub content: Content,
    pub methods: Result<Vec<(Site, Vec<u8>)>, Skip>,
    pub facts: FileFacts,
}

impl Entry {
    pub fn of_codes<'a>(codes: impl IntoIterator<Item = &'a Code>) -> Self {
        let (path, content) = (BString::default(), Content::OnDisk);
        let placed = codes.into_iter().map(Code::to_bytes);
        let placed = placed.map(|code| (Site::unnamed(path.clone(), content, 0..0, CodeId::of_bytes(&code)), code));
        Self { methods: Ok(placed.collect()), path, content, facts: FileFacts::default() }
    }

    pub fn new(path: &BStr, content: Content, source: Source, scope: &Scope) -> Self {
        let file = match source {
            Ok(file) => file,
            Err(skip) => {
                return Self { path: path.to_owned(), content, methods: Err(skip), facts: FileFacts::default() };
            }
        };
        let verdicts = scope.verdicts(path, &file);
        let is_generated = !verdicts.is_empty() && verdicts.iter().all(|&verdict| verdict == Some(Ignored::Generated));
        let facts = FileFacts {
            left_out: if scope.is_test(path, &file) {
                Some(LeftOut::Test)
            } else {
                is_generated.then_some(LeftOut::Generated)
            },
            is_misdecoded: file.is_misdecoded,
            lines: file.line_count(),
            unchecked: scope.methods.unchecked(&file, &verdicts),
        };
        Self { path: path.to_owned(), content, methods: Ok(sites(path, content, &file, verdicts)), facts }
    }
}
