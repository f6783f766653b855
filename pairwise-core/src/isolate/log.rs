//! Every row that was run or asked for, what became of it, and what it is evidence of.

use std::collections::HashMap;

use super::{Symptom, ValueSet};
use crate::random::Random;
use crate::{Choice, Model, Row, bits};

/// A set of trials, as bits.
pub(crate) type Trials = Vec<u64>;

pub(crate) struct Log<'m> {
    pub(super) model: &'m Model,
    pub(crate) trials: Vec<Trial>,
    index: HashMap<Row, usize>,
    /// For each value of each parameter, the trials that hold it.
    pub(super) holders: Vec<Vec<Trials>>,
    /// The different places at which rows failed.
    pub(super) places: Vec<String>,
    pub(super) steps: Vec<Step>,
    pub(super) is_suite_closed: bool,
    pub(super) extra_runs: usize,
    /// How many extra runs have failed since one passed.
    pub(super) streak: usize,
    /// Whether a row has failed at one place, and then at another.
    pub(super) has_moved_failure: bool,
}

/// One row and all its runs.
#[derive(Default)]
pub(crate) struct Trial {
    pub(crate) row: Row,
    /// Its reasons to stop early: the parameters with an invalid value, and the outcome rules that
    /// hold, which are numbered after the parameters.
    pub(super) stops: Vec<usize>,
    pub(super) is_in_suite: bool,
    pub(super) has_failed_in_suite: bool,
    pub(super) has_passed: bool,
    pub(super) failures: usize,
    /// How many of its extra runs have failed since one passed.
    pub(super) streak: usize,
    /// Where it last failed, if that is known, as an index into the places.
    pub(super) place: Option<usize>,
    pub(super) message: String,
    /// Whether it is in the round that is being chosen or run.
    pub(super) is_pending: bool,
    /// Whether it was asked for and no verdict came back, so that asking again is futile.
    pub(super) was_skipped: bool,
}

/// A run of a failing trial's row with one parameter changed.
pub(super) struct Step {
    pub(super) from: usize,
    pub(super) parameter: usize,
    pub(super) to: usize,
}

impl Trial {
    /// Whether it has failed and never passed.
    pub(super) fn fails(&self) -> bool {
        !self.has_passed && self.failures > 0
    }

    /// Whether it has passed, or is a new row that has yet to run.
    pub(super) fn may_pass(&self) -> bool {
        self.has_passed || self.is_pending && self.failures == 0
    }

    /// Whether it can be asked for now.
    pub(super) fn can_run(&self) -> bool {
        !self.is_pending && !self.was_skipped
    }

    /// The rule of evidence: a row says something about a failure only if it gets as far, that is,
    /// if it has no reason to stop early that the failing row lacks.
    pub(super) fn bears_on(&self, failure: &Self) -> bool {
        self.stops.is_empty() || self.stops.iter().all(|stop| failure.stops.contains(stop))
    }
}

impl<'m> Log<'m> {
    pub(crate) fn new(model: &'m Model) -> Self {
        let holders = model.sizes().into_iter().map(|size| vec![Trials::new(); size]).collect();
        Self {
            model,
            trials: Vec::new(),
            index: HashMap::new(),
            holders,
            places: Vec::new(),
            steps: Vec::new(),
            is_suite_closed: false,
            extra_runs: 0,
            streak: 0,
            has_moved_failure: false,
        }
    }

    pub(crate) fn record(&mut self, row: &[usize], has_passed: bool, symptom: Option<Symptom>) {
        assert_eq!(row.len(), self.holders.len(), "a row has one value for each parameter");
        let index = self.find_or_add(row);
        let trial = &mut self.trials[index];
        trial.has_passed |= has_passed;
        trial.failures += usize::from(!has_passed);
        (trial.is_pending, trial.was_skipped) = (false, false);
        if self.is_suite_closed {
            self.extra_runs += 1;
            for streak in [&mut self.streak, &mut trial.streak] {
                *streak = if has_passed { 0 } else { *streak + 1 };
            }
        } else {
            trial.is_in_suite = true;
            trial.has_failed_in_suite |= !has_passed;
        }
        if let Some(Symptom { place, message }) = symptom {
            if !self.places.contains(&place) {
                self.places.push(place.clone());
            }
            let place = self.places.iter().position(|known| *known == place);
            self.has_moved_failure |= trial.place.is_some() && trial.place != place;
            (trial.place, trial.message) = (place, message);
        }
    }

