//! This module measures how alike any two statements are, and finds the best way to pair them in order.

use multiversion::multiversion;

use super::sketch::StatementSketch;

/// Two statements that are less alike than this are not paired.
const MIN_LIKENESS: f32 = 0.45;

#[derive(Clone, Copy, Default)]
pub(super) struct Cell {
    pub shape: f32,
    pub api: f32,
    pub names: f32,
    /// This is roughly the number of words that the two have in common.
    pub mass: f32,
}

impl Cell {
    #[inline(always)]
    pub fn new(a: &StatementSketch, b: &StatementSketch) -> Self {
        let shape = a.shape.likeness(&b.shape).unwrap_or(0.0);
        // If neither statement has a name of some sort, the likeness of their shapes stands in for it.
        let api = a.api.likeness(&b.api).unwrap_or(shape * shape);
        let names = a.names.likeness(&b.names).unwrap_or(shape * api);
        let likeness = Self { shape, api, names, mass: 0.0 }.likeness();
        let mass = if likeness < MIN_LIKENESS { 0.01 * likeness } else { likeness * a.words.min(b.words) };
        Self { shape, api, names, mass }
    }

    pub fn likeness(&self) -> f32 {
        0.45 * self.shape + 0.35 * self.api + 0.2 * self.names
    }

    fn is_alike(&self) -> bool {
        self.mass >= MIN_LIKENESS
    }
}

pub(super) struct Alignment {
    cells: Vec<Cell>,
    columns: usize,
    /// Each pairing is a row and a column, and they are in order.
    pub pairs: Vec<(usize, usize)>,
}

impl Alignment {
    pub fn new(rows: &[StatementSketch], columns: &[StatementSketch]) -> Self {
        let cells = cells(rows, columns);
        let mut alignment = Self { cells, columns: columns.len(), pairs: Vec::new() };
        alignment.pairs = alignment.heaviest_path(rows.len());
        alignment
    }

    pub fn cell(&self, row: usize, column: usize) -> &Cell {
        &self.cells[row * self.columns + column]
    }

    /// Returns a longest common subsequence, weighted by mass.
    fn heaviest_path(&self, rows: usize) -> Vec<(usize, usize)> {
        let width = self.columns + 1;
        let mut best = vec![0.0f32; (rows + 1) * width];
        for row in 0..rows {
            let (above, current) = best[row * width..].split_at_mut(width);
            let mut left = 0.0;
            for (column, cell) in self.cells[row * self.columns..][..self.columns].iter().enumerate() {
                let paired = above[column] + if cell.is_alike() { cell.mass } else { 0.0 };
                left = larger(left, larger(paired, above[column + 1]));
                current[column + 1] = left;
            }
        }
        let mut pairs = Vec::new();
        let (mut row, mut column) = (rows, self.columns);
        while row > 0 && column > 0 {
            let here = best[row * width + column];
            if here == best[(row - 1) * width + column] {
                row -= 1;
            } else if here == best[row * width + column - 1] {
                column -= 1;
            } else {
                (row, column) = (row - 1, column - 1);
                pairs.push((row, column));
            }
        }
        pairs.reverse();
        pairs
    }
}

/// The first x86-64 processors cannot count bits, so the instruction is chosen at run time.
#[multiversion(targets("x86_64+avx2+popcnt"))]
fn cells(rows: &[StatementSketch], columns: &[StatementSketch]) -> Vec<Cell> {
    let mut cells = vec![Cell::default(); rows.len() * columns.len()];
    for (row, cells) in rows.iter().zip(cells.chunks_exact_mut(columns.len().max(1))) {
        for (column, cell) in columns.iter().zip(cells) {
            *cell = Cell::new(row, column);
        }
    }
    cells
}

/// This compiles to one instruction, whereas `f32::max` takes several to handle NaN.
fn larger(a: f32, b: f32) -> f32 {
    if a > b { a } else { b }
}
