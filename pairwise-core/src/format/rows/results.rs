//! What the constraints say about a row's expected results, given its other cells, the *inputs*.

use super::cells::{cells_of, values_of};
use crate::{Combination, Feasibility, Model, Row};

pub(super) struct Results<'m> {
    model: &'m Model,
    /// The parameters that are expected results.
    results: Vec<usize>,
    /// `None` if there are no results to ask about, or the model has no valid row.
    feasibility: Option<Feasibility>,
    /// For each parameter that is a result, the value to try first when it is next left open.
    turns: Vec<usize>,
}

impl<'m> Results<'m> {
    pub fn new(model: &'m Model) -> Self {
        let (count, mut results) = (model.parameters.len(), Vec::new());
        for (index, parameter) in model.parameters.iter().enumerate() {
            if parameter.is_result {
                results.push(index);
            }
        }
        let feasibility = if results.is_empty() { None } else { Feasibility::new(model).ok() };
        Self { model, results, feasibility, turns: vec![0; count] }
    }

    /// Whether a parameter is an input, or a result that the row's inputs leave no other value.
    pub fn is_settled(&mut self, row: &Row, parameter: usize) -> bool {
        let own = &self.model.parameters[parameter];
        // An invalid value changes what its row covers, so it is never left open.
        if !own.is_result || own.values[row[parameter]].is_invalid {
            return true;
        }
        let inputs = self.inputs(&cells_of(row));
        for value in 0..own.values.len() {
            if value != row[parameter]
                && self.allows(&inputs, Some((parameter, value))) != Some(false)
            {
                return false;
            }
        }
        true
    }

    /// The row of some cells that include every input. Its open results are filled in validly, if
    /// that can be done.
    pub fn complete(&mut self, written: &[(usize, usize)]) -> Row {
        let mut cells = written.to_vec();
        for result in self.results.clone() {
            if cells.iter().all(|cell| cell.0 != result) {
                // Taking turns lets the open cells hold the values that no settled cell does.
                let (first, own) = (self.turns[result], &self.model.parameters[result].values);
                // The second time round takes the invalid values.
                let mut value = None;
                for step in 0..2 * own.len() {
                    let next = (first + step) % own.len();
                    if own[next].is_invalid == (step >= own.len())
                        && self.allows(&cells, Some((result, next))) == Some(true)
                    {
                        value = Some(next);
                        break;
                    }
                }
                self.turns[result] = value.map_or(first, |value| value + 1);
                cells.push((result, value.unwrap_or(0)));
            }
        }
        cells.sort_unstable();
        values_of(&cells)
    }

    /// The cells to ask the generator for. Results that no valid row holds are left out, and those
    /// that are open in an otherwise whole row are filled in as [`complete`](Self::complete) does.
    pub fn reconcile(&mut self, written: &[(usize, usize)]) -> Combination {
        let inputs = self.inputs(written);
        if self.allows(written, None) != Some(true) {
            inputs
        } else if inputs.len() + self.results.len() < self.model.parameters.len() {
            written.to_vec()
        } else {
            cells_of(&self.complete(written))
        }
    }

    fn inputs(&self, cells: &[(usize, usize)]) -> Combination {
        let mut inputs = Vec::new();
        for &cell in cells {
            if !self.model.parameters[cell.0].is_result {
                inputs.push(cell);
            }
        }
        inputs
    }

    /// Whether a valid row holds the cells and one more, or `None` if that cannot be said.
    fn allows(&mut self, cells: &[(usize, usize)], more: Option<(usize, usize)>) -> Option<bool> {
        let feasibility = self.feasibility.as_mut()?;
        let mut all = cells.to_vec();
        all.extend_from_slice(more.as_slice());
        feasibility.allows(&all).ok()
    }
}
