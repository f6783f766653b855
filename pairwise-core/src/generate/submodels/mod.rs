//! Chooses the *configurations* of each sub-model: the few choices of its members' values that a
//! suite keeps to.
//!
//! A sub-model's configuration becomes one more column, after the parameters, which rules tie to
//! the members. Covering that column with the other parameters *crosses* them.

mod demands;
mod search;

use super::context::{Context, problem};
use super::engine;
use crate::cell::Cell;
use crate::model::configurations;
use crate::problem::relation::{self, Relation};
use crate::problem::validate;
use crate::{Condition, Error, Model, Row};

pub(super) struct Configurations {
    /// The number of values of each parameter, and then of each sub-model's column.
    pub(super) sizes: Vec<usize>,
    /// The rules that tie each sub-model's column to its members.
    pub(super) links: Vec<Condition>,
    /// What crossing must cover.
    pub(super) relations: Vec<Relation>,
}

pub(super) fn choose(model: &Model, context: &mut Context<'_>) -> Result<Configurations, Error> {
    let (mut sizes, mut links, strength) = (model.sizes(), Vec::new(), context.options.strength);
    for submodel in relation::of_submodels(model, strength) {
        let members = submodel.columns.clone();
        let mut chosen = cover_alone(model, context, submodel)?;
        // Rules can keep those from a combination with other parameters.
        if !(model.constraints.is_empty() && model.outcomes.is_empty())
            || model.invalid_values().next().is_some()
        {
            let demands = demands::list(model, context, &members)?;
            chosen = search::meet(context, &members, &demands, &chosen)?;
        }
        for (at, &member) in members.iter().enumerate() {
            for value in 0..sizes[member] {
                let holders = chosen.iter().map(|values| values[at] == value);
                let holders = Condition::matching(sizes.len(), holders);
                links.push(holders.implies(Condition::is(member, value)));
            }
        }
        sizes.push(chosen.len());
    }
    let relations = relation::of_configurations(model, strength);
    validate::size(&sizes, &relations)?;
    Ok(Configurations { sizes, links, relations })
}

/// Few configurations that cover a sub-model, from rows of the mildest tier.
fn cover_alone(
    model: &Model,
    Context { options, subproblems, random, .. }: &mut Context<'_>,
    submodel: Relation,
) -> Result<Vec<Row>, Error> {
    let (solver, members) = (&mut subproblems[0].tiers[0].solver, submodel.columns.clone());
    let mut problem = problem(model, options, solver, vec![submodel]);
    for row in &model.required {
        let mut cells = Cell::of(&row.cells);
        if cells.iter().any(|cell| members.contains(&cell.column)) && solver.allows(&cells)? {
            cells.retain(|cell| members.contains(&cell.column));
            problem.required.push(cells);
        }
    }
    let solution = engine::solve(solver, problem, options.effort, random, &mut |_| true)?;
    Ok(configurations(&solution.finish(solver), &members))
}
