//! Long jobs use this module to tell their caller what is going on.

use std::ops::Deref;

pub trait Progress: Send + Sync {
    /// Starts a stage of `steps` steps, and ends any stage before it.
    fn start(&self, _stage: &'static str, _steps: usize) {}
    fn step(&self) {}
    fn finish(&self) {}
    fn note(&self, message: &str);
}

pub struct Silent;

impl Progress for Silent {
    fn note(&self, _: &str) {}
}

/// A wrapper that passes on only notes. It is for the parts of a job that already shows its own progress.
pub struct NotesOnly<P>(pub P);

impl<P: Deref<Target: Progress> + Send + Sync> Progress for NotesOnly<P> {
    fn note(&self, message: &str) {
        self.0.note(message);
    }
}
