//! Arrays that algebra gives outright. This module knows sizes and symbols, and nothing of models.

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
pub(crate) use orthogonal::{Column, orthogonal_array};

/// A cell that no combination needs.
pub(crate) const FREE: u16 = u16::MAX;

/// Rows of symbols.
type Array = Vec<Vec<u16>>;

fn transpose(rows: &[Vec<u16>]) -> Array {
    (0..rows[0].len()).map(|column| rows.iter().map(|row| row[column]).collect()).collect()
}

/// The cells of `source` at the given places, which may repeat.
fn gather(source: &[u16], places: &[u16]) -> Vec<u16> {
    // Every cell of a composed array passes through here, unoptimised: no iterators.
    let mut gathered = places.to_vec();
    let (cells, count) = (&mut gathered[..], places.len());
    let mut i = 0;
    while i < count {
        cells[i] = source[cells[i] as usize];
        i += 1;
    }
    gathered
}

/// Reads one base-36 digit a cell.
fn parse_cells(word: &str) -> Vec<u16> {
    let mut cells = Vec::new();
    for &digit in word.as_bytes() {
        cells.push(u16::from(if digit < b'a' { digit - b'0' } else { digit - b'a' + 10 }));
    }
    cells
}
