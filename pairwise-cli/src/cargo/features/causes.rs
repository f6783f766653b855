//! The model in which causes are sought: the features, and then the conditions.
//!
//! A gate such as `any(a, b, c, d)` is shut by four features, and the search takes long over a
//! cause of many values. As a condition it is one value.

use std::collections::BTreeSet;

use pairwise_core::{Combination, Condition, Model, Row};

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

    /// A set that holds a cause, and from which no feature can go. `row` holds the cause too.
    pub fn smallest(&self, cause: &Combination, row: &[usize]) -> Row {
        self.sets.graph.thin(self.set(row), &|set| {
            let row = self.row(set);
            cause.iter().all(|&(column, value)| row[column] == value)
        })
    }

    /// A cause in terms of features, as they are in a set that holds it. `labels` is the model of the
    /// features, and gains a column for each `any(..)` that is on.
    pub fn in_features(
        &self,
        cause: &Combination,
        set: &[usize],
        labels: &mut Model,
    ) -> Combination {
        let (graph, mut terms) = (&self.sets.graph, BTreeSet::new());
        for &(column, value) in cause {
            match column.checked_sub(graph.names.len()) {
                Some(at) => terms.extend(reasons(&self.sets.conditions[at], set)),
                None => _ = terms.insert((vec![column], value)),
            }
        }
        // Whether each of the first features switches on one of the second.
        let implies = |first: &[usize], second: &[usize]| {
            let mut closures = first.iter().map(|&feature| graph.closure([feature]));
            closures.all(|closure| second.iter().any(|&feature| closure[feature] == ON))
        };
        for term @ (own, value) in &terms.clone() {
            let follows = |(other, same): &Term| {
                (other != own && same == value)
                    && if *value == ON { implies(other, own) } else { implies(own, other) }
            };
            if terms.iter().any(follows) {
                terms.remove(term);
            }
        }
        let cell = |(features, value): Term| match features[..] {
            [feature] => (feature, value),
            _ => {
                let names = Vec::from_iter(features.iter().map(|&own| &*graph.names[own]));
                (labels.add_parameter(format!("any({})", names.join(", ")), ["off", "on"]), value)
            }
        };
        terms.into_iter().map(cell).collect()
    }
}

/// A feature and its value, or several features of which any is on.
type Term = (Vec<usize>, usize);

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
        |part: &Predicate| if let Predicate::Feature(own) = part { Some(*own) } else { None };
    let alike = parts.iter().filter(|part| part.condition().holds(set) == truth);
    let alike = alike.map(|part| reasons(part, set));
    match parts.iter().map(feature).collect() {
        _ if is_any != truth => alike.flatten().collect(),
        Some(features) if is_any => vec![(features, ON)],
        _ => alike.min_by_key(Vec::len).unwrap_or_default(),
    }
}
