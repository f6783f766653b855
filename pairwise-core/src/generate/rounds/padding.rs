//! Fills the places in a round that its share of the suite leaves empty.

use std::collections::HashSet;

use super::schedule::Schedule;
use crate::constraints::Solver;
use crate::construction::dont_care::Shares;
use crate::generate::{context, spare_rows};
use crate::model::configurations;
use crate::problem::constraints_and;
use crate::problem::subproblem::Subproblem;
use crate::{Condition, Error, Model, Options, Row};

/// Adds rows to a round of the `suite` until it is full, or there are no more worth running.
/// Those are the subproblem's mildest that need no new configuration.
pub(super) fn add(
    model: &Model,
    options: &Options,
    subproblem: &Subproblem,
    suite: &[Row],
    rows: &mut Vec<Row>,
    schedule: &mut Schedule<'_>,
) -> Result<(), Error> {
    let (count, random) = (schedule.budget, &mut schedule.random);
    if rows.len() >= count {
        return Ok(());
    }
    let mut conditions = subproblem.tiers[0].conditions.clone();
    for members in model.submodels.iter().map(|submodel| &submodel.parameters) {
        let has = |values: Row| {
            Condition::all(members.iter().zip(values).map(|(&p, value)| Condition::is(p, value)))
        };
        conditions.push(Condition::any(configurations(suite, members).into_iter().map(has)));
    }
    let conditions = constraints_and(model, &conditions);
    if let Some(solver) = &mut Solver::new(&model.sizes(), &conditions, random)? {
        let new = spare_rows::new_rows(model, options, solver, rows, count - rows.len(), random)?;
        let weights = context::problem(model, options, solver, Vec::new()).weights;
        add_by_weight(solver, &weights, rows, new);
    }
    Ok(())
}

/// Adds those of the `others` that a round lacks, until it has `count` rows.
pub(super) fn repeat(others: &[Row], rows: &mut Vec<Row>, count: usize) {
    let mut taken = HashSet::<Row>::from_iter(rows.clone());
    let new = others.iter().filter(|&row| taken.insert(row.clone()));
    rows.extend(new.take(count - rows.len()).cloned());
}

/// Every cell of a new row is free, and takes the value that the round owes most to. Among equal
/// weights that is the one that it has least of.
fn add_by_weight(solver: &mut Solver, weights: &[Vec<u32>], rows: &mut Vec<Row>, new: Vec<Row>) {
    let mut shares = Vec::from_iter(weights.iter().map(|weights| Shares::new(weights)));
    for row in &*rows {
        shares.iter_mut().zip(row).for_each(|(shares, &value)| shares.uses[value] += 1);
    }
    let mut taken = HashSet::<Row>::from_iter(rows.iter().chain(&new).cloned());
    for mut row in new {
        taken.remove(&row);
        for (column, shares) in shares.iter_mut().enumerate() {
            let (live, mut changed) = (solver.live(column).to_vec(), row.clone());
            row[column] = shares.choose(row[column], &live, &mut |value| {
                changed[column] = value;
                solver.accepts(&mut row, column, value) && !taken.contains(&changed)
            });
            shares.uses[row[column]] += 1;
        }
        taken.insert(row.clone());
        rows.push(row);
    }
}
