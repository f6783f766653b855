//! Exhaustive checks, for the tests and for the tool that extends the tables.

use super::covering::hash_families::{Block, HashFamily};
use super::covering::starters::Starter;
use super::field::Field;
use super::{Array, FREE};
use crate::limits;

/// Whether each set of `strength` columns holds each of its combinations.
pub(super) fn covers(array: &Array, sizes: &[usize], strength: usize) -> bool {
    counts_pass(array, sizes, strength, |counts| !counts.contains(&0))
}

/// Whether each set of `strength` columns holds its combinations equally often.
#[cfg(test)]
pub(super) fn is_balanced(array: &Array, sizes: &[usize], strength: usize) -> bool {
    counts_pass(array, sizes, strength, |counts| {
        counts[0] > 0 && counts.iter().all(|&n| n == counts[0])
    })
}

/// Judges how often each combination of one set of columns occurs.
type Accept = fn(&[u32]) -> bool;

fn counts_pass(array: &Array, sizes: &[usize], strength: usize, accept: Accept) -> bool {
    let is_in_range = |(&cell, &size): (&u16, &usize)| cell == FREE || usize::from(cell) < size;
    array.iter().all(|row| row.len() == sizes.len() && row.iter().zip(sizes).all(is_in_range))
        && sets_pass(&super::transpose(array), sizes, strength, &vec![0; array.len()], 1, accept)
}

/// Tries each way to choose `left` more of the columns. `codes` numbers each row's combination in
/// the columns chosen so far, which have `kinds` combinations. A row with a free cell has no code.
fn sets_pass(
    columns: &[Vec<u16>],
    sizes: &[usize],
    left: usize,
    codes: &[usize],
    kinds: usize,
    accept: Accept,
) -> bool {
    (0..columns.len()).all(|c| {
        let (cells, size, rows) = (&columns[c][..], sizes[c], codes.len());
        let (mut longer, mut counts) = (vec![usize::MAX; rows], vec![0; kinds * size]);
        let (longer, counts) = (&mut longer[..], &mut counts[..]);
        // No iterators, because tests run unoptimised.
        let mut row = 0;
        while row < rows {
            if codes[row] != usize::MAX && cells[row] != FREE {
                longer[row] = codes[row] * size + cells[row] as usize;
                counts[longer[row]] += 1;
            }
            row += 1;
        }
        match left {
            1 => accept(counts),
            _ => sets_pass(
                &columns[c + 1..],
                &sizes[c + 1..],
                left - 1,
                longer,
                kinds * size,
                accept,
            ),
        }
    })
}

/// Whether the first `columns` of a starter's array cover, in as many rows as it states.
pub fn starter_covers(starter: &Starter, columns: usize) -> bool {
    let array = starter.develop(columns);
    array.len() == starter.rows(columns)
        && covers(&array, &vec![starter.symbols; columns], starter.strength)
}

/// Whether each set among the first `columns` is independent in some block, the blocks agree where
/// they say so, and the array has as many rows as the entry states.
pub fn hash_family_covers(entry: &HashFamily, columns: usize) -> bool {
    let blocks = entry.decode(columns);
    let agrees = blocks.array_windows().all(|[before, Block { shared, vectors }]| {
        before.vectors.iter().zip(vectors).all(|(a, b)| a[..*shared] == b[..*shared])
    });
    let rows_of = |dimension: usize| entry.order.pow(dimension as u32);
    let later_rows =
        blocks[1..].iter().map(|block| rows_of(entry.strength) - rows_of(block.shared));
    let mut passes = agrees && entry.rows == rows_of(entry.strength) + later_rows.sum::<usize>();

    let point = |vector: &Vec<u16>| std::array::from_fn(|i| *vector.get(i).unwrap_or(&0) as u8);
    let blocks: Vec<Vec<Point>> =
        blocks.iter().map(|block| block.vectors.iter().map(point).collect()).collect();
    let elimination = Elimination::new(&Field::new(entry.order));
    for_each_set(columns, entry.strength, &mut |set| {
        passes &= blocks.iter().any(|block| elimination.is_independent(block, set));
    });
    passes
}

/// Visits each ascending set of `size` columns, out of at most 255, in lexicographic order.
pub fn for_each_set(columns: usize, size: usize, visit: &mut dyn FnMut(&[u8])) {
    let mut set: Vec<u8> = (0..size as u8).collect();
    loop {
        visit(&set);
        let can_rise = |&i: &usize| usize::from(set[i]) + size - i < columns;
        let Some(place) = (0..size).rfind(can_rise) else { return };
        set[place] += 1;
        (place + 1..size).for_each(|i| set[i] = set[i - 1] + 1);
    }
}

/// A vector over a field of at most 16 elements, padded with zeros.
pub type Point = [u8; limits::STRENGTH];

/// Gaussian elimination by look-up, over a field of at most 16 elements.
pub struct Elimination {
    /// At `[a][b]`, -b / a.
    factors: [[u8; 16]; 16],
    /// At `[a][b][c]`, a × b + c.
    multiply_add: [[[u8; 16]; 16]; 16],
}

impl Elimination {
    /// The largest field that fits the look-up tables.
    pub const LARGEST_ORDER: usize = 16;

    /// Tabulates a field.
    pub fn new(field: &Field) -> Self {
        let mut tables = Self { factors: [[0; 16]; 16], multiply_add: [[[0; 16]; 16]; 16] };
        for a in field.elements() {
            for b in field.elements() {
                let (i, j) = (usize::from(a), usize::from(b));
                tables.factors[i][j] = field.negative(field.multiply(b, field.inverse(a))) as u8;
                for c in field.elements() {
                    tables.multiply_add[i][j][usize::from(c)] =
                        field.add(field.multiply(a, b), c) as u8;
                }
            }
        }
        tables
    }

    /// a × b + c. The masks spare the bounds checks.
    #[inline(always)]
    pub fn multiply_add(&self, a: u8, b: u8, c: u8) -> u8 {
        self.multiply_add[a as usize & 15][b as usize & 15][c as usize & 15]
    }

    /// Whether the points at the 3 to 6 places in `set` are linearly independent.
    #[inline]
    pub fn is_independent(&self, points: &[Point], set: &[u8]) -> bool {
        match set.len() {
            3 => self.has_full_rank::<3>(points, set),
            4 => self.has_full_rank::<4>(points, set),
            5 => self.has_full_rank::<5>(points, set),
            _ => self.has_full_rank::<6>(points, set),
        }
    }

    /// The size is a constant so that the loops unroll: the search spends its time here.
    #[inline]
    fn has_full_rank<const N: usize>(&self, points: &[Point], set: &[u8]) -> bool {
        let mut matrix: [Point; N] = std::array::from_fn(|i| points[set[i] as usize]);
        for axis in 0..N {
            if matrix[axis][axis] == 0 {
                let Some(row) = (axis + 1..N).find(|&row| matrix[row][axis] != 0) else {
                    return false;
                };
                matrix.swap(axis, row);
            }
            let pivot = matrix[axis];
            for row in &mut matrix[axis + 1..] {
                let factor = self.factors[pivot[axis] as usize & 15][row[axis] as usize & 15];
                for i in axis + 1..N {
                    row[i] = self.multiply_add(factor, pivot[i], row[i]);
                }
            }
        }
        true
    }
}
