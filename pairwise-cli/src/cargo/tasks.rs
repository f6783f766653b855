//! `cargo pairwise show`, `export` and `update`. Each sets a variable that gives every function one
//! more test, and runs only those tests.

use std::collections::BTreeSet;
use std::ffi::OsStr;
use std::path::PathBuf;
use std::process::ExitCode;

use clap::Args;
use pairwise_core::internal::did_you_mean;
use regex_lite::Regex;

use super::cargo;
use super::foreground::{self, Shown};
use super::words::{Filters, build_flags, split_at_dashes};
use crate::children::exit_code;
use crate::message::{Failure, Message};
use crate::output;

const EXPORT: &str = "_export";

#[derive(Args)]
pub struct Arguments {
    /// Functions or modules to take in place of all, and the flags of `cargo test` that choose what to build
    #[arg(last = true, value_name = "ARGUMENTS")]
    words: Vec<String>,
}

#[derive(Args)]
pub struct Export {
    /// The folder to write in
    #[arg(short, long, value_name = "FOLDER")]
    output: PathBuf,
    #[command(flatten)]
    arguments: Arguments,
}

pub fn show(arguments: &Arguments) -> Result<ExitCode, Failure> {
    run(arguments, ("PAIRWISE_SHOW", "1".as_ref()), "_show", "`#[pairwise]` function")
}

pub fn export(export: &Export) -> Result<ExitCode, Failure> {
    // A test runs in its package's folder.
    let folder = std::path::absolute(&export.output)
        .map_err(|error| format!("cannot write in `{}`: {error}", export.output.display()))?;
    run(&export.arguments, ("PAIRWISE_EXPORT", folder.as_ref()), EXPORT, "`#[pairwise]` function")
}

pub fn update(arguments: &Arguments) -> Result<ExitCode, Failure> {
    run(arguments, ("PAIRWISE_UPDATE", "1".as_ref()), "_update_plan", "function with a plan")
}

fn run(
    arguments: &Arguments,
    variable: (&str, &OsStr),
    task: &str,
    noun: &str,
) -> Result<ExitCode, Failure> {
    let Filters { names, rest, .. } = Filters::of(&arguments.words);
    let flags = split_at_dashes(&rest).0;
    let test = |words: &[&str]| {
        let mut command = cargo();
        command.args(["test", "--quiet", "--no-fail-fast"]).envs([variable]);
        command.args(flags.iter().filter(|flag| !["-q", "--quiet"].contains(&flag.as_str())));
        // Doctests would only take time.
        let targets = build_flags(flags, false);
        command.args(targets.iter().filter(|flag| *flag == "--tests" && !flags.contains(flag)));
        command.arg("--").args(words);
        foreground::run(command, Shown::Errors)
    };
    let mut ran = test(&["--list", &format!("::{task}")])?;
    if ran.status.success() {
        let listed = String::from_utf8_lossy(&ran.stdout);
        let tests = choose(&listed, &names, task, noun)?;
        ran = test(&[&["--exact", "--format=pretty", "--test-threads=1"], &tests[..]].concat())?;
    }
    let text = String::from_utf8_lossy(&ran.stdout);
    let text = if ran.status.success() { without_harness(&text) } else { text.into_owned() };
    output::print(text.as_bytes())?;
    if task == EXPORT {
        check_written_once(&text)?;
    }
    Ok(ExitCode::from(exit_code(ran.status)))
}

/// The task's tests in libtest's list, for the functions and modules that are named, or else for all.
/// A part of a name chooses nothing, or `update pay` would rewrite the plan of `prepay` too.
fn choose<'l>(
    list: &'l str,
    names: &[String],
    task: &str,
    noun: &str,
) -> Result<Vec<&'l str>, String> {
    let mut tests: Vec<&str> =
        list.lines().filter_map(|line| line.strip_suffix(": test")).collect();
    tests.retain(|test| test.rsplit("::").next() == Some(task));
    let is_called = |test: &str, name: &str| format!("::{test}").contains(&format!("::{name}::"));
    if let Some(name) = names.iter().find(|name| !tests.iter().any(|test| is_called(test, name))) {
        let hint = did_you_mean(name, tests.iter().filter_map(|test| test.rsplit("::").nth(1)));
        return Err(format!("no {noun} is called `{name}`{hint}"));
    }
    tests.retain(|test| names.is_empty() || names.iter().any(|name| is_called(test, name)));
    if tests.is_empty() { Err(format!("there is no {noun}")) } else { Ok(tests) }
}

/// A file is named for its crate and function, which two binaries can have in common.
fn check_written_once(text: &str) -> Result<(), Message> {
    let mut written = BTreeSet::new();
    let mut paths = text.lines().filter_map(|line| line.strip_prefix("wrote "));
    let Some(path) = paths.find(|&path| !written.insert(path)) else { return Ok(()) };
    Err(Message::new(format!("two functions wrote `{path}`, which holds only the last"))
        .help("export each to a folder of its own, with `-p`, `--lib` or `--bin`"))
}

/// What the tests wrote, which on one thread is between each one's name and its verdict.
fn without_harness(text: &str) -> String {
    let pattern = Regex::new(r"(?ms)^test \S+ \.\.\. \n(.*?)^ok$").expect("it is valid");
    Vec::from_iter(pattern.captures_iter(text).map(|found| found[1].to_owned())).join("\n")
}
