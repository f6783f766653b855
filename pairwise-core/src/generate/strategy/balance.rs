//! Measures how much of an orthogonal array's balance a suite keeps.

use super::orthogonal::Array;
use crate::{Balance, Model, Row};

/// Compares a suite's distinct rows with the array that they include.
pub(in crate::generate) fn measure(model: &Model, array: &Array, rows: &[Row]) -> Balance {
    let invalid: Vec<_> = model.invalid_values().collect();
    let is_ordinary =
        |row: &&Row| !invalid.iter().any(|&(parameter, value)| row[parameter] == value);
    let counted: Vec<&Row> = rows.iter().filter(is_ordinary).collect();
    let (mut even, mut uneven) = (Vec::new(), Vec::new());
    for (parameter, values) in array.values.iter().enumerate() {
        if values.len() > 1 {
            let ranks = Ranks::new(array, parameter, &counted);
            if is_uniform(counted.len(), ranks.size, &|row| ranks.of_row[row] as usize) {
                even.push(ranks);
            } else {
                uneven.push(parameter);
            }
        }
    }
    let dropped_rows = array.repeats;
    let added_rows = counted.len() - (array.rows - array.repeats);
    let (mut pairs, mut balanced_pairs) = (0, 0);
    if array.strength > 1 {
        let varying = even.len() + uneven.len();
        pairs = varying * varying.saturating_sub(1) / 2;
        balanced_pairs = count_balanced_pairs(&even, dropped_rows + added_rows > 0);
    }
    let mended_cells = array.repaired.iter().sum();
    let array = array.name.clone();
    Balance { array, mended_cells, dropped_rows, added_rows, uneven, pairs, balanced_pairs }
}

/// One parameter's column, with each value given as its place among those that the array spreads.
struct Ranks {
    /// How many such values there are.
    size: usize,
    of_row: Box<[u16]>,
    is_repaired: bool,
}

impl Ranks {
    fn new(array: &Array, parameter: usize, rows: &[&Row]) -> Self {
        let values = &array.values[parameter];
        let mut of_value = vec![0; values.iter().max().map_or(0, |last| last + 1)];
        for (rank, &value) in values.iter().enumerate() {
            of_value[value] = rank as u16;
        }
        let of_row = rows.iter().map(|row| of_value[row[parameter]]).collect();
        let is_repaired = array.repaired[parameter] > 0;
        Self { size: values.len(), of_row, is_repaired }
    }
}

/// How many pairs of these parameters hold each pair of their values equally often. Two that are
/// still as the array made them do, unless the suite has lost or gained rows.
fn count_balanced_pairs(even: &[Ranks], has_other_rows: bool) -> usize {
    let mut count = 0;
    for (index, a) in even.iter().enumerate() {
        for b in &even[index + 1..] {
            let pair = |row: usize| a.of_row[row] as usize * b.size + b.of_row[row] as usize;
            let is_intact = !has_other_rows && !a.is_repaired && !b.is_repaired;
            count += usize::from(is_intact || is_uniform(a.of_row.len(), a.size * b.size, &pair));
        }
    }
    count
}

/// Whether the rows have each number below `kinds` equally often.
fn is_uniform(rows: usize, kinds: usize, number_of_row: &dyn Fn(usize) -> usize) -> bool {
    if !rows.is_multiple_of(kinds) {
        return false;
    }
    let mut left = vec![rows / kinds; kinds];
    for row in 0..rows {
        match &mut left[number_of_row(row)] {
            0 => return false,
            left => *left -= 1,
        }
    }
    true
}
