//! Runs every row within one test, and then looks for the cause of any failure.
//!
//! The test drives the loop, as only it can call the function, which may be async. Under
//! `cargo pairwise test` it reports each row to the command, and leaves the search to that.

use std::fmt::Write;
use std::time::{Duration, Instant};

use pairwise_core::internal::exchange::{ExtraRows, Message, ROWS, RowEnding, ValueId, Wire};
use pairwise_core::internal::{include_advice, names};
use pairwise_core::{ConfirmedCause, Isolation, Outcome, Row};

use super::catching::{Caught, IS_QUIET};
use super::selection::{ROW, Selection, Share, Source};
use super::watch::{Watch, now};
use super::{Chosen, Matrix, reported, tell};
use crate::__private::journal::Journal;
use crate::__private::{Failed, TestResult};

/// The search for a cause may take this many runs, and this long or as long as the suite took.
const EXTRA_RUNS: usize = 100;
const EXTRA_TIME: Duration = Duration::from_secs(30);

pub struct Run<'r> {
    matrix: &'r Matrix<'r>,
    selection: Selection,
    /// How many of the selection's rows have ended.
    ended: usize,
    /// Those of them that failed.
    failures: Vec<(Row, RowEnding)>,
    /// `None` where the command searches, or the user asked for one row.
    search: Option<Search<'r>>,
    journal: Option<Journal<'static>>,
    watch: Watch,
}

struct Search<'m> {
    isolation: Isolation<'m>,
    suite_started: Option<Instant>,
    /// Set when the suite is over, if there is a clock.
    deadline: Option<Instant>,
}

impl Matrix<'_> {
    /// Chooses the rows to run.
    pub fn run(&mut self, share: Share) -> Result<Run<'_>, Failed> {
        let watch = Watch::new(self.outline.function());
        reported(self.solve_plainly())?;
        let selection = reported(self.select(share))?;
        let journal = Journal::open(self.outline.module);
        if let Some(journal) = &journal
            && !matches!(selection.source, Source::Command)
        {
            let description = self.description(Vec::new(), ExtraRows::Ordered);
            journal.describe(&Message::Described { description }.encode());
            let rows = selection.rows.iter().map(|row| ValueId::of_row(&self.model, row));
            journal.send(&Message::Chose { rows: rows.collect() });
        }
        let searches = journal.is_none() && matches!(selection.source, Source::Suite { .. });
        let search = searches.then(|| Search {
            isolation: Isolation::new(&self.model, EXTRA_RUNS).in_one_process(),
            suite_started: now(),
            deadline: None,
        });
        Ok(Run { matrix: self, selection, ended: 0, failures: Vec::new(), search, journal, watch })
    }

    /// Holds what a row did against what it should have done.
    fn judge(&self, row: &[usize], caught: Caught) -> RowEnding {
        let mut rules = self.model.outcomes.iter().zip(self.outline.outcomes);
        let rule =
            rules.find(|(rule, _)| rule.outcome == Outcome::Panics && rule.condition.holds(row));
        match (rule.map(|(_, &(_, expected))| expected).or(self.outline.must_panic), caught) {
            (None, Ok(Ok(()))) => RowEnding::Passed,
            (None, Ok(Err(Failed))) => RowEnding::ReturnedError,
            (None, Err(panic)) => RowEnding::Panicked { panic },
            (Some(_), Ok(_)) => RowEnding::DidNotPanic,
            (Some(expected), Err(panic)) if panic.message.contains(expected) => RowEnding::Passed,
            (Some(expected), Err(panic)) => {
                RowEnding::WrongPanic { expected: expected.to_owned(), panic }
            }
        }
    }
}

impl Search<'_> {
    fn next_probe(&mut self) -> Option<Row> {
        if let (Some(now), Some(started)) = (now(), self.suite_started)
            && now >= *self.deadline.get_or_insert(now + EXTRA_TIME.max(now - started))
        {
            return None;
        }
        self.isolation.probes(1).pop()
    }
}

