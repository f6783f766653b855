//! `cargo pairwise features`.

mod builds;
mod causes;
mod commands;
mod graph;
mod lock_file;
mod nested;
mod predicate;
mod rules;
mod scan;
mod sets;

use std::path::PathBuf;
use std::process::ExitCode;

use cargo_metadata::{Metadata, MetadataCommand, Package};
use clap::{Args, ValueEnum};
use pairwise_core::internal::did_you_mean;
use regex_lite::Regex;

use super::words;
use crate::children::Children;
use crate::message::{self, Failure, Message};
use crate::signals::interruption;
use crate::wording::count;
use crate::{coverage, output};
use builds::Builds;
use commands::Commands;
use sets::Sets;

const STRENGTH_HELP: &str =
    "How many features and conditions each combination spans: 1 to 6, or `all` [default: 2]";

#[derive(Args)]
#[command(mut_arg("strength", |flag| flag.help(STRENGTH_HELP)))]
pub struct Arguments {
    /// A package to build; repeat it for more [default: as cargo chooses]
    #[arg(short, long, value_name = "NAME", conflicts_with = "workspace")]
    package: Vec<String>,
    /// Build every package of the workspace
    #[arg(long)]
    workspace: bool,
    /// Leave a package of the workspace out
    #[arg(long, value_name = "NAME", requires = "workspace")]
    exclude: Vec<String>,
    /// The path of Cargo.toml
    #[arg(short, long, value_name = "PATH")]
    manifest_path: Option<PathBuf>,
    #[command(flatten)]
    coverage: coverage::Arguments,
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
    let command = words::unbundled(&arguments.command);
    commands::check(&command)?;
    let metadata = arguments.metadata()?;
    let options = arguments.coverage.options();
    let Partition { share, shares } =
        arguments.partition.unwrap_or(Partition { share: 1, shares: 1 });
    let (mut packages, mut turns) = (Vec::new(), (1..=shares).cycle());
    for package in arguments.packages(&metadata)? {
        let mut sets = Sets::of(package, &options)?;
        let all = count(sets.sets.len(), "set");
        sets.sets.retain(|_| turns.next() == Some(share));
        let taken = if shares > 1 { format!("{} of ", sets.sets.len()) } else { String::new() };
        let features = count(sets.graph.names.len(), "feature");
        let conditions = count(sets.conditions.len(), "condition");
        message::say(&format!("{}: {taken}{all} for {features} and {conditions}", package.name));
        packages.push((package, sets));
    }
    if arguments.list {
        output::print(list(&packages, arguments.format.unwrap_or(Format::Plain)).as_bytes())?;
        return Ok(ExitCode::SUCCESS);
    }

    let (children, mut reports, mut code) = (Children::new(1, None), String::new(), 0);
    for (package, sets) in packages.iter().filter(|(_, sets)| !sets.sets.is_empty()) {
        let commands = Commands::new(&command, package, &metadata)?;
        let mut builds = Builds::new(&package.name, sets, commands, &children);
        reports += &(builds.run(arguments.max_extra_runs)? + "\n");
        code = if code == 0 { builds.code } else { code };
        if let Some(interruption) = interruption() {
            (reports, code) = (reports + "  interrupted\n", interruption);
            break;
        }
    }
    output::print(reports.as_bytes())?;
    Ok(ExitCode::from(code))
}

impl Arguments {
    fn metadata(&self) -> Result<Metadata, Failure> {
        let mut command = MetadataCommand::new();
        self.manifest_path.iter().for_each(|path| _ = command.manifest_path(path));
        let metadata = command.no_deps().exec().map_err(|error| match error {
            cargo_metadata::Error::CargoMetadata { stderr } => {
                stderr.trim().trim_start_matches("error: ").to_owned()
            }
            error => error.to_string(),
        })?;
        if metadata.workspace_metadata.get("pairwise").is_some() {
            let help = "put each package's rules in its own `[package.metadata.pairwise]`";
            return Err(Message::new("`[workspace.metadata.pairwise]` does nothing")
                .help(help)
                .into());
        }
        Ok(metadata)
    }

    fn packages<'m>(&self, metadata: &'m Metadata) -> Result<Vec<&'m Package>, Failure> {
        let mut members = metadata.workspace_packages();
        let names = || members.iter().map(|package| package.name.as_str());
        for name in self.package.iter().chain(&self.exclude) {
            if !members.iter().any(|package| is_called(package, name)) {
                let hint = did_you_mean(name, names());
                return Err(format!("the workspace has no package `{name}`{hint}").into());
            }
        }
        let is_among =
            |package, specs: &[String]| specs.iter().any(|spec| is_called(package, spec));
        members.retain(|&package| match &self.package[..] {
            [] if self.workspace => !is_among(package, &self.exclude),
            [] => metadata.workspace_default_members.contains(&package.id),
            specs => is_among(package, specs),
        });
        if members.is_empty() {
            return Err(Message::new("no package is left to build").into());
        }
        members.sort_by_key(|package| &package.name);
        Ok(members)
    }
}

/// As for cargo, a name may have the wildcards `*` and `?`, or `@` and the start of a version.
fn is_called(package: &Package, spec: &str) -> bool {
    let pattern = regex_lite::escape(spec).replace(r"\*", "[^@]*").replace(r"\?", "[^@]");
    let rest = if spec.contains('@') { r"(\.|$)" } else { "@" };
    let whole = format!("{}@{}", package.name, package.version);
    Regex::new(&format!("^{pattern}{rest}")).is_ok_and(|pattern| pattern.is_match(&whole))
}

fn list(packages: &[(&Package, Sets)], format: Format) -> String {
    let sets = packages.iter().flat_map(|(package, sets)| {
        sets.sets.iter().map(|set| (package.name.as_str(), sets.graph.request(set)))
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
