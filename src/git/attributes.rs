//! What the work tree's `.gitattributes` files say of a path.

use std::cell::RefCell;

use anyhow::{Context, Result};
use bstr::BStr;
use gix::attrs::{StateRef, search::Outcome};
use gix::worktree::stack::state::attributes::Source;

use super::Repository;

pub struct Attributes<'a> {
    lookup: RefCell<(gix::AttributeStack<'a>, Outcome)>,
}

impl Repository {
    /// Looks up the attributes called `names`.
    pub fn attributes(&self, names: &[&str]) -> Result<Attributes<'_>> {
        // An empty staging area, since loading the real one costs in proportion to the repository.
        let staging = gix::index::State::new(self.gix.object_hash());
        let stack =
            self.gix.attributes_only(&staging, Source::WorktreeThenIdMapping).context("cannot read .gitattributes")?;
        let outcome = stack.selected_attribute_matches(names.iter().copied());
        Ok(Attributes { lookup: RefCell::new((stack, outcome)) })
    }
}

impl Attributes<'_> {
    /// The position among the names of the first attribute that is set for `path`.
    pub fn first_set(&self, path: &BStr) -> Option<usize> {
        let (stack, outcome) = &mut *self.lookup.borrow_mut();
        stack.at_entry(path, None).ok()?.matching_attributes(outcome);
        outcome.iter_selected().position(|found| match found.assignment.state {
            StateRef::Set => true,
            StateRef::Value(value) => value.as_bstr() != "false",
            StateRef::Unset | StateRef::Unspecified => false,
        })
    }
}
