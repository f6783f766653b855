//! `--only`: the rows that hold some values.

use pairwise_core::internal::did_you_mean;
use pairwise_core::internal::exchange::{IGNORED_ROWS, Only, ROWS};

use super::function::Function;

pub fn parse(text: &str) -> Result<Only, &'static str> {
    let (key, value) = text.split_once('=').ok_or("write `PARAMETER=VALUE`")?;
    Ok(Only { key: key.trim().to_owned(), value: value.trim().to_owned() })
}

/// The tests of the rows that are wanted. A test that rows share must be told which those are.
pub fn select(wanted: &[Only], functions: &[Function]) -> Result<Vec<String>, String> {
    wanted.iter().try_for_each(|only| check(only, functions))?;
    let mut tests = Vec::new();
    for function in functions {
        let Some(is_wanted) = Only::filter(wanted, &function.description.values) else { continue };
        if function.tests.is_empty() {
            tests.extend([ROWS, IGNORED_ROWS].map(|name| function.test_named(name)));
        }
        let chosen = function.tests.iter().filter(|(forms, _)| is_wanted(forms));
        tests.extend(chosen.map(|(_, test)| test.clone()));
    }
    Ok(tests)
}

fn check(only: &Only, functions: &[Function]) -> Result<(), String> {
    let Only { key, value } = only;
    let all = || functions.iter().flat_map(|function| &function.description.values);
    let of_key = all().filter(|written| written.key == *key);
    let known: Vec<&str> = of_key.map(|written| Only::short(&written.text)).collect();
    if known.is_empty() {
        let hint = did_you_mean(key, all().map(|written| written.key.as_str()));
        Err(format!("no function has a parameter `{key}`{hint}"))
    } else if all().any(|written| only.names(written)) {
        Ok(())
    } else {
        Err(format!("`{key}` has no value `{value}`{}", did_you_mean(value, known)))
    }
}
