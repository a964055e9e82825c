//! The files that are compared.

use std::borrow::Cow;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use bstr::{BString, ByteSlice};

use super::Language;
use crate::folder::Folder;
use crate::source::{self, Encoding, Skip};

pub struct Document<'a> {
    pub name: BString,
    pub language: Language,
    pub origin: Origin<'a>,
}

pub enum Origin<'a> {
    /// Read whenever it is needed, so that no collection is held in memory whole.
    Disk(PathBuf, Encoding),
    Memory(&'a str),
}

impl<'a> Document<'a> {
    /// Sorted by name. With a `language`, all that is not hidden is taken to be in it, whatever its extension.
    ///
    /// Also returns how many files are in no language that is compared.
    pub fn all_in(path: &Path, language: Option<Language>, encoding: Encoding) -> Result<(Vec<Self>, usize)> {
        let path = path.canonicalize().with_context(|| format!("cannot open {}", path.display()))?;
        let (root, start) = match (path.is_dir(), path.parent(), path.file_name()) {
            (false, Some(folder), Some(name)) => (folder.to_owned(), name.as_encoded_bytes().into()),
            _ => (path.clone(), BString::default()),
        };
        let folder = Folder { root };
        let mut documents = Vec::new();
        let mut other_files = 0;
        for name in folder.list(&[start], |_| true, "*")? {
            if name.split_str("/").any(|part| part.starts_with(b".")) {
                continue;
            }
            let file = folder.root.join(name.to_path()?);
            // A folder that is unreadable or linked has no language, and is listed as skipped when it is read.
            let of_folder = || (name.ends_with(b"/*") || file.is_dir()).then_some(Language::Java);
            match language.or_else(|| Language::of_path(&file)).or_else(of_folder) {
                Some(language) => documents.push(Self { name, language, origin: Origin::Disk(file, encoding) }),
                None => other_files += 1,
            }
        }
        ensure!(
            !documents.is_empty(),
            "{} holds no Java, C or C++ files; for files without such an extension, give `--language`",
            path.display()
        );
        Ok((documents, other_files))
    }

    pub fn path(&self) -> Option<&Path> {
        if let Origin::Disk(path, _) = &self.origin { Some(path) } else { None }
    }

    pub fn text(&self) -> Result<Cow<'a, str>, Skip> {
        match &self.origin {
            Origin::Disk(path, encoding) => source::text(&source::read(path)?, *encoding).map(Cow::Owned),
            Origin::Memory(text) => Ok(Cow::Borrowed(text)),
        }
    }

    /// For a file that has been read before.
    pub(super) fn text_again(&self) -> Result<Cow<'a, str>> {
        self.text().with_context(|| format!("{:?} changed during the run", self.name))
    }
}
