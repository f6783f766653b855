//! Runs every row within one test, and then looks for the cause of any failure.
//!
//! The test drives the loop, as only it can call the function, which may be async.

use std::fmt::Write;
use std::time::{Duration, Instant};

use pairwise_core::internal::{description, names};
use pairwise_core::{ConfirmedCause, Isolation, Outcome, Row};

use super::catching::{Ending, message};
use super::{Chosen, Matrix, reported};
use crate::__private::{Failed, TestResult, tell};

/// The variable that names the one row to run.
const ROW: &str = "PAIRWISE_ROW";
/// The search for a cause may take this many runs, and this long or as long as the suite took.
const EXTRA_RUNS: usize = 100;
const EXTRA_TIME: Duration = Duration::from_secs(30);

pub struct Run<'r> {
    matrix: &'r Matrix<'r>,
    /// The suite's rows that have yet to run, with the next one last.
    pending: Vec<Row>,
    /// `None` when only one row is asked for.
    isolation: Option<Isolation<'r>>,
    /// Each failing row of the suite, and how it failed.
    failures: Vec<(Row, String)>,
    started: Instant,
    /// Set when the suite is over.
    deadline: Option<Instant>,
}

impl Matrix<'_> {
    /// Chooses the rows to run.
    pub fn run(&mut self) -> Result<Run<'_>, Failed> {
        reported(self.solve_plainly())?;
        let asked = reported(self.asked_row())?;
        let isolation = asked.is_none().then(|| Isolation::new(&self.model, EXTRA_RUNS));
        let mut pending = reported(asked.map_or_else(|| self.rows_to_run(), |row| Ok(vec![row])))?;
        pending.reverse();
        Ok(Run {
            matrix: self,
            pending,
            isolation,
            failures: Vec::new(),
            started: Instant::now(),
            deadline: None,
        })
    }

    fn rows_to_run(&self) -> Result<Vec<Row>, String> {
        let mut rows = self.suite()?.rows;
        if let Ok(request) = std::env::var(description::ONLY) {
            rows.retain(|row| description::is_wanted(&request, self.outline.module, row));
            if rows.is_empty() {
                return Err("no row holds all the values that `--only` names".to_owned());
            }
        }
        let runs_ignored = std::env::args_os().any(|flag| flag == "--include-ignored");
        let all = rows.len();
        rows.retain(|row| runs_ignored || self.model.outcome(row) != Some(Outcome::Ignored));
        if rows.is_empty() {
            return Err("every row is ignored; to ignore the test, write `#[ignore]`".to_owned());
        } else if rows.len() < all {
            eprintln!("ignoring {} of {all} rows", all - rows.len());
        }
        Ok(rows)
    }

    /// The row that the variable names, if it names one of this function's.
    fn asked_row(&self) -> Result<Option<Row>, String> {
        let asked = std::env::var(ROW).unwrap_or_default();
        let name = match asked.rsplit_once("::") {
            Some((function, name)) if function == self.outline.function() => name,
            None if !asked.is_empty() => {
                return Err(format!(
                    "`{ROW}` is `{asked}`; set it to `function::row`, as a failure prints it"
                ));
            }
            _ => return Ok(None),
        };
        let mut segments = name.split("__");
        let mut row = Vec::new();
        for (own, parameter) in self.segments.iter().zip(self.outline.parameters) {
            let segment = segments.next().unwrap_or_default();
            let unknown =
                || format!("`{ROW}` has `{segment}`, which is no value of `{}`", parameter.key);
            row.push(own.iter().position(|other| other == segment).ok_or_else(unknown)?);
        }
        if !self.model.constraints.iter().all(|constraint| constraint.holds(&row)) {
            return Err(format!("`{ROW}` names a row that the rules do not allow"));
        }
        // The harness would hide this, and the test is green although the other rows did not run.
        tell(&format!("{ROW} is set, so only {asked} runs\n"));
        Ok(Some(row))
    }
}

impl Run<'_> {
    /// The next row of the suite, or after a failure the next that may show its cause.
    pub fn next_row(&mut self) -> Option<Chosen> {
        let (row, verb) = match self.pending.pop() {
            Some(row) => (row, "running"),
            None => {
                let now = Instant::now();
                let deadline =
                    *self.deadline.get_or_insert(now + EXTRA_TIME.max(now - self.started));
                let isolation = self
                    .isolation
                    .as_mut()
                    .filter(|_| !self.failures.is_empty() && now < deadline)?;
                (isolation.probes(1).pop()?, "looking for the cause with")
            }
        };
        let chosen = self.matrix.choose(&row);
        eprintln!("{verb} {}", chosen.name());
        Some(chosen)
    }

    pub fn record(&mut self, chosen: &Chosen, ending: Ending) {
        let Matrix { model, outline, .. } = self.matrix;
        let mut rules = model.outcomes.iter().zip(outline.outcomes);
        let rule = rules.find(|(rule, _)| {
            rule.outcome == Outcome::Panics && rule.condition.holds(&chosen.cells)
        });
        let failure = match (rule.map(|(_, own)| own.1).or(outline.must_panic), ending) {
            (None, Ok(Ok(()))) => None,
            (None, Ok(Err(Failed))) => {
                Some("it returned the error that is printed above".to_owned())
            }
            (None, Err(panic)) => Some(format!("it panicked: {}", message(&*panic))),
            (Some(_), Ok(_)) => Some("it did not panic, and should have".to_owned()),
            (Some(expected), Err(panic)) if message(&*panic).contains(expected) => None,
            (Some(expected), Err(panic)) => {
                Some(format!("its panic lacks {expected:?}: {}", message(&*panic)))
            }
        };
        if let Some(isolation) = &mut self.isolation {
            isolation.record(&chosen.cells, failure.is_none());
        }
        if self.deadline.is_none() {
            self.failures.extend(failure.map(|failure| (chosen.cells.clone(), failure)));
        }
    }

    /// Lists each failing row, and what was found of the causes.
    pub fn finish(self) -> TestResult {
        let Matrix { model, outline, .. } = self.matrix;
        let function = outline.function();
        let mut report = String::new();
        for (row, failure) in &self.failures {
            let segments = self.matrix.segments(row);
            let name = names::test_name(&segments, &names::marks(model, row));
            let failure = names::start(failure, 1_000).replace('\n', "\n    ");
            _ = write!(
                report,
                "\nfailed: {function}::{name}{}\n  {failure}\n",
                self.matrix.lines(row, "  ")
            );
            let (variables, cargo, row) = (outline.variables, outline.cargo, segments.join("__"));
            _ = writeln!(
                report,
                "  to rerun it:  {variables}{ROW}={function}::{row} {cargo} {function}::rows"
            );
        }
        if report.is_empty() {
            return Ok(());
        }
        if let Some(mut isolation) = self.isolation {
            let findings = isolation.findings();
            let include = |cause: &ConfirmedCause| {
                let cells = cause.combination.iter().map(|&(p, v)| &*self.matrix.included[p][v]);
                pairwise_core::internal::include_advice(&Vec::from_iter(cells).join(", "))
            };
            _ = write!(report, "\n{}", findings.report(model, function, "row", &include));
        }
        reported(Err(report))
    }
}
