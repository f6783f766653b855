//! Rows that should pass. One that fails shows that the box is too small, or meets another fault.
//!
//! Each is a *step*: a failing row with one parameter changed, and any others that the rules or
//! the other faults then demand.

use super::{Inquiry, Probe};
use crate::isolate::explanation::Hypothesis;
use crate::isolate::log::{Log, Step};
use crate::isolate::terms::{all_hold, combination};
use crate::model::holds;
use crate::{Row, ValueSet};

/// How many failing rows are looked at as the start of a step.
const MOST_ORIGINS: usize = 64;

impl Inquiry<'_> {
    /// A parameter belongs to a cause only if changing it made a failing row pass. That run comes
    /// after the failure, so it also shows that rows can still pass.
    pub(in crate::isolate) fn witness(&mut self, log: &Log<'_>) -> Option<Probe> {
        let (fault, main) = (self.fault, self.fault.main());
        for term @ &ValueSet { parameter, .. } in main.terms() {
            if self.has_witness(log, parameter) {
                continue;
            }
            // A value that widening needs serves both.
            let wanted = if fault.is_relation() { Vec::new() } else { untried(log, main, term) };
            for values in [wanted, Vec::from_iter(0..log.holders[parameter].len())] {
                if let Some(step) =
                    fault.boxes.iter().find_map(|it| self.step(log, it, parameter, &values))
                {
                    return Some(step);
                }
            }
            // No failing row is next to a passing one, so one that passed is moved inside.
            for row in beside(log, main, parameter) {
                if let Some(row) = self.inside.nearest(row, &[])
                    && log.find(&row).is_none()
                {
                    return Some(Probe::Row(row));
                }
            }
        }
        None
    }

    pub(super) fn has_witness(&self, log: &Log<'_>, parameter: usize) -> bool {
        log.steps.iter().filter(|step| step.parameter == parameter).any(
            |&Step { from, to, .. }| {
                let (from, to) = (&log.trials[from], &log.trials[to]);
                let is_left =
                    |it: &Hypothesis| it.explains(from) && it.lacks_only(parameter, &to.row);
                (to.is_pending || to.has_passed && to.streak == 0 && !to.was_skipped)
                    && from.fails()
                    && self.fault.boxes.iter().any(is_left)
            },
        )
    }

    /// A value stays out of a term only if a row with it, and with the other terms, has passed.
    pub(in crate::isolate) fn widen(&mut self, log: &Log<'_>) -> Option<Probe> {
        self.tested_boxes().iter().find_map(|it| {
            it.terms()
                .iter()
                .find_map(|term| self.step(log, it, term.parameter, &untried(log, it, term)))
        })
    }

    /// A failing row of the suite may hide a second fault behind this one. So it takes a step, if
    /// that keeps a pair of its values that no passing row holds.
    pub(in crate::isolate) fn uncover(&mut self, log: &Log<'_>) -> Option<Probe> {
        let passing = log.those(&|trial| trial.may_pass() && trial.stops.is_empty());
        for from in self.support(log, false).into_iter().take(MOST_ORIGINS) {
            let origin = &log.trials[from];
            if !origin.is_in_suite || !origin.stops.is_empty() || log.has_step_from(from) {
                continue;
            }
            let left = self.fault.boxes.iter().find(|it| all_hold(it.terms(), &origin.row))?;
            let (hidden, mut best, mut most) = (log.pairs_outside(&origin.row, &passing), None, 0);
            for &ValueSet { parameter, .. } in if hidden.is_empty() { &[] } else { left.terms() } {
                let mut values = Vec::from_iter(0..log.holders[parameter].len());
                log.random().shuffle(&mut values);
                if let Some(row) = self.neighbour(log, left, &origin.row, parameter, &values)
                    && let kept = hidden.iter().filter(|&pair| holds(&row, pair)).count()
                    && kept > most
                {
                    (best, most) = (Some(Probe::Step { from, parameter, row }), kept);
                }
            }
            if best.is_some() {
                return best;
            }
        }
        None
    }

    /// The shortest step out of a box to one of these values. Rows of the suite that have taken
    /// none come first, as that also uncovers them.
    fn step(
        &mut self,
        log: &Log<'_>,
        left: &Hypothesis,
        parameter: usize,
        values: &[usize],
    ) -> Option<Probe> {
        if values.is_empty() || !left.has(parameter) {
            return None;
        }
        let mut origins = self.support(log, false);
        origins.retain(|&index| log.trials[index].fails() && left.explains(&log.trials[index]));
        crate::sort::by_key(&mut origins, |&index| {
            (!log.trials[index].is_in_suite, log.has_step_from(index))
        });
        let (mut best, mut fewest) = (None, usize::MAX);
        for from in origins.into_iter().take(MOST_ORIGINS) {
            let origin = &log.trials[from].row;
            if fewest > 1
                && let Some(row) = self.neighbour(log, left, origin, parameter, values)
                && distance(&row, origin) < fewest
            {
                fewest = distance(&row, origin);
                best = Some(Probe::Step { from, parameter, row });
            }
        }
        best
    }

    /// The end of the shortest such step from one row.
    fn neighbour(
        &mut self,
        log: &Log<'_>,
        left: &Hypothesis,
        origin: &[usize],
        parameter: usize,
        values: &[usize],
    ) -> Option<Row> {
        let mut choices = combination(left.terms(), origin);
        let changed = choices.iter().position(|choice| choice.0 == parameter)?;
        let (mut best, mut fewest) = (None, usize::MAX);
        for &value in values {
            choices[changed].1 = value;
            if fewest > 1
                && let Some(row) = self.outside.nearest(origin, &choices)
                && log.find(&row).is_none_or(|known| known.has_passed && known.can_run())
                && distance(&row, origin) < fewest
            {
                (fewest, best) = (distance(&row, origin), Some(row));
            }
        }
        best
    }
}

/// The passing and pending rows that hold all of a box's terms but that of one parameter.
fn beside<'l>(log: &'l Log<'_>, left: &Hypothesis, parameter: usize) -> Vec<&'l [usize]> {
    let mut rows = Vec::new();
    for trial in &log.trials {
        if trial.may_pass()
            && trial.bears_on(&log.trials[left.seed])
            && left.lacks_only(parameter, &trial.row)
        {
            rows.push(&*trial.row);
        }
    }
    rows
}

/// The values outside a term that none of those rows holds.
fn untried(log: &Log<'_>, left: &Hypothesis, term: &ValueSet) -> Vec<usize> {
    let (rows, parameter) = (beside(log, left, term.parameter), term.parameter);
    let mut values = Vec::from_iter(0..log.holders[parameter].len());
    values.retain(|value| {
        !term.values.contains(value) && rows.iter().all(|row| row[parameter] != *value)
    });
    values
}

fn distance(first: &[usize], second: &[usize]) -> usize {
    first.iter().zip(second).filter(|(a, b)| a != b).count()
}
