//! The strategies that choose rows by a pattern, rather than to be few.

pub(crate) mod balance;
pub(crate) mod base_choice;
mod labelling;
pub(crate) mod orthogonal;

use std::cmp::Reverse;

use crate::constraints::Space;
use crate::problem::relation::Layer;
use crate::problem::subproblem::Family;
use crate::{
    Combination, Diagnostic, Error, Kind, Model, Options, Parameter, Place, Row, Strategy,
    Strength, bounds, sort,
};

/// The strength at which the strategy's rows are complete. Fails on what it could only ignore.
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

/// The family without invalid values, from which both patterns are drawn.
fn valid_family(families: &mut [Family]) -> Result<&mut Family, Error> {
    let message = "the constraints put an invalid value in every row, and this strategy starts \
                   from rows with none; use the covering strategy";
    let family = families.iter_mut().find(|family| family.invalid.is_none());
    family.ok_or_else(|| Diagnostic::new(Kind::Model, message).into())
}

/// No rows that are complete for these layers are fewer.
fn lower_bound(family: &Family, layers: &[Layer]) -> usize {
    let bounds =
        layers.iter().map(|layer| bounds::from_independent_columns(&family.stages[0].space, layer));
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
    space: &mut Space,
    target: &[usize],
    cells: &[(usize, usize)],
) -> Result<Option<Row>, Error> {
    if model.parameters.iter().any(|parameter| parameter.is_result) {
        let is_kept =
            |&p: &usize| !model.parameters[p].is_result && cells.iter().all(|cell| cell.0 != p);
        let kept = (0..target.len()).filter(is_kept).map(|p| (p, target[p]));
        let kept: Combination = kept.chain(cells.iter().copied()).collect();
        if let Some(row) = space.nearest(target, &kept)? {
            return Ok(Some(row));
        }
    }
    Ok(space.nearest(target, cells)?)
}

fn satisfies(model: &Model, row: &[usize]) -> bool {
    model.constraints.iter().all(|constraint| constraint.holds(row))
}
