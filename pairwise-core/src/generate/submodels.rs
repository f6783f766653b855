//! Chooses the *configurations* of each sub-model: the few choices of its members' values that a
//! suite keeps to.
//!
//! A sub-model's configuration becomes one more column, after the parameters, which rules tie to
//! the members. Covering that column with the other parameters *crosses* them.

use super::cover::{Context, problem};
use super::engine;
use crate::cell::Cell;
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

/// Covers each sub-model on its own, with rows of the mildest tier.
pub(super) fn choose(model: &Model, context: &mut Context<'_>) -> Result<Configurations, Error> {
    let Context { options, subproblems, random, .. } = context;
    let solver = &mut subproblems[0].tiers[0].solver;
    let (mut sizes, mut links) = (model.sizes(), Vec::new());
    for submodel in relation::of_submodels(model, options.strength) {
        let members = submodel.columns.clone();
        let mut problem = problem(model, options, solver, vec![submodel]);
        for row in &model.required {
            let mut cells = Cell::of(&row.cells);
            if cells.iter().any(|cell| members.contains(&cell.column)) && solver.allows(&cells)? {
                cells.retain(|cell| members.contains(&cell.column));
                problem.required.push(cells);
            }
        }
        let mut solution = engine::solve(solver, problem, options.effort, random, &mut |_| true)?;
        solution.finish(solver);
        let configuration = |row: Row| members.iter().map(|&member| row[member]).collect();
        let mut chosen: Vec<Row> = solution.rows().into_iter().map(configuration).collect();
        chosen.sort_unstable();
        chosen.dedup();
        for (at, &member) in members.iter().enumerate() {
            for &value in solver.live(member) {
                let holders = chosen.iter().map(|values| values[at] == value);
                let holders = Condition::matching(sizes.len(), holders);
                links.push(holders.implies(Condition::is(member, value)));
            }
        }
        sizes.push(chosen.len());
    }
    let relations = relation::of_configurations(model, options.strength);
    validate::size(&sizes, &relations)?;
    Ok(Configurations { sizes, links, relations })
}
