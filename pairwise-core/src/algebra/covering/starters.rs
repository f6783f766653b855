//! Arrays that are a few rows and their images under a symmetry: columns that rotate, and symbols
//! that shift (Meagher and Stevens, 2005; Lobb and others, 2012).

mod table;

use super::{Plan, Shape};
use crate::algebra::{Array, FREE};

/// Rows that hold some image of every combination.
#[derive(Debug)]
pub(super) struct Starter {
    strength: usize,
    symbols: usize,
    /// How many symbols, the highest, stay as they are under a shift. The combinations of only
    /// those are left to an array of their own.
    pub(super) fixed: usize,
    /// The columns rotate in runs of this many, and any left over stay in place.
    cycle: usize,
    symmetry: Symmetry,
    /// How many images the rows have in all.
    pub(super) images: usize,
    /// One base-36 digit a cell.
    rows: &'static [&'static str],
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Symmetry {
    Rotate,
    /// Each rotation with each shift.
    Shift,
    /// Each step of rotation is also a step of shift.
    Twist,
}

impl Starter {
    /// Those of a shape's strength and symbols, in ascending order of columns, and so of rows.
    pub(super) fn like(shape: Shape) -> &'static [Self] {
        let (all, key) = (table::STARTERS, (shape.strength, shape.symbols));
        let start = all.partition_point(|starter| (starter.strength, starter.symbols) < key);
        &all[start..all.partition_point(|starter| (starter.strength, starter.symbols) <= key)]
    }

    pub(super) fn columns(&self) -> usize {
        self.rows[0].len()
    }

    /// The array. `fixed` covers the fixed symbols, if there are several.
    pub(super) fn develop(&self, fixed: Option<&Plan>) -> Array {
        let shifts = if self.symmetry == Symmetry::Shift { self.moving() } else { 1 };
        let mut rows = Vec::new();
        for text in self.rows {
            let mut row: Vec<u16> = text
                .chars()
                .filter_map(|digit| digit.to_digit(36))
                .map(|symbol| symbol as u16)
                .collect();
            for _ in 0..shifts {
                let next = |last: &Vec<u16>| Some(self.rotated(last)).filter(|next| *next != row);
                rows.extend(std::iter::successors(Some(row.clone()), next));
                self.shift(&mut row);
            }
        }
        let raise = |cell: u16| if cell == FREE { FREE } else { cell + self.moving() };
        let fixed = fixed.map_or_else(|| vec![vec![0; self.columns()]; self.fixed], Plan::build);
        rows.extend(fixed.into_iter().map(|row| row.into_iter().map(raise).collect()));
        rows
    }

    fn moving(&self) -> u16 {
        (self.symbols - self.fixed) as u16
    }

    fn rotated(&self, row: &[u16]) -> Vec<u16> {
        let mut row = row.to_vec();
        row.chunks_exact_mut(self.cycle).for_each(|run| run.rotate_right(1));
        if self.symmetry == Symmetry::Twist {
            self.shift(&mut row);
        }
        row
    }

    fn shift(&self, row: &mut [u16]) {
        let moving = self.moving();
        row.iter_mut().filter(|cell| **cell < moving).for_each(|cell| *cell = (*cell + 1) % moving);
    }
}
