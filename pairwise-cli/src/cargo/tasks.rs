//! `cargo pairwise show`, `export` and `update`. Each sets a variable that gives every function one
//! more test, and runs only those tests.

use std::ffi::OsStr;
use std::path::PathBuf;
use std::process::{ExitCode, Stdio};

use clap::Args;

use super::words::{Filters, build_flags};
use super::{cannot_run_cargo, cargo};
use crate::locate::transcript::Transcript;
use crate::message::Failure;
use crate::output;
use crate::run::children::exit_code;

#[derive(Args)]
pub struct Arguments {
    /// Functions to take in place of all, and the flags of `cargo test` that choose what to build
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
    run(
        &export.arguments,
        ("PAIRWISE_EXPORT", folder.as_ref()),
        "_export",
        "`#[pairwise]` function",
    )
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
    let Filters { mut names, rest, .. } = Filters::of(&arguments.words);
    let mut command = cargo();
    command.args(["test", "--no-fail-fast"]).args(&rest).envs([variable]);
    // Doctests would only take time.
    let flags = build_flags(&rest, false);
    command.args(flags.iter().filter(|flag| *flag == "--tests" && !rest.contains(flag)));
    if names.is_empty() {
        names.push(String::new());
    }
    let filters: Vec<String> = names.iter().map(|name| format!("{name}::{task}")).collect();
    let ran = command
        .arg("--")
        .args(&filters)
        .stderr(Stdio::inherit())
        .output()
        .map_err(cannot_run_cargo)?;
    if !ran.status.success() {
        output::print(&ran.stdout)?;
        return Ok(ExitCode::from(exit_code(ran.status)));
    }
    let text = String::from_utf8_lossy(&ran.stdout);
    output::print(without_harness(&text).as_bytes())?;
    let mut transcript = Transcript::default();
    transcript.read(&text);
    for (name, filter) in names.iter().zip(&filters) {
        if !transcript.tests.keys().any(|(_, test)| test.ends_with(filter))
            && !transcript.hides_passes
        {
            let named =
                if name.is_empty() { String::new() } else { format!(" is called `{name}`") };
            let text = if named.is_empty() {
                format!("there is no {noun}")
            } else {
                format!("no {noun}{named}")
            };
            return Err(text.into());
        }
    }
    Ok(ExitCode::SUCCESS)
}

/// What the tests wrote, without libtest's own lines.
fn without_harness(text: &str) -> String {
    let is_own =
        |line: &&str| !(line.starts_with("running ") || line.starts_with("test ") || *line == "ok");
    let mut lines: Vec<&str> =
        text.lines().filter(is_own).skip_while(|line| line.is_empty()).collect();
    lines.dedup_by(|line, previous| line.is_empty() && previous.is_empty());
    lines.pop_if(|line| line.is_empty());
    lines.into_iter().flat_map(|line| [line, "\n"]).collect()
}
