//! Runs `pairwise pict` on PICT's own test models, and compares each outcome with PICT's.
//!
//! ```text
//! cargo test -p pairwise-cli --test pict_suite -- FOLDER
//! ```
//!
//! `FOLDER/cases.tsv` has a header, then for each case its subfolder, its arguments and PICT's
//! outcome, such as `SUCCESS` or `BAD_MODEL`.

use std::collections::BTreeMap;
use std::error::Error;
use std::path::Path;
use std::process::{Command, ExitCode, Output};
use std::{env, fs};

use pairwise_core::format::{ReadOptions, read_as_pict, read_rows};
use pairwise_core::{Parameter, Strength, measure};

type Fallible<T> = Result<T, Box<dyn Error>>;

const ALLOW_UNKNOWN_VALUES: &str = "--allow-unknown-values";

fn main() -> Fallible<ExitCode> {
    let root = env::args().nth(1).ok_or("name the folder that holds cases.tsv")?;
    let root = Path::new(&root);
    let cases = fs::read_to_string(root.join("cases.tsv"))?;
    let mut verdicts: BTreeMap<&str, usize> = BTreeMap::new();
    for line in cases.lines().skip(1) {
        let [folder, arguments, expected] = line.split('\t').collect::<Vec<_>>()[..] else {
            return Err(format!("not a case: {line}").into());
        };
        let arguments = shlex::split(&arguments.replace("%curdir%", "")).ok_or("unclosed quote")?;
        let verdict = judge(&root.join(folder), arguments, expected).unwrap_or_else(|fault| {
            println!("{line}: {fault}");
            "FAILED"
        });
        *verdicts.entry(verdict).or_default() += 1;
    }
    for (verdict, count) in &verdicts {
        println!("{count:5}  {verdict}");
    }
    Ok(if verdicts.contains_key("FAILED") { ExitCode::FAILURE } else { ExitCode::SUCCESS })
}

/// How the case agrees with PICT, or in which documented way it differs.
fn judge(folder: &Path, mut arguments: Vec<String>, expected: &str) -> Fallible<&'static str> {
    let output = run(folder, &arguments)?;
    let errors = String::from_utf8_lossy(&output.stderr);
    match (expected, outcome(&output)) {
        ("SUCCESS", "SUCCESS") => verify(folder, &arguments, &output),
        (expected, actual) if expected == actual => Ok("is refused, with PICT's exit code"),
        ("SUCCESS", _) if errors.contains("there is no parameter") => {
            Ok("differs: an unknown parameter is an error")
        }
        ("SUCCESS", _) if errors.contains(ALLOW_UNKNOWN_VALUES) => {
            arguments.push(ALLOW_UNKNOWN_VALUES.to_owned());
            verify(folder, &arguments, &run(folder, &arguments)?)
                .map(|_| "differs: an unknown value needs --allow-unknown-values")
        }
        ("BAD_MODEL", actual) if starts_rules_with_a_function(folder, &arguments[0])? => {
            if actual == "SUCCESS" {
                verify(folder, &arguments, &output)?;
            }
            Ok("differs: a first rule may start with a function")
        }
        (_, actual) => Err(format!("ended in {actual}\n{errors}").into()),
    }
}

fn run(folder: &Path, arguments: &[String]) -> Fallible<Output> {
    let mut command = Command::new(env!("CARGO_BIN_EXE_pairwise"));
    Ok(command.arg("pict").args(arguments).current_dir(folder).output()?)
}

fn outcome(output: &Output) -> &'static str {
    match output.status.code() {
        Some(0) => "SUCCESS",
        Some(3) => "BAD_OPTION",
        Some(4) => "BAD_MODEL",
        Some(5) => "BAD_CONSTRAINTS",
        Some(6) => "BAD_ROWSEED_FILE",
        _ => "another failure",
    }
}

fn starts_rules_with_a_function(folder: &Path, model: &str) -> Fallible<bool> {
    let text = fs::read_to_string(folder.join(model))?.to_lowercase();
    let first_rule = text.lines().find(|line| line.trim_end().ends_with(';')).unwrap_or_default();
    Ok(first_rule.starts_with("ispositive(") || first_rule.starts_with("isnegative("))
}

/// Reads the output back, and measures it.
fn verify(folder: &Path, arguments: &[String], output: &Output) -> Fallible<&'static str> {
    let flag = |letter: &str| {
        let mut flags = arguments[1..].iter().filter(|a| a[1..2].eq_ignore_ascii_case(letter));
        flags.next().map(|flag| flag.get(3..).unwrap_or_default())
    };
    let character = |letter, default| match flag(letter) {
        Some("space") => ' ',
        Some("tab") => '\t',
        text => text.and_then(|text| text.parse().ok()).unwrap_or(default),
    };
    let printed = str::from_utf8(&output.stdout)?;
    if flag("s").is_some() {
        return if printed.contains("Generated tests:") {
            Ok("succeeds, with statistics")
        } else {
            Err("no statistics".into())
        };
    }
    let options = ReadOptions::default()
        .with_case_sensitive(flag("c").is_some())
        .with_allow_unknown_values(true)
        .with_allow_idle_patterns(true)
        .with_value_separator(character("d", ','))
        .with_alias_separator(character("a", '|'))
        .with_invalid_prefix(character("n", '~'));
    let strength = match flag("o") {
        Some("max") => Strength::All,
        order => Strength::Of(order.unwrap_or("2").parse::<f64>()? as usize),
    };
    let (model, _) = read_as_pict(&fs::read_to_string(folder.join(&arguments[0]))?, &options)?;
    if model.parameters.iter().any(has_shared_alias) {
        return Ok("succeeds, but values share an alias, so the rows cannot be measured");
    }
    let rows = read_rows(printed, &model, &options)?.whole_rows(&model)?;
    let coverage = measure(&model, &rows, strength)?;
    if coverage.is_complete() {
        return Ok("succeeds, with a verified suite");
    }
    Err(format!("{} missing, {} invalid", coverage.missing.len(), coverage.violations.len()).into())
}

fn has_shared_alias(parameter: &Parameter) -> bool {
    let mut owners = BTreeMap::new();
    let mut values = parameter.values.iter().enumerate();
    values
        .any(|(v, value)| value.aliases.iter().any(|alias| *owners.entry(alias).or_insert(v) != v))
}
