//! Base choice: a base row, and each single change from it.

use std::collections::HashSet;

use super::{by_weight, nearest, satisfies};
use crate::cell::Cell;
use crate::generate::cover::{Context, Cover};
use crate::problem::explain::Explainer;
use crate::problem::subproblem::{Subproblem, Tier};
use crate::{Diagnostic, Error, Kind, Model, Options, Place, Row, limits};

/// The required rows, then each base row followed by its changes.
pub(crate) fn cover(model: &Model, context: Context<'_>) -> Result<Cover, Error> {
    let Context { options, subproblems, relations, .. } = context;
    let subproblem = super::valid_subproblem(subproblems)?;
    let lower_bound = super::lower_bound(subproblem, relations);
    let bases = base_rows(model, subproblem)?;
    let mut chooser =
        Chooser { model, options, subproblems, rows: Vec::new(), seen: HashSet::new() };
    let mut impossible = Vec::new();
    for (index, required) in model.required.iter().enumerate() {
        if !chooser.add_nearest(&bases[0], &Cell::of(&required.cells))? {
            impossible.push(index);
        }
    }
    for base in &bases {
        chooser.add(base.clone())?;
        for (p, parameter) in model.parameters.iter().enumerate().filter(|(_, p)| !p.is_result) {
            for value in (0..parameter.values.len()).filter(|&v| !parameter.values[v].is_base) {
                chooser.add_change(base, Cell::new(p, value))?;
            }
        }
    }
    chooser.add_hidden_values(&bases[0])?;
    Ok(Cover { rows: chooser.rows, lower_bound, impossible })
}

/// One row for each base value of the parameter that has most. The others' marks take turns.
fn base_rows(model: &Model, subproblem: &mut Subproblem) -> Result<Vec<Row>, Error> {
    let marks = marks(model)?;
    let solver = &subproblem.tiers[0].solver;
    let preferred = |(p, parameter)| by_weight(parameter, solver.live(p))[0];
    let preferred: Row = model.parameters.iter().enumerate().map(preferred).collect();
    let mut rows = Vec::new();
    for turn in 0..marks.iter().map(Vec::len).max().unwrap_or(1) {
        let cells: Vec<Cell> = marks.iter().map(|marks| marks[turn % marks.len()]).collect();
        let Some(tier) = mildest(&mut subproblem.tiers, &cells)? else {
            return Err(Explainer::new(model)
                .impossible_base(&Cell::to_combination(&cells))?
                .into());
        };
        rows.extend(nearest(model, &mut tier.solver, &preferred, &cells)?);
    }
    Ok(rows)
}

/// The values marked as a base, in a list for each parameter that has any.
fn marks(model: &Model) -> Result<Vec<Vec<Cell>>, Error> {
    let is_base = |&(p, v): &(usize, usize)| model.parameters[p].values[v].is_base;
    let fault = |(p, v)| {
        let message =
            format!("`{}` is invalid, so it cannot be a base value", model.describe(&[(p, v)]));
        Diagnostic::new(Kind::Model, message).at(Place::Value(p, v))
    };
    Error::from_any(model.invalid_values().filter(is_base).map(fault).collect())?;
    let marked = |(p, size)| {
        (0..size).filter(|&v| is_base(&(p, v))).map(|v| Cell::new(p, v)).collect::<Vec<_>>()
    };
    Ok(model
        .sizes()
        .into_iter()
        .enumerate()
        .map(marked)
        .filter(|marks| !marks.is_empty())
        .collect())
}

/// The first tier with a row that holds the cells.
fn mildest<'s>(
    tiers: impl IntoIterator<Item = &'s mut Tier>,
    cells: &[Cell],
) -> Result<Option<&'s mut Tier>, Error> {
    for tier in tiers {
        if tier.solver.allows(cells)? {
            return Ok(Some(tier));
        }
    }
    Ok(None)
}

fn all_tiers(subproblems: &mut [Subproblem]) -> impl Iterator<Item = &mut Tier> {
    subproblems.iter_mut().flat_map(|subproblem| &mut subproblem.tiers)
}

struct Chooser<'c> {
    model: &'c Model,
    options: &'c Options,
    subproblems: &'c mut [Subproblem],
    rows: Vec<Row>,
    seen: HashSet<Row>,
}

impl Chooser<'_> {
    fn add(&mut self, row: Row) -> Result<(), Error> {
        if self.seen.insert(row.clone()) {
            self.rows.push(row);
        }
        limits::check_rows(self.rows.len(), self.model.parameters.len(), self.options.max_rows)
    }

    /// Adds the single change if it is valid, whatever its outcome, and else the nearest valid row.
    fn add_change(&mut self, base: &[usize], cell: Cell) -> Result<(), Error> {
        let mut row = base.to_vec();
        row[cell.column] = cell.value;
        if satisfies(self.model, &row) {
            return self.add(row);
        }
        self.add_nearest(base, &[cell]).map(drop)
    }

    /// Returns whether any valid row holds the cells.
    fn add_nearest(&mut self, base: &[usize], cells: &[Cell]) -> Result<bool, Error> {
        let Some(tier) = mildest(all_tiers(self.subproblems), cells)? else { return Ok(false) };
        let row = nearest(self.model, &mut tier.solver, base, cells)?;
        row.map_or(Ok(false), |row| self.add(row).map(|()| true))
    }

    /// Adds a row for each result that no change led to, and for each value that so far is only in
    /// rows that hide it, by panicking or being ignored.
    fn add_hidden_values(&mut self, base: &[usize]) -> Result<(), Error> {
        for (parameter, size) in self.model.sizes().into_iter().enumerate() {
            if self.model.outcomes.is_empty() && !self.model.parameters[parameter].is_result {
                continue;
            }
            for value in 0..size {
                let cell = [Cell::new(parameter, value)];
                if let Some(tier) = mildest(all_tiers(self.subproblems), &cell)?
                    && !self.rows.iter().any(|row| row[parameter] == value && tier.includes(row))
                {
                    self.add_nearest(base, &cell)?;
                }
            }
        }
        Ok(())
    }
}
