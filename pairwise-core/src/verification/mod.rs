//! Measures rows against a model. Every generated suite passes through here, so it trusts nothing
//! from the search: it runs the constraints as written, counts combinations afresh, and has a new
//! [`Prover`](crate::constraints::Prover) show that those in no row are infeasible.

#[cfg(feature = "tools")]
pub(crate) mod analysis;
mod holders;
mod packed;
mod validity;
mod walk;

use crate::problem::relation::Relation;
use crate::problem::subproblem::{self, Subproblem};
use crate::problem::validate;
use crate::random::Random;
use crate::{Coverage, Diagnostic, Error, Kind, Model, Row, Strength};
use validity::valid_rows;
use walk::Walker;

/// How many of the missing combinations a [`Coverage`] lists.
const MOST_LISTED: usize = 10_000;

/// Measures any rows against a model.
///
/// # Errors
///
/// When the model is faulty or past a limit, or a row does not have one value for each parameter.
pub fn measure(model: &Model, rows: &[Row], strength: Strength) -> Result<Coverage, Error> {
    let (relations, mut subproblems) = subproblem::prepare(model, strength, &mut Random::new(0))?;
    check_fit(model, rows)?;
    count(model, &mut subproblems, &relations, rows)
}

/// The final check of a generated suite. Returns how many feasible combinations there are.
pub(crate) fn confirm(
    model: &Model,
    subproblems: &mut [Subproblem],
    relations: &[Relation],
    rows: &[Row],
) -> Result<u64, Error> {
    let coverage = count(model, subproblems, relations, rows)?;
    if coverage.is_complete() {
        return Ok(coverage.feasible);
    }
    let message = "the generated suite failed its own check; please report this model as a bug";
    Err(Diagnostic::new(Kind::Internal, message).into())
}

pub(crate) fn check_fit(model: &Model, rows: &[Row]) -> Result<(), Error> {
    let sizes = model.sizes();
    let is_misfit = |row: &Row| validate::row(row, &sizes).is_err();
    let Some(index) = rows.iter().position(is_misfit) else { return Ok(()) };
    let message = format!("row {} does not have one value for each parameter", index + 1);
    Err(Diagnostic::new(Kind::Rows, message).into())
}

pub(crate) fn count(
    model: &Model,
    subproblems: &mut [Subproblem],
    relations: &[Relation],
    rows: &[Row],
) -> Result<Coverage, Error> {
    let (valid, violations) = valid_rows(model, rows);
    let coverage = Walker::new(model, rows, None).walk(subproblems, relations, &valid)?;
    Ok(Coverage { violations, ..coverage })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::cell::Cell;
    use crate::{Comparison, Condition, Operator, Options, Term, generate};

    #[test]
    fn a_false_exclusion_that_the_search_learnt_is_caught() {
        // With 21 values the sum is too large for a decision diagram, and is proved another way.
        for size in [4, 21] {
            let mut model = Model::new();
            let [a, b, c] = ["a", "b", "c"].map(|name| Term::Lookup {
                parameter: model.add_parameter(name, 0..size),
                numbers: (0..size).collect(),
            });
            let sum = a.apply(Operator::Add, b, 0..=99).apply(Operator::Add, c, 0..=99);
            model.add_constraint(Condition::compare(sum, Comparison::Less, Term::Constant(size)));
            let pair = [Cell::new(0, 1), Cell::new(1, 2)];
            // No suite holds the pair once it is ruled out, and each other pair stays feasible.
            let mut narrower = model.clone();
            narrower.add_constraint(!Condition::is(0, 1).and(Condition::is(1, 2)));
            let rows = generate(&narrower, &Options::default()).unwrap().rows;

            let (relations, mut subproblems) =
                subproblem::prepare(&model, Strength::Of(2), &mut Random::new(0)).unwrap();
            let solver = &mut subproblems[0].tiers[0].solver;
            solver.plant_clash(pair);
            assert!(!solver.allows(&pair).unwrap());
            let coverage = count(&model, &mut subproblems, &relations, &rows).unwrap();
            assert_eq!(coverage.missing, [Cell::to_combination(&pair)]);
            let error = confirm(&model, &mut subproblems, &relations, &rows).unwrap_err();
            assert_eq!(error.diagnostics()[0].kind, Kind::Internal);
        }
    }
}
