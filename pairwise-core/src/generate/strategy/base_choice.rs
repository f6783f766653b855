//! Base choice: a base row, and each single change from it.

use std::collections::HashSet;

use super::{by_weight, nearest, satisfies};
use crate::generate::cover::{Cover, Job};
use crate::problem::explain::Explainer;

use crate::model::holds;
use crate::problem::subproblem::{Family, Stage};
use crate::{Combination, Diagnostic, Error, Kind, Model, Options, Place, Row, limits};

/// The required rows, then each base row followed by its changes.
pub(crate) fn cover(model: &Model, job: Job<'_>) -> Result<Cover, Error> {
    let Job { options, families, layers, .. } = job;
    let family = super::valid_family(families)?;
    let lower_bound = super::lower_bound(family, layers);
    let bases = base_rows(model, family)?;
    let mut chooser = Chooser { model, options, families, rows: Vec::new(), seen: HashSet::new() };
    let mut impossible = Vec::new();
    for (index, required) in model.required.iter().enumerate() {
        if !chooser.add_nearest(&bases[0], &required.cells)? {
            impossible.push(index);
        }
    }
    for base in &bases {
        chooser.add(base.clone())?;
        for (p, parameter) in model.parameters.iter().enumerate().filter(|(_, p)| !p.is_result) {
            for value in (0..parameter.values.len()).filter(|&v| !parameter.values[v].is_base) {
                chooser.add_change(base, (p, value))?;
            }
        }
    }
    chooser.add_hidden_values(&bases[0])?;
    Ok(Cover { rows: chooser.rows, lower_bound, impossible })
}

/// One row for each base value of the parameter that has most. The others' marks take turns.
fn base_rows(model: &Model, family: &mut Family) -> Result<Vec<Row>, Error> {
    let marks = marks(model)?;
    let space = &family.stages[0].space;
    let preferred = |(p, parameter)| by_weight(parameter, space.live(p))[0];
    let preferred: Row = model.parameters.iter().enumerate().map(preferred).collect();
    let mut rows = Vec::new();
    for turn in 0..marks.iter().map(Vec::len).max().unwrap_or(1) {
        let cells: Combination = marks.iter().map(|marks| marks[turn % marks.len()]).collect();
        let Some(stage) = mildest(&mut family.stages, &cells)? else {
            return Err(Explainer::new(model).impossible_base(&cells)?.into());
        };
        rows.extend(nearest(model, &mut stage.space, &preferred, &cells)?);
    }
    Ok(rows)
}

/// The values marked as a base, in a list for each parameter that has any.
fn marks(model: &Model) -> Result<Vec<Vec<(usize, usize)>>, Error> {
    let is_base = |&(p, v): &(usize, usize)| model.parameters[p].values[v].is_base;
    let fault = |(p, v)| {
        let message =
            format!("`{}` is invalid, so it cannot be a base value", model.describe(&[(p, v)]));
        Diagnostic::new(Kind::Model, message).at(Place::Value(p, v))
    };
    Error::from_any(model.invalid_values().filter(is_base).map(fault).collect())?;
    let marked = |(p, size)| (0..size).map(|v| (p, v)).filter(is_base).collect::<Vec<_>>();
    Ok(model
        .sizes()
        .into_iter()
        .enumerate()
        .map(marked)
        .filter(|marks| !marks.is_empty())
        .collect())
}

/// The first stage with a row that holds the cells.
fn mildest<'s>(
    stages: impl IntoIterator<Item = &'s mut Stage>,
    cells: &[(usize, usize)],
) -> Result<Option<&'s mut Stage>, Error> {
    for stage in stages {
        if stage.space.allows(cells)? {
            return Ok(Some(stage));
        }
    }
    Ok(None)
}

fn all_stages(families: &mut [Family]) -> impl Iterator<Item = &mut Stage> {
    families.iter_mut().flat_map(|family| &mut family.stages)
}

struct Chooser<'c> {
    model: &'c Model,
    options: &'c Options,
    families: &'c mut [Family],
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
    fn add_change(
        &mut self,
        base: &[usize],
        (parameter, value): (usize, usize),
    ) -> Result<(), Error> {
        let mut row = base.to_vec();
        row[parameter] = value;
        if satisfies(self.model, &row) {
            return self.add(row);
        }
        self.add_nearest(base, &[(parameter, value)]).map(drop)
    }

    /// Returns whether any valid row holds the cells.
    fn add_nearest(&mut self, base: &[usize], cells: &[(usize, usize)]) -> Result<bool, Error> {
        let Some(stage) = mildest(all_stages(self.families), cells)? else { return Ok(false) };
        let row = nearest(self.model, &mut stage.space, base, cells)?;
        row.map_or(Ok(false), |row| self.add(row).map(|()| true))
    }

    /// Adds a row for each result that no change led to, and for each value that so far is only in
    /// rows that hide it, by panicking or being ignored.
    fn add_hidden_values(&mut self, base: &[usize]) -> Result<(), Error> {
        for (parameter, size) in self.model.sizes().into_iter().enumerate() {
            if self.model.outcomes.is_empty() && !self.model.parameters[parameter].is_result {
                continue;
            }
            for cell in (0..size).map(|value| [(parameter, value)]) {
                if let Some(stage) = mildest(all_stages(self.families), &cell)?
                    && !self.rows.iter().any(|row| holds(row, &cell) && stage.includes(row))
                {
                    self.add_nearest(base, &cell)?;
                }
            }
        }
        Ok(())
    }
}
