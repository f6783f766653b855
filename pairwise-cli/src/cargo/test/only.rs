//! `--only`: the rows that hold some values.

use pairwise_core::internal::description;
use pairwise_core::internal::did_you_mean;

use super::function::{Function, Value};

#[derive(Clone)]
pub struct Only {
    key: String,
    value: String,
}

/// What to run.
#[derive(Default)]
pub struct Selection {
    pub tests: Vec<String>,
    /// For the functions whose rows share a test, the variable that narrows those.
    pub request: String,
}

pub fn parse(text: &str) -> Result<Only, &'static str> {
    let (key, value) = text.split_once('=').ok_or("write `PARAMETER=VALUE`")?;
    Ok(Only { key: key.trim().to_owned(), value: value.trim().to_owned() })
}

/// The rows that hold, for each key that is named, one of the values that it is given.
pub fn select(wanted: &[Only], functions: &[Function]) -> Result<Selection, String> {
    wanted.iter().try_for_each(|only| only.check(functions))?;
    let mut selection = Selection::default();
    for function in functions {
        let choices = wanted.iter().map(|only| {
            let is_choice =
                |own: &&Value| wanted.iter().any(|other| other.key == only.key && other.names(own));
            function.values.iter().filter(is_choice).collect()
        });
        let choices: Vec<Vec<&Value>> = choices.collect();
        if function.tests.is_empty() && choices.iter().all(|values| !values.is_empty()) {
            selection.tests.push(function.own_test("rows"));
            for values in &choices {
                let cells = Vec::from_iter(values.iter().map(|own| (own.parameter, own.cell.0)));
                selection.request += &description::row_line(&function.module, &cells);
            }
        }
        for (cells, test) in &function.tests {
            if choices
                .iter()
                .all(|values| values.iter().any(|own| cells[own.parameter] == own.cell))
            {
                selection.tests.push(test.clone());
            }
        }
    }
    Ok(selection)
}

impl Only {
    fn names(&self, value: &Value) -> bool {
        value.key == self.key
            && (short(&value.text) == self.value
                || [&*self.value, short(&self.value)].contains(&&*value.text))
    }

    fn check(&self, functions: &[Function]) -> Result<(), String> {
        let Self { key, value } = self;
        let all = || functions.iter().flat_map(|function| &function.values);
        let own: Vec<&str> =
            all().filter(|own| own.key == *key).map(|own| short(&own.text)).collect();
        if own.is_empty() {
            let hint = did_you_mean(key, all().map(|own| own.key.as_str()));
            Err(format!("no function has a parameter `{key}`{hint}"))
        } else if all().any(|own| self.names(own)) {
            Ok(())
        } else {
            Err(format!("`{key}` has no value `{value}`{}", did_you_mean(value, own)))
        }
    }
}

/// A string without its quotes, which a shell takes away, or a path without its start.
fn short(text: &str) -> &str {
    let is_path = text.chars().all(|own| own.is_alphanumeric() || "_:".contains(own));
    let string = text.strip_prefix('"').and_then(|rest| rest.strip_suffix('"'));
    string.or_else(|| text.rsplit("::").next().filter(|_| is_path)).unwrap_or(text)
}
