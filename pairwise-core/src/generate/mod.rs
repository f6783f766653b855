//! From a model to a verified suite.

mod cover;
mod engine;
mod outcome_rows;
pub(crate) mod strategy;

use cover::{Cover, Job};
use strategy::{base_choice, orthogonal};

use crate::local_search::KeepGoing;
use crate::model::holds;
use crate::problem::explain::Explainer;
use crate::problem::subproblem::{self, Family};
use crate::random::Random;
use crate::{
    Balance, Diagnostic, Error, Kind, Model, Options, Row, Strategy, Suite, limits, sort,
    verification,
};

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
/// As for [`generate`].
pub fn generate_while(
    model: &Model,
    options: &Options,
    keep_going: &mut dyn FnMut(usize) -> bool,
) -> Result<Suite, Error> {
    run(model, options, keep_going, true)
}

fn run(
    model: &Model,
    options: &Options,
    keep_going: KeepGoing<'_>,
    persists: bool,
) -> Result<Suite, Error> {
    let random = &mut Random::new(options.seed);
    let (strategy, strength) = (options.strategy, strategy::promised_strength(model, options)?);
    let (layers, mut families) = subproblem::prepare(model, strength, random)?;
    let job =
        Job { options, layers: &layers, families: &mut families, random, keep_going, persists };
    let (Cover { mut rows, lower_bound, impossible }, array) = match strategy {
        Strategy::Covering => (cover::cover(model, job)?, None),
        Strategy::BaseChoice => (base_choice::cover(model, job)?, None),
        Strategy::Orthogonal => {
            orthogonal::cover(model, job).map(|(cover, array)| (cover, Some(array)))?
        }
    };
    let mut faults = outcome_rows::add(model, &families, &mut rows, random)?;
    let mut notices = Vec::new();
    let mut explainer = Explainer::new(model);
    for index in impossible {
        let list = if model.required[index].is_optional { &mut notices } else { &mut faults };
        list.push(explainer.impossible_row(index)?);
    }
    for (parameter, value) in reach_values(model, &mut families, &mut rows)? {
        notices.push(explainer.unused_value(parameter, value)?);
    }
    Error::from_any(faults)?;
    if let Some(most) = options.max_rows.filter(|&most| rows.len() > most) {
        return Err(limits::past_cap("", rows.len(), most));
    }
    let rows = if strategy == Strategy::BaseChoice { rows } else { arranged(model, rows) };
    let coverage = verification::count(model, &mut families, &layers, &rows)?;
    if !coverage.is_complete() {
        let message = "the generated suite failed its own check; please report this model as a bug";
        return Err(Diagnostic::new(Kind::Internal, message).into());
    }
    let strength = strength.among(model.parameters.len());
    let balance = array.map(|array| Balance::measure(model, &array, &rows));
    Ok(Suite {
        rows,
        strength,
        combinations: coverage.feasible,
        lower_bound,
        notices,
        strategy,
        balance,
        kept_aliases: Default::default(),
    })
}

/// Adds a row for each value that can only stand beside an invalid one and was not needed there.
/// Returns the values that are in no valid row.
fn reach_values(
    model: &Model,
    families: &mut [Family],
    rows: &mut Vec<Row>,
) -> Result<Vec<(usize, usize)>, Error> {
    let mut unused = Vec::new();
    for (parameter, size) in model.sizes().into_iter().enumerate() {
        let mut is_used = vec![false; size];
        rows.iter().for_each(|row| is_used[row[parameter]] = true);
        for value in (0..size).filter(|&value| !is_used[value]) {
            let mut stages = families.iter_mut().flat_map(|family| &mut family.stages);
            match stages.find(|stage| stage.space.live(parameter).binary_search(&value).is_ok()) {
                Some(stage) => rows.push(stage.space.feasible_row(&[(parameter, value)])?),
                None => unused.push((parameter, value)),
            }
        }
    }
    Ok(unused)
}

/// Required rows in their own order, then ordinary rows before invalid ones, each sorted by value.
/// Sub-models come before all that, as their configurations are costly to switch.
fn arranged(model: &Model, mut rows: Vec<Row>) -> Vec<Row> {
    let invalid: Vec<(usize, usize)> = model.invalid_values().collect();
    rows.sort_unstable();
    rows.dedup();
    let mut requirement = vec![usize::MAX; rows.len()];
    for (index, required) in model.required.iter().enumerate() {
        let mut cells = required.cells.clone();
        cells.sort_unstable();
        let holder = if cells.len() == model.parameters.len() {
            rows.binary_search(&cells.iter().map(|cell| cell.1).collect()).ok()
        } else {
            rows.iter().position(|row| holds(row, &cells))
        };
        if let Some(row) = holder {
            requirement[row] = requirement[row].min(index);
        }
    }
    let members: Vec<usize> =
        model.submodels.iter().flat_map(|s| s.parameters.iter().copied()).collect();
    let key = |(index, row): (usize, Row)| {
        let configuration: Vec<usize> = members.iter().map(|&member| row[member]).collect();
        let family = invalid.iter().position(|&(p, v)| row[p] == v);
        ((configuration, requirement[index], family), row)
    };
    let mut keyed: Vec<_> = rows.into_iter().enumerate().map(key).collect();
    sort::by(&mut keyed, &|a, b| a.0.cmp(&b.0));
    keyed.into_iter().map(|(_, row)| row).collect()
}
