//! The ways to split a number of rows into columns that are balanced in pairs. Each such column is
//! a slot: it holds one parameter, or is split again as the rows of a smaller array.

use std::iter::repeat_n;

use super::scheme::{self, Scheme};
use super::subspaces::{Ambient, Exchange};
use crate::algebra::field::{Field, is_prime_power, least_factor};
use crate::algebra::{linear, parse_cells, transpose};

/// Two-level columns for twelve rows, balanced with a column that counts the rows in fours.
const TWELVE: [&str; 4] = ["001100110011", "001101011100", "010101100101", "010110010110"];

/// An orthogonal array of strength 2.
#[derive(Debug)]
pub(super) struct Frame {
    pub(super) rows: usize,
    /// Levels, and how many columns have them, in ascending order of levels.
    pub(super) slots: [(usize, usize); 2],
    method: Method,
}

#[derive(Debug)]
enum Method {
    /// Each row of a scheme plus each element, and a column for the scheme's row.
    Developed(Scheme),
    /// Copies of a MacNeish array, with the copy and the first column as one.
    Latin,
    /// The full product of two columns.
    Crossed,
    /// A Hadamard matrix less its first column.
    Hadamard(Scheme),
    /// A doubled Hadamard matrix, in which three columns make one of four levels.
    Doubled(Scheme),
    Exchanged(Exchange),
    Twelve,
}

impl Frame {
    /// Every frame of this many rows.
    pub(super) fn all(rows: usize) -> Vec<Self> {
        let frame = |slots, method| Self { rows, slots, method };
        let mut frames = Vec::new();
        if let Some(matrix) = hadamard(rows) {
            frames.push(frame([(2, rows - 1), (2, 0)], Method::Hadamard(matrix)));
        }
        if let Some(matrix) = hadamard(rows / 2).filter(|_| rows.is_multiple_of(8)) {
            frames.push(frame([(2, rows - 4), (4, 1)], Method::Doubled(matrix)));
        }
        if rows == 12 {
            frames.push(frame([(2, TWELVE.len()), (3, 1)], Method::Twelve));
        }
        let root = rows.isqrt();
        for levels in
            scheme::divisors(rows).into_iter().filter(|levels| (2..=root).contains(levels))
        {
            let (count, method) = split(rows / levels, levels);
            frames.push(frame([(levels, count), (rows / levels, 1)], method));
        }
        if root * root == rows && is_prime_power(root) {
            frames.extend(Exchange::all(root).into_iter().map(|exchange| {
                let (small, lines) = exchange.counts();
                frame([(exchange.levels, small), (root, lines)], Method::Exchanged(exchange))
            }));
        }
        frames
    }

    /// The first `counts` columns of each sort of slot.
    pub(super) fn columns(&self, counts: [usize; 2]) -> [Vec<Vec<u16>>; 2] {
        let [(levels, all_small), (large, _)] = self.slots;
        let runs = |levels: usize| {
            vec![(0..levels as u16).flat_map(|x| repeat_n(x, self.rows / levels)).collect()]
        };
        let every: Vec<u16> = (0..levels as u16).collect();
        match &self.method {
            Method::Developed(scheme) => {
                let field = Field::new(levels);
                let develop = |column: Vec<u16>| scheme::kronecker_sum(&field, &column, &every);
                [scheme.columns().take(counts[0]).map(develop).collect(), runs(large)]
            }
            Method::Latin => {
                // Sorted, each copy has its first column in runs.
                let mut square = linear::bush(2, counts[0] + 1, levels);
                square.sort_unstable();
                let copies = transpose(&square).into_iter().skip(1);
                [copies.map(|column| column.repeat(large / levels)).collect(), runs(large)]
            }
            Method::Crossed => [vec![every.repeat(large)], runs(large)],
            Method::Hadamard(matrix) => [varying(matrix).take(counts[0]).collect(), Vec::new()],
            Method::Doubled(matrix) => {
                let mut halves = varying(matrix);
                let first = halves.next().expect("the matrix has at least four columns");
                let four = first.iter().copied().chain(first.iter().map(|x| x + 2)).collect();
                let twins = halves.flat_map(|half| {
                    [
                        half.repeat(2),
                        half.iter().copied().chain(half.iter().map(|x| 1 - x)).collect(),
                    ]
                });
                [twins.take(counts[0]).collect(), vec![four]]
            }
            Method::Exchanged(exchange) => {
                let ambient = Ambient { prime: least_factor(levels), points: self.rows };
                let bases = exchange.bases();
                [&bases[..counts[0]], &bases[all_small..][..counts[1]]]
                    .map(|bases| bases.iter().map(|basis| ambient.column(basis)).collect())
            }
            Method::Twelve => [TWELVE.map(parse_cells).into(), runs(large)],
        }
    }
}

/// How many columns of `levels` fit beside one of `large`, in the product of the two.
fn split(large: usize, levels: usize) -> (usize, Method) {
    if !large.is_multiple_of(levels) {
        (1, Method::Crossed)
    } else if is_prime_power(levels) {
        let scheme = Scheme::widest(large, levels);
        (scheme.width(), Method::Developed(scheme))
    } else {
        (linear::bush_columns(2, levels) - 1, Method::Latin)
    }
}

pub(super) fn hadamard(order: usize) -> Option<Scheme> {
    let matrix = order.is_multiple_of(4).then(|| Scheme::widest(order, 2));
    matrix.filter(|matrix| matrix.width() == order)
}

/// A Hadamard matrix's columns after the first, with signs that make the first 0.
fn varying(matrix: &Scheme) -> impl Iterator<Item = Vec<u16>> {
    let field = Field::new(2);
    let mut columns = matrix.columns();
    let first = columns.next().expect("a scheme has a column");
    columns.map(move |column| field.add_rows(&column, &first))
}
