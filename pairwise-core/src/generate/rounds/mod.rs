//! One round of a budget: a few rows a run, whose coverage adds up over a *cycle* of runs.
//!
//! The suite from the user's seed fixes how many rounds a cycle has. Each cycle then finds a suite of
//! its own that fits them, and deals it out. So a round follows from its number alone.

mod deal;
mod padding;

use super::{order, spare_rows};
use crate::local_search::KeepGoing;
use crate::model::holds;
use crate::options::OptionKind;
use crate::problem::subproblem::{self, Subproblem};
use crate::random::Random;
use crate::{
    Diagnostic, Error, Kind, Model, Options, RequiredRow, Round, Row, Suite, limits, verification,
};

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
    let suite = generate_at_most(model, options, &model.required, watch)?;
    match options.rows {
        Some(rows) if rows > suite.rows.len() => Err(spare_rows::too_many(rows, suite.rows.len())),
        _ => Ok(suite),
    }
}

/// The same, with fewer rows where the model has no more. Each of the model's required rows is in
/// every cycle, and only those of them that are `standing` are in every round.
///
/// # Errors
///
/// As for [`generate`](crate::generate()).
pub fn generate_at_most(
    model: &Model,
    options: &Options,
    standing: &[RequiredRow],
    watch: &mut dyn FnMut(usize) -> bool,
) -> Result<Suite, Error> {
    let (Some(budget @ 1..), Some(number)) = (options.rows, options.round) else {
        return Err(refusal("`round` needs `rows`, to say how many a round has"));
    };
    if OptionKind::Rows.is_ignored_by(options.strategy) {
        return Err(refusal("`round` needs the covering strategy"));
    }
    limits::check_rows(budget, model.parameters.len().max(1), options.max_rows)?;
    let whole = &Options { rows: None, round: None, max_rows: None, ..options.clone() };
    let mut slices = 0;
    let mut count_slices = |rows| {
        slices += 1;
        watch(rows)
    };
    let first = super::run(model, whole, &mut count_slices, false)?;
    let parts = Parts::new(standing, first.rows.clone());
    let length = parts.rounds(budget).ok_or_else(|| parts.no_room(budget))?;
    let round = Round { number, cycle_length: length as u64 };

    let random = &mut Random::new(options.seed).stream(round.cycle_index());
    let cycle = Cycle { model, options: whole, standing, budget, length };
    let parts = cycle.another_suite(2 * slices + EXTRA_SLICES, random).unwrap_or(parts);
    let strength = options.strength;
    let (relations, subproblems) = &mut subproblem::prepare(model, strength, random)?;
    let parts = cycle.with_spare_rows(&parts, &mut subproblems[0], random).unwrap_or(parts);

    let mut all = parts.rows();
    let hand = deal::evenly(parts.dealt, length, random).swap_remove(round.place());
    let mut rows = [parts.standing, hand].concat();
    let padding = &mut random.stream(round.place() as u64);
    padding::add(model, whole, &subproblems[0], &all, &mut rows, budget, padding)?;
    all.extend_from_slice(&rows);
    verification::confirm(model, subproblems, relations, &all)?;
    Ok(Suite { rows: order::arranged(model, rows), round: Some(round), ..first })
}

fn refusal(message: impl Into<String>) -> Error {
    Diagnostic::new(Kind::RowCount, message).into()
}

/// A complete suite, as the rows that are in every round and those that are in one.
struct Parts {
    standing: Vec<Row>,
    dealt: Vec<Row>,
}

impl Parts {
    /// Sets apart few rows that hold the required ones, as each costs a place in every round.
    fn new(required: &[RequiredRow], mut dealt: Vec<Row>) -> Self {
        let (mut standing, mut left) = (Vec::new(), Vec::from_iter(required));
        // The fullest have the least choice, so they are taken first, from the end.
        left.sort_by_key(|required| required.cells.len());
        while let Some(required) = left.pop() {
            let holders = (0..dealt.len()).filter(|&row| holds(&dealt[row], &required.cells));
            let others =
                |&row: &usize| left.iter().filter(|r| holds(&dealt[row], &r.cells)).count();
            if let Some(holder) = holders.max_by_key(others) {
                left.retain(|other| !holds(&dealt[holder], &other.cells));
                standing.push(dealt.remove(holder));
            }
        }
        Self { standing, dealt }
    }

    fn rows(&self) -> Vec<Row> {
        [&self.standing[..], &self.dealt].concat()
    }

    /// How many rounds the suite takes, unless the standing rows leave no room for the rest.
    fn rounds(&self, budget: usize) -> Option<usize> {
        match (self.dealt.len(), budget.checked_sub(self.standing.len())?) {
            (0, _) => Some(1),
            (_, 0) => None,
            (dealt, room) => Some(dealt.div_ceil(room)),
        }
    }

    fn no_room(&self, budget: usize) -> Error {
        let included = self.standing.len();
        let least = included + usize::from(!self.dealt.is_empty());
        refusal(format!(
            "`rows` is {budget}, and included rows take {included} in every round; raise it to at \
             least {least}, or include fewer"
        ))
    }
}

/// What each cycle's suite must fit.
struct Cycle<'c> {
    model: &'c Model,
    options: &'c Options,
    standing: &'c [RequiredRow],
    budget: usize,
    length: usize,
}

impl Cycle<'_> {
    fn fit(&self, rows: Vec<Row>) -> Option<Parts> {
        let parts = Parts::new(self.standing, rows);
        (parts.rounds(self.budget)? <= self.length).then_some(parts)
    }

    /// How many different rows the rounds have room for.
    fn capacity(&self, standing: usize) -> usize {
        standing + self.length * self.budget.saturating_sub(standing)
    }

    /// A suite from another seed. Seeds give suites of different sizes, so one that is too large
    /// is searched for longer, up to so many slices. An error only means that it gave no suite.
    fn another_suite(&self, slices: usize, random: &mut Random) -> Option<Parts> {
        let capacity = self.capacity(self.standing.len().min(self.budget - 1));
        (0..SEEDS).find_map(|attempt| {
            let options = self.options.clone().with_seed(random.seed());
            let mut left = slices;
            let keep_going = &mut |rows| {
                left = left.saturating_sub(1);
                attempt == 0 || rows > capacity && left > 0
            };
            self.fit(super::run(self.model, &options, keep_going, attempt > 0).ok()?.rows)
        })
    }

    /// Spends the cycle's spare rows and free cells on the next strength, where the model has one
    /// and enough rows. Weights have the first claim on free cells.
    fn with_spare_rows(
        &self,
        parts: &Parts,
        subproblem: &mut Subproblem,
        random: &mut Random,
    ) -> Option<Parts> {
        let Self { model, options, .. } = *self;
        let mut values = model.parameters.iter().flat_map(|p| p.values.array_windows());
        if values.any(|[value, next]| value.weight != next.weight) {
            return None;
        }
        let (mut rows, count) = (parts.rows(), self.capacity(parts.standing.len()));
        let next = spare_rows::next_strength(model, options, count).ok()?;
        spare_rows::add(model, options, subproblem, &mut rows, count, next, random).ok()?;
        self.fit(rows)
    }
}
