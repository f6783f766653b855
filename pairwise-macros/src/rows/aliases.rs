//! Chooses the form of each value in each test. Every alias runs, but not where a rule forbids it.
//!
//! The engine takes a value and its aliases for one, and lets them take turns. Rust may tell them
//! apart, as `n < 10` does `#[alias(100)] 1`.

use pairwise_core::internal::renumber;
use pairwise_core::{Condition, Feasibility, Model, Outcome, internal};

use super::row::Test;
use crate::ast::attribute::FormId;
use crate::bind::Spec;
use crate::error::{Errors, Reported};
use crate::lower::AliasedRule;

/// The most choices of forms that are tried for one test.
const MOST_TRIED: usize = 4096;

/// How well the forms in a test suit the rules, from the best.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Fit {
    /// Rust reads every rule as the engine did.
    Exact,
    /// Only a `when` or a guard differs. A form then shares the outcome of its value.
    Allowed,
    Forbidden,
}

pub struct Aliases<'a> {
    pub spec: &'a Spec,
    pub model: &'a Model,
    pub rules: &'a [AliasedRule],
}

impl Aliases<'_> {
    pub fn place(&self, tests: &mut Vec<Test>, errors: &mut Errors) -> Result<(), Reported> {
        for test in tests.iter_mut().filter(|test| self.fit(test) != Fit::Exact) {
            *test = self.best_forms(test);
            if let Some(rule) = self.differing(test).find(|rule| rule.is_constraint) {
                let cells: Vec<_> = rule
                    .by_value
                    .parameters()
                    .into_iter()
                    .map(|parameter| (parameter, test.cells[parameter].value))
                    .collect();
                let message = format!(
                    "this takes a value and its aliases for one, and in Rust no form of them \
                     meets it when {}",
                    self.model.describe(&cells)
                );
                return Err(errors.add(rule.site, message));
            }
        }
        for (parameter, listed) in self.spec.parameters.iter().enumerate() {
            for id in listed.forms().filter(|id| listed.values[id.value].forms.len() > 1) {
                self.give_turn(parameter, id, tests, errors);
            }
        }
        errors.check()
    }

    pub fn allows(&self, test: &Test) -> bool {
        self.fit(test) != Fit::Forbidden
    }

    /// Sees to it that a form runs, and as far into the body as it can. If no test does that already,
    /// it copies a test of the same value, or finds a new row where the rules forbid the copies.
    fn give_turn(
        &self,
        parameter: usize,
        cell: FormId,
        tests: &mut Vec<Test>,
        errors: &mut Errors,
    ) {
        let rank = |test: &Test| (self.fit(test), self.severity(test));
        let holders: Vec<_> =
            tests.iter().filter(|test| test.cells[parameter].value == cell.value).collect();
        let mut best: Option<Test> = None;
        for &holder in &holders {
            let mut test = holder.clone();
            test.cells[parameter] = cell;
            if best.as_ref().is_none_or(|best| rank(&test) < rank(best)) {
                best = Some(test);
            }
        }
        let Some(mut best) = best else { return };
        if self.fit(&best) != Fit::Exact
            && let Some(found) =
                self.solve(&best, parameter, true).or_else(|| self.solve(&best, parameter, false))
            && rank(&found) < rank(&best)
        {
            best = found;
        }
        if let Some(rule) = self.differing(&best).find(|rule| rule.is_constraint) {
            let form = self.spec.parameters[parameter].form(cell);
            let message = format!(
                "the rules leave `{}` in no row, as Rust tells it from the other forms:\n  {}",
                form.spelling(),
                rule.spelling
            );
            errors.add(form.site, message);
        } else if !holders
            .iter()
            .any(|test| test.cells[parameter] == cell && rank(test) <= rank(&best))
        {
            tests.push(best);
        }
    }

    /// A test near `target` with the same form of one parameter, in which Rust agrees with the engine
    /// about the constraints. With `is_exact` it agrees about each `when` and guard too.
    fn solve(&self, target: &Test, parameter: usize, is_exact: bool) -> Option<Test> {
        let (parameters, cell) = (&self.spec.parameters, target.cells[parameter]);
        let mut forms: Vec<Vec<usize>> =
            parameters.iter().map(|listed| (0..listed.values.len()).collect()).collect();
        forms[parameter][cell.value] = parameters[parameter].form_index(cell);
        let mut conditions = self.spec.enabled_values();
        for rule in self.rules.iter().filter(|rule| is_exact || rule.is_constraint) {
            let mut by_form = rule.by_form.clone();
            renumber(&mut by_form, &forms);
            conditions.push(rule.by_value.clone().then_else(by_form.clone(), !by_form));
        }

        let mut feasibility = Feasibility::given(self.model, &conditions).ok()??;
        let row = feasibility.nearest(&target.row(), &[(parameter, cell.value)]).ok()??;
        let mut turns = vec![0; row.len()];
        turns[parameter] = cell.form;
        Some(Test::new(self.model, &row, turns))
    }

    /// The same row, with the forms that fit best.
    fn best_forms(&self, test: &Test) -> Test {
        let parameters =
            Condition::All(self.rules.iter().map(|rule| rule.by_value.clone()).collect())
                .parameters();
        let cells = self.spec.parameters.iter().zip(&test.cells);
        let sizes: Vec<usize> =
            cells.map(|(listed, cell)| listed.values[cell.value].forms.len()).collect();
        let (mut best, mut next, mut forms) = (test.clone(), test.clone(), vec![0; sizes.len()]);
        for _ in 0..MOST_TRIED {
            parameters.iter().for_each(|&parameter| next.cells[parameter].form = forms[parameter]);
            if self.fit(&next) < self.fit(&best) {
                best = next.clone();
            }
            if self.fit(&best) == Fit::Exact || !internal::advance(&mut forms, &parameters, &sizes)
            {
                break;
            }
        }
        best
    }

    fn fit(&self, test: &Test) -> Fit {
        let fit =
            |rule: &AliasedRule| if rule.is_constraint { Fit::Forbidden } else { Fit::Allowed };
        self.differing(test).map(fit).max().unwrap_or(Fit::Exact)
    }

    /// The rules that Rust reads otherwise in this test than the engine did.
    fn differing(&self, test: &Test) -> impl Iterator<Item = &AliasedRule> {
        let cells = self.spec.parameters.iter().zip(&test.cells);
        let (values, forms): (Vec<usize>, Vec<usize>) =
            cells.map(|(parameter, &cell)| (cell.value, parameter.form_index(cell))).unzip();
        self.rules
            .iter()
            .filter(move |rule| rule.by_value.holds(&values) != rule.by_form.holds(&forms))
    }

    fn severity(&self, test: &Test) -> (Option<Outcome>, bool) {
        (
            test.outcomes.iter().map(|&rule| self.model.outcomes[rule].outcome).max(),
            test.marks.starts_with(internal::names::INVALID),
        )
    }
}
