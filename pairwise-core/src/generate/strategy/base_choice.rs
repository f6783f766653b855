//! Base choice (Ammann and Offutt, 1994): a base row, and each single change from it.

use std::collections::HashMap;

use super::{by_weight, nearest, satisfies};
use crate::cell::Cell;
use crate::generate::context::Context;
use crate::generate::cover::Cover;
use crate::problem::explain::Explainer;
use crate::problem::subproblem::{Subproblem, Tier};
use crate::{Diagnostic, Error, Kind, Model, Options, Place, Row, limits};

/// The required rows, then each base row followed by its changes.
pub(super) fn cover(model: &Model, context: Context<'_>) -> Result<Cover, Error> {
    let Context { options, subproblems, relations, .. } = context;
    let subproblem = super::valid_subproblem(subproblems)?;
    let lower_bound = super::lower_bound(subproblem, relations);
    let bases = base_rows(model, subproblem)?;
    let mut chooser = Chooser { model, options, subproblems, places: HashMap::new() };
    let mut impossible = Vec::new();
    for (index, required) in model.required.iter().enumerate() {
        if !chooser.add_nearest(&bases[0], &Cell::of(&required.cells))? {
            impossible.push(index);
        }
    }
    for base in &bases {
        chooser.add(base.clone())?;
        for (column, parameter) in model.parameters.iter().enumerate() {
            for value in 0..parameter.values.len() {
                // A base row need not have the variant that a base value belongs to.
                let is_in_a_base =
                    parameter.values[value].is_base && bases.iter().any(|row| row[column] == value);
                let is_change =
                    !is_in_a_base && !parameter.values[value].is_absent && value != base[column];
                if is_change && !parameter.is_result {
                    chooser.add_change(base, Cell::new(column, value))?;
                }
            }
        }
    }
    chooser.add_hidden_values(&bases[0])?;
    let mut rows = vec![Row::new(); chooser.places.len()];
    for (row, place) in chooser.places {
        rows[place] = row;
    }
    Ok(Cover { rows, lower_bound, impossible, is_unshrunk: false })
}

/// One row for each base value of the parameter that has most. The base values of the others take
/// turns, and a parameter with none has its heaviest value where the constraints allow.
fn base_rows(model: &Model, subproblem: &mut Subproblem) -> Result<Vec<Row>, Error> {
    let base_values = base_values(model)?;
    let (mut preferred, mut turns) = (Row::new(), 1);
    for (column, parameter) in model.parameters.iter().enumerate() {
        preferred.push(by_weight(parameter, subproblem.tiers[0].solver.live(column))[0]);
        turns = turns.max(base_values[column].len());
    }
    let mut rows = Vec::new();
    for turn in 0..turns {
        let (mut cells, mut preferred) = (Vec::new(), preferred.clone());
        for (column, values) in base_values.iter().enumerate() {
            if !values.is_empty() {
                preferred[column] = values[turn % values.len()];
                cells.push(Cell::new(column, preferred[column]));
            }
        }
        settle(model, &mut preferred);
        cells.retain(|cell| preferred[cell.column] == cell.value);
        let Some(tier) = mildest(std::slice::from_mut(subproblem), &cells)? else {
            let cells = Cell::to_combination(&cells);
            return Err(Explainer::new(model).impossible_base(&cells)?.into());
        };
        if let Some(row) = nearest(model, &mut tier.solver, &preferred, &cells)? {
            rows.push(row);
        }
    }
    Ok(rows)
}

/// Makes each conditional parameter absent where it does not apply. One that has come to apply
/// gets its base value, or else its heaviest.
fn settle(model: &Model, row: &mut [usize]) {
    for (column, parameter) in model.parameters.iter().enumerate() {
        let Some(tie) = model.tie(column) else { continue };
        if !tie.values.contains(&row[tie.parent]) {
            row[column] = tie.absent;
        } else if row[column] == tie.absent {
            let mut valid = Vec::from_iter(0..tie.absent);
            valid.retain(|&value| !parameter.values[value].is_invalid);
            let base = parameter.values.iter().position(|value| value.is_base);
            row[column] = base.or(by_weight(parameter, &valid).first().copied()).unwrap_or(0);
        }
    }
}

