//! Finds the exact cause of a failure by running more rows.
//!
//! The search takes one failing row at a time. Its *suspects* are the combinations in it that no
//! passing row holds. A *probe* is a valid row that holds about half of them, and takes its other
//! cells from passing rows so that it meets no second fault. The last suspect becomes a cause once
//! rows that hold it and differ everywhere else have failed too.

mod hidden;
mod log;
mod probes;
mod region;
mod report;
mod suspects;

pub use report::{ConfirmedCause, Findings, include_advice};

use crate::model::holds;
use crate::random::Random;
use crate::{Combination, Model, Row};
use log::Log;
use probes::Inquiry;
use region::Region;

/// An adaptive search for the combinations that make rows fail.
///
/// [`record`](Self::record) the verdicts of a suite. Then run and record the rows that
/// [`probes`](Self::probes) gives until it gives none, and read the [`findings`](Self::findings).
///
/// ```
/// use pairwise_core::{Isolation, Model, Options, generate};
///
/// let mut model = Model::new();
/// model.add_parameter("browser", ["Chrome", "Firefox", "Safari"]);
/// model.add_parameter("os", ["Windows", "MacOs", "Linux"]);
/// model.add_parameter("payment", ["Card", "Wallet", "Invoice"]);
/// let passes = |row: &[usize]| row[1..] != [2, 2];
///
/// let mut isolation = Isolation::new(&model, 50);
/// let mut rows = generate(&model, &Options::default())?.rows;
/// while !rows.is_empty() {
///     rows.iter().for_each(|row| isolation.record(row, passes(row)));
///     rows = isolation.probes(1);
/// }
/// let cause = &isolation.findings().causes[0];
/// assert_eq!(model.describe(&cause.combination), "os = Linux, payment = Invoice");
/// # Ok::<(), pairwise_core::Error>(())
/// ```
///
/// Probes obey the constraints. A row that stops early, through an invalid value or an outcome
/// rule, is evidence only about rows that stop for the same reason.
pub struct Isolation<'m> {
    model: &'m Model,
    log: Log,
    causes: Vec<Blamed>,
    ever_accepted: Vec<Combination>,
    /// How many more probes may be given out.
    budget: usize,
    random: Random,
}

/// A combination, and the failing row in which it was found.
#[derive(Clone)]
struct Blamed {
    cells: Combination,
    /// An index into the log.
    trial: usize,
}

impl<'m> Isolation<'m> {
    /// A search that asks for at most `budget` extra runs.
    pub fn new(model: &'m Model, budget: usize) -> Self {
        let (log, causes, ever_accepted) = Default::default();
        Self { model, log, causes, ever_accepted, budget, random: Random::new(0) }
    }

    /// Notes one run of a row. The rows noted before the first call of [`probes`](Self::probes) are
    /// the suite. Leave out a row that was skipped.
    ///
    /// # Panics
    ///
    /// When the row is not one of the model's.
    pub fn record(&mut self, row: &[usize], has_passed: bool) {
        assert_eq!(
            row.len(),
            self.model.parameters.len(),
            "a row has one value for each parameter"
        );
        let was_steady = !self.log.has_flaky_row;
        let trial = self.log.record(self.model, row, has_passed);
        if was_steady && self.log.has_flaky_row {
            // They were confirmed on the assumption that a failure is no accident.
            self.causes.clear();
        }
        if has_passed {
            let log = &self.log;
            self.causes.retain(|c| !(log.are_alike(c.trial, trial) && holds(row, &c.cells)));
        }
    }

    /// Up to `most` rows to run next, or none when the search is over or its budget is spent.
    ///
    /// One at a time takes the fewest runs. Where each round costs a build, ask for a few dozen:
    /// the search then runs ahead on its best guesses, and takes the fewest rounds.
    pub fn probes(&mut self, most: usize) -> Vec<Row> {
        self.log.close_suite();
        let mut round = Round { rows: Vec::new(), room: most.min(self.budget) };
        let assumed = self.pursue_failures(&mut round);
        if !self.log.is_futile() {
            hidden::uncover(self.model, &mut self.log, &assumed, &mut round, &mut self.random);
        }
        self.budget -= round.rows.len();
        for row in &round.rows {
            self.log.ask(self.model, row);
        }
        round.rows
    }

    /// What the runs so far show.
    pub fn findings(&mut self) -> Findings {
        self.probes(0);
        report::findings(self.model, &self.log, &self.causes, self.budget == 0, &mut self.random)
    }

    /// Confirms what causes it can, and adds probes for the rest. Returns the causes together with
    /// the likeliest suspect of each failure that is still open.
    fn pursue_failures(&mut self, round: &mut Round) -> Vec<Blamed> {
        let mut assumed = self.causes.clone();
        for trial in self.log.failures_in_order(self.model) {
            if self.log.is_explained(trial, &assumed) {
                continue;
            }
            let Some(region) = Region::new(self.model, &self.log, trial, &assumed) else {
                continue;
            };
            let mut inquiry = Inquiry::new(&self.log, trial, &assumed, region, &mut self.random);
            let is_confirmed = inquiry.advance(round);
            let blamed = Blamed { cells: inquiry.likeliest(), trial };
            // A cause that rests on a guess must wait for the guess.
            if is_confirmed && assumed.len() == self.causes.len() {
                self.accept(blamed.clone());
                if self.causes.len() <= assumed.len() {
                    return self.pursue_failures(round);
                }
            } else if round.is_full() {
                break;
            }
            assumed.push(blamed);
        }
        assumed
    }

    /// Adds a cause. The first time, it reopens those that share a failing row with it, as that
    /// row may have confirmed them falsely.
    fn accept(&mut self, cause: Blamed) {
        if !self.ever_accepted.contains(&cause.cells) {
            self.ever_accepted.push(cause.cells.clone());
            let log = &self.log;
            for trial in 0..log.trials.len() {
                if log.trials[trial].extra_failures > 0 && log.explains(&cause, trial) {
                    self.causes.retain(|earlier| !log.explains(earlier, trial));
                }
            }
        }
        self.causes.push(cause);
    }
}

/// A row's cells in some columns.
fn cells_of(row: &[usize], columns: &[usize]) -> Combination {
    let mut cells = Vec::new();
    for &column in columns {
        cells.push((column, row[column]));
    }
    cells
}

/// The probes that are run together.
struct Round {
    rows: Vec<Row>,
    room: usize,
}

impl Round {
    fn is_full(&self) -> bool {
        self.rows.len() >= self.room
    }

    /// Adds a row that the round lacks, if there is room.
    fn add(&mut self, row: Row) {
        if !self.is_full() && !self.rows.contains(&row) {
            self.rows.push(row);
        }
    }
}
