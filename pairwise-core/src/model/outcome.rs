//! Rows that stop before they exercise all their values.

use std::cmp::Reverse;

use super::{Condition, Model};

/// What becomes of a row that is not ordinary, from the mildest to the most severe.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Outcome {
    /// The code under test must reject it.
    Rejected,
    /// The test must panic.
    Panics,
    /// The test leaves at a guard, such as `if is_unsupported { return; }`. A model lists its
    /// guards in the order in which the test meets them.
    Returns,
    /// The test does not run.
    Ignored,
}

/// Gives an [`Outcome`] to the rows where a condition holds.
///
/// Such a row earns credit only for combinations that no row with a milder outcome can hold.
///
/// Each rule gets a row. Unless the rule is for [`Outcome::Ignored`], that row is not ignored, and
/// if it can be, it meets no other rule with the same outcome. For [`Outcome::Panics`] and
/// [`Outcome::Returns`] it never meets an earlier one. A rule that can have no such row is an
/// error, except that a guard need never be entered.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct OutcomeRule {
    /// The rows that it applies to.
    pub condition: Condition,
    /// What becomes of them.
    pub outcome: Outcome,
}

impl OutcomeRule {
    /// The rows where `condition` holds have this outcome.
    pub fn new(condition: Condition, outcome: Outcome) -> Self {
        Self { condition, outcome }
    }
}

/// How little of the test a row reaches. An earlier guard is more severe than a later one.
pub(crate) type Severity = (Outcome, Reverse<usize>);

impl Model {
    /// The most severe outcome of a row, or `None` if the row is ordinary.
    pub fn outcome(&self, row: &[usize]) -> Option<Outcome> {
        let rules = self.outcomes.iter().filter(|rule| rule.condition.holds(row));
        rules.map(|rule| rule.outcome).max()
    }

    /// The severity of the outcome rule at an index.
    pub(crate) fn severity(&self, rule: usize) -> Severity {
        let outcome = self.outcomes[rule].outcome;
        (outcome, Reverse(if outcome == Outcome::Returns { rule } else { 0 }))
    }

    /// What a row that tests an outcome rule should satisfy, and last what it must.
    pub(crate) fn demands(&self, rule: usize) -> Vec<Condition> {
        let alone = || self.without_rivals(rule, &|other| other != rule);
        let first = || self.without_rivals(rule, &|other| other < rule);
        let mut demands = match self.outcomes[rule].outcome {
            // A second reason to fail could hide that the first one does not.
            Outcome::Rejected => vec![alone(), self.without_rivals(rule, &|_| false)],
            Outcome::Panics => vec![alone(), first()],
            Outcome::Returns => vec![first()],
            Outcome::Ignored => vec![self.outcomes[rule].condition.clone()],
        };
        demands.dedup();
        demands
    }

    /// That a row meets a rule, is not ignored, and meets none of the rivals with its outcome.
    pub(crate) fn without_rivals(
        &self,
        rule: usize,
        is_rival: &dyn Fn(usize) -> bool,
    ) -> Condition {
        let tested = &self.outcomes[rule];
        let mut parts = vec![tested.condition.clone()];
        for (index, other) in self.outcomes.iter().enumerate() {
            if other.outcome == Outcome::Ignored
                || other.outcome == tested.outcome && is_rival(index)
            {
                parts.push(!other.condition.clone());
            }
        }
        Condition::All(parts)
    }
}
