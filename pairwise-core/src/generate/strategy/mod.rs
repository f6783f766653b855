//! Chooses the strategy. Base choice and orthogonal arrays follow a pattern, and do not aim for the
//! fewest rows.

pub(super) mod balance;
mod base_choice;
mod labelling;
pub(super) mod orthogonal;

use std::cmp::Reverse;

use super::context::Context;
use super::cover::{self, Cover};
use crate::cell::Cell;
use crate::constraints::Solver;
use crate::options::OptionKind;
use crate::problem::relation::Relation;
use crate::problem::subproblem::Subproblem;
use crate::{
    Diagnostic, Error, Kind, Model, Options, Parameter, Place, Row, Strategy, Strength, bounds,
    sort,
};

/// The rows that the chosen strategy gives, and the orthogonal array if they come from one.
pub(super) fn cover(
    model: &Model,
    context: Context<'_>,
) -> Result<(Cover, Option<orthogonal::Array>), Error> {
    Ok(match context.options.strategy {
        Strategy::Covering => (cover::cover(model, context)?, None),
        Strategy::BaseChoice => (base_choice::cover(model, context)?, None),
        Strategy::Orthogonal => {
            let (cover, array) = orthogonal::cover(model, context)?;
            (cover, Some(array))
        }
    })
}

/// The strength at which the strategy's rows are complete. Fails on a part of the model that the
/// strategy would ignore.
pub(crate) fn promised_strength(model: &Model, options: &Options) -> Result<Strength, Error> {
    let strategy = options.strategy;
    let (reason, strength) = match strategy {
        Strategy::Covering => return Ok(options.strength),
        Strategy::Orthogonal => {
            ("an orthogonal array varies every parameter freely", options.strength)
        }
        Strategy::BaseChoice => ("base choice changes one parameter at a time", Strength::Of(1)),
    };
    let mut faults = Vec::new();
    let mut check = |option: OptionKind, what: &str, place: Option<Place>| {
        if option.is_ignored_by(strategy) {
            let message = format!(
                "{reason}, so {what} does nothing; remove it, or use the covering strategy"
            );
            let fault = Diagnostic::new(Kind::Model, message);
            faults.push(if let Some(place) = place { fault.at(place) } else { fault });
        }
    };
    for index in 0..model.submodels.len() {
        check(OptionKind::Submodel, "a sub-model", Some(Place::Submodel(index)));
    }
    for index in 0..model.groups.len() {
        check(OptionKind::Strength, "a group", Some(Place::Group(index)));
    }
    for (index, parameter) in model.parameters.iter().enumerate() {
        if parameter.strength.is_some() && parameter.is_combined() {
            check(
                OptionKind::Strength,
                "a parameter's own strength",
                Some(Place::Parameter(index)),
            );
        }
    }
    // The default cannot be told from a strength that nobody chose.
    if options.strength != Strength::Of(1) && options.strength != Strength::default() {
        check(OptionKind::Strength, &format!("strength {}", options.strength), None);
    }
    Error::from_any(faults)?;
    Ok(strength)
}

/// The subproblem without invalid values, from which both patterns are drawn.
fn valid_subproblem(subproblems: &mut [Subproblem]) -> Result<&mut Subproblem, Error> {
    let message = "the constraints put an invalid value in every row, and this strategy starts \
                   from rows with none; use the covering strategy";
    match subproblems.iter_mut().find(|subproblem| subproblem.invalid.is_none()) {
        Some(subproblem) => Ok(subproblem),
        None => Err(Diagnostic::new(Kind::Model, message).into()),
    }
}

/// A lower bound on the rows of any suite that is complete for these relations.
fn lower_bound(subproblem: &Subproblem, relations: &[Relation]) -> usize {
    let solver = &subproblem.tiers[0].solver;
    relations
        .iter()
        .map(|relation| bounds::from_independent_columns(solver, relation))
        .max()
        .unwrap_or(1)
}

/// The values, heaviest first, and otherwise in their own order.
fn by_weight(parameter: &Parameter, values: &[usize]) -> Vec<usize> {
    let mut values = values.to_vec();
    sort::by_key(&mut values, |&value| Reverse(parameter.values[value].weight));
    values
}

/// The valid row nearest to `target` that holds the cells, if any does. A result parameter follows
/// from the others, so a row that changes only results is tried first.
fn nearest(
    model: &Model,
    solver: &mut Solver,
    target: &[usize],
    cells: &[Cell],
) -> Result<Option<Row>, Error> {
    if model.parameters.iter().any(|parameter| parameter.is_result) {
        let mut kept = Vec::new();
        for (column, parameter) in model.parameters.iter().enumerate() {
            if !parameter.is_result && !cells.iter().any(|cell| cell.column == column) {
                kept.push(Cell::new(column, target[column]));
            }
        }
        kept.extend_from_slice(cells);
        if let Some(row) = solver.nearest(target, &kept)? {
            return Ok(Some(row));
        }
    }
    Ok(solver.nearest(target, cells)?)
}

fn satisfies(model: &Model, row: &[usize]) -> bool {
    model.constraints.iter().all(|constraint| constraint.holds(row))
}
