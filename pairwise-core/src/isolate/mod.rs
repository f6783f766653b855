//! Finds the causes of failures by running more rows.
//!
//! Each round takes the simplest explanation of all the runs so far, and asks for the *probes* that
//! could refute it. A fault for which none is left is a cause. `locate` stops at the explanation.

pub(crate) mod explanation;
mod fault;
mod findings;
pub(crate) mod log;
mod probes;
mod region;
mod report;
pub(crate) mod suspects;
pub(crate) mod terms;

pub use findings::{ConfirmedCause, Findings};
pub use report::{Wording, include_advice};
pub use terms::ValueSet;

use crate::{Model, Row};
use explanation::explain;
use fault::Fault;
use log::{Log, Step};
use probes::{Inquiry, Probe};

/// How many suspects are weighed for a failing row.
const MOST_SUSPECTS: usize = 100;
/// How many of them one round may test.
const MOST_RIVALS: usize = 16;
/// After this many failures in a row, a row that passed is run again.
const SUSPICIOUS_STREAK: usize = 12;
/// If this many new rows fail and none passes, their values cannot be why.
const FUTILE_FAILURES: usize = 24;

/// An adaptive search for the values that make rows fail.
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
/// let passes = |row: &[usize]| row[1] == 0 || row[2] != 2;
///
/// let mut isolation = Isolation::new(&model, 50);
/// let mut rows = generate(&model, &Options::default())?.rows;
/// while !rows.is_empty() {
///     rows.iter().for_each(|row| isolation.record(row, passes(row)));
///     rows = isolation.probes(1);
/// }
/// let cause = &isolation.findings().causes[0];
/// assert_eq!(model.describe_terms(&cause.terms), "os != Windows, payment = Invoice");
/// # Ok::<(), pairwise_core::Error>(())
/// ```
///
/// Probes obey the constraints. A row that stops early, through an invalid value or an outcome
/// rule, is evidence only about rows that have the same reason to stop.
pub struct Isolation<'m> {
    log: Log<'m>,
    /// How many more probes may be given out.
    budget: usize,
    is_in_one_process: bool,
}

/// How a row failed.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Symptom {
    /// What stays the same whenever one fault strikes, such as a panic's location. Rows that differ
    /// in it are evidence of different faults.
    pub place: String,
    /// What a report shows of the failure.
    pub message: String,
}

impl Symptom {
    /// A failure at a place, with a message.
    pub fn new(place: String, message: String) -> Self {
        Self { place, message }
    }
}

impl<'m> Isolation<'m> {
    /// A search that asks for at most `budget` extra runs.
    pub fn new(model: &'m Model, budget: usize) -> Self {
        Self { log: Log::new(model), budget, is_in_one_process: false }
    }

    /// Says that all the rows run in one process. A row that fails at a new place when it runs
    /// again, as at a lock that it poisoned, then shows that rows affect each other.
    #[must_use]
    pub fn in_one_process(self) -> Self {
        Self { is_in_one_process: true, ..self }
    }

    /// Notes one run of a row. The rows noted before the first call of [`probes`](Self::probes) are
    /// the suite. Leave out a row that was skipped.
    ///
    /// # Panics
    ///
    /// When the row is not one of the model's.
    pub fn record(&mut self, row: &[usize], has_passed: bool) {
        self.log.record(row, has_passed, None);
    }

    /// Like [`record`](Self::record), for a run that passed or else failed in a known way.
    ///
    /// # Panics
    ///
    /// When the row is not one of the model's.
    pub fn record_result(&mut self, row: &[usize], result: Result<(), Symptom>) {
        self.log.record(row, result.is_ok(), result.err());
    }

    /// Up to `most` rows to run next, or none when the search is over or its budget is spent.
    ///
    /// One at a time takes the fewest runs. Where each round costs a build, ask for a few dozen:
    /// the search then runs ahead on its best guesses, and takes the fewest rounds.
    pub fn probes(&mut self, most: usize) -> Vec<Row> {
        self.log.close_round();
        let mut round = Round { rows: Vec::new(), room: most.min(self.budget) };
        if round.is_full() || self.do_rows_interfere() {
            return Vec::new();
        }
        if let Some(control) = self.control() {
            round.add(Probe::Row(control), &mut self.log);
        } else if !self.is_futile() {
            self.test_faults(&mut round);
        }
        self.budget -= round.rows.len();
        round.rows
    }

    fn faults(&self) -> Vec<Fault> {
        Fault::all_in(explain(&self.log, MOST_SUSPECTS))
    }

    fn test_faults(&mut self, round: &mut Round) {
        let (mut faults, log) = (self.faults(), &mut self.log);
        let mut inquiries =
            Vec::from_iter((0..faults.len()).map(|at| Inquiry::new(log, &faults, at)));
        // What makes a cause true comes before what makes it whole, in case the budget ends.
        for test in [Inquiry::prove, Inquiry::widen, Inquiry::uncover] {
            inquiries.iter_mut().for_each(|inquiry| round.fill(inquiry, test, log));
        }
        // Spare room goes to the next likeliest suspects, in case the first is cleared.
        for rank in 1..if round.rows.is_empty() { 0 } else { MOST_RIVALS } {
            for at in 0..faults.len() {
                if !round.is_full()
                    && !faults[at].is_relation()
                    && rank < faults[at].main().odds().len()
                {
                    faults[at].boxes[0].suspects.swap(0, rank);
                    let mut inquiry = Inquiry::new(log, &faults, at);
                    for test in [Inquiry::witness, Inquiry::confirm, Inquiry::widen] {
                        round.fill(&mut inquiry, test, log);
                    }
                    faults[at].boxes[0].suspects.swap(0, rank);
                }
            }
        }
    }

    /// A row that passed, if there is reason to doubt that it still does: it has failed since, or
    /// many others have.
    fn control(&self) -> Option<Row> {
        let passed = self.log.list(&|trial| trial.has_passed && trial.can_run());
        let lapsed = passed.iter().find(|&&index| self.log.trials[index].streak > 0);
        let index = lapsed.or(passed.last().filter(|_| self.log.streak >= SUSPICIOUS_STREAK))?;
        Some(self.log.trials[*index].row.clone())
    }

    /// Whether a row that passed now keeps failing, or one fails in a new way.
    fn do_rows_interfere(&self) -> bool {
        self.is_in_one_process && self.log.has_moved_failure
            || self.log.count(&|trial| trial.has_passed && trial.streak > 1) > 0
    }

    /// Whether only rows of the suite can pass, as where each row needs a snapshot of its own.
    fn is_futile(&self) -> bool {
        let log = &self.log;
        log.count(&|trial| trial.has_passed) > 0
            && log.count(&|trial| trial.has_passed && !trial.is_in_suite) == 0
            && log.count(&|trial| trial.fails() && !trial.is_in_suite) >= FUTILE_FAILURES
    }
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

    fn fill<'a>(
        &mut self,
        inquiry: &mut Inquiry<'a>,
        test: fn(&mut Inquiry<'a>, &Log<'_>) -> Option<Probe>,
        log: &mut Log<'_>,
    ) {
        while !self.is_full()
            && let Some(probe) = test(inquiry, log)
        {
            self.add(probe, log);
        }
    }

    fn add(&mut self, probe: Probe, log: &mut Log<'_>) {
        let (Probe::Row(row) | Probe::Step { row, .. }) = &probe;
        let to = log.find_or_add(row);
        log.trials[to].is_pending = true;
        if let Probe::Step { from, parameter, .. } = probe {
            log.steps.push(Step { from, parameter, to });
        }
        self.rows.push(row.clone());
    }
}
