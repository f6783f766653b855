//! What a search found, and the words for it.

use super::log::Log;
use super::probes::Inquiry;
use super::region::Region;
use super::{Blamed, cells_of};
use crate::random::Random;
use crate::{Combination, Model, Row};

/// A report names this many flaky rows, and counts the rest.
const MOST_FLAKY_ROWS: usize = 5;

/// What an [`Isolation`](crate::Isolation) found.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Findings {
    /// How many rows of the suite ran.
    pub rows: usize,
    /// How many of them failed.
    pub failed: usize,
    /// The separate causes, in the order in which they were found.
    pub causes: Vec<ConfirmedCause>,
    /// The rows of the suite that failed, and passed in another run.
    pub flaky: Vec<Row>,
    /// The rows of the suite that failed, are not flaky, and hold none of the causes.
    pub unexplained: Vec<Row>,
    /// The likeliest cause of the first of those. It is not confirmed.
    pub suspect: Option<Combination>,
    /// How many runs there were after the suite.
    pub extra_runs: usize,
    /// Whether the search used all of its budget.
    pub is_budget_spent: bool,
    /// Whether it gave up because every extra run failed, whatever its values.
    pub is_futile: bool,
}

/// A combination with which every row failed, though each part of it has passed.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ConfirmedCause {
    /// Its values. There are none if every row fails.
    pub combination: Combination,
    /// How many extra runs held it.
    pub confirmations: usize,
    /// The row in which it was found.
    pub row: Row,
}

pub(super) fn findings(
    model: &Model,
    log: &Log,
    causes: &[Blamed],
    is_budget_spent: bool,
    random: &mut Random,
) -> Findings {
    let mut findings = Findings {
        extra_runs: log.extra_runs,
        is_budget_spent,
        is_futile: log.is_futile(),
        ..Findings::default()
    };
    for cause in causes {
        let mut confirmations = 0;
        for (index, trial) in log.trials.iter().enumerate() {
            confirmations += if log.explains(cause, index) { trial.extra_failures } else { 0 };
        }
        findings.causes.push(ConfirmedCause {
            combination: with_stop(model, log, cause),
            confirmations,
            row: log.trials[cause.trial].row.clone(),
        });
    }
    for (index, trial) in log.trials.iter().enumerate() {
        findings.rows += usize::from(trial.is_in_suite);
        findings.failed += usize::from(trial.has_failed_in_suite);
        if trial.has_failed_in_suite && trial.has_passed {
            findings.flaky.push(trial.row.clone());
        } else if trial.has_failed_in_suite && !log.is_explained(index, causes) {
            if findings.unexplained.is_empty()
                && trial.extra_failures > 0
                && !findings.is_futile
                && let Some(region) = Region::new(model, log, index, causes)
            {
                let cells = Inquiry::new(log, index, causes, region, random).likeliest();
                findings.suspect = Some(with_stop(model, log, &Blamed { cells, trial: index }));
            }
            findings.unexplained.push(trial.row.clone());
        }
    }
    findings
}

/// A cause among rows that stop early, together with the cells that make its row stop.
fn with_stop(model: &Model, log: &Log, cause: &Blamed) -> Combination {
    let (stop, row) = (log.stop(cause.trial), &log.trials[cause.trial].row);
    let mut columns = Vec::new();
    for &(column, _) in &[&cause.cells[..], &stop.invalid].concat() {
        columns.push(column);
    }
    for &rule in &stop.rules {
        let condition = &model.outcomes[rule].condition;
        let Some(mut outside) = Region::satisfying(model, &[!condition.clone()]) else { continue };
        let first = columns.len();
        for column in condition.parameters() {
            if !columns.contains(&column) {
                columns.push(column);
            }
        }
        // A cell can go if no row with the rest escapes the rule.
        for at in (first..columns.len()).rev() {
            let column = columns.remove(at);
            if outside.allows(&cells_of(row, &columns)) {
                columns.insert(at, column);
            }
        }
    }
    columns.sort_unstable();
    cells_of(row, &columns)
}

impl Findings {
    /// The report on a suite called `name`, whose rows are each called a `noun`. `advice` gives the
    /// lines that follow a cause, if any.
    ///
    /// ```text
    /// checkout: 1 of 11 rows failed
    ///   cause: os = Linux, payment = Invoice    (confirmed in 4 more runs)
    ///   to keep testing it:  include(os = Linux, payment = Invoice)
    /// ```
    pub fn report(
        &self,
        model: &Model,
        name: &str,
        noun: &str,
        advice: &dyn Fn(&ConfirmedCause) -> Option<String>,
    ) -> String {
        let mut lines =
            vec![format!("{name}: {} of {} failed", self.failed, count(self.rows, noun))];
        let describe = |cells: &[(usize, usize)]| match cells {
            [] => format!("no value, as every {noun} fails"),
            _ => model.describe(cells),
        };
        for cause in &self.causes {
            let runs = count(cause.confirmations, "more run");
            lines.push(format!("cause: {}    (confirmed in {runs})", describe(&cause.combination)));
            lines.extend(advice(cause).map(|text| text.replace('\n', "\n  ")));
        }
        for row in self.flaky.iter().take(MOST_FLAKY_ROWS) {
            let cells = crate::model::cells_of(row);
            lines.push(format!(
                "flaky: {}    (failed, and passed in another run)",
                describe(&cells)
            ));
        }
        if self.flaky.len() > MOST_FLAKY_ROWS {
            lines.push(format!("flaky: {} more", self.flaky.len() - MOST_FLAKY_ROWS));
        }
        if !self.unexplained.is_empty() {
            let (rows, runs) = (count(self.unexplained.len(), noun), self.extra_runs);
            lines.push(match self.is_budget_spent {
                _ if self.is_futile => format!(
                    "no cause found for {rows}, as every extra run fails, whatever its values"
                ),
                true => format!("no cause found for {rows} within {}", count(runs, "more run")),
                false => format!("no cause found for {rows}, as the search could not go on"),
            });
        }
        if let Some(cells) = &self.suspect {
            lines.push(format!("suspect: {}    (not confirmed)", describe(cells)));
        }
        lines.join("\n  ")
    }
}

/// The line that tells how to keep a cause in a test function's rows.
pub fn include_advice(cells: &str) -> Option<String> {
    (!cells.is_empty()).then(|| format!("to keep testing it:  include({cells})"))
}

fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}
