//! What every way of making rows is given.

use crate::constraints::Solver;
use crate::local_search::KeepGoing;
use crate::problem::Problem;
use crate::problem::relation::Relation;
use crate::problem::subproblem::Subproblem;
use crate::random::Random;
use crate::{Model, Options};

/// What every strategy works with, besides the model.
pub(crate) struct Context<'j> {
    pub(crate) options: &'j Options,
    pub(crate) relations: &'j [Relation],
    pub(crate) subproblems: &'j mut [Subproblem],
    pub(crate) random: &'j mut Random,
    pub(crate) keep_going: KeepGoing<'j>,
    /// Whether to go on past the effort's budget, until `keep_going` says to stop.
    pub(crate) persists: bool,
}

/// The problem of covering some relations, with no row given or required.
pub(super) fn problem(
    model: &Model,
    options: &Options,
    solver: &Solver,
    relations: Vec<Relation>,
) -> Problem {
    let (given, required) = (Vec::new(), Vec::new());
    let weights = |(column, &size): (usize, &usize)| match model.parameters.get(column) {
        Some(parameter) => parameter.values.iter().map(|value| value.weight).collect(),
        None => vec![1; size],
    };
    let weights: Vec<_> = solver.sizes().iter().enumerate().map(weights).collect();
    Problem { relations, given, required, weights, max_rows: options.max_rows, peers: 1 }
}
