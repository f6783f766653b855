//! An orthogonal array, repaired where it breaks a constraint and then made complete.

use std::collections::HashSet;

use super::labelling::{self, Labelled};
use super::{by_weight, nearest, satisfies};
use crate::algebra::{Factor, orthogonal_array};
use crate::cell::Cell;
use crate::constraints::Solver;
use crate::generate::cover::{self, Context, Cover};
use crate::model::holds;
use crate::random::Random;
use crate::{Diagnostic, Error, Kind, Model, Options, RequiredRow, Row, limits, verification};

/// The array that a suite starts from.
pub(crate) struct Array {
    pub(super) name: String,
    pub(super) strength: usize,
    /// For each parameter, the values that the array spreads evenly. None for a result.
    pub(super) values: Vec<Vec<usize>>,
    /// Valid rows, which may repeat.
    pub(super) rows: Vec<Row>,
    /// For each parameter, how many of its cells were changed.
    pub(super) mended: Vec<usize>,
}

pub(crate) fn cover(model: &Model, context: Context<'_>) -> Result<(Cover, Array), Error> {
    let subproblem = super::valid_subproblem(context.subproblems)?;
    let lower_bound = super::lower_bound(subproblem, context.relations);
    // The last tier has every valid row: one that panics or is ignored keeps its place.
    let last = subproblem.tiers.len() - 1;
    let array =
        Array::new(model, context.options, &mut subproblem.tiers[last].solver, context.random)?;
    let is_held = |required: &RequiredRow| array.rows.iter().any(|row| holds(row, &required.cells));
    if model.required.iter().all(is_held)
        && verification::count(model, context.subproblems, context.relations, &array.rows)?
            .is_complete()
    {
        return Ok((
            Cover { rows: array.rows.clone(), lower_bound, impossible: Vec::new() },
            array,
        ));
    }
    let mut pinned = model.clone();
    let whole = |row: &Row| RequiredRow {
        cells: row.iter().copied().enumerate().collect(),
        is_optional: false,
    };
    pinned.required.extend(array.rows.iter().map(whole));
    let cover = cover::cover(&pinned, context)?;
    Ok((Cover { lower_bound, ..cover }, array))
}

impl Array {
    fn new(
        model: &Model,
        options: &Options,
        solver: &mut Solver,
        random: &mut Random,
    ) -> Result<Self, Error> {
        let is_result = |p: usize| model.parameters[p].is_result;
        let mut values: Vec<Vec<usize>> = (0..model.parameters.len())
            .map(|p| {
                let mut values = by_weight(&model.parameters[p], solver.live(p));
                values.truncate(if is_result(p) { 1 } else { usize::MAX });
                values
            })
            .collect();
        let sizes: Vec<usize> = values.iter().map(Vec::len).collect();
        let strength = options.strength.among(sizes.len());
        let columns =
            orthogonal_array(&sizes, strength).ok_or_else(|| none_found(options, sizes.len()))?;

        let mut required = Vec::new();
        for row in &model.required {
            if solver.allows(&Cell::of(&row.cells))? {
                required.push(&row.cells);
            }
        }
        let labelled =
            labelling::best(model, &columns, &values, &required, options.seed != 0, random);
        (0..values.len()).filter(|&p| is_result(p)).for_each(|p| values[p].clear());
        let mended = vec![0; sizes.len()];
        let mut array = Self { name: name(&columns), strength, values, rows: Vec::new(), mended };
        for row in labelled {
            array.add_repaired(model, solver, row)?;
        }
        array.separate_repeats(model, &columns);
        Ok(array)
    }

    fn add_repaired(
        &mut self,
        model: &Model,
        solver: &mut Solver,
        Labelled { row, kept }: Labelled,
    ) -> Result<(), Error> {
        if satisfies(model, &row) {
            self.rows.push(row);
            return Ok(());
        }
        let valid =
            nearest(model, solver, &row, &Cell::of(&kept))?.expect("the kept cells are feasible");
        for (p, parameter) in model.parameters.iter().enumerate() {
            self.mended[p] += usize::from(valid[p] != row[p] && !parameter.is_result);
        }
        self.rows.push(valid);
        Ok(())
    }

    /// No suite holds a row twice, and dropping a repeat would unbalance every parameter. So where
    /// it can, a repeat takes another value in a parameter that has lost its balance already.
    fn separate_repeats(&mut self, model: &Model, columns: &[Factor]) {
        let mut seen = HashSet::new();
        let repeats: Vec<usize> =
            (0..self.rows.len()).filter(|&i| !seen.insert(self.rows[i].clone())).collect();
        let is_spoilt = |&p: &usize| columns[p].levels > self.values[p].len() || self.mended[p] > 0;
        let spoilt: Vec<usize> = (0..columns.len()).filter(is_spoilt).collect();
        for index in repeats {
            // The last values are the ones that no spare level stands for.
            let mut cells =
                spoilt.iter().flat_map(|&p| self.values[p].iter().rev().map(move |&v| (p, v)));
            let fresh = |(p, value)| {
                let mut row = self.rows[index].clone();
                row[p] = value;
                (!seen.contains(&row) && satisfies(model, &row)).then_some((p, row))
            };
            if let Some((p, row)) = cells.find_map(fresh) {
                seen.insert(row.clone());
                self.rows[index] = row;
                self.mended[p] += 1;
            }
        }
    }
}

/// Such as `L18(2^1 3^7)`: the rows, then how many of the columns in use have each number of levels.
fn name(columns: &[Factor]) -> String {
    let mut levels: Vec<usize> =
        columns.iter().map(|column| column.levels).filter(|&n| n > 1).collect();
    levels.sort_unstable();
    let power = |same: &[usize]| format!("{}^{}", same[0], same.len());
    let powers: Vec<String> = levels.chunk_by(PartialEq::eq).map(power).collect();
    let levels = if powers.is_empty() { String::new() } else { format!("({})", powers.join(" ")) };
    format!("L{}{levels}", columns[0].cells.len())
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
