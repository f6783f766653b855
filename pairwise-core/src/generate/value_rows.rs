//! Gives each value a row where covering did not, and explains what can have none.

use crate::cell::Cell;
use crate::problem::explain::Explainer;
use crate::problem::subproblem::Subproblem;
use crate::{Diagnostic, Error, Model, Row};

/// Adds a row for each value that can only stand beside an invalid one and was not needed there.
/// Returns the values that are in no valid row.
pub(super) fn add(
    model: &Model,
    subproblems: &mut [Subproblem],
    rows: &mut Vec<Row>,
) -> Result<Vec<Cell>, Error> {
    let mut unused = Vec::new();
    for (parameter, size) in model.sizes().into_iter().enumerate() {
        let mut is_used = vec![false; size];
        rows.iter().for_each(|row| is_used[row[parameter]] = true);
        for value in (0..size).filter(|&value| !is_used[value]) {
            let mut tiers = subproblems.iter_mut().flat_map(|subproblem| &mut subproblem.tiers);
            match tiers.find(|tier| tier.solver.live(parameter).binary_search(&value).is_ok()) {
                Some(tier) => rows.push(tier.solver.feasible_row(&[Cell::new(parameter, value)])?),
                None => unused.push(Cell::new(parameter, value)),
            }
        }
    }
    Ok(unused)
}

/// Words the required rows and the values that no valid row holds. Returns those that are mere
/// notices, and adds the rest to `faults`.
pub(super) fn explain(
    model: &Model,
    impossible: &[usize],
    unused: &[Cell],
    faults: &mut Vec<Diagnostic>,
) -> Result<Vec<Diagnostic>, Error> {
    let (mut explainer, mut notices) = (Explainer::new(model), Vec::new());
    for &index in impossible {
        let list = if model.required[index].is_optional { &mut notices } else { &mut *faults };
        list.push(explainer.impossible_row(index)?);
    }
    for cell in unused {
        notices.push(explainer.unused_value(cell.column, cell.value)?);
    }
    Ok(notices)
}
