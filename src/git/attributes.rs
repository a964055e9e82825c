//! What the work tree's `.gitattributes` files say of a path.

use std::sync::Mutex;

use anyhow::{Context, Result};
use bstr::{BStr, BString};
use gix::attrs::StateRef;
use gix::attrs::search::Outcome;
use gix::worktree::stack::state::attributes::Source;
use rustc_hash::FxHashMap;

use super::Repository;

pub struct Attributes(Mutex<Lookup>);

struct Lookup {
    stack: gix::worktree::Stack,
    outcome: Outcome,
    /// Moving the stack to another folder reads files.
    answers: FxHashMap<BString, Option<usize>>,
}

impl Repository {
    /// Looks up the attributes called `names`.
    pub fn attributes(&self, names: &[&str]) -> Result<Attributes> {
        // An empty staging area, since loading the real one costs in proportion to the repository.
        let staging = gix::index::State::new(self.gix.object_hash());
        let stack =
            self.gix.attributes_only(&staging, Source::WorktreeThenIdMapping).context("cannot read .gitattributes")?;
        let outcome = stack.selected_attribute_matches(names.iter().copied());
        Ok(Attributes(Mutex::new(Lookup { stack: stack.detach(), outcome, answers: FxHashMap::default() })))
    }
}

impl Attributes {
    /// The position among the names of the first attribute that is set for `path`.
    pub fn first_set(&self, path: &BStr) -> Option<usize> {
        let Lookup { stack, outcome, answers } = &mut *self.0.lock().ok()?;
        if let Some(&answer) = answers.get(path) {
            return answer;
        }
        stack.at_entry(path, None, &gix::objs::find::Never).ok()?.matching_attributes(outcome);
        let answer = outcome.iter_selected().position(|found| match found.assignment.state {
            StateRef::Set => true,
            StateRef::Value(value) => value.as_bstr() != "false",
            StateRef::Unset | StateRef::Unspecified => false,
        });
        answers.insert(path.to_owned(), answer);
        answer
    }
}
