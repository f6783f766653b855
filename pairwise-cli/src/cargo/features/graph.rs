//! A package's `[features]`: what each one switches on, and which sets of them are valid.

use std::collections::BTreeMap;

use cargo_metadata::{Dependency, DependencyKind, Package};
use pairwise_core::{Condition, Model, Row};

use super::predicate::{OFF, ON, Predicate};
use crate::cargo::words::matches;

pub struct Graph {
    /// In order.
    pub names: Vec<String>,
    /// A parameter for each feature, and a constraint for each that one lists. The package's rules
    /// are added to those.
    pub model: Model,
    /// For each feature, those that it lists.
    implied: Vec<Vec<usize>>,
    /// For each feature, those that list it.
    implying: Vec<Vec<usize>>,
    /// The features that have the name of an optional dependency.
    optional: Vec<usize>,
    /// Those of them that `name/feature` switches on for some platforms alone.
    platform_bound: Vec<usize>,
    /// How many of the model's constraints come before the rules.
    pub first_rule: usize,
    /// When each optional dependency is on, and each feature of a dependency.
    pub dependencies: Vec<Predicate>,
}

impl Graph {
    /// `is_used` tells whether a dependency counts on the platform that is built for.
    pub fn of(package: &Package, is_used: &dyn Fn(&Dependency) -> bool) -> Self {
        let names: Vec<String> = package.features.keys().cloned().collect();
        let index = |name: &str| index_in(&names, name);
        let declarations = |name: &str| {
            let real =
                package.dependencies.iter().filter(|it| it.kind != DependencyKind::Development);
            Vec::from_iter(
                real.filter(|it| it.optional && it.rename.as_deref().unwrap_or(&it.name) == name),
            )
        };
        let is_optional = |name: &str| declarations(name).into_iter().any(is_used);
        let optional = Vec::from_iter((0..names.len()).filter(|&it| is_optional(&names[it])));
        let mut platform_bound = Vec::new();
        let mut implied = vec![Vec::new(); names.len()];
        let mut switches: BTreeMap<&str, Vec<Predicate>> = BTreeMap::new();
        let mut requests: BTreeMap<(&str, &str), Vec<Predicate>> = BTreeMap::new();
        for (feature, entries) in package.features.values().enumerate() {
            let is_on = || Predicate::Feature(feature);
            for entry in entries {
                if let Some(dependency) = entry.strip_prefix("dep:") {
                    switches.entry(dependency).or_default().push(is_on());
                } else if let Some((dependency, wanted)) = entry.split_once('/') {
                    // `pkg/feature` also switches on an optional `pkg`, and any feature of that
                    // name. `pkg?/feature` does not, and names no dependency as it stands.
                    if is_optional(dependency) {
                        switches.entry(dependency).or_default().push(is_on());
                        implied[feature].extend(index(dependency));
                        if declarations(dependency).iter().all(|it| it.target.is_some()) {
                            platform_bound.extend(index(dependency));
                        }
                    }
                    let key = (dependency.trim_end_matches('?'), wanted);
                    requests.entry(key).or_default().push(is_on());
                } else {
                    implied[feature].extend(index(entry));
                }
            }
        }
        let is_on =
            |name: &str| switches.get(name).cloned().map_or(Predicate::TRUE, Predicate::any);
        let requests =
            requests.into_iter().map(|((name, _), by)| Predicate::any(by).and(&is_on(name)));
        let dependencies = switches.keys().map(|name| is_on(name)).chain(requests).collect();
        let (mut model, mut implying) = (Model::new(), vec![Vec::new(); names.len()]);
        for (feature, name) in names.iter().enumerate() {
            model.add_parameter(name, ["off", "on"]);
            for &other in &implied[feature] {
                model.add_constraint(Condition::is(feature, ON).implies(Condition::is(other, ON)));
                implying[other].push(feature);
            }
        }
        let first_rule = model.constraints.len();
        Self { names, model, implied, implying, optional, platform_bound, first_rule, dependencies }
    }

    pub fn index(&self, name: &str) -> Option<usize> {
        index_in(&self.names, name)
    }

    pub fn matching(&self, glob: &str) -> Vec<usize> {
        (0..self.names.len()).filter(|&feature| matches(glob, &self.names[feature])).collect()
    }

    /// The feature that asking for `dependency/feature` switches on.
    pub fn optional_feature(&self, dependency: &str) -> Option<usize> {
        self.index(dependency).filter(|feature| self.optional.contains(feature))
    }

    /// The set that asking for these features gives.
    pub fn closure(&self, features: impl IntoIterator<Item = usize>) -> Row {
        let mut set = vec![OFF; self.names.len()];
        spread(&mut set, Vec::from_iter(features), ON, &self.implied);
        set
    }

    /// Switches off each feature that can go, together with those that imply it.
    pub fn thin(&self, mut set: Row, is_enough: &dyn Fn(&Row) -> bool) -> Row {
        for feature in 0..set.len() {
            if set[feature] == ON {
                let gone = spread(&mut set, vec![feature], OFF, &self.implying);
                if !(is_enough(&set) && self.obeys_rules(&set)) {
                    gone.into_iter().for_each(|feature| set[feature] = ON);
                }
            }
        }
        set
    }

    /// Whether a set, which has all that its features imply, is valid.
    pub fn obeys_rules(&self, set: &[usize]) -> bool {
        self.model.constraints[self.first_rule..].iter().all(|rule| rule.holds(set))
    }

    /// The model with one more column for each condition, which follows from the features.
    pub fn model_with(&self, conditions: &[Condition]) -> Model {
        let mut model = self.model.clone();
        for (index, condition) in conditions.iter().enumerate() {
            // No feature's name has a space.
            let column = model.add_parameter(format!("condition {index}"), ["off", "on"]);
            let is = |value| Condition::is(column, value);
            model.add_constraint(condition.clone().then_else(is(ON), is(OFF)));
        }
        model
    }

    /// The fewest features to ask for to get a set on any platform.
    pub fn request(&self, set: &[usize]) -> Vec<&str> {
        let mut features = Vec::from_iter((0..set.len()).filter(|&feature| set[feature] == ON));
        let mut is_asked = Vec::from_iter(set.iter().map(|&value| value == ON));
        let mut unseen = set.to_vec();
        features.retain(|&feature| {
            // One at a time, so that one stays of those that imply each other.
            let above = spread(&mut unseen, vec![feature], OFF, &self.implying);
            above.iter().for_each(|&other| unseen[other] = ON);
            is_asked[feature] = !above.iter().any(|&other| other != feature && is_asked[other]);
            is_asked[feature] || self.platform_bound.contains(&feature)
        });
        features.into_iter().map(|feature| self.names[feature].as_str()).collect()
    }
}

fn index_in(names: &[String], name: &str) -> Option<usize> {
    names.binary_search_by(|known| known.as_str().cmp(name)).ok()
}

/// Gives a value to some features, and to all that the edges lead to. Returns those that changed.
fn spread(
    set: &mut Row,
    mut pending: Vec<usize>,
    value: usize,
    edges: &[Vec<usize>],
) -> Vec<usize> {
    let mut changed = Vec::new();
    while let Some(feature) = pending.pop() {
        if std::mem::replace(&mut set[feature], value) != value {
            changed.push(feature);
            pending.extend(&edges[feature]);
        }
    }
    changed
}

/// A set as a row of [`Graph::model_with`].
pub fn with_truths(set: &[usize], conditions: &[Condition]) -> Row {
    let truths = conditions.iter().map(|condition| usize::from(condition.holds(set)));
    set.iter().copied().chain(truths).collect()
}
