//! Reads and parses files, and keeps the recent ones, so that the stages of a scan do not each parse them again.

use std::sync::{Arc, PoisonError, RwLock};

use anyhow::Result;
use bstr::ByteSlice;
use quick_cache::Weighter;
use quick_cache::sync::Cache;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::lang::{ParsedFile, language_of};
use crate::source::{Buffer, Content, Decoded, Encoding, Files, RepositoryId, Skip, SourceFile, decode_source};

/// This holds a few hundred ordinary files, which is more than most changes touch.
const CAPACITY_BYTES: u64 = 12 << 20;
const EXPECTED_FILES: usize = 256;
/// [`ParseCache::map_with_files`] holds the files of this many items at once.
const ITEMS_AT_ONCE: usize = 256;

/// A file is not what the index says of it, so the index has to be built again.
#[derive(Debug, thiserror::Error)]
#[error("the index is damaged")]
pub struct Mismatch;

/// Returns the error for a file that lacks the code which was found in it before.
pub fn mismatch(file: &SourceFile) -> anyhow::Error {
    match file.content {
        Content::OnDisk => anyhow::anyhow!("{:?} changed during the scan: run it again", file.path),
        _ => Mismatch.into(),
    }
}

pub struct ParseCache {
    /// A [`RepositoryId`] is a position in this list.
    repositories: Vec<Box<dyn Files>>,
    encoding: Encoding,
    buffers: RwLock<FxHashMap<Content, Arc<str>>>,
    parsed: Cache<SourceFile, Arc<ParsedFile>, ByMemory>,
}

#[derive(Clone)]
struct ByMemory;

impl Weighter<SourceFile, Arc<ParsedFile>> for ByMemory {
    fn weight(&self, _: &SourceFile, parsed: &Arc<ParsedFile>) -> u64 {
        (size_of::<ParsedFile>() + parsed.memory()) as u64
    }
}

impl ParseCache {
    pub fn new(scanned: Box<dyn Files>, encoding: Encoding) -> Arc<Self> {
        let parsed = Cache::with_weighter(EXPECTED_FILES, CAPACITY_BYTES, ByMemory);
        Arc::new(Self { repositories: vec![scanned], encoding, buffers: RwLock::default(), parsed })
    }

    /// Forgets the files on disk, which may have changed since the last scan, and takes this scan's unsaved text.
    pub fn start_scan(&self, buffers: &[Buffer]) {
        self.parsed.retain(|file, _| file.content != Content::OnDisk);
        let texts = buffers.iter().map(|buffer| (buffer.content(), buffer.text.clone()));
        *self.buffers.write().unwrap_or_else(PoisonError::into_inner) = texts.collect();
    }

    /// See [`Files::expect`].
    pub fn expect(&self, repository: RepositoryId, contents: &mut dyn Iterator<Item = Content>) -> Result<()> {
        self.repositories[repository.0].expect(contents)
    }

    /// This fails only if the snapshot itself is broken. One bad file is merely skipped.
    pub fn parse(&self, file: &SourceFile) -> Result<Result<Arc<ParsedFile>, Skip>> {
        if let Some(parsed) = self.parsed.get(file) {
            return Ok(Ok(parsed));
        }
        Ok(self.parse_anew(file)?.inspect(|parsed| self.parsed.insert(file.clone(), parsed.clone())))
    }

    /// Parses a file without keeping it. A pass over all files would only push the useful ones out of the cache.
    pub fn parse_once(&self, file: &SourceFile) -> Result<Result<Arc<ParsedFile>, Skip>> {
        match self.parsed.get(file) {
            Some(parsed) => Ok(Ok(parsed)),
            None => self.parse_anew(file),
        }
    }

    fn parse_anew(&self, file: &SourceFile) -> Result<Result<Arc<ParsedFile>, Skip>> {
        let Some(language) = language_of(file.path.as_bstr()) else { return Ok(Err(Skip::OtherLanguage)) };
        let Decoded { text, has_invalid_bytes } = match self.read(file)? {
            Ok(decoded) => decoded,
            Err(skip) => return Ok(Err(skip)),
        };
        let mut parsed = language.parse(text);
        // Invalid bytes in a comment change no result.
        parsed.is_misdecoded = has_invalid_bytes && parsed.has_replacement_character(0..parsed.tokens().len());
        Ok(Ok(Arc::new(parsed)))
    }

    /// Parses a file in which methods were found before, so that skipping it now is an error.
    pub fn parse_known(&self, file: &SourceFile) -> Result<Arc<ParsedFile>> {
        self.parse(file)?.map_err(|_| mismatch(file))
    }

    fn read(&self, file: &SourceFile) -> Result<Result<Decoded, Skip>> {
        if let Some(text) = self.buffers.read().unwrap_or_else(PoisonError::into_inner).get(&file.content) {
            return Ok(decode_source(text.as_bytes(), Encoding::default()));
        }
        let bytes = self.repositories[file.repository.0].read(file.path.as_bstr(), file.content)?;
        Ok(bytes.and_then(|bytes| decode_source(&bytes, self.encoding)))
    }

    /// Maps `items` in parallel, each with the files that `files_of` names for it.
    ///
    /// A file is held for as long as neighbouring items need it, even if it is too large for the cache.
    pub fn map_with_files<'a, I: Sync, T: Send>(
        &self,
        items: &'a [I],
        files_of: impl Fn(&'a I) -> Vec<&'a SourceFile>,
        map: impl Fn(&'a I, &ParsedFiles) -> Result<T> + Sync,
    ) -> Result<Vec<T>> {
        let mut results = Vec::with_capacity(items.len());
        let mut held = ParsedFiles::default();
        for items in items.chunks(ITEMS_AT_ONCE) {
            let needed: FxHashSet<&SourceFile> = items.iter().flat_map(&files_of).collect();
            held.0.retain(|file, _| needed.contains(file));
            let missing = needed.into_par_iter().filter(|file| !held.0.contains_key(file));
            let parsed = missing.map(|file| Ok((file, self.parse_known(file)?))).collect::<Result<Vec<_>>>()?;
            held.0.extend(parsed);
            results.extend(items.par_iter().map(|item| map(item, &held)).collect::<Result<Vec<_>>>()?);
        }
        Ok(results)
    }
}

/// The files that [`ParseCache::map_with_files`] has at hand.
#[derive(Default)]
pub struct ParsedFiles<'a>(FxHashMap<&'a SourceFile, Arc<ParsedFile>>);

impl ParsedFiles<'_> {
    /// `file` must be one of those that were named for the item.
    pub fn get<'a>(&'a self, file: &'a SourceFile) -> &'a ParsedFile {
        &self.0[file]
    }
}
