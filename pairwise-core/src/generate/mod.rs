//! From a model to a verified suite.

#[cfg(feature = "run-time")]
mod best_first;
mod context;
mod cover;
mod engine;
mod order;
mod outcome_rows;
#[cfg(feature = "tools")]
pub(crate) mod rounds;
mod spare_rows;
pub(crate) mod strategy;
mod submodels;
mod value_rows;

use context::Context;

use crate::local_search::KeepGoing;
use crate::problem::subproblem;
use crate::random::Random;
use crate::{Error, Model, Options, Strategy, Suite, limits, verification};

/// Makes a small suite that holds every feasible combination and breaks no constraint.
///
/// The same model and options always give the same rows, on any platform. Rows may improve between
/// versions.
///
/// # Errors
///
/// When the model is faulty, has no valid row, or is past one of the [`limits`](crate::limits).
pub fn generate(model: &Model, options: &Options) -> Result<Suite, Error> {
    run(model, options, &mut |_| true, false)
}

/// Like [`generate`], but keeps shrinking the suite until it is minimal or `keep_going` returns
/// false.
///
/// `keep_going` gets the number of rows so far, every few milliseconds once there is a first suite.
///
/// # Errors
///
/// As for [`generate`], and for a round of a budget, whose rows must not depend on when it stops.
pub fn generate_while(
    model: &Model,
    options: &Options,
    keep_going: &mut dyn FnMut(usize) -> bool,
) -> Result<Suite, Error> {
    run(model, options, keep_going, true)
}

/// Like [`generate`], and tells `watch` the number of rows so far while it shrinks the suite.
///
/// # Errors
///
/// As for [`generate`].
pub fn generate_watched(
    model: &Model,
    options: &Options,
    watch: &mut dyn FnMut(usize),
) -> Result<Suite, Error> {
    let keep_going = &mut |rows| {
        watch(rows);
        true
    };
    run(model, options, keep_going, false)
}

fn run(
    model: &Model,
    options: &Options,
    keep_going: KeepGoing<'_>,
    persists: bool,
) -> Result<Suite, Error> {
    #[cfg(feature = "tools")]
    if options.round.is_some() {
        return rounds::generate(model, options, keep_going, persists);
    }

    // Check the model, and reduce it to subproblems that know only indices.
    let (strategy, strength) = (options.strategy, strategy::promised_strength(model, options)?);
    let random = &mut Random::new(options.seed);
    let (relations, subproblems) = &mut subproblem::prepare(model, strength, random)?;
    let next =
        options.rows.map(|rows| spare_rows::next_strength(model, options, rows)).transpose()?;

    // Cover each of them. `engine::solve` constructs, bounds and shrinks.
    let context = Context { options, relations, subproblems, random, keep_going, persists };
    let (cover, array) = strategy::cover(model, context)?;
    let mut rows = cover.rows;

    // Add the rows that outcome rules and values are still owed.
    let mut faults = outcome_rows::add(model, subproblems, &mut rows, random)?;
    let unused = value_rows::add(model, subproblems, &mut rows)?;
    let notices = value_rows::explain(model, &cover.impossible, &unused, &mut faults)?;
    Error::from_any(faults)?;
    limits::check_cap(rows.len(), options.max_rows)?;
    if let Some((count, next)) = options.rows.zip(next) {
        rows = order::arranged(model, rows);
        spare_rows::add(model, options, &mut subproblems[0], &mut rows, count, next, random)?;
    }

    // Put the rows in order, and verify them.
    let rows = if strategy == Strategy::BaseChoice { rows } else { order::arranged(model, rows) };
    let combinations = verification::confirm(model, subproblems, relations, &rows)?;
    Ok(Suite {
        strength: strength.among(model.parameters.len()),
        balance: array.map(|array| strategy::balance::measure(model, &array, &rows)),
        next_strength: next.map(|next| verification::measure(model, &rows, next)).transpose()?,
        lower_bound: cover.lower_bound,
        is_unshrunk: cover.is_unshrunk,
        rows,
        combinations,
        notices,
        strategy,
        #[cfg(feature = "tools")]
        round: None,
        kept_aliases: Default::default(),
    })
}
