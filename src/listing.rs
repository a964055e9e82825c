//! Every method in some files, with the reason why any is not checked.

use std::ops::RangeInclusive;

use anyhow::Result;
use bstr::{BStr, BString, ByteSlice};
use rayon::prelude::*;

use crate::scope::{Scope, are_mirrors, is_java};
use crate::source::Skip;
use crate::syntax::JavaFile;
use crate::workspace::Workspace;

#[derive(Default)]
pub struct Listing {
    pub methods: Vec<Listed>,
    pub skipped: Vec<(BString, Skip)>,
    /// The files whose code holds bytes that are invalid in the configured encoding.
    pub misdecoded: Vec<BString>,
}

pub struct Listed {
    pub path: BString,
    pub name: String,
    pub lines: RangeInclusive<u32>,
    pub ignored: Option<String>,
    identity: u64,
}

impl Listing {
    pub fn of(workspace: &Workspace) -> Result<Self> {
        let (scope, files) = (Scope::new(&workspace.config), workspace.files());
        let mut paths = workspace.list(&workspace.current()?)?;
        let unentered = workspace.unentered_folders(&paths, &scope, true);
        paths.retain(|file| is_java(file.path.as_bstr()));
        files.expect(&mut paths.iter().filter_map(|file| file.new))?;
        let java = paths.par_iter().filter_map(|file| Some((file.path.as_bstr(), file.new?)));
        let read = java.map(|(path, content)| {
            Ok((path, files.parse(path, content)?.map(|file| (list(path, &file, &scope), file.is_misdecoded))))
        });
        let marked = workspace.marks()?;
        let mut listing = Self::default();
        for (path, methods) in read.collect::<Result<Vec<_>>>()? {
            match (methods, scope.left_out(path).or_else(|| marked(path))) {
                (Ok((methods, is_misdecoded)), None) => {
                    listing.methods.extend(methods);
                    listing.misdecoded.extend(is_misdecoded.then(|| path.to_owned()));
                }
                (Ok((methods, _)), Some(why)) => {
                    listing.methods.extend(
                        methods.into_iter().map(|method| Listed { ignored: Some(why.reason().into()), ..method }),
                    );
                }
                (Err(skip), _) => listing.skipped.push((path.to_owned(), skip)),
            }
        }
        listing.skipped.extend(unentered);
        listing.note_mirrors();
        Ok(listing)
    }

    /// The variant with the shortest path counts as the main one.
    fn note_mirrors(&mut self) {
        let mut checked: Vec<&mut Listed> = self.methods.iter_mut().filter(|method| method.ignored.is_none()).collect();
        checked.sort_by_key(|method| (method.identity, method.path.len()));
        for variants in checked.chunk_by_mut(|a, b| a.identity == b.identity) {
            let [main, others @ ..] = variants else { continue };
            for mirror in others.iter_mut().filter(|other| are_mirrors(other.path.as_bstr(), main.path.as_bstr())) {
                mirror.ignored = Some(format!("mirror of {}, and not compared with it", main.path));
            }
        }
    }
}

fn list(path: &BStr, file: &JavaFile, scope: &Scope) -> Vec<Listed> {
    let methods = file.methods().iter().zip(file.identities()).zip(scope.verdicts(path, file));
    methods
        .filter(|((method, _), _)| !method.is_initialiser)
        .map(|((method, identity), ignored)| Listed {
            path: path.to_owned(),
            name: file.name(method.name).into_owned(),
            lines: file.lines(&method.tokens),
            ignored: ignored.map(|reason| reason.to_string()),
            identity,
        })
        .collect()
}
