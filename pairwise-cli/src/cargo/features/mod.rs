//! `cargo pairwise features`.

mod advice;
mod builds;
mod causes;
mod commands;
mod config;
mod graph;
mod hack;
mod invocation;
mod mirror;
mod nested;
mod platform;
mod predicate;
mod rules;
mod scan;
mod sets;
mod transcript;
mod workspace;

use std::process::{Command, ExitCode};

use clap::{Args, ValueEnum};

use crate::message::{self, Failure, Message};
use crate::signals::interruption;
use crate::wording::count;
use crate::{budget, coverage, output};
use builds::{Builds, Tally};
use commands::{Cargo, Commands};
pub use hack::check as check_flags;
use invocation::Invocation;
use platform::Platforms;
use sets::Sets;
use workspace::Workspace;

const STRENGTH_HELP: &str =
    "How many features and conditions each combination spans: 1 to 6, or `all` [default: 2]";
const ROWS_HELP: &str = "Take only N sets of each package, which `--round` chooses";

#[derive(Args)]
#[command(mut_arg("strength", |flag| flag.help(STRENGTH_HELP)))]
#[command(mut_arg("rows", |flag| flag.help(ROWS_HELP).requires("round")))]
pub struct Arguments {
    #[command(flatten)]
    packages: workspace::Arguments,
    /// Build without dev-dependencies
    #[arg(long)]
    no_dev_deps: bool,
    /// Go on after a set fails, as it does without this flag
    #[arg(long = "keep-going")]
    _keep_going: bool,
    #[command(flatten)]
    coverage: coverage::Arguments,
    #[command(flatten)]
    budget: budget::Arguments,
    /// Take only the Mth of N equal shares of the sets
    #[arg(long, value_name = "M/N", value_parser = partition)]
    partition: Option<Partition>,
    /// The most builds to spend on finding causes, for each package
    #[arg(long, value_name = "N", default_value_t = 50)]
    max_extra_runs: usize,
    /// Print the sets, and build nothing
    #[arg(long)]
    list: bool,
    /// The form of the list [default: plain]
    #[arg(long, requires = "list")]
    format: Option<Format>,
    /// A subcommand of cargo and its arguments, such as `check` or `clippy -- -D warnings`
    #[arg(last = true, required_unless_present = "list", value_name = "COMMAND")]
    command: Vec<String>,
    #[command(flatten)]
    features: hack::Arguments,
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    /// Cargo's flags for each set, a line each
    Plain,
    /// An array of objects with `package` and `features`, for a CI matrix
    Json,
}

/// One of some equal shares, counted from 1.
#[derive(Clone, Copy)]
struct Partition {
    share: usize,
    shares: usize,
}

fn partition(text: &str) -> Result<Partition, &'static str> {
    let numbers = text.split_once('/').and_then(|(m, n)| m.parse().ok().zip(n.parse().ok()));
    let partition = numbers.map(|(share, shares)| Partition { share, shares });
    partition
        .filter(|it| (1..=it.shares).contains(&it.share))
        .ok_or("write `M/N`, with M from 1 to N")
}

pub fn run(arguments: &Arguments) -> Result<ExitCode, Failure> {
    let invocation = Invocation::new(&arguments.command)?;
    if arguments.no_dev_deps && invocation.needs_dev_dependencies() {
        let text = "`--no-dev-deps` cannot build tests, examples or benchmarks";
        return Err(Message::new(text)
            .help("leave it out: each set is checked without them too")
            .into());
    }
    let workspace = Workspace::read(&arguments.packages)?;
    arguments.features.check_names(&workspace.metadata.workspace_packages())?;
    let mut chosen = workspace.packages(&arguments.packages)?;
    if chosen.is_empty() {
        return Err(Message::new("no package is left to build").into());
    }
    chosen.retain(|package| invocation.applies_to(package));
    if chosen.is_empty() {
        return Err(Message::new("no package has the target that the command asks for").into());
    }
    let platforms = Platforms::of(&invocation.flags)?;
    let cargo = Cargo::new(&invocation, &workspace, arguments.no_dev_deps);
    let options = arguments.budget.limit(arguments.coverage.options());
    let Partition { share, shares } =
        arguments.partition.unwrap_or(Partition { share: 1, shares: 1 });
    let (mut packages, mut turns) = (Vec::new(), (1..=shares).cycle());
    for package in chosen {
        let commands =
            Commands { cargo: &cargo, package, extras: arguments.features.extras(package)? };
        let mut sets = Sets::of(&commands, &platforms, &arguments.features, &options)?;
        let all = count(sets.sets.len(), "set");
        sets.sets.retain(|_| turns.next() == Some(share));
        let taken = if shares > 1 { format!("{} of ", sets.sets.len()) } else { String::new() };
        let features = count(sets.graph.names.len(), "feature");
        let conditions = count(sets.conditions.len(), "condition");
        message::say(&format!("{}: {taken}{all} for {features} and {conditions}", package.name));
        if let Some(round) = sets.round.filter(|round| round.is_partial()) {
            message::say(&format!("{}: {}", package.name, round.describe("build every set")));
        }
        packages.push((commands, sets));
    }
    if arguments.list {
        output::print(list(&packages, arguments.format.unwrap_or(Format::Plain)).as_bytes())?;
        return Ok(ExitCode::SUCCESS);
    }

    packages.retain(|(_, sets)| !sets.sets.is_empty());
    let (mut tally, mut reports) = (Tally::new(), String::new());
    for (commands, sets) in &packages {
        let mut builds = Builds::new(sets, commands, &platforms, &mut tally);
        reports += &(builds.run(arguments.max_extra_runs)? + "\n");
        if let Some(interruption) = interruption() {
            (reports, tally.code) = (reports + "  interrupted\n", interruption);
            break;
        }
    }
    output::print(reports.as_bytes())?;
    if tally.code == 0 && !packages.is_empty() {
        let filters = invocation.test_filters();
        if !tally.has_built {
            return Err(Message::new("cargo built none of the sets").into());
        } else if tally.tests == Some(0) && !filters.is_empty() {
            return Err(format!("no test matches `{}` in any set", filters.join("` or `")).into());
        }
    }
    Ok(ExitCode::from(tally.code))
}

/// What a quick question to cargo or rustc prints, or else its error.
fn output_of(command: &mut Command) -> Result<String, String> {
    let program = command.get_program().display().to_string();
    let output = command.output().map_err(|error| format!("cannot run `{program}`: {error}"))?;
    if output.status.success() {
        Ok(String::from_utf8_lossy(&output.stdout).into_owned())
    } else {
        Err(String::from_utf8_lossy(&output.stderr).trim().trim_prefix("error: ").to_owned())
    }
}

fn list(packages: &[(Commands<'_>, Sets)], format: Format) -> String {
    let sets = packages.iter().flat_map(|(commands, sets)| {
        let name = commands.package.name.as_str();
        sets.sets.iter().map(move |set| (name, commands.with_extras(&sets.graph.request(set))))
    });
    match format {
        Format::Plain => sets
            .map(|(name, features)| {
                format!("-p {name} {}\n", commands::feature_flags(&features).join(" "))
            })
            .collect(),
        // On one line, as a step's output in GitHub Actions must be.
        Format::Json => {
            let objects = sets.map(|(name, features)| serde_json::json!({ "package": name, "features": features.join(",") }));
            format!("{}\n", serde_json::Value::from_iter(objects))
        }
    }
}
