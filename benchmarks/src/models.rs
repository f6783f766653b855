//! Suite sizes and generation times, each from a whole run of the command.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Duration;

use anyhow::{Context, Result, ensure};

use crate::process::{self, Usage};
use crate::{model_files, print_heading, print_row, scratch, workspace};

/// A run shorter than this is made five times, and the median counts.
const SHORT_RUN: Duration = Duration::from_millis(500);

#[derive(clap::Args)]
pub struct Arguments {
    /// A folder of .pict, .acts and .cnf models, or one model
    models: PathBuf,
    #[arg(long, default_value = "2")]
    strength: String,
    #[arg(long, default_value = "normal")]
    effort: String,
    /// Search each model for this many seconds. Nothing is then run at opt-level 0
    #[arg(long)]
    time_limit: Option<String>,
    /// Do not run at opt-level 0
    #[arg(long)]
    optimised_only: bool,
    /// A PICT binary to run on the same models
    #[arg(long)]
    pict: Option<PathBuf>,
    /// Stop PICT after this many seconds
    #[arg(long, default_value = "60")]
    pict_timeout: u64,
    /// A TSV file of the smallest known sizes, with the columns `model`, `best_rows` and perhaps `strength`
    #[arg(long)]
    reference: Option<PathBuf>,
}

struct Run {
    rows: usize,
    usage: Usage,
    output: String,
    is_minimal: bool,
}

struct Outcome {
    name: String,
    best: Option<usize>,
    optimised: Run,
    unoptimised: Option<Run>,
    pict: Option<Run>,
}

pub fn run(arguments: &Arguments) -> Result<()> {
    let optimised = build("release", "release")?;
    let is_both = !arguments.optimised_only && arguments.time_limit.is_none();
    let unoptimised = is_both.then(|| build("dev", "debug")).transpose()?;
    let reference =
        arguments.reference.as_ref().map(fs::read_to_string).transpose()?.unwrap_or_default();
    print_heading(&[
        "Model",
        "Rows",
        "Best known",
        "ms",
        "MiB",
        "ms at opt-level 0",
        "MiB at opt-level 0",
        "PICT rows",
        "PICT ms",
        "PICT MiB",
    ]);
    let mut outcomes = Vec::new();
    for model in model_files(&arguments.models)? {
        let outcome = Outcome {
            name: model.file_stem().unwrap_or_default().display().to_string(),
            best: best_known(&reference, &model, &arguments.strength),
            optimised: generate(&optimised, &model, arguments)?,
            unoptimised: unoptimised
                .as_ref()
                .map(|binary| generate(binary, &model, arguments))
                .transpose()?,
            pict: run_pict(&model, arguments)?,
        };
        let is_same =
            outcome.unoptimised.as_ref().is_none_or(|run| run.output == outcome.optimised.output);
        ensure!(is_same, "the rows of {} depend on optimisation", outcome.name);
        print_outcome(&outcome);
        outcomes.push(outcome);
    }
    print_summary(&outcomes);
    Ok(())
}

fn build(profile: &str, folder: &str) -> Result<PathBuf> {
    let mut cargo = Command::new(env!("CARGO"));
    cargo.args([
        "build",
        "--quiet",
        "--package",
        "pairwise-cli",
        "--profile",
        profile,
        "--target-dir",
    ]);
    process::measure(cargo.arg(scratch()).current_dir(workspace()), Duration::MAX)?;
    Ok(scratch().join(folder).join("pairwise"))
}

/// Generates a suite, and verifies it in another run.
fn generate(binary: &Path, model: &Path, arguments: &Arguments) -> Result<Run> {
    let mut command = Command::new(binary);
    command.arg("generate").arg(model).args([
        "--strength",
        &arguments.strength,
        "--effort",
        &arguments.effort,
    ]);
    command.args(arguments.time_limit.iter().flat_map(|seconds| ["--time-limit", seconds]));
    let run = time(&mut command, Duration::MAX)?.context("the run has no timeout")?;
    // The command reads no file past its limit, though it verified these rows when it made them.
    if run.output.len() as u64 > pairwise_core::limits::FILE_BYTES {
        return Ok(run);
    }
    let mut check = Command::new(binary);
    check
        .arg("check")
        .arg(model)
        .arg(scratch().join("rows.tsv"))
        .args(["--strength", &arguments.strength]);
    process::measure(check.stdout(Stdio::null()).stderr(Stdio::null()), Duration::MAX)?;
    Ok(run)
}

