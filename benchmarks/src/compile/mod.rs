//! The time of `cargo test --no-run`, with cargo's default settings, for the same tests written in
//! several ways.

mod source;
mod subject;
pub mod units;

use std::num::NonZero;
use std::path::PathBuf;

use anyhow::Result;
use pairwise_core::{Model, Options, Row, generate};
use source::Style;
use subject::{CleanBuild, Profile, Subject};

use crate::{model_files, model_in, print_heading, print_row, workspace};

const REBUILDS: usize = 21;
const OUR_PACKAGES: [&str; 3] = ["pairwise-core", "pairwise-macros", "pairwise"];

#[derive(clap::Args)]
pub struct Arguments {
    /// A folder of small models. The clean build has the first, and the rebuild has them all
    models: PathBuf,
    /// How many clean builds of each crate to take the median of
    #[arg(long, default_value = "3")]
    turns: NonZero<usize>,
}

/// One way to write the tests and to build them.
struct Contender {
    name: &'static str,
    style: Style,
    profile: Profile,
    subject: Subject,
}

pub fn run(arguments: &Arguments) -> Result<()> {
    let mut suites = Vec::new();
    for file in model_files(&arguments.models)? {
        let model = model_in(&file)?;
        let rows = generate(&model, &Options::default())?.rows;
        suites.push((model, rows));
    }
    let mut contenders = contenders(&suites)?;
    let turns = arguments.turns.get();
    let clean = medians(&contenders, turns, |subject, _| subject.clean_build(), |b| b.cpu_seconds)?;
    print_clean_builds(&contenders, &clean);
    print_units(&contenders, &clean);

    contenders.retain(|contender| contender.profile == Profile::Dev);
    for contender in &contenders {
        // This adds the other models' tests, so it is more than an edit.
        contender.subject.rebuild(REBUILDS)?;
    }
    let rebuilds = medians(&contenders, REBUILDS, Subject::rebuild, |&seconds| seconds)?;
    print_rebuilds(&contenders, &rebuilds, suites.iter().map(|(_, rows)| rows.len()).sum());
    Ok(())
}

