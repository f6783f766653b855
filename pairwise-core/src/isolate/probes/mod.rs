//! The rows that could refute a fault as it is now understood.
//!
//! Each test gives the next probe that it lacks. A pending row counts as if it had ended as
//! expected, so that one wide round gets all that the fault needs.

mod inside;
mod outside;
mod split;

use super::explanation::Hypothesis;
use super::fault::Fault;
use super::log::Log;
use super::region::Region;
use super::terms::{all_hold, parameters};
use crate::random::Random;
use crate::{Choice, Condition, Row, ValueSet};

/// How many rows are drawn for a probe, of which the best is run.
const CANDIDATES: usize = 8;
/// A relation claims no values, so its boxes are tested only while they are so few that they may
/// prove to be two faults.
const MOST_TESTED_BOXES: usize = 4;

pub(super) enum Probe {
    Row(Row),
    /// A failing trial's row with one parameter changed.
    Step {
        from: usize,
        parameter: usize,
        row: Row,
    },
}

/// The tests of one fault.
pub(super) struct Inquiry<'a> {
    fault: &'a Fault,
    others: Vec<&'a Fault>,
    /// The rows that should fail.
    inside: Region<'a>,
    /// Those of them that meet no other fault.
    only_inside: Region<'a>,
    /// The rows that should pass.
    outside: Region<'a>,
    /// The rows that meet no other fault.
    clear: Region<'a>,
}

impl<'a> Inquiry<'a> {
    pub(super) fn new(log: &Log<'a>, faults: &'a [Fault], index: usize) -> Self {
        let mut others = Vec::from_iter(faults);
        let fault = others.remove(index);
        let mut is_clear = Condition::constant(true);
        for other in &others {
            is_clear = is_clear.and(!other.condition());
        }
        let failure = &log.trials[fault.main().seed];
        let region = |conditions: &[Condition]| Region::bearing_on(failure, log.model, conditions);
        Self {
            inside: region(&[fault.condition()]),
            only_inside: region(&[fault.condition(), is_clear.clone()]),
            outside: region(&[!fault.condition(), is_clear.clone()]),
            clear: region(&[is_clear]),
            fault,
            others,
        }
    }

    /// The next row to run before the fault can be claimed.
    pub(super) fn prove(&mut self, log: &Log<'_>) -> Option<Probe> {
        if log.trials[self.fault.main().seed].was_skipped {
            return None;
        }
        // Steps that fail say little, and a box may need many rows that do. So the two take turns.
        let mut tests = [Self::witness, Self::confirm];
        tests.rotate_left(log.streak / 2 % 2);
        let [first, second] = tests;
        (self.repeat(log).or_else(|| self.split(log)))
            .or_else(|| first(self, log))
            .or_else(|| second(self, log))
    }

    pub(super) fn is_proven(&mut self, log: &Log<'_>) -> bool {
        let main = self.fault.main();
        log.trials[main.seed].failures > 1
            && main.terms().iter().all(|term| self.has_witness(log, term.parameter))
            && self.repeat(log).or_else(|| self.confirm(log)).is_none()
    }

    /// A failure may be chance. Each seed must fail twice, and so must the suite's other rows once
    /// any row is flaky.
    fn repeat(&self, log: &Log<'_>) -> Option<Probe> {
        let seed = self.fault.main().seed;
        let mut doubted = if log.has_flaky_row() { self.support(log, true) } else { Vec::new() };
        doubted.insert(0, seed);
        self.tested_boxes().iter().for_each(|tested| doubted.push(tested.seed));
        for index in doubted {
            let trial = &log.trials[index];
            let is_seed = self.fault.boxes.iter().any(|it| it.seed == index);
            if (is_seed || trial.is_in_suite) && trial.failures == 1 && trial.can_run() {
                return Some(Probe::Row(trial.row.clone()));
            }
        }
        None
    }

    /// The failing and pending trials inside the fault. With `alone`, only those that it explains
    /// and no other does.
    fn support(&self, log: &Log<'_>, alone: bool) -> Vec<usize> {
        let failure = &log.trials[self.fault.main().seed];
        log.list(&|trial| {
            let is_alone =
                || self.fault.explains(trial) && !self.others.iter().any(|it| it.explains(trial));
            (trial.fails() || trial.is_pending && !trial.has_passed)
                && trial.bears_on(failure)
                && self.fault.boxes.iter().any(|it| all_hold(it.terms(), &trial.row))
                && (!alone || is_alone())
        })
    }

    fn tested_boxes(&self) -> &'a [Hypothesis] {
        if self.fault.boxes.len() <= MOST_TESTED_BOXES { &self.fault.boxes } else { &[] }
    }
}

/// A row within the terms that shares few values, and few pairs, with the trials `seen`. As far as
/// it can it follows one passing row, so that it meets no unknown fault. With none seen it is random.
fn unlike(log: &Log<'_>, seen: &[usize], terms: &[ValueSet], random: &mut Random) -> Row {
    let mut passing = log.list(&|trial| trial.has_passed && !seen.is_empty());
    random.shuffle(&mut passing);
    let (mut order, bound) = (Vec::from_iter(0..log.holders.len()), parameters(terms));
    random.shuffle(&mut order);
    crate::sort::by_key(&mut order, |parameter| !bound.contains(parameter));
    let (mut row, mut likeness) = (vec![0; order.len()], vec![1; seen.len()]);
    for parameter in order {
        let mut uses = vec![0; log.holders[parameter].len()];
        for (at, &index) in seen.iter().enumerate() {
            uses[log.trials[index].row[parameter]] += likeness[at];
        }
        let values = match bound.iter().position(|&other| other == parameter) {
            Some(at) => terms[at].values.clone(),
            None if passing.is_empty() => vec![random.below(uses.len())],
            None => passing.iter().map(|&index| log.trials[index].row[parameter]).collect(),
        };
        row[parameter] = values.into_iter().min_by_key(|&value| uses[value]).unwrap_or(0);
        for (at, &index) in seen.iter().enumerate() {
            likeness[at] += usize::from(log.trials[index].row[parameter] == row[parameter]);
        }
    }
    row
}

/// Adds the choices that are new, unless one contradicts those already there.
fn join(choices: &mut Vec<Choice>, more: &[Choice]) -> bool {
    for &choice in more {
        match choices.iter().find(|known| known.0 == choice.0) {
            Some(&known) if known != choice => return false,
            Some(_) => {}
            None => choices.push(choice),
        }
    }
    true
}
