//! The basic arrays of strength 2, here called *frames*.
//!
//! Each column of a frame is a *slot*. A slot of n levels holds one parameter, or is replaced by
//! the columns of another array of n rows, whose row i stands wherever the slot had level i. That
//! is expansive replacement, and it keeps every pair of columns balanced.

use super::runs;
use super::scheme::{self, Scheme};
use super::subspaces::{Exchange, VectorSpace};
use crate::algebra::field::{Field, is_prime_power, least_factor};
use crate::algebra::hadamard::complement;
use crate::algebra::{Array, linear, parse_cells, tabulate, tabulate_array};

/// Two-level columns for twelve rows, balanced with a column that counts the rows in fours.
const TWELVE: &[&str] = &["001100110011", "001101011100", "010101100101", "010110010110"];

/// An orthogonal array of strength 2, with columns of two sizes.
pub(super) struct Frame {
    pub(super) rows: usize,
    pub(super) small: Slots,
    pub(super) large: Slots,
    method: Method,
}

/// A frame's columns of one size.
#[derive(Clone, Copy)]
pub(super) struct Slots {
    pub(super) levels: usize,
    pub(super) count: usize,
}

enum Method {
    /// Each row of a difference scheme plus each element, and a large column for the scheme's row.
    Developed(Scheme),
    /// Copies of MacNeish's array. The copy's number and its first column make the large column.
    Latin,
    /// The full product of two columns.
    Crossed,
    /// A Hadamard matrix less its first column.
    Hadamard(Scheme),
    /// A doubled Hadamard matrix, in which three columns make one of four levels.
    Doubled(Scheme),
    Exchanged(Exchange),
    /// [`TWELVE`], and its column of three levels.
    Twelve,
}

impl Frame {
    /// Appends every frame of this many rows.
    pub(super) fn list(rows: usize, frames: &mut Vec<Self>) {
        let mut add = |slots: [_; 2], method| {
            let [small, large] = slots.map(|(levels, count)| Slots { levels, count });
            frames.push(Self { rows, small, large, method });
        };
        if let Some(matrix) = Scheme::hadamard(rows) {
            add([(2, rows - 1), (2, 0)], Method::Hadamard(matrix));
        }
        if rows.is_multiple_of(8)
            && let Some(matrix) = Scheme::hadamard(rows / 2)
        {
            add([(2, rows - 4), (4, 1)], Method::Doubled(matrix));
        }
        if rows == 12 {
            add([(2, TWELVE.len()), (3, 1)], Method::Twelve);
        }
        let root = rows.isqrt();
        for &levels in &scheme::divisors(rows) {
            if levels > 1 && levels <= root {
                let (count, method) = beside(rows / levels, levels);
                add([(levels, count), (rows / levels, 1)], method);
            }
        }
        if root * root == rows && is_prime_power(root) {
            Exchange::for_each(root, &mut |exchange| {
                let slots = [(exchange.levels, exchange.subspaces()), (root, exchange.lines())];
                add(slots, Method::Exchanged(exchange));
            });
        }
    }

    /// The columns of at least the first `counts` small and large slots.
    pub(super) fn columns(&self, counts: [usize; 2]) -> [Array; 2] {
        let (Slots { levels, count: all_small }, rows) = (self.small, self.rows);
        let (mut small, mut large) = (Vec::new(), vec![runs(self.large.levels, rows)]);
        match &self.method {
            Method::Developed(scheme) => {
                let (field, elements) = (Field::new(levels), runs(levels, levels));
                for column in &scheme.columns(counts[0]) {
                    small.push(scheme::kronecker_sum(&field, column, &elements));
                }
            }
            Method::Latin => {
                let square = linear::bush(2, counts[0] + 1, levels);
                // In order of its first two columns, a copy has the first in runs.
                let mut sorted: Vec<usize> = vec![0; square.len()];
                for (i, row) in square.iter().enumerate() {
                    sorted[usize::from(row[0]) * levels + usize::from(row[1])] = i;
                }
                let cell =
                    |column: usize, row: usize| square[sorted[row % square.len()]][column + 1];
                small = tabulate_array(counts[0], rows, &cell);
            }
            Method::Crossed => small.push(tabulate(rows, &|row| (row % levels) as u16)),
            Method::Hadamard(matrix) => (small, large) = (varying(matrix, counts[0]), Vec::new()),
            Method::Doubled(matrix) => {
                let halves = varying(matrix, 1 + counts[0].div_ceil(2));
                large[0] =
                    [&halves[0][..], &tabulate(rows / 2, &|row| halves[0][row] + 2)].concat();
                for half in &halves[1..] {
                    small.push(half.repeat(2));
                    small.push([&half[..], &complement(half)].concat());
                }
            }
            Method::Exchanged(exchange) => {
                let space = VectorSpace { prime: least_factor(levels), points: rows };
                let bases = exchange.bases();
                small = space.columns(&bases[..counts[0]]);
                large = space.columns(&bases[all_small..all_small + counts[1]]);
            }
            Method::Twelve => small = TWELVE.iter().map(|word| parse_cells(word)).collect(),
        }
        [small, large]
    }
}

/// How many columns of `levels` fit beside one of `large`, in `large` × `levels` rows.
fn beside(large: usize, levels: usize) -> (usize, Method) {
    if !large.is_multiple_of(levels) {
        (1, Method::Crossed)
    } else if is_prime_power(levels) {
        let scheme = Scheme::widest(large, levels);
        (scheme.width, Method::Developed(scheme))
    } else {
        (linear::bush_columns(2, levels) - 1, Method::Latin)
    }
}

/// `count` of a Hadamard matrix's columns after the first, with signs that make the first all 0.
fn varying(matrix: &Scheme, count: usize) -> Array {
    let (field, mut first) = (Field::new(2), matrix.columns(count + 1));
    let mut columns = first.split_off(1);
    for column in &mut columns {
        *column = field.add_rows(column, &first[0]);
    }
    columns
}
