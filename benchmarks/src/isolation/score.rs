//! Runs the search on planted faults, and judges its causes against all the valid rows.

use pairwise_core::{Condition, ConfirmedCause, Feasibility, Findings, Isolation, Symptom};

use super::planted::{Experiment, Setting, Shape};

/// Totals over some experiments.
#[derive(Debug, Default)]
pub struct Score {
    /// Those with no false cause and no more causes than faults, in which the causes hold every
    /// valid row that fails, or the one cause names the parameters of a planted relation.
    pub exact: usize,
    /// Those in which a cause holds a valid row that passes, or names a needless parameter.
    pub wrong: usize,
    pub runs: usize,
    /// The rounds that had a new row, and so would take a build.
    pub rounds: usize,
}

pub fn score(setting: &Setting, first_seed: u64, experiments: usize) -> Score {
    let mut score = Score::default();
    for experiment in
        (first_seed..).filter_map(|seed| Experiment::new(setting, seed)).take(experiments)
    {
        let (findings, rounds) = experiment.search(setting);
        let is_wrong = !findings.causes.iter().all(|cause| experiment.is_true(cause));
        let is_whole = match &*findings.causes {
            [cause] if cause.is_relation => {
                setting.shape == Shape::Relation && experiment.are_all_parameters_in(cause)
            }
            causes => {
                let missed =
                    !Condition::any(causes.iter().map(|cause| Condition::all(terms(cause))));
                causes.len() <= setting.faults
                    && causes.iter().all(|cause| !cause.is_relation)
                    && !experiment.has_row(&[missed, experiment.fails()])
            }
        };
        score.exact += usize::from(is_whole && !is_wrong);
        score.wrong += usize::from(is_wrong);
        score.runs += findings.extra_runs;
        score.rounds += rounds;
    }
    score
}

fn terms(cause: &ConfirmedCause) -> Vec<Condition> {
    let terms = cause.terms.iter();
    terms
        .map(|term| Condition::In { parameter: term.parameter, values: term.values.clone() })
        .collect()
}

impl Experiment {
    /// The findings within the commands' default budgets, and how many rounds had a new row.
    fn search(&self, setting: &Setting) -> (Findings, usize) {
        let mut isolation = Isolation::new(&self.model, if setting.width == 1 { 100 } else { 200 });
        let (mut rows, mut known, mut rounds) = (self.suite.clone(), self.suite.clone(), 0);
        while !rows.is_empty() {
            for row in &rows {
                assert!(self.model.constraints.iter().all(|rule| rule.holds(row)), "{row:?}");
                let struck = self.faults.iter().position(|fault| fault.holds(row));
                let place = |fault| if setting.has_places { fault } else { 0 }.to_string();
                let symptom = struck.map(|fault: usize| Symptom::new(place(fault), String::new()));
                isolation.record_result(row, symptom.map_or(Ok(()), Err));
            }
            rows = isolation.probes(setting.width);
            rounds += usize::from(rows.iter().any(|row| !known.contains(row)));
            known.extend_from_slice(&rows);
        }
        (isolation.findings(), rounds)
    }

    fn fails(&self) -> Condition {
        Condition::any(self.faults.clone())
    }

    fn has_row(&self, conditions: &[Condition]) -> bool {
        Feasibility::given(&self.model, conditions).expect("the model is small").is_some()
    }

    /// Whether no valid row with the cause passes, and one does with any term left out. It need not
    /// be spelt as the fault is: constraints, or the other fault, can make a term of that needless.
    fn is_true(&self, cause: &ConfirmedCause) -> bool {
        let can_pass = |terms: &[Condition]| self.has_row(&[terms, &[!self.fails()]].concat());
        let (terms, read) = (terms(cause), self.fails().parameters());
        let is_needed = |at: usize| match cause.is_relation {
            true => read.contains(&cause.terms[at].parameter),
            false => can_pass(&[&terms[..at], &terms[at + 1..]].concat()),
        };
        !can_pass(&terms) && (0..terms.len()).all(is_needed)
    }

    fn are_all_parameters_in(&self, cause: &ConfirmedCause) -> bool {
        self.fails().parameters().len() == cause.terms.len()
    }
}
