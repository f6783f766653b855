//! Gives each value a row where covering did not, and explains what can have none.

use crate::cell::{Cell, Numbering};
use crate::problem::explain::Explainer;
use crate::problem::subproblem::Subproblem;
use crate::{Diagnostic, Error, Model, Row, bits};

/// Adds a row for each value that can only stand beside an invalid one and was not needed there.
/// Returns the values that are in no valid row.
pub(super) fn add(
    model: &Model,
    subproblems: &mut [Subproblem],
    rows: &mut Vec<Row>,
) -> Result<Vec<Cell>, Error> {
    let numbering = Numbering::new(&model.sizes());
    let (mut used, mut unused) = (vec![0; numbering.words()], Vec::new());
    for row in &*rows {
        numbering.add_row(&mut used, row);
    }
    for (number, &cell) in numbering.cells.iter().enumerate() {
        if bits::has(&used, number) || !model.parameters[cell.column].is_combined() {
            continue;
        }
        let mut tiers = subproblems.iter_mut().flat_map(|subproblem| &mut subproblem.tiers);
        match tiers.find(|tier| tier.solver.live(cell.column).binary_search(&cell.value).is_ok()) {
            Some(tier) => {
                rows.push(tier.solver.feasible_row(&[cell])?);
                numbering.add_row(&mut used, &rows[rows.len() - 1]);
            }
            None if model.is_absent((cell.column, cell.value)) => {}
            None => unused.push(cell),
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
