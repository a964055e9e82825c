//! The package that a file belongs to, and the names that it imports.

use super::{JavaFile, Kind};

impl JavaFile {
    /// The package's dotted name, which is empty for the unnamed package.
    pub fn package(&self) -> String {
        self.clauses(Kind::Package).next().unwrap_or_default()
    }

    /// The dotted name of each import, static or not. An import on demand ends in `*`.
    pub fn imports(&self) -> impl Iterator<Item = String> {
        self.clauses(Kind::Import)
    }

    fn clauses(&self, keyword: Kind) -> impl Iterator<Item = String> {
        let header_end = self.owners().first().map_or(self.tokens().len(), |class| class.name);
        (0..header_end).filter(move |&at| self.kind(at) == Some(keyword)).map(move |at| {
            let first = at + 1 + usize::from(self.kind(at + 1) == Some(Kind::Static));
            let is_part = |&at: &usize| matches!(self.kind(at), Some(Kind::Identifier | Kind::Dot | Kind::Star));
            (first..header_end).take_while(is_part).map(|at| self.name(at)).collect()
        })
    }
}
