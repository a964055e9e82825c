//! The files that are compared.

use std::borrow::Cow;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use bstr::{BStr, BString, ByteSlice};

use super::Language;
use crate::folder::Folder;
use crate::source::{self, Skip};

pub struct Document<'a> {
    pub name: BString,
    pub language: Language,
    pub origin: Origin<'a>,
}

pub enum Origin<'a> {
    /// Read whenever it is needed, so that no collection is held in memory whole.
    Disk(PathBuf),
    Memory(&'a str),
}

impl<'a> Document<'a> {
    /// Sorted by name. With a `language`, all that is not hidden is taken to be in it, whatever its extension.
    pub fn all_in(path: &Path, language: Option<Language>) -> Result<Vec<Self>> {
        let path = path.canonicalize().with_context(|| format!("cannot open {}", path.display()))?;
        let language_of = |name: &BStr| {
            let is_hidden = name.split_str("/").any(|part| part.starts_with(b"."));
            // What stands in for an unreadable folder is skipped in any language.
            let stand_in = name.ends_with(b"/*").then_some(Language::Java);
            language.or(stand_in).or_else(|| Language::of_path(name.to_path().ok()?)).filter(|_| !is_hidden)
        };
        let (root, start) = match (path.is_dir(), path.parent(), path.file_name()) {
            (false, Some(folder), Some(name)) => (folder.to_owned(), name.as_encoded_bytes().into()),
            _ => (path.clone(), BString::default()),
        };
        let folder = Folder { root };
        let names = folder.list(&[start], |name| language_of(name).is_some(), "*")?;
        ensure!(
            !names.is_empty(),
            "{} holds no Java, C or C++ files; for files without such an extension, give `--language`",
            path.display()
        );
        let document = |name: BString| {
            let origin = Origin::Disk(folder.root.join(name.to_path().ok()?));
            Some(Self { language: language_of(name.as_bstr())?, name, origin })
        };
        Ok(names.into_iter().filter_map(document).collect())
    }

    pub fn path(&self) -> Option<&Path> {
        if let Origin::Disk(path) = &self.origin { Some(path) } else { None }
    }

    pub fn text(&self) -> Result<Cow<'a, str>, Skip> {
        match &self.origin {
            Origin::Disk(path) => source::text(&source::read(path)?).map(Cow::Owned),
            Origin::Memory(text) => Ok(Cow::Borrowed(text)),
        }
    }

    /// For a file that has been read before.
    pub(super) fn text_again(&self) -> Result<Cow<'a, str>> {
        self.text().with_context(|| format!("{:?} changed during the run", self.name))
    }
}
