//! How much of an orthogonal array's balance a suite keeps.

use std::collections::HashSet;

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
        let invalid: Vec<(usize, usize)> = model.invalid_values().collect();
        let rows: Vec<&Row> =
            rows.iter().filter(|row| invalid.iter().all(|&(p, v)| row[p] != v)).collect();
        let distinct = array.rows.iter().collect::<HashSet<_>>().len();
        let varying = (0..array.values.len()).filter(|&p| array.values[p].len() > 1);
        let (even, uneven): (Vec<Cells>, Vec<Cells>) =
            varying.map(|p| Cells::new(array, p, &rows)).partition(Cells::is_even);
        let pairs_among =
            |count: usize| if array.strength > 1 { count * count.saturating_sub(1) / 2 } else { 0 };
        let is_resized = distinct != array.rows.len() || distinct != rows.len();
        let lost = if array.strength > 1 { unbalanced_pairs(&even, is_resized) } else { 0 };
        Self {
            array: array.name.clone(),
            mended_cells: array.mended.iter().sum(),
            dropped_rows: array.rows.len() - distinct,
            added_rows: rows.len() - distinct,
            pairs: pairs_among(even.len() + uneven.len()),
            balanced_pairs: pairs_among(even.len()) - lost,
            uneven: uneven.iter().map(|cells| cells.parameter).collect(),
        }
    }

    /// The end of a suite's summary.
    pub(crate) fn describe(&self, model: &Model) -> String {
        let mut text = format!("orthogonal array {}", self.array);
        for (count, noun, verb) in [
            (self.mended_cells, "cell", "mended"),
            (self.dropped_rows, "repeated row", "dropped"),
            (self.added_rows, "row", "added"),
        ] {
            match count {
                0 => {}
                1 => text += &format!(", 1 {noun} {verb}"),
                _ => text += &format!(", {count} {noun}s {verb}"),
            }
        }
        if self.is_exact() {
            text += "; exactly balanced";
        } else if self.pairs > 0 && !self.is_whole_array() {
            text += &format!(
                "; {} of {} pairs of parameters still balanced",
                self.balanced_pairs, self.pairs
            );
        }
        if !self.uneven.is_empty() {
            let names =
                self.uneven.iter().take(MOST_NAMED).map(|&p| model.parameters[p].name.as_str());
            text += &format!("; not exactly balanced: {}", names.collect::<Vec<_>>().join(", "));
        }
        if self.uneven.len() > MOST_NAMED {
            text += &format!(" and {} more", self.uneven.len() - MOST_NAMED);
        }
        text
    }
}

/// One parameter's cells, numbered from 0 to `size`.
struct Cells {
    parameter: usize,
    size: usize,
    cells: Vec<usize>,
    is_mended: bool,
}

impl Cells {
    fn new(array: &Array, parameter: usize, rows: &[&Row]) -> Self {
        let values = &array.values[parameter];
        let mut ranks = vec![0; values.iter().max().map_or(0, |last| last + 1)];
        values.iter().enumerate().for_each(|(rank, &value)| ranks[value] = rank);
        let cells = rows.iter().map(|row| ranks[row[parameter]]).collect();
        Self { parameter, size: values.len(), cells, is_mended: array.mended[parameter] > 0 }
    }

    fn is_even(&self) -> bool {
        is_uniform(self.cells.iter().copied(), self.cells.len(), self.size)
    }
}

/// Counts among even parameters. Two that are as the array made them need no counting.
fn unbalanced_pairs(even: &[Cells], is_resized: bool) -> usize {
    let is_unbalanced = |a: &Cells, b: &Cells| {
        let codes = a.cells.iter().zip(&b.cells).map(|(x, y)| x * b.size + y);
        (is_resized || a.is_mended || b.is_mended)
            && !is_uniform(codes, a.cells.len(), a.size * b.size)
    };
    let with_later =
        |(i, a): (usize, &Cells)| even[i + 1..].iter().filter(|b| is_unbalanced(a, b)).count();
    even.iter().enumerate().map(with_later).sum()
}

/// Whether `count` codes hold each of `kinds` equally often.
fn is_uniform(mut codes: impl Iterator<Item = usize>, count: usize, kinds: usize) -> bool {
    count.is_multiple_of(kinds) && {
        let mut shares = vec![count / kinds; kinds];
        codes.all(|code| shares[code].checked_sub(1).map(|left| shares[code] = left).is_some())
    }
}
