//! Arrays developed from starter vectors (Meagher and Stevens, 2005; Lobb and others, 2012).
//!
//! A group acts on rows by *rotating* the columns and *shifting* the symbols. The array is a few
//! rows, the starter vectors, with all their images under that group. It covers when the starter
//! vectors hold some image of each combination.

mod table;

pub use table::STARTERS;

use super::Shape;
use crate::algebra::{Array, FREE, parse_cells};

/// An entry of the table, which is in order of strength, then symbols, then columns.
#[derive(Clone, Copy)]
pub struct Starter {
    /// The strength of its array.
    pub strength: usize,
    /// The number of symbols.
    pub symbols: usize,
    /// The length of each starter vector.
    pub columns: usize,
    /// How many symbols, the highest, stay as they are under a shift. The combinations of only
    /// those are left to an array of their own.
    pub fixed: usize,
    /// The group.
    pub symmetry: Symmetry,
    /// The columns rotate in runs of this many, and any left over stay in place. With a cycle of 3,
    /// `abcdefg` becomes `cabfdeg`.
    pub cycle: usize,
    /// How many images the starter vectors have in all.
    pub images: usize,
    /// A word for each starter vector, with one base-36 digit a cell.
    pub vectors: &'static str,
}

#[expect(clippy::too_many_arguments, reason = "they are the columns of the table")]
const fn starter(
    strength: usize,
    symbols: usize,
    columns: usize,
    fixed: usize,
    symmetry: Symmetry,
    cycle: usize,
    images: usize,
    vectors: &'static str,
) -> Starter {
    Starter { strength, symbols, columns, fixed, symmetry, cycle, images, vectors }
}

/// The group that acts on the starter vectors.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Symmetry {
    /// The rotations alone.
    Rotate,
    /// Each rotation with each shift.
    Shift,
    /// Each step of rotation is also a step of shift.
    Twist,
}

impl Starter {
    /// Those of a shape's strength and symbols, in ascending order of columns, and so of rows.
    pub(super) fn like(shape: Shape) -> &'static [Self] {
        let start = |symbols| {
            STARTERS.partition_point(|s| (s.strength, s.symbols) < (shape.strength, symbols))
        };
        &STARTERS[start(shape.symbols)..start(shape.symbols + 1)]
    }

    /// The first `columns` of its array, given a covering array of the fixed symbols.
    pub(super) fn with_images(&self, columns: usize, of_fixed: Array) -> Array {
        let mut rows = Vec::new();
        for word in self.vectors.split_ascii_whitespace() {
            rows.append(&mut self.images_of(parse_cells(word)));
        }
        for mut row in of_fixed {
            for cell in &mut row {
                *cell = if *cell == FREE { FREE } else { *cell + self.moving() };
            }
            rows.push(row);
        }
        for row in &mut rows {
            row.truncate(columns);
        }
        rows
    }

    /// A row's images under the group, starting with itself.
    pub fn images_of(&self, mut row: Vec<u16>) -> Array {
        let mut images = Vec::new();
        for _ in 0..if self.symmetry == Symmetry::Shift { self.moving() } else { 1 } {
            let first = images.len();
            while images.len() == first || images[first] != row {
                images.push(row.clone());
                self.step(&mut row);
            }
            self.shift(&mut row);
        }
        images
    }

    /// One step of rotation, with its shift if the symmetry is a twist.
    pub fn step(&self, row: &mut [u16]) {
        for run in 0..row.len() / self.cycle {
            let (start, last) = (run * self.cycle, (run + 1) * self.cycle - 1);
            let wrapped = row[last];
            row.copy_within(start..last, start + 1);
            row[start] = wrapped;
        }
        if self.symmetry == Symmetry::Twist {
            self.shift(row);
        }
    }

    /// Takes each symbol that is not fixed to the next, and the last of them to 0.
    pub fn shift(&self, row: &mut [u16]) {
        let moving = self.moving();
        for cell in row {
            if *cell < moving {
                *cell = (*cell + 1) % moving;
            }
        }
    }

    fn moving(&self) -> u16 {
        (self.symbols - self.fixed) as u16
    }
}
