//! One round of a budget: a few rows a run, whose coverage adds up over a *cycle* of runs.
//!
//! The suite from the user's seed fixes how many rounds a cycle has. Each cycle then finds a suite of
//! its own that fits them, and deals it out. So a round follows from its number alone.

mod deal;
mod padding;
mod schedule;

use super::{order, spare_rows};
use crate::local_search::KeepGoing;
use crate::options::OptionKind;
use crate::problem::subproblem::{self, Subproblem};
use crate::{
    Diagnostic, Error, Kind, Model, Options, RequiredRow, Round, Row, Suite, limits, verification,
};
use schedule::{Parts, Schedule};

/// How many seeds a cycle tries for a suite that fits, before it starts from the first suite.
const SEEDS: usize = 4;
/// Each of those may search for twice as long as the first suite did, and this many slices more.
const EXTRA_SLICES: usize = 4;

/// Makes the round that the options name, of exactly their number of rows.
pub(super) fn generate(
    model: &Model,
    options: &Options,
    watch: KeepGoing<'_>,
    persists: bool,
) -> Result<Suite, Error> {
    if persists {
        return Err(refusal("`round` needs the same search in every run; use `generate`"));
    }
    if OptionKind::Rows.is_ignored_by(options.strategy) {
        return Err(refusal("`round` needs the covering strategy"));
    }
    let whole = &Options { rows: None, round: None, max_rows: None, ..options.clone() };
    let mut slices = 0;
    let mut count_slices = |rows| {
        slices += 1;
        watch(rows)
    };
    let first = super::run(model, whole, &mut count_slices, false)?;
    let (mut schedule, parts) = Schedule::new(options, &model.required, &first.rows)?;
    let (budget, schedule) = (schedule.budget, &mut schedule);
    limits::check_rows(budget, model.parameters.len(), options.max_rows)?;
    let (relations, subproblems) =
        &mut subproblem::prepare(model, options.strength, &mut schedule.random)?;

    // Rows for any round to fall back on. The first suite gives them, so that all rounds fail or none.
    let mut reserve = first.rows.clone();
    padding::add(model, whole, &subproblems[0], &first.rows, &mut reserve, schedule)?;
    if reserve.len() < budget {
        return Err(spare_rows::too_many(budget, reserve.len()));
    }

    let parts = another_suite(model, whole, schedule, 2 * slices + EXTRA_SLICES).unwrap_or(parts);
    let parts =
        with_spare_rows(model, whole, schedule, &parts, &mut subproblems[0]).unwrap_or(parts);
    let mut all = parts.rows();
    let mut rows = schedule.share(parts);
    padding::add(model, whole, &subproblems[0], &all, &mut rows, schedule)?;
    padding::repeat(&[&all[..], &reserve].concat(), &mut rows, budget);
    all.extend_from_slice(&rows);
    verification::confirm(model, subproblems, relations, &all)?;
    Ok(Suite { rows: order::arranged(model, rows), round: Some(schedule.round), ..first })
}

/// A round of rows that come from elsewhere: `complete` gives them all for a seed. The round keeps
/// their order and adds no others, so it is short only where they are fewer than the budget.
///
/// # Errors
///
/// When `complete` fails, or the `standing` rows, which every round holds, leave no room.
pub fn round_of(
    options: &Options,
    standing: &[RequiredRow],
    complete: &mut dyn FnMut(u64) -> Result<Vec<Row>, Error>,
) -> Result<(Vec<Row>, Round), Error> {
    let first = complete(options.seed)?;
    let (mut schedule, parts) = Schedule::new(options, standing, &first)?;
    let another = (0..SEEDS).find_map(|_| {
        let all = complete(schedule.random.seed()).ok()?;
        Some((schedule.fit(all.clone())?, all))
    });
    let (parts, all) = another.unwrap_or_else(|| (parts, first.clone()));
    let (mut rows, mut others) = (schedule.share(parts), all.clone());
    schedule.random.shuffle(&mut others);
    others.extend(first.into_iter().filter(|_| schedule.round.is_partial()));
    padding::repeat(&others, &mut rows, schedule.budget);
    rows.sort_by_cached_key(|row| all.iter().position(|other| other == row).unwrap_or(usize::MAX));
    Ok((rows, schedule.round))
}

fn refusal(message: impl Into<String>) -> Error {
    Diagnostic::new(Kind::RowCount, message).into()
}

/// A suite from another seed. Seeds give suites of different sizes, so after one that is too large
/// the search goes on for longer, up to so many slices. An error only means that it gave no suite.
fn another_suite(
    model: &Model,
    options: &Options,
    schedule: &mut Schedule<'_>,
    slices: usize,
) -> Option<Parts> {
    let capacity = schedule.capacity(model.required.len().min(schedule.budget - 1));
    (0..SEEDS).find_map(|attempt| {
        let options = options.clone().with_seed(schedule.random.seed());
        let mut left = slices;
        let keep_going = &mut |rows| {
            left = left.saturating_sub(1);
            attempt == 0 || rows > capacity && left > 0
        };
        schedule.fit(super::run(model, &options, keep_going, attempt > 0).ok()?.rows)
    })
}

/// Spends the cycle's spare rows and free cells on the next strength, where the model has one and
/// enough rows. Weights have the first claim on free cells.
fn with_spare_rows(
    model: &Model,
    options: &Options,
    schedule: &mut Schedule<'_>,
    parts: &Parts,
    subproblem: &mut Subproblem,
) -> Option<Parts> {
    let mut values = model.parameters.iter().flat_map(|p| p.values.array_windows());
    if values.any(|[value, next]| value.weight != next.weight) {
        return None;
    }
    let (mut rows, count) = (parts.rows(), schedule.capacity(parts.standing.len()));
    let next = spare_rows::next_strength(model, options, count).ok()?;
    spare_rows::add(model, options, subproblem, &mut rows, count, next, &mut schedule.random)
        .ok()?;
    schedule.fit(rows)
}
