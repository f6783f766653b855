//! The CPU time of `cargo test --no-run`, with cargo's default settings, for the same tests written
//! in several ways.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use anyhow::{Context, Result};
use pairwise_core::{Model, Options, Row, format, generate};

use crate::process::{self, Usage};
use crate::source::{self, Style};
use crate::{model_files, print_heading, print_row, scratch, workspace};

#[derive(clap::Args)]
pub struct Arguments {
    /// A folder of small models. The clean build has the first, and the rebuild has them all
    models: PathBuf,
}

pub fn run(arguments: &Arguments) -> Result<()> {
    let mut suites: Vec<(Model, Vec<Row>)> = Vec::new();
    for file in model_files(&arguments.models)? {
        let model =
            format::read_model(&fs::read_to_string(file)?, &format::ReadOptions::default())?;
        let rows = generate(&model, &Options::default())?.rows;
        suites.push((model, rows));
    }
    let by_path = format!("pairwise = {{ path = {:?} }}", workspace());
    // Cargo builds only path dependencies incrementally, which slows their first build.
    let whole = |package| format!("\n[profile.dev.package.{package}]\nincremental = false");
    let ours =
        by_path.clone() + &["pairwise", "pairwise-macros", "pairwise-core"].map(whole).concat();
    // This goes on in the last table, which is the core's.
    let lean = ours.clone() + "\ndebug = false";
    let contenders = [
        ("by hand", Style::ByHand, ""),
        ("rstest", Style::Rstest, r#"rstest = "0.29""#),
        ("test-case", Style::TestCase, r#"test-case = "3.4""#),
        ("pairwise", Style::Pairwise, &ours),
        ("pairwise without debug", Style::Pairwise, &lean),
        ("pairwise by path", Style::Pairwise, &by_path),
    ];
    let mut subjects = Vec::new();
    for (name, style, dependency) in contenders {
        let numbered = suites.iter().enumerate();
        let tests = numbered
            .map(|(n, (model, rows))| source::tests(style, &format!("model_{n}"), model, rows));
        subjects.push(Subject::new(name, dependency, tests.collect::<Result<_>>()?)?);
    }
    let clean = in_turns(&subjects, 5, &|subject, _| {
        cargo(&subject.root, &["clean"])?;
        subject.build(&subject.tests[0])
    })?;
    let edit = |subject: &Subject, turn| {
        subject.build(&subject.tests.concat().replacen("< 1000", &format!("< 10{turn:02}"), 1))
    };
    subjects.iter().try_for_each(|subject| edit(subject, 99).map(drop))?;
    let rebuilds = in_turns(&subjects, 21, &edit)?;
    let rebuild =
        format!("Rebuild of {} tests, s", suites.iter().map(|(_, rows)| rows.len()).sum::<usize>());
    print_heading(&[
        "Tests written with",
        "Clean build, s",
        "Over rstest",
        &rebuild,
        "Over by hand",
    ]);
    for (at, (name, ..)) in contenders.iter().enumerate() {
        let figures = [clean[at], clean[at] / clean[1], rebuilds[at], rebuilds[at] / rebuilds[0]];
        let figures = figures.iter().map(|figure| format!("{figure:.2}"));
        print_row(&std::iter::once(name.to_string()).chain(figures).collect::<Vec<_>>());
    }
    Ok(())
}

/// Each subject's median seconds. They take turns, as a shared machine's speed drifts by more than
/// they differ.
fn in_turns(
    subjects: &[Subject],
    turns: usize,
    build: &dyn Fn(&Subject, usize) -> Result<Usage>,
) -> Result<Vec<f64>> {
    let mut runs = Vec::from_iter(subjects.iter().map(|_| Vec::new()));
    for turn in 0..turns {
        for (subject, runs) in subjects.iter().zip(&mut runs) {
            runs.push(build(subject, turn)?);
        }
    }
    Ok(runs.into_iter().map(|runs| process::median(runs).cpu.as_secs_f64()).collect())
}

/// A scratch crate, and the source of each model's tests.
struct Subject {
    root: PathBuf,
    tests: Vec<String>,
}

impl Subject {
    fn new(name: &str, dependency: &str, tests: Vec<String>) -> Result<Self> {
        let root = scratch().join("crates").join(name.replace(' ', "-"));
        fs::create_dir_all(root.join("src"))?;
        let manifest =
            "[workspace]\n[package]\nname = \"subject\"\nedition = \"2024\"\n[dev-dependencies]";
        fs::write(root.join("Cargo.toml"), format!("{manifest}\n{dependency}\n"))?;
        let subject = Self { root, tests };
        // The first build also downloads.
        subject.build(&subject.tests[0])?;
        Ok(subject)
    }

    fn build(&self, tests: &str) -> Result<Usage> {
        let source = format!("#![cfg(test)]\n#![allow(non_snake_case)]\n{tests}");
        fs::write(self.root.join("src/lib.rs"), source)?;
        cargo(&self.root, &["test", "--lib", "--no-run"])
    }
}

fn cargo(root: &Path, arguments: &[&str]) -> Result<Usage> {
    let mut cargo = Command::new(env!("CARGO"));
    cargo
        .args(arguments)
        .arg("--quiet")
        .current_dir(root)
        .env("CARGO_TARGET_DIR", root.join("target"));
    process::measure(&mut cargo, Duration::MAX)?.context("the build has no timeout")
}