fn contenders(suites: &[(Model, Vec<Row>)]) -> Result<Vec<Contender>> {
    let (default, lean) = (ours("", ""), ours("default-features = false", ""));
    let without_debug = ours("", "dev.package.pairwise-core.debug = false");
    let unoptimised = ours("", "release.package.pairwise-core.opt-level = 0");
    let rstest = r#"rstest = "0.29""#;
    let contenders = [
        ("by hand", Style::ByHand, Profile::Dev, ""),
        ("test-case", Style::TestCase, Profile::Dev, r#"test-case = "3.4""#),
        ("rstest", Style::Rstest, Profile::Dev, rstest),
        ("pairwise", Style::Pairwise, Profile::Dev, &default),
        ("pairwise without debug", Style::Pairwise, Profile::Dev, &without_debug),
        ("pairwise without `run-time`", Style::Pairwise, Profile::Dev, &lean),
        ("rstest, `--release`", Style::Rstest, Profile::Release, rstest),
        ("pairwise, `--release`", Style::Pairwise, Profile::Release, &default),
        ("pairwise at opt-level 0, `--release`", Style::Pairwise, Profile::Release, &unoptimised),
        ("pairwise without `run-time`, `--release`", Style::Pairwise, Profile::Release, &lean),
    ];
    let contender = |(name, style, profile, dependency)| {
        let tests = suites.iter().enumerate().map(|(number, (model, rows))| {
            source::tests(style, &format!("model_{number}"), model, rows)
        });
        let subject = Subject::new(dependency, profile, tests.collect::<Result<_>>()?)?;
        Ok(Contender { name, style, profile, subject })
    };
    contenders.into_iter().map(contender).collect()
}

/// The end of a manifest that depends on this checkout, with more keys for that and for `[profile]`.
fn ours(dependency: &str, profile: &str) -> String {
    // Cargo builds only path dependencies incrementally, which slows their first build.
    let as_published = OUR_PACKAGES.map(|name| format!("dev.package.{name}.incremental = false\n"));
    let (path, as_published) = (workspace(), as_published.concat());
    format!(
        "[dev-dependencies.pairwise]\npath = {path:?}\n{dependency}\n[profile]\n{as_published}{profile}"
    )
}

/// Each contender's median run. They take turns, as a shared machine's speed drifts by more than
/// they differ.
fn medians<Run>(
    contenders: &[Contender],
    turns: usize,
    run: impl Fn(&Subject, usize) -> Result<Run>,
    seconds: impl Fn(&Run) -> f64,
) -> Result<Vec<Run>> {
    let mut runs = Vec::from_fn(contenders.len(), |_| Vec::new());
    for turn in 0..turns {
        for (contender, runs) in contenders.iter().zip(&mut runs) {
            runs.push(run(&contender.subject, turn)?);
        }
    }
    let median = |mut runs: Vec<Run>| {
        runs.sort_by(|a, b| seconds(a).total_cmp(&seconds(b)));
        runs.swap_remove(turns / 2)
    };
    Ok(runs.into_iter().map(median).collect())
}

fn print_clean_builds(contenders: &[Contender], builds: &[CleanBuild]) {
    let jobs = std::thread::available_parallelism().map_or(1, NonZero::get);
    let wall = format!("Wall with {jobs} jobs, s");
    let chain = "Critical chain, s";
    print_heading(&["Clean build of", "CPU, s", "Over rstest", &wall, chain, "Over rstest"]);
    let chain = |build: &CleanBuild| units::total(&units::critical_chain(&build.units));
    for (contender, build) in contenders.iter().zip(builds) {
        let rstest = &builds[position(contenders, Style::Rstest, contender.profile)];
        let figures = [
            build.cpu_seconds,
            build.cpu_seconds / rstest.cpu_seconds,
            build.wall_seconds,
            chain(build),
            chain(build) / chain(rstest),
        ];
        print_figures(contender.name, &figures);
    }
    println!();
}

/// The CPU seconds of our packages, which may each be built twice, and of the critical chain.
fn print_units(contenders: &[Contender], builds: &[CleanBuild]) {
    print_heading(&[&["CPU seconds of"][..], &OUR_PACKAGES, &["The critical chain"]].concat());
    for (contender, build) in contenders.iter().zip(builds) {
        let mut cells = vec![contender.name.to_owned()];
        for package in OUR_PACKAGES {
            let calls = build.units.iter().filter(|unit| unit.name == package.replace('-', "_"));
            let seconds: Vec<_> = calls.map(|unit| format!("{:.1}", unit.seconds)).collect();
            cells.push(seconds.join(" + "));
        }
        let chain = units::critical_chain(&build.units);
        let links: Vec<_> =
            chain.iter().map(|unit| format!("{} {:.1}", unit.name, unit.seconds)).collect();
        cells.push(links.join(", "));
        print_row(&cells);
    }
    println!();
}

fn print_rebuilds(contenders: &[Contender], seconds: &[f64], tests: usize) {
    print_heading(&[&format!("Rebuild of {tests} tests"), "CPU, s", "Over by hand"]);
    let by_hand = seconds[position(contenders, Style::ByHand, Profile::Dev)];
    for (contender, &seconds) in contenders.iter().zip(seconds) {
        print_figures(contender.name, &[seconds, seconds / by_hand]);
    }
}

fn print_figures(name: &str, figures: &[f64]) {
    let mut cells = vec![name.to_owned()];
    cells.extend(figures.iter().map(|figure| format!("{figure:.2}")));
    print_row(&cells);
}

fn position(contenders: &[Contender], style: Style, profile: Profile) -> usize {
    let found =
        contenders.iter().position(|other| (other.style, other.profile) == (style, profile));
    found.expect("each yardstick is a contender")
}
