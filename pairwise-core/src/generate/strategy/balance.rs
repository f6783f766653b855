//! How much of an orthogonal array's balance a suite keeps.

use super::orthogonal::Array;
use crate::{Model, Row};

/// How many uneven parameters a summary names.
const MOST_NAMED: usize = 8;

/// The orthogonal array behind a suite, and how the suite departs from it.
///
/// Balance is counted in the rows that hold no invalid value, among the values that such a row can
/// hold. Results are left out.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Balance {
    /// The array's name, such as `L18(2^1 3^7)`: 18 rows, with one column of 2 levels and seven of 3.
    pub array: String,
    /// How many cells were changed to satisfy the constraints, or to tell two rows apart.
    pub mended_cells: usize,
    /// How many of the array's rows were left out as repeats of another.
    pub dropped_rows: usize,
    /// How many rows were added, to cover what the array lacks or to hold required rows.
    pub added_rows: usize,
    /// The parameters whose values are not all in the same number of rows.
    pub uneven: Vec<usize>,
    /// How many pairs of parameters vary. At strength 1 none is counted.
    pub pairs: usize,
    /// How many of those hold each pair of their values equally often.
    pub balanced_pairs: usize,
}

impl Balance {
    /// Whether each set of parameters, as large as the strength, holds its combinations equally often.
    pub fn is_exact(&self) -> bool {
        self.uneven.is_empty() && self.is_whole_array()
    }

    fn is_whole_array(&self) -> bool {
        self.mended_cells + self.dropped_rows + self.added_rows == 0
    }

    /// Compares a suite's distinct rows with the array that they include.
    pub(crate) fn measure(model: &Model, array: &Array, rows: &[Row]) -> Self {
        let invalid: Vec<_> = model.invalid_values().collect();
        let mut counted = Vec::new();
        for row in rows {
            if !invalid.iter().any(|&(parameter, value)| row[parameter] == value) {
                counted.push(row);
            }
        }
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
        Self { array, mended_cells, dropped_rows, added_rows, uneven, pairs, balanced_pairs }
    }

    /// The end of a suite's summary.
    pub(crate) fn describe(&self, model: &Model) -> String {
        let mut text = format!("orthogonal array {}", self.array);
        let mut mention = |count: usize, noun: &str, verb: &str| match count {
            0 => {}
            1 => text += &format!(", 1 {noun} {verb}"),
            _ => text += &format!(", {count} {noun}s {verb}"),
        };
        mention(self.mended_cells, "cell", "mended");
        mention(self.dropped_rows, "repeated row", "dropped");
        mention(self.added_rows, "row", "added");
        if self.is_exact() {
            text += "; exactly balanced";
        } else if self.pairs > 0 && !self.is_whole_array() {
            text += &format!(
                "; {} of {} pairs of parameters still balanced",
                self.balanced_pairs, self.pairs
            );
        }
        for (index, &parameter) in
            self.uneven[..self.uneven.len().min(MOST_NAMED)].iter().enumerate()
        {
            text += if index == 0 { "; not exactly balanced: " } else { ", " };
            text += &model.parameters[parameter].name;
        }
        if self.uneven.len() > MOST_NAMED {
            text += &format!(" and {} more", self.uneven.len() - MOST_NAMED);
        }
        text
    }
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
        let mut of_row = Vec::with_capacity(rows.len());
        for row in rows {
            of_row.push(of_value[row[parameter]]);
        }
        let is_repaired = array.repaired[parameter] > 0;
        Self { size: values.len(), of_row: of_row.into(), is_repaired }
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
