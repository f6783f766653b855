//! What a search found.

use super::fault::Fault;
use super::log::{Log, Trial};
use super::probes::Inquiry;
use super::region::Region;
use super::terms::{all_hold, combination, condition, parameters};
use super::{Isolation, ValueSet};
use crate::model::advance;
use crate::{Choice, Combination, Condition, Model, Row};

/// The combinations of a larger box are not counted.
const MOST_COUNTED: usize = 4096;

/// What an [`Isolation`] found.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Findings {
    /// How many rows of the suite ran.
    pub rows: usize,
    /// How many of them failed.
    pub failed: usize,
    /// The separate causes, in the order of their first rows.
    pub causes: Vec<ConfirmedCause>,
    /// The rows of the suite that failed, and passed in another run.
    pub flaky: Vec<Row>,
    /// The rows of the suite that failed, are not flaky, and that no cause explains.
    pub unexplained: Vec<Row>,
    /// The values in the first of those that most likely made it fail. They are not confirmed.
    pub suspect: Option<Combination>,
    /// How many runs there were after the suite.
    pub extra_runs: usize,
    /// Whether the search used all of its budget.
    pub is_budget_spent: bool,
    /// Whether it gave up because every new row failed, whatever its values.
    pub is_futile: bool,
    /// Whether it gave up because a row's verdict depended on the rows that ran before it.
    pub do_rows_interfere: bool,
}

/// One fault. Every row that was run with it failed, and for each of its parameters a failing row
/// passed once that was changed.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ConfirmedCause {
    /// The values with which rows fail. There are none if every row fails.
    pub terms: Vec<ValueSet>,
    /// Whether each value that a term lacks has been tried, as it has unless the budget ran out.
    pub is_whole: bool,
    /// Whether the terms are only an example. The fault is then some relation between their
    /// parameters, such as `a < b`.
    pub is_relation: bool,
    /// For a relation, the terms that all its failing rows hold. Other rows with them passed.
    pub shared: Vec<ValueSet>,
    /// One failing combination of the terms' values.
    pub combination: Combination,
    /// A failing row that holds it.
    pub row: Row,
    /// How many failing rows of the suite it explains.
    pub explained: usize,
    /// How many different rows were run with it.
    pub rows_tried: usize,
    /// How many combinations of the terms' values those held.
    pub combinations_tried: usize,
    /// How many the constraints allow, unless there are thousands.
    pub combinations: Option<usize>,
    /// How many extra runs held it.
    pub confirmations: usize,
    /// How many rows with its values passed, as they stopped before they could meet it.
    pub stopped_early: usize,
    /// A [message](crate::Symptom::message) for each place at which its rows failed.
    pub messages: Vec<String>,
}

impl Isolation<'_> {
    /// What the runs so far show.
    pub fn findings(&mut self) -> Findings {
        self.log.close_round();
        let mut findings = Findings {
            extra_runs: self.log.extra_runs,
            is_budget_spent: self.budget == 0,
            is_futile: self.is_futile(),
            do_rows_interfere: self.do_rows_interfere(),
            ..Findings::default()
        };
        let is_sound = !findings.is_futile && !findings.do_rows_interfere;
        let (log, faults) = (&self.log, if is_sound { self.faults() } else { Vec::new() });
        let mut is_explained = vec![false; log.trials.len()];
        for (at, fault) in faults.iter().enumerate() {
            let mut inquiry = Inquiry::new(log, &faults, at);
            if !inquiry.is_proven(log) {
                continue;
            }
            let mut explained = Vec::new();
            for (index, trial) in log.trials.iter().enumerate() {
                let is_left_over = || !faults.iter().any(|other| other.explains(trial));
                if trial.fails()
                    && (fault.explains(trial) || is_left_over() && fault.may_explain(log, trial))
                {
                    is_explained[index] = true;
                    explained.push(trial);
                }
            }
            let is_whole = inquiry.widen(log).is_none();
            findings.causes.push(cause(log, fault, &explained, is_whole));
        }
        for (index, trial) in log.trials.iter().enumerate().filter(|(_, it)| it.is_in_suite) {
            findings.rows += 1;
            findings.failed += usize::from(trial.has_failed_in_suite);
            if trial.has_failed_in_suite && trial.has_passed {
                findings.flaky.push(trial.row.clone());
            } else if trial.fails() && !is_explained[index] {
                if findings.unexplained.is_empty() && trial.failures > 1 {
                    let fault = faults.iter().find(|fault| fault.explains(trial));
                    findings.suspect = fault.map(|it| combination(it.main().terms(), &trial.row));
                }
                findings.unexplained.push(trial.row.clone());
            }
        }
        findings
    }
}

