//! The rules in `[package.metadata.pairwise]`.

use cargo_metadata::Package;
use pairwise_core::internal::did_you_mean;
use pairwise_core::{Condition, Row};
use serde_json::Value;

use super::graph::Graph;
use super::predicate::{OFF, ON};

const TABLE: &str = "pairwise";
const INCLUDE: &str = "include";
const KEYS: [&str; 6] =
    ["mutually-exclusive", "at-least-one", "requires", "always", "never", INCLUDE];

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
}

pub fn read(package: &Package, graph: &Graph) -> Result<Rules, String> {
    let place = |text| format!("in `[package.metadata.{TABLE}]` of `{}`: {text}", package.name);
    let Some(table) = package.metadata.get(TABLE) else {
        let mut tables = package.metadata.as_object().into_iter().flatten();
        return match tables.find(|(name, _)| !did_you_mean(name, [TABLE]).is_empty()) {
            Some((name, _)) => Err(format!(
                "`{}` has `[package.metadata.{name}]`; did you mean `{TABLE}`?",
                package.name
            )),
            None => Ok(Rules::default()),
        };
    };
    let table = table.as_object().ok_or_else(|| place("it must be a table".to_owned()))?;
    let mut rules = Rules::default();
    for (key, value) in table {
        let reader = Reader { graph, key };
        if key == INCLUDE {
            rules.included = reader.sets(value).map_err(place)?;
        } else {
            rules.constraints.extend(reader.rules(value).map_err(place)?);
        }
    }
    Ok(rules)
}

struct Reader<'a> {
    graph: &'a Graph,
    key: &'a str,
}

impl Reader<'_> {
    fn rules(&self, value: &Value) -> Result<Vec<Rule>, String> {
        let (key, mut rules) = (self.key, Vec::new());
        let mut add = |text, condition| rules.push(Rule { text, condition });
        let on = |&feature: &usize| Condition::is(feature, ON);
        match key {
            "always" | "never" => {
                for feature in self.features(value)? {
                    let state = if key == "always" { ON } else { OFF };
                    let name = &self.graph.names[feature];
                    add(format!("{key} = [{name:?}]"), Condition::is(feature, state));
                }
            }
            "at-least-one" => {
                for group in value.as_array().ok_or_else(|| self.shape())? {
                    add(
                        format!("{key} = [{group}]"),
                        Condition::any(self.group(group)?.iter().map(on)),
                    );
                }
            }
            "mutually-exclusive" => {
                for group in value.as_array().ok_or_else(|| self.shape())? {
                    let features = self.group(group)?;
                    let apart = (1..features.len()).map(|at| {
                        on(&features[at]).implies(!Condition::any(features[..at].iter().map(on)))
                    });
                    add(format!("{key} = [{group}]"), Condition::all(apart));
                }
            }
            "requires" => {
                for (name, others) in value.as_object().ok_or_else(|| self.shape())? {
                    let any = Condition::any(self.features(others)?.iter().map(on));
                    add(format!("{key}.{name} = {others}"), on(&self.feature(name)?).implies(any));
                }
            }
            _ => {
                let hint = Some(did_you_mean(key, KEYS)).filter(|hint| !hint.is_empty());
                let hint =
                    hint.unwrap_or_else(|| format!("; the rules are `{}`", KEYS.join("`, `")));
                return Err(format!("there is no rule `{key}`{hint}"));
            }
        }
        Ok(rules)
    }

    fn sets(&self, value: &Value) -> Result<Vec<(String, Row)>, String> {
        let set =
            |names: &Value| Ok((names.to_string(), self.graph.closure(self.features(names)?)));
        value.as_array().ok_or_else(|| self.shape())?.iter().map(set).collect()
    }

    fn group(&self, value: &Value) -> Result<Vec<usize>, String> {
        let mut features = self.features(value)?;
        features.sort_unstable();
        features.dedup();
        if features.len() < 2 {
            return Err(format!("a group of `{}` needs two features or more", self.key));
        }
        Ok(features)
    }

    fn features(&self, value: &Value) -> Result<Vec<usize>, String> {
        let names =
            value.as_array().filter(|names| !names.is_empty()).ok_or_else(|| self.shape())?;
        names.iter().map(|name| self.feature(name.as_str().ok_or_else(|| self.shape())?)).collect()
    }

    fn feature(&self, name: &str) -> Result<usize, String> {
        self.graph.index(name).ok_or_else(|| {
            let hint = did_you_mean(name, self.graph.names.iter().map(String::as_str));
            format!("`{}` names `{name}`, which is no feature{hint}", self.key)
        })
    }

    fn shape(&self) -> String {
        let example = match self.key {
            "always" | "never" => r#"["a", "b"]"#,
            "requires" => r#"{ a = ["b", "c"] }"#,
            _ => r#"[["a", "b"], ["c", "d"]]"#,
        };
        format!("write `{} = {example}`", self.key)
    }
}
