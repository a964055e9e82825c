//! The code on one side of a change.

use std::ops::Range;

use bstr::{BStr, BString};

use crate::model::Opening;
use crate::scope::MAX_DEPTH;
use crate::site::CodeId;
use crate::snapshot::Content;
use crate::syntax::{Code, JavaFile, Kind, Word, gram};

/// A method, however small; or all that a file has outside its methods, since a method can be
/// extracted from a field's value too.
pub(super) struct Version {
    pub path: BString,
    pub content: Content,
    /// As a call has it.
    pub name: Option<Word>,
    /// Empty for what is outside the methods.
    pub tokens: Range<usize>,
    pub code: Code,
    pub opening: Opening,
    pub id: CodeId,
    pub identity: u64,
    /// How many places before this one the method around it stands.
    pub around: Option<usize>,
}

impl Version {
    pub fn all_in(path: &BStr, content: Content, file: &JavaFile) -> Vec<Self> {
        let version = |name, tokens: Range<usize>, code: Code, identity, around| Self {
            path: path.to_owned(),
            content,
            name,
            opening: Opening::of(&file.tokens()[tokens.clone()]),
            tokens,
            id: CodeId::of(&code),
            code,
            identity,
            around,
        };
        let mut versions = Vec::new();
        let mut latest_at_depth = [0; MAX_DEPTH + 1];
        for (method, identity) in
            file.methods().iter().zip(file.identities()).filter(|(method, _)| method.depth <= MAX_DEPTH)
        {
            latest_at_depth[method.depth] = versions.len();
            let around = method.depth.checked_sub(1).map(|depth| versions.len() - latest_at_depth[depth]);
            versions.push(version(
                Word::at(file, method.name),
                method.tokens.clone(),
                Code::of(file, method),
                identity,
                around,
            ));
        }
        let class = file.owners().first().map_or(0, |owner| file.tokens()[owner.name].spelling);
        versions.push(version(None, 0..0, Code::outside_methods(file), class.into(), None));
        versions
    }

    /// Whether it stands in the other's class or file, and takes and gives the same types.
    pub fn is_called_as(&self, other: &Self) -> bool {
        let types = |version: &Self| {
            version.code.signature().split(|word| word.is(Kind::Throws)).next().map(|words| gram(words, Word::api))
        };
        (self.identity == other.identity || self.path == other.path) && types(self) == types(other)
    }

    pub fn words(&self) -> usize {
        self.code.body().len()
    }
}
