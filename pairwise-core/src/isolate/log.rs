//! Every row that was run or asked for, and what became of it.

use std::collections::HashMap;

use super::Blamed;
use crate::model::holds;
use crate::{Combination, Model, Row};

const MOST_FAILURES_WITHOUT_A_PASS: usize = 16;

#[derive(Default)]
pub(super) struct Log {
    pub(super) trials: Vec<Trial>,
    index: HashMap<Row, usize>,
    /// The different ways in which the rows stop.
    stops: Vec<Stop>,
    is_suite_closed: bool,
    pub(super) extra_runs: usize,
    pub(super) has_extra_pass: bool,
    /// Whether any row has both passed and failed.
    pub(super) has_flaky_row: bool,
}

/// One row and all its runs.
#[derive(Default)]
pub(super) struct Trial {
    pub(super) row: Row,
    stop: usize,
    pub(super) is_in_suite: bool,
    pub(super) has_failed_in_suite: bool,
    pub(super) has_passed: bool,
    pub(super) extra_failures: usize,
    /// Whether it was given out as a probe and no verdict came back, so that asking again is futile.
    pub(super) is_unanswered: bool,
    /// Whether a row like it, but without its cause, was asked for.
    pub(super) is_uncovered: bool,
}

/// Why a row stops early. Both lists are empty for an ordinary row.
#[derive(Default, PartialEq)]
pub(super) struct Stop {
    pub(super) invalid: Combination,
    /// The outcome rules that hold.
    pub(super) rules: Vec<usize>,
}

impl Trial {
    pub(super) fn failures(&self) -> usize {
        usize::from(self.has_failed_in_suite) + self.extra_failures
    }

    /// Whether it has failed and never passed.
    pub(super) fn fails(&self) -> bool {
        !self.has_passed && self.failures() > 0
    }
}

impl Log {
    /// Returns the index of the row's trial.
    pub(super) fn record(&mut self, model: &Model, row: &[usize], has_passed: bool) -> usize {
        let index = self.find_or_add(model, row);
        let trial = &mut self.trials[index];
        trial.has_passed |= has_passed;
        trial.is_unanswered = false;
        if self.is_suite_closed {
            trial.extra_failures += usize::from(!has_passed);
            self.extra_runs += 1;
            self.has_extra_pass |= has_passed;
        } else {
            trial.is_in_suite = true;
            trial.has_failed_in_suite |= !has_passed;
        }
        self.has_flaky_row |= trial.has_passed && trial.failures() > 0;
        index
    }

    pub(super) fn close_suite(&mut self) {
        self.is_suite_closed = true;
    }

    pub(super) fn ask(&mut self, model: &Model, row: &[usize]) {
        let index = self.find_or_add(model, row);
        self.trials[index].is_unanswered = true;
    }

    /// Whether so many extra runs have failed, and none has passed, that their values cannot be why.
    pub(super) fn is_futile(&self) -> bool {
        !self.has_extra_pass && self.extra_runs >= MOST_FAILURES_WITHOUT_A_PASS
    }

    pub(super) fn has(&self, row: &[usize]) -> bool {
        self.index.contains_key(row)
    }

    pub(super) fn stop(&self, trial: usize) -> &Stop {
        &self.stops[self.trials[trial].stop]
    }

    pub(super) fn is_ordinary(&self, trial: usize) -> bool {
        self.stop(trial).invalid.is_empty() && self.stop(trial).rules.is_empty()
    }

    /// Whether two rows stop for the same reason, or both run to their end.
    pub(super) fn are_alike(&self, first: usize, second: usize) -> bool {
        self.trials[first].stop == self.trials[second].stop
    }

    /// The passing rows that are evidence about this one.
    pub(super) fn passing_like(&self, trial: usize) -> Vec<&[usize]> {
        let mut rows = Vec::new();
        for other in &self.trials {
            if other.has_passed && other.stop == self.trials[trial].stop {
                rows.push(other.row.as_slice());
            }
        }
        rows
    }

    /// Whether a cause accounts for this row's failure. A fault of ordinary rows can also strike
    /// before a row stops.
    pub(super) fn explains(&self, cause: &Blamed, trial: usize) -> bool {
        (self.are_alike(cause.trial, trial) || self.is_ordinary(cause.trial))
            && holds(&self.trials[trial].row, &cause.cells)
    }

    pub(super) fn cause_of<'c>(&self, trial: usize, causes: &'c [Blamed]) -> Option<&'c Blamed> {
        causes.iter().find(|cause| self.explains(cause, trial))
    }

    pub(super) fn is_explained(&self, trial: usize, causes: &[Blamed]) -> bool {
        self.cause_of(trial, causes).is_some()
    }

    /// The failures to explain. Ordinary rows come first, as their causes may explain the others.
    /// Of those, rows with a value that has never passed come first, as such a value would spoil
    /// the probes of the rest. Failing probes come last, unless the test is known to be flaky.
    pub(super) fn failures_in_order(&self, model: &Model) -> Vec<usize> {
        let mut has_passed = Vec::new();
        for parameter in &model.parameters {
            has_passed.push(vec![false; parameter.values.len()]);
        }
        for (index, trial) in self.trials.iter().enumerate() {
            if trial.has_passed && self.is_ordinary(index) {
                for (column, &value) in trial.row.iter().enumerate() {
                    has_passed[column][value] = true;
                }
            }
        }
        let mut ranks: [Vec<usize>; 4] = Default::default();
        for (index, trial) in self.trials.iter().enumerate() {
            if trial.fails() && (trial.is_in_suite || !self.has_flaky_row) {
                let mut cells = trial.row.iter().enumerate();
                let rank = match (trial.is_in_suite, self.is_ordinary(index)) {
                    (true, true) => {
                        usize::from(cells.all(|(column, &value)| has_passed[column][value]))
                    }
                    (true, false) => 2,
                    (false, _) => 3,
                };
                ranks[rank].push(index);
            }
        }
        ranks.concat()
    }

    fn find_or_add(&mut self, model: &Model, row: &[usize]) -> usize {
        if let Some(&index) = self.index.get(row) {
            return index;
        }
        let mut own = Stop::default();
        for (column, &value) in row.iter().enumerate() {
            if model.parameters[column].values[value].is_invalid {
                own.invalid.push((column, value));
            }
        }
        for (index, rule) in model.outcomes.iter().enumerate() {
            if rule.condition.holds(row) {
                own.rules.push(index);
            }
        }
        let stop = self.stops.iter().position(|stop| *stop == own).unwrap_or_else(|| {
            self.stops.push(own);
            self.stops.len() - 1
        });
        self.index.insert(row.to_vec(), self.trials.len());
        self.trials.push(Trial { row: row.to_vec(), stop, ..Trial::default() });
        self.trials.len() - 1
    }
}
