//! What the index keeps of one file.

use std::ops::{Range, RangeInclusive};

use bstr::{BStr, BString, ByteSlice};

use super::CodeId;
use crate::scope::{Ignored, MethodRules};
use crate::snapshot::Content;
use crate::source::{Skip, Source};
use crate::syntax::{Access, Code, JavaFile, Visibility};

/// One method at one place in a snapshot.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Site {
    pub path: BString,
    pub content: Content,
    /// With the classes around it, as in `Outer.Builder`; empty in a compact source file.
    pub class: String,
    pub name: String,
    /// See [`JavaFile::identities`].
    pub identity: u64,
    pub lines: RangeInclusive<u32>,
    pub tokens: Range<u32>,
    pub code: CodeId,
    pub access: Access,
    /// A bit for each primitive type that it uses.
    pub primitives: u8,
}

impl Site {
    /// Tells sites apart, and orders them as a reader meets them.
    pub fn position(&self) -> (&BStr, u32) {
        (self.path.as_bstr(), self.tokens.start)
    }

    pub fn contains(&self, other: &Self) -> bool {
        self.path == other.path && self.tokens.start <= other.tokens.start && other.tokens.end <= self.tokens.end
    }

    pub fn qualified_name(&self) -> String {
        if self.class.is_empty() { self.name.clone() } else { format!("{}.{}", self.class, self.name) }
    }
}

/// The methods of `file` that are compared, each with its code as bytes.
fn sites(path: &BStr, content: Content, file: &JavaFile, verdicts: Vec<Option<Ignored>>) -> Vec<(Site, Vec<u8>)> {
    let methods = file.methods().iter().zip(file.identities()).zip(verdicts);
    methods
        .filter(|(_, ignored)| ignored.is_none())
        .map(|((method, identity), _)| {
            let code = Code::of(file, method).to_bytes();
            let site = Site {
                path: path.to_owned(),
                content,
                class: file.class_name(method),
                name: file.name(method.name).into_owned(),
                identity,
                lines: file.lines(&method.tokens),
                tokens: method.tokens.start as u32..method.tokens.end as u32,
                code: CodeId::of_bytes(&code),
                access: Access::of(file, method),
                primitives: file.tokens()[method.tokens.clone()]
                    .iter()
                    .fold(0, |bits, token| bits | token.kind.primitive_bit()),
            };
            (site, code)
        })
        .collect()
}

pub(super) struct Entry {
    pub path: BString,
    pub content: Content,
    pub methods: Result<Vec<(Site, Vec<u8>)>, Skip>,
    pub generated: bool,
}

impl Entry {
    pub fn of_codes<'a>(codes: impl IntoIterator<Item = &'a Code>) -> Self {
        let (path, content) = (BString::default(), Content::OnDisk);
        let placed = codes.into_iter().map(Code::to_bytes).map(|code| {
            let site = Site {
                path: path.clone(),
                content,
                class: String::new(),
                name: String::new(),
                identity: 0,
                lines: 0..=0,
                tokens: 0..0,
                code: CodeId::of_bytes(&code),
                access: Access { visibility: Visibility::None, is_static: false },
                primitives: 0,
            };
            (site, code)
        });
        Self { methods: Ok(placed.collect()), path, content, generated: false }
    }

    pub fn new(path: &BStr, content: Content, source: Source, rules: &MethodRules) -> Self {
        let verdicts = source.as_ref().map(|file| rules.verdicts(file)).unwrap_or_default();
        let generated = !verdicts.is_empty() && verdicts.iter().all(|&verdict| verdict == Some(Ignored::Generated));
        Self {
            path: path.to_owned(),
            content,
            methods: source.map(|file| sites(path, content, &file, verdicts)),
            generated,
        }
    }
}
