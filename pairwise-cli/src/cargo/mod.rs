//! `cargo pairwise`.

mod descendants;
mod features;
mod foreground;
mod journal;
mod targets;
mod tasks;
mod test;
mod words;

use std::path::Path;
use std::process::{Command, ExitCode};

use clap::{CommandFactory, Parser, Subcommand};

/// Cargo passes a subcommand its own name.
#[derive(Parser)]
#[command(bin_name = "cargo")]
enum Cli {
    /// Name the cause of a failure, and build a crate under a few sets of its features
    #[command(subcommand, version, display_name = "cargo-pairwise")]
    Pairwise(Job),
}

#[derive(Subcommand)]
enum Job {
    /// Run the tests, and name the values that make a `#[pairwise]` function fail
    #[command(override_usage = "cargo pairwise test [OPTIONS] [ARGUMENTS]...")]
    Test(test::Arguments),
    /// Run a cargo command under a few sets of features: `cargo pairwise features -- check`
    Features(Box<features::Arguments>),
    /// Print each function's rows
    #[command(override_usage = "cargo pairwise show [ARGUMENTS]...")]
    Show(tasks::Arguments),
    /// Write each function's model and rows to files
    #[command(override_usage = "cargo pairwise export --output <FOLDER> [ARGUMENTS]...")]
    Export(tasks::Export),
    /// Write or update each function's plan
    #[command(override_usage = "cargo pairwise update [ARGUMENTS]...")]
    Update(tasks::Arguments),
}

/// The `cargo pairwise` command.
pub fn main() -> ExitCode {
    let words = std::env::args_os().map(|word| word.to_string_lossy().into_owned());
    let mut words: Vec<String> = words.collect();
    // It may be run as `cargo-pairwise test` too.
    if words.get(1).is_none_or(|word| word != "pairwise") {
        words.insert(words.len().min(1), "pairwise".to_owned());
    }
    if let [_, _, job, rest @ ..] = &words[..]
        && job == "features"
        && let Err(message) = features::check_flags(rest)
    {
        return crate::conclude(Err(message.into()));
    }
    let Cli::Pairwise(job) = Cli::parse_from(own_flags_first(words));
    let outcome = match job {
        Job::Test(arguments) => test::run(&arguments),
        Job::Features(arguments) => features::run(&arguments),
        Job::Show(arguments) => tasks::show(&arguments),
        Job::Export(arguments) => tasks::export(&arguments),
        Job::Update(arguments) => tasks::update(&arguments),
    };
    crate::conclude(outcome)
}

/// Puts cargo's arguments behind a `--`, as clap cannot pass on unknown flags among known ones.
fn own_flags_first(all: Vec<String>) -> Vec<String> {
    let Some((start, words)) = all.split_at_checked(3) else { return all };
    let cli = Cli::command();
    let job = cli.find_subcommand(&start[1]).and_then(|command| command.find_subcommand(&start[2]));
    let Some(job) = job.filter(|job| job.get_name() != "features") else { return all };
    let mut flags = vec![("--help".to_owned(), false), ("-h".to_owned(), false)];
    for argument in job.get_arguments() {
        let names = [
            argument.get_long().map(|long| format!("--{long}")),
            argument.get_short().map(|short| format!("-{short}")),
        ];
        flags.extend(
            names.into_iter().flatten().map(|name| (name, argument.get_action().takes_values())),
        );
    }
    let flags: Vec<(&str, bool)> =
        flags.iter().map(|(name, has_value)| (&**name, *has_value)).collect();
    let words = words::unbundled(words);
    let (before, after) = words::split_at_dashes(&words);
    let (ours, others) = words::partition(before, &flags);
    [start, &ours, &["--".to_owned()], &others, after].concat()
}

/// The cargo that started this process, and so the same toolchain.
fn cargo() -> Command {
    Command::new(std::env::var_os("CARGO").unwrap_or("cargo".into()))
}

fn relative(path: &Path) -> &Path {
    path.strip_prefix(std::env::current_dir().unwrap_or_default()).unwrap_or(path)
}
