//! What the index keeps of one file.

use bstr::{BStr, BString};

use crate::scope::{Ignored, MethodRules};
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
    pub generated: bool,
    pub lines: u32,
}

impl Entry {
    pub fn of_codes<'a>(codes: impl IntoIterator<Item = &'a Code>) -> Self {
        let (path, content) = (BString::default(), Content::OnDisk);
        let placed = codes.into_iter().map(Code::to_bytes);
        let placed = placed.map(|code| (Site::unnamed(path.clone(), content, 0..0, CodeId::of_bytes(&code)), code));
        Self { methods: Ok(placed.collect()), path, content, generated: false, lines: 0 }
    }

    pub fn new(path: &BStr, content: Content, source: Source, rules: &MethodRules) -> Self {
        let verdicts = source.as_ref().map(|file| rules.verdicts(file)).unwrap_or_default();
        let generated = !verdicts.is_empty() && verdicts.iter().all(|&verdict| verdict == Some(Ignored::Generated));
        Self {
            path: path.to_owned(),
            content,
            lines: source.as_ref().map_or(0, JavaFile::line_count),
            methods: source.map(|file| sites(path, content, &file, verdicts)),
            generated,
        }
    }
}
