//! Every method in some files, with the reason why any is not checked.

use std::ops::RangeInclusive;

use anyhow::Result;
use bstr::{BStr, BString, ByteSlice};
use rayon::prelude::*;

use crate::scope::{Scope, is_java};
use crate::source::Skip;
use crate::syntax::JavaFile;
use crate::workspace::Workspace;

#[derive(Default)]
pub struct Listing {
    pub methods: Vec<Listed>,
    pub skipped: Vec<(BString, Skip)>,
}

pub struct Listed {
    pub path: BString,
    pub name: String,
    pub lines: RangeInclusive<u32>,
    pub ignored: Option<String>,
}

impl Listing {
    pub fn of(workspace: &Workspace) -> Result<Self> {
        let (scope, files) = (Scope::new(&workspace.config), workspace.files());
        let paths = workspace.list(&workspace.current()?)?;
        let java = paths
            .par_iter()
            .filter_map(|file| Some((file.path.as_bstr(), file.new?)))
            .filter(|(path, _)| is_java(path));
        let read =
            java.map(|(path, content)| Ok((path, files.parse(path, content)?.map(|file| list(path, &file, &scope)))));
        let mut listing = Self::default();
        for (path, methods) in read.collect::<Result<Vec<_>>>()? {
            match methods {
                Ok(methods) => listing.methods.extend(methods),
                Err(skip) => listing.skipped.push((path.to_owned(), skip)),
            }
        }
        Ok(listing)
    }
}

fn list(path: &BStr, file: &JavaFile, scope: &Scope) -> Vec<Listed> {
    let left_out = scope.left_out(path).map(|reason| reason.reason().to_owned());
    let methods = file.methods().iter().zip(scope.methods.verdicts(file));
    methods
        .map(|(method, ignored)| Listed {
            path: path.to_owned(),
            name: file.name(method.name).into_owned(),
            lines: file.lines(&method.tokens),
            ignored: left_out.clone().or_else(|| Some(ignored?.to_string())),
        })
        .collect()
}
