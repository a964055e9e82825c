//! Reads the files of any snapshot, from many threads at once.

use std::path::PathBuf;

use anyhow::{Context, Result};
use bstr::{BStr, ByteSlice};
use thread_local::ThreadLocal;

use super::Repository;
use crate::snapshot::{Content, Files, ObjectId};
use crate::source::{self, MAX_FILE_BYTES, Skip};

pub struct Blobs {
    shared: gix::ThreadSafeRepository,
    /// Each thread keeps a cache of delta bases.
    handles: ThreadLocal<gix::Repository>,
    work_tree: PathBuf,
}

impl Repository {
    pub fn blobs(&self) -> Blobs {
        let work_tree = self.work_tree().map(PathBuf::from).unwrap_or_default();
        Blobs { shared: self.gix.clone().into_sync(), handles: ThreadLocal::new(), work_tree }
    }
}

impl Files for Blobs {
    fn read(&self, path: &BStr, content: Content) -> Result<Result<Vec<u8>, Skip>> {
        match content {
            Content::SymbolicLink => Ok(Err(Skip::SymbolicLink)),
            Content::OnDisk => Ok(source::read(&self.work_tree.join(path.to_path()?))),
            Content::Blob(id) => self.blob(id).with_context(|| {
                format!("cannot read {path:?} from git (in a partial clone, run `git fetch --refetch --no-filter`)")
            }),
        }
    }
}

impl Blobs {
    fn blob(&self, id: ObjectId) -> Result<Result<Vec<u8>, Skip>> {
        let repository = self.handles.get_or(|| self.shared.to_thread_local());
        let id = gix::ObjectId::try_from(id.digest(repository.object_hash().len_in_bytes()))?;
        if repository.find_header(id)?.size() > MAX_FILE_BYTES {
            return Ok(Err(Skip::TooLarge));
        }
        Ok(Ok(repository.find_blob(id)?.take_data()))
    }
}
