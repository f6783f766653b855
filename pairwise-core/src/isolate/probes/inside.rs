//! Rows that should fail. One that passes shows that the box is too large.

use super::{CANDIDATES, Inquiry, Probe, join, unlike};
use crate::isolate::log::Log;
use crate::isolate::terms::combination;
use crate::model::holds;
use crate::{Choice, Combination, ValueSet};

/// The extra runs that must fail before a cause is claimed.
const CONFIRMATIONS: usize = 3;
/// The same, once any row has both passed and failed.
const CONFIRMATIONS_IF_FLAKY: usize = 12;
/// After this many extra rows in a box, the values and pairs that they lack stay untried.
const MOST_CONFIRMATIONS: usize = 40;

impl Inquiry<'_> {
    /// Rows that meet no other fault prove the most, but two boxes must not each leave their
    /// overlap to the other.
    pub(in crate::isolate) fn confirm(&mut self, log: &Log<'_>) -> Option<Probe> {
        self.confirm_among(log, true).or_else(|| self.confirm_among(log, false))
    }

    fn confirm_among(&mut self, log: &Log<'_>, alone: bool) -> Option<Probe> {
        let (mut seen, mut extra, mut runs) = (self.support(log, alone), Vec::new(), 0);
        for &index in &seen {
            let trial = &log.trials[index];
            runs += trial.streak + usize::from(trial.is_pending);
            extra.extend((!trial.is_in_suite).then_some(index));
        }
        if extra.len() >= MOST_CONFIRMATIONS {
            return None;
        }
        if self.tested_boxes().is_empty() {
            // With enough boxes, any rows of a suite fit a relation.
            seen = extra;
        }
        let (main, random) = (self.fault.main(), &mut log.random());
        let (mut lacking, is_short) =
            (self.lacking(log, &seen, alone), runs < self.runs_wanted(log));
        let region = if alone { &mut self.only_inside } else { &mut self.inside };
        for attempt in 0..if is_short || !lacking.is_empty() { 2 * CANDIDATES } else { 0 } {
            let mut choices = Vec::new();
            random.shuffle(&mut lacking);
            crate::sort::by_key(&mut lacking, |more| more.len() == 1);
            for more in &lacking {
                let mut joined = choices.clone();
                if choices.len() < CANDIDATES && join(&mut joined, more) && region.allows(&joined) {
                    choices = joined;
                }
            }
            // Once the most different rows are used up, any will do.
            let seen = if attempt < CANDIDATES / 2 { &*seen } else { &[] };
            let terms = [&ValueSet::each_of(&choices), main.terms()].concat();
            let row = region.nearest(&unlike(log, seen, &terms, random), &choices)?;
            if log.find(&row).is_none() {
                return Some(Probe::Row(row));
            }
        }
        // The box has few rows, so the same one must do.
        let failure = &log.trials[main.seed];
        (is_short && log.has_flaky_row() && failure.can_run())
            .then(|| Probe::Row(failure.row.clone()))
    }

    /// More where a second fault could make them fail instead, and where a term has several
    /// values, each of which could need a term that the others do not.
    fn runs_wanted(&self, log: &Log<'_>) -> usize {
        let values: usize = self.fault.main().terms().iter().map(|it| it.values.len() - 1).sum();
        let wanted = CONFIRMATIONS * self.tested_boxes().len().max(1)
            + self.others.len().min(1)
            + 2 * values.min(2);
        if log.has_flaky_row() { wanted.max(CONFIRMATIONS_IF_FLAKY) } else { wanted }
    }

    /// What the trials `seen` must yet hold, and can:
    ///
    /// - every value of every other parameter, or a term such as `p != v` could be missing;
    /// - each value of a term twice, as one row may have failed for another fault;
    /// - each pair of values of two terms, as two boxes that overlap look like one with more corners.
    fn lacking(&mut self, log: &Log<'_>, seen: &[usize], alone: bool) -> Vec<Combination> {
        let (boxes, mut lacking) = (self.tested_boxes(), Vec::new());
        let region = if alone { &mut self.only_inside } else { &mut self.inside };
        let mut want = |choices: &[Choice], times: usize| {
            let held = seen.iter().filter(|&&index| holds(&log.trials[index].row, choices));
            if held.take(times).count() < times && region.allows(choices) {
                lacking.push(choices.to_vec());
            }
        };
        for (parameter, holders) in log.holders.iter().enumerate() {
            if !self.fault.main().has(parameter) {
                (0..holders.len()).for_each(|value| want(&[(parameter, value)], 1));
            }
        }
        for tested in boxes {
            let mut earlier: Vec<Choice> = Vec::new();
            for &ValueSet { parameter, ref values } in tested.terms() {
                for &value in values {
                    want(&[(parameter, value)], 2);
                    earlier.iter().for_each(|&other| want(&[other, (parameter, value)], 1));
                }
                earlier.extend(values.iter().map(|&value| (parameter, value)));
            }
        }
        for untested in &self.fault.boxes[boxes.len()..] {
            want(&combination(untested.terms(), &log.trials[untested.seed].row), 1);
        }
        lacking
    }
}
