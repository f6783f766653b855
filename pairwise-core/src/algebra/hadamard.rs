//! Hadamard matrices, with 0 for +1 and 1 for -1, and the quadratic residues behind them. The
//! constructions are Paley's (1933).

use super::field::{Field, is_prime_power};
use super::{Array, tabulate, tabulate_array};

/// The square matrix with 1 where the row and the column, as elements of the field of this order,
/// add up to a square other than 0.
pub(super) fn residues(order: usize) -> Array {
    let field = Field::new(order);
    let marks = &tabulate(order, &|a| u16::from(field.is_residue(a as u16)))[..];
    tabulate_array(order, order, &|a, b| marks[field.add(a as u16, b as u16) as usize])
}

/// Whether [`paley`] has a matrix of this order.
pub(super) fn has_paley(order: usize) -> bool {
    order.is_multiple_of(4) && is_prime_power(order - 1)
}

/// Paley's first Hadamard matrix: the [`residues`], with a last row of 1s and a first column of 0s.
pub(super) fn paley(order: usize) -> Array {
    let mut rows = residues(order - 1);
    rows.push(vec![1; order - 1]);
    for row in &mut rows {
        row.insert(0, 0);
    }
    rows
}

/// Whether [`paley_conference`] has a matrix of this order.
pub(super) fn has_paley_conference(order: usize) -> bool {
    order % 8 == 4 && is_prime_power(order / 2 - 1)
}

/// Paley's second Hadamard matrix: a 2 by 2 block for each entry of a conference matrix. That has a
/// row and a column for each element of the field, and a last one for a point at infinity.
pub(super) fn paley_conference(order: usize) -> Array {
    const PLUS: [[u16; 2]; 2] = [[0, 0], [0, 1]];
    const MINUS: [[u16; 2]; 2] = [[1, 1], [1, 0]];
    const ZERO: [[u16; 2]; 2] = [[0, 1], [1, 1]];
    let field = Field::new(order / 2 - 1);
    let infinity = field.order as u16;
    tabulate_array(order, order, &|row, column| {
        let (a, b) = (row as u16 / 2, column as u16 / 2);
        let block = match (a == infinity, b == infinity) {
            (true, true) => ZERO,
            (false, false) if field.add(a, b) == 0 => ZERO,
            (false, false) if !field.is_residue(field.add(a, b)) => MINUS,
            _ => PLUS,
        };
        block[row % 2][column % 2]
    })
}

/// Swaps 0 and 1.
pub(super) fn complement(cells: &[u16]) -> Vec<u16> {
    tabulate(cells.len(), &|i| 1 - cells[i])
}

/// The foldover of a binary array: its rows, and then their complements.
pub(super) fn fold_over(mut rows: Array) -> Array {
    for row in 0..rows.len() {
        rows.push(complement(&rows[row]));
    }
    rows
}
