//! How long jobs tell whoever started them what is going on.

pub trait Progress: Sync {
    /// Opens a stage of `steps` steps, which ends any stage before it.
    fn start(&self, stage: &'static str, steps: usize);
    fn step(&self);
    fn finish(&self);
    fn note(&self, message: &str);
}

/// For the parts of a job that shows its own progress: passes on their notes alone.
pub struct NotesOnly<'a>(pub &'a dyn Progress);

impl Progress for NotesOnly<'_> {
    fn start(&self, _: &'static str, _: usize) {}
    fn step(&self) {}
    fn finish(&self) {}
    fn note(&self, message: &str) {
        self.0.note(message);
    }
}
