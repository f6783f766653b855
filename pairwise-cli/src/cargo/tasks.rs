//! `cargo pairwise show`, `export` and `update`. Each sets a variable that gives every function one
//! more test, and runs only those tests.

use std::ffi::OsStr;
use std::path::PathBuf;
use std::process::ExitCode;

use clap::Args;
use pairwise_core::internal::did_you_mean;
use pairwise_core::internal::exchange::{EXPORT, SHOW, Task, UPDATE};

use super::cargo;
use super::foreground::{self, Shown};
use super::journal::Journal;
use super::targets::{LISTING_FLAGS, Targets};
use super::words::{Filters, build_flags, partition, split_at_dashes};
use crate::children::exit_code;
use crate::message::{self, Failure};
use crate::output;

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
    run(arguments, SHOW, "1".as_ref(), "`#[pairwise]` function")
}

pub fn export(export: &Export) -> Result<ExitCode, Failure> {
    // A test runs in its package's folder.
    let folder = std::path::absolute(&export.output)
        .map_err(|error| format!("cannot write in `{}`: {error}", export.output.display()))?;
    run(&export.arguments, EXPORT, folder.as_ref(), "`#[pairwise]` function")
}

pub fn update(arguments: &Arguments) -> Result<ExitCode, Failure> {
    run(arguments, UPDATE, "1".as_ref(), "function with a plan")
}

/// `value` is that of the task's variable, and `noun` is what to call a function that has its test.
fn run(arguments: &Arguments, task: Task, value: &OsStr, noun: &str) -> Result<ExitCode, Failure> {
    let Filters { names, rest, .. } = Filters::of(&arguments.words);
    let output_flags = [("-q", false), ("--quiet", false), ("--message-format", true)];
    let mut flags = partition(split_at_dashes(&rest).0, &output_flags).1;
    // Doctests would only take time.
    let targets = build_flags(&flags, false).into_iter();
    flags.extend(Vec::from_iter(targets.filter(|flag| flag == "--tests" && !flags.contains(flag))));
    let journal = Journal::new()?;
    let cargo_test = |flags: &[String], more: &[&str]| {
        let mut command = journal.attach(cargo());
        command.args(["test", "--quiet", "--no-fail-fast"]).args(flags).args(more);
        command.env(task.variable, value);
        command
    };

    let built = foreground::run(cargo_test(&flags, &LISTING_FLAGS), Shown::Errors)?;
    if !built.status.success() {
        return Ok(ExitCode::from(exit_code(built.status)));
    }
    let runs = Targets::read(&built.stdout)?.with_libtest(&flags);
    let test = |words: &[&str]| {
        foreground::run_all(runs.iter().map(|flags| cargo_test(flags, words)), Shown::Nothing)
    };
    let mut ran = test(&["--", "--list", &format!("::{}", task.test)])?;
    if ran.status.success() {
        let listed = String::from_utf8_lossy(&ran.stdout);
        let tests = choose(&listed, &names, task.test, noun)?;
        ran = test(
            &[&["--", "--exact", "--format=pretty", "--test-threads=1"], &tests[..]].concat(),
        )?;
    }
    let notes = Vec::from_iter(journal.read()?.into_iter().map(|entry| entry.note));
    // A test on a device of its own cannot reach the journal, but prints the same.
    if ran.status.success() && !notes.is_empty() {
        output::print(notes.join("\n").as_bytes())?;
    } else {
        output::print(&ran.stdout)?;
        message::say(String::from_utf8_lossy(&ran.stderr).trim_end());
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