fn run_pict(model: &Path, arguments: &Arguments) -> Result<Option<Run>> {
    let Some(pict) =
        arguments.pict.as_ref().filter(|_| model.extension().is_some_and(|end| end == "pict"))
    else {
        return Ok(None);
    };
    let order = format!("/o:{}", arguments.strength.replace("all", "max"));
    time(Command::new(pict).arg(model).arg(order), Duration::from_secs(arguments.pict_timeout))
}

fn time(command: &mut Command, timeout: Duration) -> Result<Option<Run>> {
    let (rows, summary) = (scratch().join("rows.tsv"), scratch().join("summary.txt"));
    let mut runs: Vec<Usage> = Vec::new();
    while runs.first().is_none_or(|first| first.cpu < SHORT_RUN && runs.len() < 5) {
        command.stdout(File::create(&rows)?).stderr(File::create(&summary)?);
        let Some(usage) = process::measure(command, timeout)? else { return Ok(None) };
        runs.push(usage);
    }
    let output = fs::read_to_string(rows)?;
    let is_minimal = fs::read_to_string(summary)?.contains("minimal)");
    Ok(Some(Run {
        rows: output.lines().skip(1).count(),
        usage: process::median(runs),
        output,
        is_minimal,
    }))
}

fn best_known(reference: &str, model: &Path, strength: &str) -> Option<usize> {
    let mut lines = reference.lines().map(|line| line.split('\t').collect::<Vec<_>>());
    let heading = lines.next()?;
    let column = |name| heading.iter().position(|&title| title == name);
    let (name, strength_column, best) =
        (column("model")?, column("strength"), column("best_rows")?);
    let is_wanted = |cells: &Vec<&str>| {
        cells.get(name).is_some_and(|name| model.ends_with(name))
            && strength_column.map_or(Some(&"2"), |column| cells.get(column)) == Some(&strength)
    };
    lines.find(is_wanted)?.get(best)?.parse().ok()
}

fn milliseconds(run: &Run) -> f64 {
    run.usage.cpu.as_secs_f64() * 1e3
}

fn print_outcome(outcome: &Outcome) {
    let usage = |run: Option<&Run>| match run {
        Some(run) => {
            [format!("{:.1}", milliseconds(run)), (run.usage.peak_bytes >> 20).to_string()]
        }
        None => ["-".to_owned(), "-".to_owned()],
    };
    let count = |rows: Option<usize>| rows.map_or("-".to_owned(), |rows| rows.to_string());
    let proof = if outcome.optimised.is_minimal { " (minimal)" } else { "" };
    let mut cells = vec![
        outcome.name.clone(),
        format!("{}{proof}", outcome.optimised.rows),
        count(outcome.best),
    ];
    cells.extend(usage(Some(&outcome.optimised)));
    cells.extend(usage(outcome.unoptimised.as_ref()));
    cells.push(count(outcome.pict.as_ref().map(|run| run.rows)));
    cells.extend(usage(outcome.pict.as_ref()));
    print_row(&cells);
}

fn print_summary(outcomes: &[Outcome]) {
    let minimal = outcomes.iter().filter(|outcome| outcome.optimised.is_minimal).count();
    println!("\n- Proved minimal: {minimal} of {}", outcomes.len());
    let print = |label: &str, figure: &dyn Fn(&Outcome) -> Option<f64>| {
        let figures: Vec<f64> = outcomes.iter().filter_map(figure).collect();
        let mean =
            (figures.iter().map(|figure| figure.ln()).sum::<f64>() / figures.len() as f64).exp();
        let extreme = |pick| figures.iter().copied().reduce(pick);
        if let (Some(least), Some(most)) =
            (extreme(f64::min as fn(f64, f64) -> f64), extreme(f64::max))
        {
            println!(
                "- {label}: geometric mean {mean:.4}, from {least:.3} to {most:.3}, over {} models",
                figures.len()
            );
        }
    };
    print("Rows over best known", &|o| Some(o.optimised.rows as f64 / o.best? as f64));
    print("PICT's rows over best known", &|o| Some(o.pict.as_ref()?.rows as f64 / o.best? as f64));
    print("Rows over PICT's", &|o| Some(o.optimised.rows as f64 / o.pict.as_ref()?.rows as f64));
    print("Milliseconds", &|o| Some(milliseconds(&o.optimised)));
    print("Milliseconds at opt-level 0", &|o| o.unoptimised.as_ref().map(milliseconds));
    for least in [0.0, 10.0, 100.0] {
        print(&format!("PICT's time over ours, where it takes {least} ms or more"), &|o| {
            Some(
                o.pict.as_ref().map(milliseconds).filter(|&pict| pict >= least)?
                    / milliseconds(&o.optimised),
            )
        });
    }
}