/// For each parameter, the values that are marked as a base.
fn base_values(model: &Model) -> Result<Vec<Vec<usize>>, Error> {
    let (mut marked, mut faults) = (vec![Vec::new(); model.parameters.len()], Vec::new());
    for (column, parameter) in model.parameters.iter().enumerate() {
        for (index, value) in parameter.values.iter().enumerate() {
            if value.is_base && value.is_invalid {
                let name = model.describe(&[(column, index)]);
                let message = format!("`{name}` is invalid, so it cannot be a base value");
                faults.push(Diagnostic::new(Kind::Model, message).at(Place::Value(column, index)));
            } else if value.is_base {
                marked[column].push(index);
            }
        }
    }
    Error::from_any(faults)?;
    Ok(marked)
}

/// The first tier with a row that holds the cells, which is the one with the mildest outcome.
fn mildest<'s>(
    subproblems: &'s mut [Subproblem],
    cells: &[Cell],
) -> Result<Option<&'s mut Tier>, Error> {
    for subproblem in subproblems {
        for tier in &mut subproblem.tiers {
            if tier.solver.allows(cells)? {
                return Ok(Some(tier));
            }
        }
    }
    Ok(None)
}

struct Chooser<'c> {
    model: &'c Model,
    options: &'c Options,
    subproblems: &'c mut [Subproblem],
    /// The rows so far, each with its place in the suite. A list beside a set would hold each row
    /// twice, and a wide model's rows take hundreds of megabytes.
    places: HashMap<Row, usize>,
}

impl Chooser<'_> {
    fn add(&mut self, row: Row) -> Result<(), Error> {
        let next = self.places.len();
        self.places.entry(row).or_insert(next);
        limits::check_rows(self.places.len(), self.model.parameters.len(), self.options.max_rows)
    }

    /// Adds the single change if it is valid, whatever its outcome, and else the nearest valid row.
    fn add_change(&mut self, base: &[usize], cell: Cell) -> Result<(), Error> {
        let mut row = base.to_vec();
        row[cell.column] = cell.value;
        let mut column = cell.column;
        while let Some(tie) = self.model.tie(column)
            && let Some(&variant) = tie.values.first()
        {
            (column, row[tie.parent]) = (tie.parent, variant);
        }
        settle(self.model, &mut row);
        if satisfies(self.model, &row) {
            return self.add(row);
        }
        self.add_nearest(&row, &[cell])?;
        Ok(())
    }

    /// Returns whether any valid row holds the cells.
    fn add_nearest(&mut self, base: &[usize], cells: &[Cell]) -> Result<bool, Error> {
        if let Some(tier) = mildest(self.subproblems, cells)?
            && let Some(row) = nearest(self.model, &mut tier.solver, base, cells)?
        {
            self.add(row)?;
            return Ok(true);
        }
        Ok(false)
    }

    /// Adds a row for each value of a result that no change led to, and for each value whose rows
    /// so far all have a more severe outcome than it needs, such as a panic.
    fn add_hidden_values(&mut self, base: &[usize]) -> Result<(), Error> {
        for (column, parameter) in self.model.parameters.iter().enumerate() {
            if self.model.outcomes.is_empty() && !parameter.is_result {
                continue;
            }
            for value in 0..parameter.values.len() {
                let cell = [Cell::new(column, value)];
                if let Some(tier) = mildest(self.subproblems, &cell)?
                    && !self.places.keys().any(|row| row[column] == value && tier.includes(row))
                {
                    self.add_nearest(base, &cell)?;
                }
            }
        }
        Ok(())
    }
}