impl Run<'_> {
    /// The next row of the suite, or after a failure the next that may show its cause.
    pub fn next_row(&mut self) -> Option<Chosen> {
        let listed = self.selection.rows.get(self.ended);
        let row = match listed {
            Some(row) => row.clone(),
            None if self.failures.is_empty() => return None,
            None => self.search.as_mut()?.next_probe()?,
        };
        let chosen = self.matrix.choose(&row);
        match listed {
            Some(_) => eprintln!("running {}", chosen.name()),
            None => IS_QUIET.set(true),
        }
        if let Some(journal) = &self.journal {
            journal.send(&Message::Started { row: ValueId::of_row(&self.matrix.model, &row) });
        }
        self.watch.start(chosen.name());
        Some(chosen)
    }

    pub fn record(&mut self, chosen: &Chosen, caught: Caught) {
        IS_QUIET.set(false);
        let ending = self.matrix.judge(&chosen.cells, caught);
        let has_passed = ending == RowEnding::Passed;
        self.watch.end(!has_passed);
        if let Some(journal) = &self.journal {
            let row = ValueId::of_row(&self.matrix.model, &chosen.cells);
            journal.send(&Message::Ended { row, ending: ending.clone() });
        }
        if let Some(search) = &mut self.search {
            search.isolation.record_result(&chosen.cells, ending.result());
        }
        if self.ended < self.selection.rows.len() {
            self.ended += 1;
            self.failures.extend((!has_passed).then(|| (chosen.cells.clone(), ending)));
        }
    }

    /// Says what ran, or lists each failing row and what was found of the causes.
    pub fn finish(self) -> TestResult {
        if self.failures.is_empty() {
            return self.pass();
        }
        let mut report: String =
            self.failures.iter().map(|(row, ending)| self.failure(row, ending)).collect();
        if let Some(mut search) = self.search {
            let (Matrix { model, outline, .. }, findings) =
                (self.matrix, search.isolation.findings());
            let include =
                |cause: &ConfirmedCause| include_advice(&self.matrix.written(&cause.combination));
            _ = write!(report, "\n{}", findings.report(model, outline.function(), "row", &include));
            if findings.do_rows_interfere {
                report += "\n  `cargo pairwise test` gives each extra row a process of its own";
            }
        }
        reported(Err(report))
    }

    /// The harness counts one test, so this says how many rows that was.
    fn pass(&self) -> TestResult {
        let function = self.matrix.outline.function();
        let passed = format!("{} row{} passed", self.ended, if self.ended == 1 { "" } else { "s" });
        match self.selection.source {
            Source::Suite { ignored: 0 } | Source::Command => {
                tell(&format!("{function}: {passed}"))
            }
            Source::Suite { ignored } => tell(&format!("{function}: {passed} ({ignored} ignored)")),
            Source::Variable => {
                let row = self.matrix.choose(&self.selection.rows[0]);
                let text =
                    format!("{ROW} is set, so only {function}::{} ran, and it passed", row.name());
                if std::env::var_os("NEXTEST").is_some() {
                    return reported(Err(format!(
                        "{text}\nnextest would hide that, so the test fails; unset the variable, \
                         or run the row with `cargo test`"
                    )));
                }
                tell(&text);
            }
        }
        Ok(())
    }

    fn failure(&self, row: &[usize], ending: &RowEnding) -> String {
        let Matrix { model, outline, .. } = self.matrix;
        let (function, segments) = (outline.function(), self.matrix.segments(row));
        let name = names::test_name(&segments, &names::marks(model, row));
        let values = self.matrix.lines(row, "  ");
        let ending = names::start(&ending.to_string(), 1_000).replace('\n', "\n    ");
        let (variables, cargo, row) =
            (outline.variables, outline.cargo, names::whole_name(&segments));
        format!(
            "\nfailed: {function}::{name}{values}\n  {ending}\n  \
             to rerun it:  {variables}{ROW}={function}::{row} {cargo} {function}::{ROWS}\n"
        )
    }
}
