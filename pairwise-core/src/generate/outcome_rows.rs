//! Gives each outcome rule a row that tests it, where covering the combinations did not.

use crate::constraints::Solver;
use crate::problem::constraints_and;
use crate::problem::subproblem::Subproblem;
use crate::random::Random;
use crate::{Condition, Diagnostic, Error, Kind, Model, Outcome, Place, Row};

/// Adds the rows that [`OutcomeRule`](crate::OutcomeRule) promises, and reports the rules that can
/// have none.
pub(super) fn add(
    model: &Model,
    subproblems: &[Subproblem],
    rows: &mut Vec<Row>,
    random: &mut Random,
) -> Result<Vec<Diagnostic>, Error> {
    let mut faults = Vec::new();
    for (index, rule) in model.outcomes.iter().enumerate() {
        let is_ignored = rule.outcome == Outcome::Ignored;
        if is_ignored && rows.iter().any(|row| rule.condition.holds(row))
            || provide(model, subproblems, &model.demands(index), rows, random)?
            || rule.outcome == Outcome::Returns
        {
            continue;
        }
        let mut is_possible = |condition: Condition| {
            provide(model, subproblems, &[condition], &mut Vec::new(), random)
        };
        let message = if !is_possible(rule.condition.clone())? {
            "this condition holds in no valid row, so it does nothing"
        } else if !is_possible(model.without_rivals(index, &|_| false))? {
            "every row that meets this condition is ignored, so it is never tested"
        } else {
            "an earlier rule applies to every row that meets this condition and runs, so it is \
             never tested; put it first, or remove it"
        };
        faults.push(Diagnostic::new(Kind::UnusedOutcome, message).at(Place::Outcome(index)));
    }
    Ok(faults)
}

/// Finds or adds a row of the mildest tier that can meet one of the demands, preferring the
/// earlier ones. Returns whether there is such a row.
fn provide(
    model: &Model,
    subproblems: &[Subproblem],
    demands: &[Condition],
    rows: &mut Vec<Row>,
    random: &mut Random,
) -> Result<bool, Error> {
    for tier in subproblems.iter().flat_map(|subproblem| &subproblem.tiers) {
        for demand in demands {
            if rows.iter().any(|row| demand.holds(row) && tier.includes(row)) {
                return Ok(true);
            }
            let mut conditions = constraints_and(model, &tier.conditions);
            conditions.push(demand);
            if let Some(mut solver) = Solver::new(&model.sizes(), &conditions, random)? {
                rows.push(solver.feasible_row(&[])?);
                return Ok(true);
            }
        }
    }
    Ok(false)
}
