//! Reads the files of any snapshot, from many threads at once.

use std::cell::RefCell;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use bstr::{BStr, ByteSlice};
use gix::objs::Exists;
use thread_local::ThreadLocal;

use super::filters::Filters;
use super::promisor::Promisor;
use super::{Repository, gix_id};
use crate::source::{self, Content, Files, MAX_FILE_BYTES, ObjectId, Skip};

pub struct Blobs {
    shared: gix::ThreadSafeRepository,
    /// Each thread has its own handle, which keeps a cache of delta bases.
    handles: ThreadLocal<gix::Repository>,
    filters: ThreadLocal<RefCell<Filters>>,
    work_tree: PathBuf,
    promisor: Option<Promisor>,
}

impl Repository {
    pub fn blobs(&self) -> Blobs {
        Blobs {
            shared: self.gix.clone().into_sync(),
            handles: ThreadLocal::new(),
            filters: ThreadLocal::new(),
            work_tree: self.work_tree().map(PathBuf::from).unwrap_or_default(),
            promisor: self.promisor(),
        }
    }
}

impl Files for Blobs {
    fn read(&self, path: &BStr, content: Content) -> Result<Result<Vec<u8>, Skip>> {
        match content {
            Content::SymbolicLink => Ok(Err(Skip::SymbolicLink)),
            Content::Unsaved(_) => anyhow::bail!("git does not have the unsaved text of {path:?}"),
            Content::OnDisk => {
                let path = path.to_path()?;
                Ok(source::read(&self.work_tree.join(path)).map(|bytes| self.as_staged(path, bytes)))
            }
            Content::Blob(id) => self.blob(id).with_context(|| format!("cannot read {path:?} from git")),
        }
    }

    fn expect(&self, contents: &mut dyn Iterator<Item = Content>) -> Result<()> {
        let Some(promisor) = &self.promisor else { return Ok(()) };
        let mut objects = self.repository().objects.clone();
        // Otherwise gix would list the packs again for every missing object.
        objects.refresh_never();
        let ids = contents.filter_map(|content| if let Content::Blob(id) = content { Some(self.id(id)) } else { None });
        promisor.fetch(&ids.filter(|id| !objects.exists(id)).collect::<Vec<_>>())
    }
}

impl Blobs {
    /// Returns true if the file on disk matches the blob. The raw bytes are tried too, because git does not convert a
    /// file that was committed with CRLF.
    pub(super) fn is_on_disk(&self, path: &Path, content: Content) -> bool {
        let Content::Blob(id) = content else { return false };
        let Ok(bytes) = source::read(&self.work_tree.join(path)) else { return false };
        let is_blob = |bytes: &[u8]| {
            gix::objs::compute_hash(self.repository().object_hash(), gix::objs::Kind::Blob, bytes)
                .is_ok_and(|own| own == self.id(id))
        };
        is_blob(&bytes) || is_blob(&self.as_staged(path, bytes))
    }

    pub(super) fn blob(&self, id: ObjectId) -> Result<Result<Vec<u8>, Skip>> {
        let (repository, id) = (self.repository(), self.id(id));
        if let Some(promisor) = &self.promisor
            && !repository.has_object(id)
        {
            promisor.fetch(&[id])?;
        }
        if repository.find_header(id)?.size() > MAX_FILE_BYTES {
            return Ok(Err(Skip::TooLarge));
        }
        Ok(Ok(repository.find_blob(id)?.take_data()))
    }

    /// Returns the bytes as `git add` would store them. They stay unchanged if gix does not know the name of their
    /// encoding, such as `CP932`.
    fn as_staged(&self, path: &Path, bytes: Vec<u8>) -> Vec<u8> {
        let filters = self.filters.get_or_try(|| Filters::new(self.repository()).map(RefCell::new));
        filters.and_then(|filters| filters.borrow_mut().apply(self.repository(), path, &bytes)).unwrap_or(bytes)
    }

    fn repository(&self) -> &gix::Repository {
        self.handles.get_or(|| self.shared.to_thread_local())
    }

    fn id(&self, id: ObjectId) -> gix::ObjectId {
        gix_id(id, self.repository().object_hash())
    }
}
