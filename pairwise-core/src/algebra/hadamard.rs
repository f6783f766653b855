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

/// Whether [`paley_conference`] has a matrix of this order.
pub(super) fn has_paley_conference(order: usize) -> bool {
    order % 8 == 4 && is_prime_power(order / 2 - 1)
}

/// Paley's second Hadamard matrix: a 2 by 2 block for each entry of a conference matrix.
pub(super) fn paley_conference(order: usize) -> Array {
    const PLUS: [[u16; 2]; 2] = [[0, 0], [0, 1]];
    const MINUS: [[u16; 2]; 2] = [[1, 1], [1, 0]];
    const ZERO: [[u16; 2]; 2] = [[0, 1], [1, 1]];
    let field = Field::new(order / 2 - 1);
    // `None` is the point at infinity.
    let points = || field.elements().map(Some).chain([None]);
    let block = |a, b| match (a, b) {
        (None, None) => ZERO,
        (Some(a), Some(b)) if field.add(a, b) == 0 => ZERO,
        (Some(a), Some(b)) if !field.is_residue(field.add(a, b)) => MINUS,
        _ => PLUS,
    };
    let row = |a, half: usize| points().flat_map(|b| block(a, b)[half]).collect();
    points().flat_map(|a| [row(a, 0), row(a, 1)]).collect()
}

/// A binary array followed by its complement.
pub(super) fn fold_over(mut rows: Array) -> Array {
    let complement: Array = rows.iter().map(|row| row.iter().map(|x| 1 - x).collect()).collect();
    rows.extend(complement);
    rows
}
