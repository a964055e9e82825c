//! Gives a file on disk the line ends and the encoding that `git add` would. No filter program is run.

use std::io::Read;
use std::path::Path;

use anyhow::Result;
use bstr::BStr;
use gix::filter::plumbing::Pipeline;
use gix::filter::plumbing::pipeline::CrlfRoundTripCheck;
use gix::worktree::stack::state::attributes::Source;

pub(super) struct Filters {
    pipeline: Pipeline,
    attributes: gix::worktree::Stack,
}

impl Filters {
    pub fn new(repository: &gix::Repository) -> Result<Self> {
        let nothing_staged = gix::index::State::new(repository.object_hash());
        let attributes = repository.attributes_only(&nothing_staged, Source::WorktreeThenIdMapping)?.detach();
        let (mut pipeline, attributes) = gix::filter::Pipeline::new(repository, attributes)?.into_parts();
        pipeline.options_mut().drivers.clear();
        pipeline.options_mut().crlf_roundtrip_check = CrlfRoundTripCheck::Skip;
        Ok(Self { pipeline, attributes })
    }

    pub fn apply(&mut self, repository: &gix::Repository, path: &Path, bytes: &[u8]) -> Result<Vec<u8>> {
        let entry = self.attributes.at_path(path, None, &repository.objects)?;
        let mut look_up = |_: &BStr, found: &mut _| _ = entry.matching_attributes(found);
        let mut staged = Vec::with_capacity(bytes.len());
        self.pipeline.convert_to_git(bytes, path, &mut look_up, &mut |_| Ok(None))?.read_to_end(&mut staged)?;
        Ok(staged)
    }
}
