//! Reads the files of any snapshot, from many threads at once.

use std::cell::RefCell;
use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use bstr::{BStr, ByteSlice};
use gix::filter::plumbing::pipeline::CrlfRoundTripCheck;
use gix::objs::Exists;
use gix::worktree::stack::state::attributes::Source;
use thread_local::ThreadLocal;

use super::Repository;
use super::promisor::Promisor;
use crate::snapshot::{Content, Files, ObjectId};
use crate::source::{self, MAX_FILE_BYTES, Skip};

pub struct Blobs {
    shared: gix::ThreadSafeRepository,
    /// Each thread keeps a cache of delta bases.
    handles: ThreadLocal<gix::Repository>,
    filters: ThreadLocal<RefCell<(gix::filter::plumbing::Pipeline, gix::worktree::Stack)>>,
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
            Content::OnDisk => Ok(self.on_disk(path.to_path()?)),
            Content::Blob(id) => self.blob(id).with_context(|| format!("cannot read {path:?} from git")),
        }
    }

    fn expect(&self, contents: &mut dyn Iterator<Item = Content>) -> Result<()> {
        let Some(promisor) = &self.promisor else { return Ok(()) };
        let mut objects = self.repository().objects.clone();
        // Or each one that is missing would have the packs listed again.
        objects.refresh_never();
        let ids = contents.filter_map(|content| if let Content::Blob(id) = content { Some(self.id(id)) } else { None });
        promisor.fetch(&ids.filter(|id| !objects.exists(id)).collect::<Vec<_>>())
    }
}

impl Blobs {
    /// The id that a file on disk would get.
    pub(super) fn hash(&self, path: &Path) -> Option<Content> {
        let id =
            gix::objs::compute_hash(self.repository().object_hash(), gix::objs::Kind::Blob, &self.on_disk(path).ok()?);
        Some(Content::Blob(ObjectId::new(id.ok()?.as_bytes())))
    }

    pub(super) fn blob(&self, id: ObjectId) -> Result<Result<Vec<u8>, Skip>> {
        self.expect(&mut std::iter::once(Content::Blob(id)))?;
        let (repository, id) = (self.repository(), self.id(id));
        if repository.find_header(id)?.size() > MAX_FILE_BYTES {
            return Ok(Err(Skip::TooLarge));
        }
        Ok(Ok(repository.find_blob(id)?.take_data()))
    }

    fn on_disk(&self, path: &Path) -> Result<Vec<u8>, Skip> {
        let bytes = source::read(&self.work_tree.join(path))?;
        self.as_staged(path, &bytes).map_err(|error| Skip::Unreadable(format!("{error:#}")))
    }

    /// With the line ends and the encoding that `git add` would give it. No filter program is run.
    fn as_staged(&self, path: &Path, bytes: &[u8]) -> Result<Vec<u8>> {
        let repository = self.repository();
        let filters = self.filters.get_or_try(|| {
            let nothing_staged = gix::index::State::new(repository.object_hash());
            let attributes = repository.attributes_only(&nothing_staged, Source::WorktreeThenIdMapping)?.detach();
            let (mut pipeline, attributes) = gix::filter::Pipeline::new(repository, attributes)?.into_parts();
            pipeline.options_mut().drivers.clear();
            pipeline.options_mut().crlf_roundtrip_check = CrlfRoundTripCheck::Skip;
            anyhow::Ok(RefCell::new((pipeline, attributes)))
        })?;
        let (pipeline, attributes) = &mut *filters.borrow_mut();
        let entry = attributes.at_path(path, None, &repository.objects)?;
        let mut look_up = |_: &BStr, found: &mut _| _ = entry.matching_attributes(found);
        let mut staged = Vec::with_capacity(bytes.len());
        pipeline.convert_to_git(bytes, path, &mut look_up, &mut |_| Ok(None))?.read_to_end(&mut staged)?;
        Ok(staged)
    }

    fn repository(&self) -> &gix::Repository {
        self.handles.get_or(|| self.shared.to_thread_local())
    }

    fn id(&self, id: ObjectId) -> gix::ObjectId {
        gix::ObjectId::from_bytes_or_panic(id.digest(self.repository().object_hash().len_in_bytes()))
    }
}