    /// Ends the suite, or a round of extra rows.
    pub(super) fn close_round(&mut self) {
        self.is_suite_closed = true;
        for trial in &mut self.trials {
            trial.was_skipped |= std::mem::take(&mut trial.is_pending);
        }
    }

    pub(super) fn find(&self, row: &[usize]) -> Option<&Trial> {
        self.index.get(row).map(|&index| &self.trials[index])
    }

    pub(super) fn has_flaky_row(&self) -> bool {
        self.count(&|trial| trial.has_passed && trial.failures > 0) > 0
    }

    pub(super) fn has_step_from(&self, trial: usize) -> bool {
        self.steps.iter().any(|step| step.from == trial)
    }

    /// Chance that depends on the log alone, so that a test that has found no probe finds none
    /// when it is asked again.
    pub(super) fn random(&self) -> Random {
        Random::new(self.trials.len() as u64)
    }

    /// Whether any of the trials is like a row in all these parameters.
    pub(super) fn has_like(&self, trials: &[u64], row: &[usize], parameters: &[usize]) -> bool {
        let mut like = trials.to_vec();
        parameters.iter().for_each(|&p| bits::keep(&mut like, &self.holders[p][row[p]]));
        bits::first(&like).is_some()
    }

    /// The pairs of a row's values that none of the trials holds.
    pub(super) fn pairs_outside(&self, row: &[usize], trials: &[u64]) -> Vec<[Choice; 2]> {
        let mut pairs = Vec::new();
        for second in 0..row.len() {
            let mut trials = trials.to_vec();
            bits::keep(&mut trials, &self.holders[second][row[second]]);
            for first in 0..second {
                if bits::first_common(&trials, &self.holders[first][row[first]]).is_none() {
                    pairs.push([(first, row[first]), (second, row[second])]);
                }
            }
        }
        pairs
    }

    pub(super) fn those(&self, is_wanted: &dyn Fn(&Trial) -> bool) -> Trials {
        let mut those = vec![0; self.trials.len().div_ceil(64)];
        for (index, trial) in self.trials.iter().enumerate() {
            if is_wanted(trial) {
                bits::set(&mut those, index);
            }
        }
        those
    }

    pub(super) fn count(&self, is_wanted: &dyn Fn(&Trial) -> bool) -> usize {
        bits::count(&self.those(is_wanted)) as usize
    }

    /// As indices.
    pub(super) fn list(&self, is_wanted: &dyn Fn(&Trial) -> bool) -> Vec<usize> {
        bits::ones(&self.those(is_wanted)).collect()
    }

    pub(super) fn holding(&self, term: &ValueSet) -> Trials {
        let mut holding = vec![0; self.trials.len().div_ceil(64)];
        for &value in &term.values {
            bits::add(&mut holding, &self.holders[term.parameter][value]);
        }
        holding
    }

    /// The index of a row's trial.
    pub(super) fn find_or_add(&mut self, row: &[usize]) -> usize {
        if let Some(&index) = self.index.get(row) {
            return index;
        }
        let (index, mut stops) = (self.trials.len(), Vec::new());
        for (parameter, &value) in row.iter().enumerate() {
            if index % 64 == 0 {
                self.holders[parameter].iter_mut().for_each(|holders| holders.push(0));
            }
            bits::set(&mut self.holders[parameter][value], index);
            if self.model.parameters[parameter].values[value].is_invalid {
                stops.push(parameter);
            }
        }
        for (rule, outcome) in self.model.outcomes.iter().enumerate() {
            if outcome.condition.holds(row) {
                stops.push(row.len() + rule);
            }
        }
        self.index.insert(row.to_vec(), index);
        self.trials.push(Trial { row: row.to_vec(), stops, ..Trial::default() });
        index
    }
}
