//! The rules in `[package.metadata.pairwise]` and `[workspace.metadata.pairwise]`.

use std::collections::BTreeSet;

use cargo_metadata::{Metadata, Package};
use pairwise_core::internal::did_you_mean;
use pairwise_core::{Condition, Row};
use serde_json::Value;

use super::graph::Graph;
use super::platform::Platforms;
use super::predicate::{OFF, ON};
use crate::cargo::words::matches;

const TABLE: &str = "pairwise";
const KEYS: [&str; 10] = [
    "mutually-exclusive",
    "at-least-one",
    "requires",
    "always",
    "never",
    "only",
    "group",
    "exclude",
    "include",
    "target",
];

pub struct Rule {
    /// As the user wrote it.
    pub text: String,
    pub condition: Condition,
}

#[derive(Default)]
pub struct Rules {
    pub constraints: Vec<Rule>,
    /// Sets that must be built, each as the user wrote it and with all that it implies.
    pub included: Vec<(String, Row)>,
    /// Whether some are for this platform alone.
    pub are_for_platform: bool,
}

pub fn read(
    package: &Package,
    metadata: &Metadata,
    graph: &Graph,
    platforms: &Platforms,
) -> Result<Rules, String> {
    let mut rules = Rules::default();
    let of_package = format!(" of `{}`", package.name);
    for (section, owner, tables, packages) in [
        ("workspace", "", &metadata.workspace_metadata, metadata.workspace_packages()),
        ("package", &of_package, &package.metadata, vec![package]),
    ] {
        let mut names = tables.as_object().into_iter().flat_map(|tables| tables.keys());
        if let Some(table) = tables.get(TABLE) {
            let reader = Reader { graph, platforms, known: &features_of(&packages), key: "" };
            let place = |text| format!("in `[{section}.metadata.{TABLE}]`{owner}: {text}");
            reader.table(table, &mut rules).map_err(place)?;
        } else if let Some(name) = names.find(|name| !did_you_mean(name, [TABLE]).is_empty()) {
            let table = format!("`[{section}.metadata.{name}]`{owner}");
            return Err(format!("nothing reads {table}; did you mean `{TABLE}`?"));
        }
    }
    Ok(rules)
}

pub fn features_of<'p>(packages: &[&'p Package]) -> BTreeSet<&'p str> {
    packages.iter().flat_map(|package| package.features.keys()).map(String::as_str).collect()
}

pub fn check_name(rule: &str, name: &str, known: &BTreeSet<&str>) -> Result<(), String> {
    if known.iter().any(|feature| matches(name, feature)) {
        return Ok(());
    }
    let hint = did_you_mean(name, known.iter().copied());
    Err(format!("`{rule}` names `{name}`, which is no feature{hint}"))
}

fn on(&feature: &usize) -> Condition {
    Condition::is(feature, ON)
}

pub fn all_on(features: &[usize]) -> Condition {
    Condition::all(features.iter().map(on))
}

pub fn any_on(features: &[usize]) -> Condition {
    Condition::any(features.iter().map(on))
}

pub fn at_most_one(features: &[usize]) -> Condition {
    let apart = |at| on(&features[at]).implies(!any_on(&features[..at]));
    Condition::all((1..features.len()).map(apart))
}

/// What holds of the sets that come of asking for any of some lists of features, each list whole.
pub fn asking_only_for(units: &[Vec<usize>], graph: &Graph) -> Vec<Condition> {
    let closures = Vec::from_iter(units.iter().map(|unit| graph.closure(unit.iter().copied())));
    let bound = (0..graph.names.len()).filter(|&feature| !units.iter().any(|it| *it == [feature]));
    let condition = |feature: usize| {
        let givers = units.iter().zip(&closures).filter(|(_, closure)| closure[feature] == ON);
        match Vec::from_iter(givers.map(|(unit, _)| all_on(unit))) {
            givers if givers.is_empty() => Condition::is(feature, OFF),
            givers => on(&feature).implies(Condition::any(givers)),
        }
    };
    bound.map(condition).collect()
}

#[derive(Clone, Copy)]
struct Reader<'a> {
    graph: &'a Graph,
    platforms: &'a Platforms,
    /// The features that may be named. A workspace's rule passes over those that a member lacks.
    known: &'a BTreeSet<&'a str>,
    key: &'a str,
}

