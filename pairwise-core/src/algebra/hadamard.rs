//! Hadamard matrices, with 0 for +1 and 1 for -1, and the quadratic residues behind them.

use super::Array;
use super::field::{Field, is_prime_power};

/// Paley's square matrix: 1 where the row and the column add up to a quadratic residue.
pub(super) fn residues(order: usize) -> Array {
    let field = Field::new(order);
    let marks: Vec<u16> = field.elements().map(|a| u16::from(field.is_residue(a))).collect();
    let row = |a| field.elements().map(|b| marks[field.add(a, b) as usize]).collect();
    field.elements().map(row).collect()
}

/// Whether [`paley`] has a matrix of this order.
pub(super) fn has_paley(order: usize) -> bool {
    order.is_multiple_of(4) && is_prime_power(order - 1)
}

/// Paley's first Hadamard matrix, whose first column is 0.
pub(super) fn paley(order: usize) -> Array {
    let mut rows = residues(order - 1);
    rows.push(vec![1; order - 1]);
    rows.iter_mut().for_each(|row| row.insert(0, 0));
    rows
}

/// A binary array followed by its complement.
pub(super) fn fold_over(mut rows: Array) -> Array {
    let complement: Array = rows.iter().map(|row| row.iter().map(|x| 1 - x).collect()).collect();
    rows.extend(complement);
    rows
}
