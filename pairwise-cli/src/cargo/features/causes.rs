//! The model in which causes are sought: the features, and then the conditions.
//!
//! A gate such as `any(a, b, c, d)` is shut by four features, and the search takes long over a
//! cause of many values. As a condition it is one value.

use std::collections::BTreeSet;

use pairwise_core::{Condition, ConfirmedCause, Model, Row, ValueSet};

use super::graph::with_truths;
use super::predicate::{ON, Predicate};
use super::sets::Sets;

pub struct Causes<'s> {
    sets: &'s Sets,
    pub model: Model,
    conditions: Vec<Condition>,
}

impl<'s> Causes<'s> {
    pub fn new(sets: &'s Sets) -> Self {
        let conditions = Vec::from_iter(sets.conditions.iter().map(Predicate::condition));
        let model = sets.graph.model_with(&conditions);
        Self { sets, model, conditions }
    }

    pub fn row(&self, set: &[usize]) -> Row {
        with_truths(set, &self.conditions)
    }

    pub fn set(&self, row: &[usize]) -> Row {
        row[..self.sets.graph.names.len()].to_vec()
    }

    /// A set that holds a cause, and from which no feature can go.
    pub fn smallest(&self, cause: &ConfirmedCause) -> Row {
        self.thinned(&cause.terms, self.set(&cause.row))
    }

    fn thinned(&self, terms: &[ValueSet], set: Row) -> Row {
        self.sets.graph.thin(set, &|set| {
            let row = self.row(set);
            terms.iter().all(|term| term.holds(&row))
        })
    }

    /// Some terms in words of features alone, as those are in a set that holds the terms.
    pub fn in_features(&self, cause: &[ValueSet], set: &[usize]) -> String {
        let graph = &self.sets.graph;
        let describe = |(features, value): Term| {
            let names = Vec::from_iter(features.iter().map(|&feature| &*graph.names[feature]));
            match (&*names, if value == ON { "on" } else { "off" }) {
                ([name], value) => format!("{name} = {value}"),
                (_, value) => format!("any({}) = {value}", names.join(", ")),
            }
        };
        Vec::from_iter(self.terms(cause, set).into_iter().map(describe)).join(", ")
    }

    /// The same before it is put in words.
    pub fn terms(&self, cause: &[ValueSet], set: &[usize]) -> Vec<Term> {
        let (graph, set, mut terms) =
            (&self.sets.graph, self.thinned(cause, set.to_vec()), BTreeSet::new());
        for &ValueSet { parameter, .. } in cause {
            match parameter.checked_sub(graph.names.len()) {
                Some(at) => terms.extend(reasons(&self.sets.conditions[at], &set)),
                None => _ = terms.insert((vec![parameter], set[parameter])),
            }
        }
        // Whether each of the first features switches on one of the second.
        let implies = |first: &[usize], second: &[usize]| {
            let mut closures = first.iter().map(|&feature| graph.closure([feature]));
            closures.all(|closure| second.iter().any(|&feature| closure[feature] == ON))
        };
        for term @ (features, value) in &terms.clone() {
            let follows = |(other, same): &Term| {
                (other != features && same == value)
                    && if *value == ON {
                        implies(other, features)
                    } else {
                        implies(features, other)
                    }
            };
            if terms.iter().any(follows) {
                terms.remove(term);
            }
        }
        Vec::from_iter(terms)
    }
}

/// A feature and its value, or several features of which any is on.
pub type Term = (Vec<usize>, usize);

/// The fewest terms that give a predicate the truth that it has in a set.
fn reasons(predicate: &Predicate, set: &[usize]) -> Vec<Term> {
    let parts = match predicate {
        Predicate::Feature(feature) => return vec![(vec![*feature], set[*feature])],
        Predicate::Other => unreachable!("a reading has only features"),
        Predicate::Not(inner) => return reasons(inner, set),
        Predicate::All(parts) | Predicate::Any(parts) => parts,
    };
    let (is_any, truth) =
        (matches!(predicate, Predicate::Any(_)), predicate.condition().holds(set));
    let feature =
        |part: &Predicate| if let Predicate::Feature(index) = part { Some(*index) } else { None };
    let alike = parts.iter().filter(|part| part.condition().holds(set) == truth);
    let alike = alike.map(|part| reasons(part, set));
    match parts.iter().map(feature).collect() {
        _ if is_any != truth => alike.flatten().collect(),
        Some(features) if is_any => vec![(features, ON)],
        _ => alike.min_by_key(Vec::len).unwrap_or_default(),
    }
}