impl Reader<'_> {
    fn table(&self, table: &Value, rules: &mut Rules) -> Result<(), String> {
        let table = table.as_object().ok_or("it must be a table")?;
        table.iter().try_for_each(|(key, value)| Reader { key, ..*self }.rule(value, rules))
    }

    fn rule(&self, value: &Value, rules: &mut Rules) -> Result<(), String> {
        let Self { key, graph, .. } = *self;
        let mut add = |text, condition| rules.constraints.push(Rule { text, condition });
        let lists = || value.as_array().ok_or_else(|| self.shape());
        let entries = || value.as_object().ok_or_else(|| self.shape());
        match key {
            "always" | "never" => {
                for feature in self.features(value)? {
                    let state = if key == "always" { ON } else { OFF };
                    let name = &graph.names[feature];
                    add(format!("{key} = [{name:?}]"), Condition::is(feature, state));
                }
            }
            "only" => {
                let units = Vec::from_iter(self.features(value)?.into_iter().map(|it| vec![it]));
                for condition in asking_only_for(&units, graph) {
                    add(format!("{key} = {value}"), condition);
                }
            }
            "at-least-one" | "mutually-exclusive" | "group" => {
                for list in lists()? {
                    let group = self.group(list)?;
                    let condition = match key {
                        _ if group.is_empty() => continue,
                        "at-least-one" => any_on(&group),
                        "mutually-exclusive" => at_most_one(&group),
                        _ => {
                            let others = (0..graph.names.len()).filter(|it| !group.contains(it));
                            let units = others.map(|feature| vec![feature]).chain([group.clone()]);
                            Condition::all(asking_only_for(&Vec::from_iter(units), graph))
                        }
                    };
                    add(format!("{key} = [{list}]"), condition);
                }
            }
            "requires" => {
                for (name, list) in entries()? {
                    let (features, others) = (self.named(name)?, self.features(list)?);
                    if !features.is_empty() && !others.is_empty() {
                        let condition = any_on(&features).implies(any_on(&others));
                        add(format!("{key}.{name} = {list}"), condition);
                    }
                }
            }
            "exclude" => {
                for list in lists()? {
                    let mut terms = Vec::new();
                    for name in self.names(list)? {
                        let is_on = any_on(&self.named(name.trim_prefix('!'))?);
                        terms.push(if name.starts_with('!') { !is_on } else { is_on });
                    }
                    add(format!("{key} = [{list}]"), !Condition::all(terms));
                }
            }
            "include" => {
                for list in lists()? {
                    let set = graph.closure(self.features(list)?);
                    rules.included.push((list.to_string(), set));
                }
            }
            "target" => {
                for (name, table) in entries()? {
                    let platform = name.parse().map_err(|error| format!("{error}"))?;
                    if self.platforms.has(&platform) {
                        rules.are_for_platform = true;
                        self.table(table, rules)?;
                    } else {
                        // A typo in it is an error on every platform.
                        self.table(table, &mut Rules::default())?;
                    }
                }
            }
            _ => {
                let hint = Some(did_you_mean(key, KEYS)).filter(|hint| !hint.is_empty());
                let hint =
                    hint.unwrap_or_else(|| format!("; the rules are `{}`", KEYS.join("`, `")));
                return Err(format!("there is no rule `{key}`{hint}"));
            }
        }
        Ok(())
    }

    fn group(&self, list: &Value) -> Result<Vec<usize>, String> {
        let (features, names) = (self.features(list)?, self.names(list)?);
        let is_named = |feature: &&&str| names.iter().any(|name| matches(name, feature));
        if self.known.iter().filter(is_named).count() < 2 {
            return Err(format!("a group of `{}` needs two features or more", self.key));
        }
        Ok(features)
    }

    fn features(&self, list: &Value) -> Result<Vec<usize>, String> {
        let mut features = BTreeSet::new();
        for name in self.names(list)? {
            features.extend(self.named(name)?);
        }
        Ok(Vec::from_iter(features))
    }

    fn names<'v>(&self, list: &'v Value) -> Result<Vec<&'v str>, String> {
        let names = list.as_array().filter(|names| !names.is_empty());
        names.and_then(|it| it.iter().map(Value::as_str).collect()).ok_or_else(|| self.shape())
    }

    fn named(&self, name: &str) -> Result<Vec<usize>, String> {
        check_name(self.key, name, self.known).map(|()| self.graph.matching(name))
    }

    fn shape(&self) -> String {
        let example = match self.key {
            "always" | "never" | "only" => r#"["a", "b"]"#,
            "requires" => r#"{ a = ["b", "c"] }"#,
            "target" => r#"{ 'cfg(windows)' = { never = ["a"] } }"#,
            _ => r#"[["a", "b"], ["c", "d"]]"#,
        };
        format!("write `{} = {example}`", self.key)
    }
}
