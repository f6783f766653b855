//! How much of an orthogonal array's balance a suite keeps.

use crate::Model;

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

    /// The end of a suite's summary.
    pub(super) fn describe(&self, model: &Model) -> String {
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
        for (index, &parameter) in self.uneven.iter().take(MOST_NAMED).enumerate() {
            text += if index == 0 { "; not exactly balanced: " } else { ", " };
            text += &model.parameters[parameter].name;
        }
        if self.uneven.len() > MOST_NAMED {
            text += &format!(" and {} more", self.uneven.len() - MOST_NAMED);
        }
        text
    }
}
