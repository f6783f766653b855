//! What the constraints say about a row's expected results, given its other cells, the *inputs*.

use super::TableRow;
use crate::model::{cells_of, values_of};
use crate::{Choice, Combination, Feasibility, Model, Row};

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
        let declared = &self.model.parameters[parameter];
        // An invalid value changes what its row covers, so it is never left open.
        if !declared.is_result || declared.values[row[parameter]].is_invalid {
            return true;
        }
        let inputs = self.inputs(&cells_of(row));
        for value in 0..declared.values.len() {
            if value != row[parameter]
                && self.allows(&inputs, Some((parameter, value))) != Some(false)
            {
                return false;
            }
        }
        true
    }

    /// The cells of some rows, with each result's values that none holds put in its open cells. A `?`
    /// stands for any value that the rules allow, and the suite was written with them all.
    pub fn spread(&mut self, written: &[TableRow]) -> Vec<Combination> {
        let mut rows = Vec::new();
        for row in written {
            rows.push(row.cells.clone());
        }
        let parameters = &self.model.parameters;
        for result in self.results.clone() {
            // For each row that can take a value, the value that it has taken.
            let (mut open, mut is_held) =
                (Vec::new(), vec![false; parameters[result].values.len()]);
            for (index, row) in written.iter().enumerate() {
                let is_invalid = row.cells.iter().any(|&(p, v)| parameters[p].values[v].is_invalid);
                match row.value(result) {
                    Some(value) => is_held[value] |= !is_invalid,
                    None if !is_invalid && row.open_input(self.model).is_none() => {
                        open.push((index, None))
                    }
                    None => {}
                }
            }
            for (value, declared) in parameters[result].values.iter().enumerate() {
                if !is_held[value] && !declared.is_invalid {
                    let is_tried = &mut vec![false; open.len()];
                    self.place((result, value), &rows, &mut open, is_tried);
                }
            }
            for &(index, value) in &open {
                if let Some(value) = value {
                    rows[index].push((result, value));
                    rows[index].sort_unstable();
                }
            }
        }
        rows
    }

    /// Finds an open row for a cell, moving other values along if it must: an augmenting path of a
    /// bipartite matching.
    fn place(
        &mut self,
        cell: Choice,
        rows: &[Combination],
        open: &mut [(usize, Option<usize>)],
        is_tried: &mut [bool],
    ) -> bool {
        for takes_free in [true, false] {
            for at in 0..open.len() {
                let (index, taken) = open[at];
                if taken.is_none() == takes_free
                    && !is_tried[at]
                    && self.allows(&rows[index], Some(cell)) == Some(true)
                {
                    is_tried[at] = true;
                    if taken.is_none_or(|other| self.place((cell.0, other), rows, open, is_tried)) {
                        open[at].1 = Some(cell.1);
                        return true;
                    }
                }
            }
        }
        false
    }

    /// The row of some cells that include every input. Its open results are filled in validly, if
    /// that can be done.
    pub fn complete(&mut self, written: &[Choice]) -> Row {
        let mut cells = written.to_vec();
        for result in self.results.clone() {
            if cells.iter().all(|cell| cell.0 != result) {
                // Taking turns varies the results, for a sub-model or a group that has one.
                let (first, values) = (self.turns[result], &self.model.parameters[result].values);
                // The second time round takes the invalid values.
                let mut value = None;
                for step in 0..2 * values.len() {
                    let next = (first + step) % values.len();
                    if values[next].is_invalid == (step >= values.len())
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
    pub fn reconcile(&mut self, written: &[Choice]) -> Combination {
        let inputs = self.inputs(written);
        if self.allows(written, None) != Some(true) {
            inputs
        } else if inputs.len() + self.results.len() < self.model.parameters.len() {
            written.to_vec()
        } else {
            cells_of(&self.complete(written))
        }
    }

    fn inputs(&self, cells: &[Choice]) -> Combination {
        let mut inputs = Vec::new();
        for &cell in cells {
            if !self.model.parameters[cell.0].is_result {
                inputs.push(cell);
            }
        }
        inputs
    }

    /// Whether a valid row holds the cells and one more, or `None` if that cannot be said.
    fn allows(&mut self, cells: &[Choice], more: Option<Choice>) -> Option<bool> {
        let feasibility = self.feasibility.as_mut()?;
        let mut all = cells.to_vec();
        all.extend_from_slice(more.as_slice());
        feasibility.allows(&all).ok()
    }
}
