//! An orthogonal array, repaired where it breaks a constraint and then made complete.

use std::collections::{HashMap, HashSet};

use super::labelling::{self, Labelled};
use super::{by_weight, nearest, satisfies};
use crate::algebra::{Factor, orthogonal_array};
use crate::cell::Cell;
use crate::constraints::Solver;
use crate::generate::context::Context;
use crate::generate::cover::{self, Cover};
use crate::model::{cells_of, holds};
use crate::random::Random;
use crate::{Diagnostic, Error, Kind, Model, Options, RequiredRow, Row, limits, verification};

/// What is known of the array that a suite starts from. Its rows go into the suite, uncopied.
pub(crate) struct Array {
    pub(super) name: String,
    pub(super) strength: usize,
    /// For each parameter, the values that the array spreads evenly. A result has none.
    pub(super) values: Vec<Vec<usize>>,
    pub(super) rows: usize,
    /// How many of the rows are the same as an earlier one.
    pub(super) repeats: usize,
    /// For each parameter, how many of its cells were changed.
    pub(super) repaired: Vec<usize>,
}

pub(super) fn cover(model: &Model, context: Context<'_>) -> Result<(Cover, Array), Error> {
    let subproblem = super::valid_subproblem(context.subproblems)?;
    let lower_bound = super::lower_bound(subproblem, context.relations);
    // The last tier has every valid row, so a row with an outcome such as a panic keeps its place.
    let last = subproblem.tiers.len() - 1;
    let solver = &mut subproblem.tiers[last].solver;
    let (array, rows) = Array::new(model, context.options, solver, context.random)?;
    let is_held = |required: &RequiredRow| rows.iter().any(|row| holds(row, &required.cells));
    if model.required.iter().all(is_held)
        && verification::count(model, context.subproblems, context.relations, &rows)?.is_complete()
    {
        return Ok((
            Cover { rows, lower_bound, impossible: Vec::new(), is_unshrunk: false },
            array,
        ));
    }
    // The covering strategy adds what is missing, with the array's rows as required ones.
    let mut pinned = model.clone();
    pinned.required.extend(rows.into_iter().map(|row| RequiredRow::new(cells_of(&row))));
    Ok((Cover { lower_bound, ..cover::cover(&pinned, context)? }, array))
}

impl Array {
    /// The array for a model, and its rows, which are valid but may repeat.
    fn new(
        model: &Model,
        options: &Options,
        solver: &mut Solver,
        random: &mut Random,
    ) -> Result<(Self, Vec<Row>), Error> {
        let (mut values, mut sizes) = (Vec::new(), Vec::new());
        for (column, parameter) in model.parameters.iter().enumerate() {
            values.push(by_weight(parameter, solver.live(column)));
            // A result starts as a constant, and the repairs give it its values.
            values[column].truncate(if parameter.is_result { 1 } else { usize::MAX });
            sizes.push(values[column].len());
        }
        let strength = options.strength.among(sizes.len());
        let Some(factors) = orthogonal_array(&sizes, strength) else {
            return Err(none_found(options, sizes.len()).into());
        };

        let mut required = Vec::new();
        for row in &model.required {
            let cells = Cell::of(&row.cells);
            if solver.allows(&cells)? {
                required.push(cells);
            }
        }
        let Labelled { mut rows, kept } =
            labelling::best(model, &factors, &values, &required, options.seed != 0, random);
        for (column, parameter) in model.parameters.iter().enumerate() {
            if parameter.is_result {
                values[column].clear();
            }
        }
        let (name, repaired) = (name(&factors), vec![0; sizes.len()]);
        let mut array = Self { name, strength, values, rows: rows.len(), repeats: 0, repaired };
        for (index, row) in rows.iter_mut().enumerate() {
            if !satisfies(model, row) {
                let valid = nearest(model, solver, row, &kept[index])?;
                array.replace(model, row, valid.expect("the kept cells are feasible"));
            }
        }
        array.separate_repeats(model, &factors, &mut rows);
        Ok((array, rows))
    }

    /// Changes a row, and counts the cells that differ.
    fn replace(&mut self, model: &Model, row: &mut Row, new: Row) {
        for (column, parameter) in model.parameters.iter().enumerate() {
            self.repaired[column] +=
                usize::from(new[column] != row[column] && !parameter.is_result);
        }
        *row = new;
    }

    /// No suite holds a row twice, and dropping a repeat would unbalance every parameter. So where
    /// it can, a repeat takes another value in a parameter that has lost its balance already.
    fn separate_repeats(&mut self, model: &Model, factors: &[Factor], rows: &mut [Row]) {
        let mut changes = Vec::new();
        for (column, values) in self.values.iter().enumerate() {
            if factors[column].levels > values.len() || self.repaired[column] > 0 {
                // The last values are the ones that no spare level stands for, so they go first.
                for &value in values.iter().rev() {
                    changes.push(Cell::new(column, value));
                }
            }
        }
        let (mut seen, mut repeats) = (HashSet::new(), Vec::new());
        for (index, row) in rows.iter().enumerate() {
            if !seen.insert(row) {
                repeats.push(index);
            }
        }
        // A set of references cannot outlive a change, so the changed rows wait in one of their own.
        let mut changed = HashMap::new();
        for &index in &repeats {
            for change in &changes {
                let mut row = rows[index].clone();
                row[change.column] = change.value;
                if !seen.contains(&row) && !changed.contains_key(&row) && satisfies(model, &row) {
                    changed.entry(row).or_insert(index);
                    break;
                }
            }
        }
        self.repeats = repeats.len() - changed.len();
        for (row, index) in changed {
            self.replace(model, &mut rows[index], row);
        }
    }
}

/// Such as `L18(2^1 3^7)`: the rows, then how many of the factors in use have each number of levels.
fn name(factors: &[Factor]) -> String {
    let rows = factors[0].cells.len();
    let (mut counts, mut powers) = (vec![0usize; rows + 1], String::new());
    for factor in factors {
        counts[factor.levels] += 1;
    }
    for (levels, &count) in counts.iter().enumerate() {
        if levels > 1 && count > 0 {
            powers += &format!(" {levels}^{count}");
        }
    }
    if powers.is_empty() { format!("L{rows}") } else { format!("L{rows}({})", &powers[1..]) }
}

fn none_found(options: &Options, parameters: usize) -> Diagnostic {
    let message = format!(
        "found no orthogonal array of strength {} for these parameters within the limit of {} \
         rows; use the covering strategy, which needs no balance and so fewer rows",
        options.strength,
        limits::ORTHOGONAL_ROWS.min(limits::CELLS / parameters)
    );
    Diagnostic::new(Kind::Limit, message)
}
