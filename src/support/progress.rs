//! How long jobs tell whoever started them what is going on.

pub trait Progress: Send + Sync {
    /// Opens a stage of `steps` steps, which ends any stage before it.
    fn start(&self, _stage: &'static str, _steps: usize) {}
    fn step(&self) {}
    fn finish(&self) {}
    fn note(&self, message: &str);
}

pub struct Silent;

impl Progress for Silent {
    fn note(&self, _: &str) {}
}

/// For the parts of a job that shows its own progress: passes on their notes alone.
pub struct NotesOnly<'a>(pub &'a dyn Progress);

impl Progress for NotesOnly<'_> {
    fn note(&self, message: &str) {
        self.0.note(message);
    }
}
