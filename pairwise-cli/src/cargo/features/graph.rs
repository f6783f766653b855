//! A package's `[features]`: what each one switches on.

use std::collections::BTreeMap;

use cargo_metadata::{DependencyKind, Package};
use pairwise_core::{Condition, Model, Row};

use super::predicate::{OFF, ON, Predicate};

pub struct Graph {
    pub names: Vec<String>,
    /// For each feature, those that it lists.
    implied: Vec<Vec<usize>>,
    /// When each optional dependency is on, and each feature of a dependency.
    pub dependencies: Vec<Predicate>,
}

impl Graph {
    /// Cargo's metadata already lists the implicit feature of an optional dependency.
    pub fn of(package: &Package) -> Self {
        let names: Vec<String> = package.features.keys().cloned().collect();
        let index = |name: &str| names.iter().position(|own| own == name);
        let is_optional = |name: &str| {
            let mut real =
                package.dependencies.iter().filter(|d| d.kind != DependencyKind::Development);
            real.any(|own| own.optional && own.rename.as_deref().unwrap_or(&own.name) == name)
        };
        let mut implied = vec![Vec::new(); names.len()];
        let mut switches: BTreeMap<&str, Vec<Predicate>> = BTreeMap::new();
        let mut requests: BTreeMap<(&str, &str), Vec<Predicate>> = BTreeMap::new();
        for (feature, entries) in package.features.values().enumerate() {
            let own = || Predicate::Feature(feature);
            for entry in entries {
                if let Some(dependency) = entry.strip_prefix("dep:") {
                    switches.entry(dependency).or_default().push(own());
                } else if let Some((dependency, wanted)) = entry.split_once('/') {
                    // `pkg/feature` also switches on an optional `pkg`, and any feature of that
                    // name. `pkg?/feature` does not, and names no dependency as it stands.
                    if is_optional(dependency) {
                        switches.entry(dependency).or_default().push(own());
                        implied[feature].extend(index(dependency));
                    }
                    let key = (dependency.trim_end_matches('?'), wanted);
                    requests.entry(key).or_default().push(own());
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
        Self { names, implied, dependencies }
    }

    pub fn index(&self, name: &str) -> Option<usize> {
        self.names.iter().position(|own| own == name)
    }

    /// A parameter for each feature, and a constraint for each feature that one lists.
    pub fn model(&self) -> Model {
        let mut model = Model::new();
        for (feature, name) in self.names.iter().enumerate() {
            model.add_parameter(name, ["off", "on"]);
            for &other in &self.implied[feature] {
                model.add_constraint(Condition::is(feature, ON).implies(Condition::is(other, ON)));
            }
        }
        model
    }

    /// The set that asking for these features gives.
    pub fn closure(&self, features: impl IntoIterator<Item = usize>) -> Row {
        let (mut set, mut pending) = (vec![OFF; self.names.len()], Vec::from_iter(features));
        while let Some(feature) = pending.pop() {
            if std::mem::replace(&mut set[feature], ON) == OFF {
                pending.extend(&self.implied[feature]);
            }
        }
        set
    }

    /// A set with one feature off, and those that imply it.
    pub fn without(&self, set: &[usize], feature: usize) -> Row {
        let (mut set, mut pending) = (set.to_vec(), vec![feature]);
        while let Some(feature) = pending.pop() {
            if std::mem::replace(&mut set[feature], OFF) == ON {
                pending
                    .extend((0..set.len()).filter(|&other| self.implied[other].contains(&feature)));
            }
        }
        set
    }

    /// The fewest features to ask for to get a set.
    pub fn request(&self, set: &[usize]) -> Vec<&str> {
        let mut features: Vec<usize> =
            (0..set.len()).filter(|&feature| set[feature] == ON).collect();
        for feature in features.clone() {
            if self.closure(features.iter().copied().filter(|&other| other != feature))[feature]
                == ON
            {
                features.retain(|&other| other != feature);
            }
        }
        features.into_iter().map(|feature| self.names[feature].as_str()).collect()
    }
}
