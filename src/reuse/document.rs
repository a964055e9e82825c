//! The files that are compared.

use std::borrow::Cow;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use bstr::{BString, ByteSlice};

use super::ReuseLanguage;
use crate::source::{self, Encoding, Folder, Skip, decode_source};

pub struct Document<'a> {
    pub name: BString,
    pub language: ReuseLanguage,
    pub origin: Origin<'a>,
}

pub enum Origin<'a> {
    /// The file is read whenever it is needed, so that no collection is held in memory whole.
    Disk(PathBuf, Encoding),
    Memory(&'a str),
}

impl<'a> Document<'a> {
    /// Lists the files at or below `path`, sorted by name. If a `language` is given, every file that is not hidden is
    /// read as that, whatever its extension.
    ///
    /// Also returns how many files are in no language that is compared.
    pub fn all_in(path: &Path, language: Option<ReuseLanguage>, encoding: Encoding) -> Result<(Vec<Self>, usize)> {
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
            let of_folder = || (name.ends_with(b"/*") || file.is_dir()).then_some(ReuseLanguage::Java);
            match language.or_else(|| ReuseLanguage::of_path(&file)).or_else(of_folder) {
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
            Origin::Disk(path, encoding) => Ok(Cow::Owned(decode_source(&source::read(path)?, *encoding)?.text)),
            Origin::Memory(text) => Ok(Cow::Borrowed(text)),
        }
    }

    /// Reads a file that has been read before, so that skipping it now is an error.
    pub(super) fn text_again(&self) -> Result<Cow<'a, str>> {
        self.text().with_context(|| format!("{:?} changed during the run", self.name))
    }
}
