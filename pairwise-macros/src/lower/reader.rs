//! Reads the rules and guards of one function, and collects what the macro believes of them.

use std::collections::HashSet;

use pairwise_core::Condition;
use proc_macro2::TokenTree;

use super::check::Check;
use super::condition::{Lowered, Lowerer};
use super::renumber;
use super::variable::Variables;
use crate::error::{Errors, Reported, Site};
use crate::syntax::Phrase;

/// What the rules leave to be settled after the rows are chosen.
#[derive(Default)]
pub struct Beliefs {
    pub checks: Vec<Check>,
    /// The rules that name a parameter with an alias.
    pub aliased: Vec<AliasedRule>,
}

/// The engine takes a value and its aliases for one, where Rust may tell them apart.
pub struct AliasedRule {
    /// The rule as the engine has it.
    pub by_value: Condition,
    /// The rule as Rust reads it, over [forms](crate::attribute::Parameter::forms).
    pub by_form: Condition,
    pub is_constraint: bool,
    pub spelling: String,
    pub site: Site,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Purpose {
    Constraint,
    /// `invalid(when = ..)`, which `is_invalid()` includes from then on.
    Rejection,
    /// Any other `when`.
    Outcome,
    /// The condition of an `if` that returns, at the top of the body.
    Guard,
}

pub struct Reader<'s> {
    pub variables: Variables<'s>,
    beliefs: Beliefs,
    /// The code of each check, so that a comparison in several rules is checked once.
    checked: HashSet<String>,
}

impl<'s> Reader<'s> {
    pub fn new(variables: Variables<'s>) -> Self {
        Self { variables, beliefs: Beliefs::default(), checked: HashSet::new() }
    }

    /// Leaves a harmless rule in place of a faulty one, so that the others can still be checked.
    pub fn rule(&mut self, phrase: &Phrase, purpose: Purpose, errors: &mut Errors) -> Condition {
        self.read(phrase, purpose, errors).unwrap_or_else(|Reported| Condition::constant(true))
    }

    /// The rows that enter a guard, if the rule language can read its condition.
    pub fn guard(&mut self, tokens: &[TokenTree]) -> Option<Condition> {
        self.read(&Phrase::condition(tokens).ok()?, Purpose::Guard, &mut Errors::default()).ok()
    }

    pub fn finish(self) -> Beliefs {
        self.beliefs
    }

    fn read(&mut self, phrase: &Phrase, purpose: Purpose, errors: &mut Errors) -> Lowered {
        let is_guard = purpose == Purpose::Guard;
        let mut lowerer = Lowerer::new(&self.variables, &phrase.source, errors);
        (lowerer.is_guard, lowerer.allows_misses) = (is_guard, is_guard);
        lowerer.joins_aliases = !is_guard;
        let joined = lowerer.rule(&phrase.expr)?;
        for check in lowerer.checks {
            if self.checked.insert(format!("{is_guard} {:?} {}", check.beliefs, check.test)) {
                self.beliefs.checks.push(check);
            }
        }
        if purpose == Purpose::Rejection {
            self.variables.rejections.push(joined.clone());
        }

        let Variables { spec, sizes, .. } = &self.variables;
        let values = |parameter: usize| spec.parameters[parameter].values.len();
        if joined.parameters().into_iter().all(|own| sizes[own] == values(own)) {
            return Ok(joined);
        }
        let first_forms: Vec<Vec<usize>> =
            (0..sizes.len()).map(|own| (0..values(own)).collect()).collect();
        let mut by_value = joined.clone();
        renumber(&mut by_value, &first_forms);
        let unheard = &mut Errors::default();
        let mut lowerer = Lowerer::new(&self.variables, &phrase.source, unheard);
        let apart = if is_guard { Err(Reported) } else { lowerer.rule(&phrase.expr) };
        self.beliefs.aliased.push(AliasedRule {
            by_value: by_value.clone(),
            by_form: apart.unwrap_or(joined),
            is_constraint: purpose == Purpose::Constraint,
            spelling: phrase.source.excerpt(&phrase.expr.at),
            site: phrase.source.site,
        });
        Ok(by_value)
    }
}
