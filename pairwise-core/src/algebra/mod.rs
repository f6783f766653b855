//! Arrays that algebra gives outright. This module knows nothing of models: a column has a *size*,
//! and its cells are *symbols* from 0 up to that size.

#[cfg(any(test, feature = "tools"))]
mod checks;
mod covering;
mod field;
mod hadamard;
mod linear;
mod orthogonal;
#[cfg(feature = "tools")]
pub mod tables;

pub(crate) use covering::{Recipe, plan_covering};
pub(crate) use orthogonal::{Factor, orthogonal_array};

/// A don't-care cell: no combination needs it.
pub(crate) const FREE: u16 = u16::MAX;

/// Rows of symbols, unless a comment says columns.
type Array = Vec<Vec<u16>>;

// The next two functions make most cells, unoptimised, so they index by hand.

/// `cell(0)`, `cell(1)` and so on.
fn tabulate(length: usize, cell: &dyn Fn(usize) -> u16) -> Vec<u16> {
    let mut row = vec![0; length];
    let (cells, mut i) = (&mut row[..], 0);
    while i < length {
        cells[i] = cell(i);
        i += 1;
    }
    row
}

/// The cells of `source` at the given places, which may repeat.
fn gather(source: &[u16], places: &[u16]) -> Vec<u16> {
    let mut gathered = places.to_vec();
    let (cells, count) = (&mut gathered[..], places.len());
    let mut i = 0;
    while i < count {
        cells[i] = source[cells[i] as usize];
        i += 1;
    }
    gathered
}

/// The array that has `cell(row, column)` at each place.
fn tabulate_array(rows: usize, columns: usize, cell: &dyn Fn(usize, usize) -> u16) -> Array {
    Vec::from_fn(rows, |row| tabulate(columns, &|column| cell(row, column)))
}

fn transpose(rows: &[Vec<u16>]) -> Array {
    tabulate_array(rows[0].len(), rows.len(), &|column, row| rows[row][column])
}

/// Reads one base-36 digit a cell.
fn parse_cells(word: &str) -> Vec<u16> {
    let digits = word.as_bytes();
    tabulate(digits.len(), &|i| match digits[i] {
        letter @ b'a'.. => u16::from(letter - b'a' + 10),
        digit => u16::from(digit - b'0'),
    })
}