fn cause(log: &Log<'_>, fault: &Fault, explained: &[&Trial], is_whole: bool) -> ConfirmedCause {
    let (main, is_relation) = (fault.main(), fault.is_relation());
    let failure = &log.trials[main.seed];
    let mut region = Region::bearing_on(failure, log.model, &[]);
    let terms = match main.terms() {
        [] => reaching_the_end(log.model, &mut region),
        terms if is_relation => ValueSet::each_of(&combination(terms, &failure.row)),
        terms => shortest(log.model, terms),
    };
    let mut cause = ConfirmedCause {
        combinations: count_combinations(&terms, region),
        combination: log.model.present_combination(&terms, &failure.row),
        terms,
        is_whole,
        is_relation,
        shared: if is_relation { shared(log.model, main.terms(), explained) } else { Vec::new() },
        row: failure.row.clone(),
        explained: explained.iter().filter(|trial| trial.is_in_suite).count(),
        rows_tried: 0,
        combinations_tried: 0,
        confirmations: 0,
        stopped_early: 0,
        messages: Vec::from_iter(failure.place.map(|_| failure.message.clone())),
    };
    let (mut tried, mut places) = (Vec::new(), vec![None, failure.place]);
    for trial in &log.trials {
        let is_inside = all_hold(&cause.terms, &trial.row);
        cause.stopped_early += usize::from(is_inside && trial.has_passed);
        if is_inside && trial.fails() && trial.bears_on(failure) {
            let held = combination(&cause.terms, &trial.row);
            if !tried.contains(&held) {
                tried.push(held);
            }
            cause.rows_tried += 1;
            cause.confirmations += trial.streak;
        }
    }
    for trial in explained {
        if !places.contains(&trial.place) {
            places.push(trial.place);
            cause.messages.push(trial.message.clone());
        }
    }
    ConfirmedCause { combinations_tried: tried.len(), ..cause }
}

/// The values that some rows have for the terms' parameters, where those are not all.
fn shared(model: &Model, terms: &[ValueSet], trials: &[&Trial]) -> Vec<ValueSet> {
    let is_held =
        &mut |(parameter, value): Choice| trials.iter().any(|it| it.row[parameter] == value);
    narrowing(model, parameters(terms), is_held)
}

/// Where every row fails that no outcome rule stops, the values that it takes to get that far.
fn reaching_the_end(model: &Model, region: &mut Region<'_>) -> Vec<ValueSet> {
    let rules = Condition::any(model.outcomes.iter().map(|rule| rule.condition.clone()));
    narrowing(model, rules.parameters(), &mut |choice| region.allows(&[choice]))
}

/// A term for each of the parameters of which only some values are kept.
fn narrowing(
    model: &Model,
    parameters: Vec<usize>,
    is_kept: &mut dyn FnMut(Choice) -> bool,
) -> Vec<ValueSet> {
    let mut terms = Vec::new();
    for parameter in parameters {
        let all = model.parameters[parameter].values.len();
        let values = Vec::from_iter((0..all).filter(|&value| is_kept((parameter, value))));
        terms.extend((values.len() < all).then(|| ValueSet::new(parameter, values)));
    }
    terms
}

/// Makes a set "all but one" where the constraints rule out the other values that it lacks.
fn shortest(model: &Model, terms: &[ValueSet]) -> Vec<ValueSet> {
    let mut terms = terms.to_vec();
    for at in 0..terms.len() {
        let mut term = terms.remove(at);
        let mut region = Region::new(model, vec![condition(&terms)]);
        let mut wider = Vec::from_iter(0..model.parameters[term.parameter].values.len());
        let all = wider.len();
        if term.values.len() > 1 {
            wider.retain(|&value| {
                term.values.contains(&value) || !region.allows(&[(term.parameter, value)])
            });
        }
        if wider.len() + 1 == all {
            term.values = wider;
        }
        terms.insert(at, term);
    }
    terms
}

fn count_combinations(terms: &[ValueSet], mut region: Region<'_>) -> Option<usize> {
    let (all, mut sizes, mut count) = (Vec::from_iter(0..terms.len()), Vec::new(), 0);
    terms.iter().for_each(|term| sizes.push(term.values.len()));
    let (mut places, mut choices) = (vec![0; terms.len()], Vec::new());
    for _ in 0..MOST_COUNTED {
        choices.clear();
        for (at, term) in terms.iter().enumerate() {
            choices.push((term.parameter, term.values[places[at]]));
        }
        count += usize::from(region.allows(&choices));
        if !advance(&mut places, &all, &sizes) {
            return Some(count);
        }
    }
    None
}
