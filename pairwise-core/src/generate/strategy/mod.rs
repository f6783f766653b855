//! The strategies that choose rows by a pattern, rather than to be few.

pub(crate) mod balance;
mod base_choice;
mod labelling;
pub(crate) mod orthogonal;

use std::cmp::Reverse;

use super::cover::{self, Context, Cover};
use crate::cell::Cell;
use crate::constraints::Solver;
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
    let refusal = |message: &str| {
        Diagnostic::new(Kind::Model, format!("{message}; remove it, or use the covering strategy"))
    };
    let submodels =
        |message| (0..model.submodels.len()).map(move |i| refusal(message).at(Place::Submodel(i)));
    match options.strategy {
        Strategy::Covering => Ok(options.strength),
        Strategy::Orthogonal => {
            let message =
                "an orthogonal array varies every parameter freely, so it has no sub-model";
            Error::from_any(submodels(message).collect()).map(|()| options.strength)
        }
        Strategy::BaseChoice => {
            let alone = "base choice changes one parameter at a time, so";
            let useless = |what: &str| refusal(&format!("{alone} {what} does nothing"));
            let mut faults: Vec<_> =
                submodels(&format!("{alone} a sub-model does nothing")).collect();
            faults.extend((0..model.groups.len()).map(|i| useless("a group").at(Place::Group(i))));
            let own =
                (0..model.parameters.len()).filter(|&p| model.parameters[p].strength.is_some());
            faults
                .extend(own.map(|p| useless("a parameter's own strength").at(Place::Parameter(p))));
            // The default cannot be told from a strength that nobody chose.
            if ![Strength::Of(1), Strength::default()].contains(&options.strength) {
                faults.push(useless(&format!("strength {}", options.strength)));
            }
            Error::from_any(faults).map(|()| Strength::Of(1))
        }
    }
}

/// The subproblem without invalid values, from which both patterns are drawn.
fn valid_subproblem(subproblems: &mut [Subproblem]) -> Result<&mut Subproblem, Error> {
    let message = "the constraints put an invalid value in every row, and this strategy starts \
                   from rows with none; use the covering strategy";
    let subproblem = subproblems.iter_mut().find(|subproblem| subproblem.invalid.is_none());
    subproblem.ok_or_else(|| Diagnostic::new(Kind::Model, message).into())
}

/// No rows that are complete for these relations are fewer.
fn lower_bound(subproblem: &Subproblem, relations: &[Relation]) -> usize {
    let bounds = relations
        .iter()
        .map(|relation| bounds::from_independent_columns(&subproblem.tiers[0].solver, relation));
    bounds.max().unwrap_or(1)
}

/// The values, heaviest first, and otherwise in their own order.
fn by_weight(parameter: &Parameter, values: &[usize]) -> Vec<usize> {
    let mut values = values.to_vec();
    sort::by_key(&mut values, |&value| Reverse(parameter.values[value].weight));
    values
}

/// The valid row nearest to `target` that holds the cells, if any does. Results follow from the
/// other parameters, so they give way first.
fn nearest(
    model: &Model,
    solver: &mut Solver,
    target: &[usize],
    cells: &[Cell],
) -> Result<Option<Row>, Error> {
    if model.parameters.iter().any(|parameter| parameter.is_result) {
        let is_kept = |&p: &usize| {
            !model.parameters[p].is_result && cells.iter().all(|cell| cell.column != p)
        };
        let kept = (0..target.len()).filter(is_kept).map(|p| Cell::new(p, target[p]));
        let kept: Vec<Cell> = kept.chain(cells.iter().copied()).collect();
        if let Some(row) = solver.nearest(target, &kept)? {
            return Ok(Some(row));
        }
    }
    Ok(solver.nearest(target, cells)?)
}

fn satisfies(model: &Model, row: &[usize]) -> bool {
    model.constraints.iter().all(|constraint| constraint.holds(row))
}
