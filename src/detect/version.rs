//! The code on one side of a change.

use bstr::{BStr, BString};

use crate::index::CodeId;
use crate::model::Opening;
use crate::scope::MAX_DEPTH;
use crate::syntax::{Code, JavaFile};

/// A method, however small; or all that a file has outside its methods, since a method can be
/// extracted from an initialiser too.
pub(super) struct Version {
    pub path: BString,
    /// None for what is outside the methods.
    pub first_token: Option<u32>,
    pub code: Code,
    pub opening: Opening,
    pub id: CodeId,
    pub identity: u64,
    /// How many places before this one the method around it stands.
    pub around: Option<usize>,
}

impl Version {
    pub fn all_in(path: &BStr, file: &JavaFile) -> Vec<Self> {
        let version = |first_token: Option<u32>, opening, code: Code, identity, around| Self {
            path: path.to_owned(),
            first_token,
            opening,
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
                Some(method.tokens.start as u32),
                Opening::of(&file.tokens()[method.tokens.clone()]),
                Code::of(file, method),
                identity,
                around,
            ));
        }
        let class = file.owners().first().map_or(0, |owner| file.tokens()[owner.name].spelling);
        versions.push(version(None, Opening::of(&[]), Code::outside_methods(file), class.into(), None));
        versions
    }

    pub fn words(&self) -> usize {
        self.code.body().len()
    }
}
