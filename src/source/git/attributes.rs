//! Looks up the attributes that `.gitattributes` files give to a path.

use std::sync::Mutex;

use anyhow::{Context, Result};
use bstr::{BStr, BString};
use gix::attrs::StateRef;
use gix::attrs::search::Outcome;
use gix::index::State;
use gix::index::entry::{Flags, Mode, Stat};
use gix::worktree::stack::state::attributes::Source;
use rustc_hash::FxHashMap;

use super::{Repository, gix_id};
use crate::source::{Content, FileChange, Files, ObjectId, Trees};

pub struct Attributes(Mutex<AttributeLookup>);

struct AttributeLookup {
    stack: gix::worktree::Stack,
    objects: gix::OdbHandle,
    outcome: Outcome,
    /// Answers are cached, because moving the stack to another folder reads files.
    answers: FxHashMap<BString, Option<usize>>,
}

impl Repository {
    /// Prepares to look up the attributes called `names`. They are read from `tree` if it is given, and otherwise from
    /// the work tree.
    pub fn attributes(&self, names: &[&str], tree: Option<ObjectId>) -> Result<Attributes> {
        let sparse_head = if self.is_sparse() { self.head()?.map(|head| head.tree) } else { None };
        let (files, source) = match (tree, sparse_head) {
            (Some(tree), _) => (self.attribute_files(tree, |_| true)?, Source::IdMapping),
            (None, Some(tree)) => (self.attribute_files(tree, self.left_out()?)?, Source::WorktreeThenIdMapping),
            // The staging area is not consulted, because the time to load it grows with the repository.
            (None, None) => (State::new(self.gix.object_hash()), Source::WorktreeThenIdMapping),
        };
        let stack = self.gix.attributes_only(&files, source).context("cannot read .gitattributes")?;
        let outcome = stack.selected_attribute_matches(names.iter().copied());
        Ok(Attributes(Mutex::new(AttributeLookup {
            stack: stack.detach(),
            objects: self.gix.objects.clone(),
            outcome,
            answers: FxHashMap::default(),
        })))
    }

    /// Returns the `.gitattributes` files of `tree` as the entries of a staging area, which is the form that gix needs.
    fn attribute_files(&self, tree: ObjectId, is_wanted: impl Fn(&BStr) -> bool) -> Result<State> {
        let mut files = State::new(self.gix.object_hash());
        let mut committed = self.diff(None, Some(tree))?;
        committed.retain(|file| file.path.rsplit(|&byte| byte == b'/').next() == Some(b".gitattributes"));
        committed.retain(|file| is_wanted(file.path.as_ref()));
        self.blobs().expect(&mut committed.iter().filter_map(|file| file.new))?;
        for FileChange { path, new, .. } in committed {
            if let Some(Content::Blob(id)) = new {
                files.dangerously_push_entry(
                    Stat::default(),
                    gix_id(id, self.gix.object_hash()),
                    Flags::empty(),
                    Mode::FILE,
                    path.as_ref(),
                );
            }
        }
        files.sort_entries();
        Ok(files)
    }
}

impl Attributes {
    /// Returns the position in `names` of the first attribute that is set for `path`.
    pub fn first_set(&self, path: &BStr) -> Option<usize> {
        let AttributeLookup { stack, objects, outcome, answers } = &mut *self.0.lock().ok()?;
        if let Some(&answer) = answers.get(path) {
            return answer;
        }
        stack.at_entry(path, None, &*objects).ok()?.matching_attributes(outcome);
        let answer = outcome.iter_selected().position(|found| match found.assignment.state {
            StateRef::Set => true,
            StateRef::Value(value) => value.as_bstr() != "false",
            StateRef::Unset | StateRef::Unspecified => false,
        });
        answers.insert(path.to_owned(), answer);
        answer
    }
}
