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
        by_path.clone() + &["pairwise", "pairwise-core", "pairwise-macros"].map(whole).concat();
    let contenders = [
        ("by hand", Style::ByHand, ""),
        ("rstest", Style::Rstest, r#"rstest = "0.29""#),
        ("test-case", Style::TestCase, r#"test-case = "3.4""#),
        ("pairwise", Style::Pairwise, &ours),
        ("pairwise by path", Style::Pairwise, &by_path),
    ];
    let mut times = Vec::new();
    for (name, style, dependency) in contenders {
        let numbered = suites.iter().enumerate();
        let tests = numbered
            .map(|(n, (model, rows))| source::tests(style, &format!("model_{n}"), model, rows));
        times.push(time(name, dependency, &tests.collect::<Result<Vec<_>>>()?)?);
    }
    let rebuild =
        format!("Rebuild of {} tests, s", suites.iter().map(|(_, rows)| rows.len()).sum::<usize>());
    print_heading(&[
        "Tests written with",
        "Clean build, s",
        "Over rstest",
        &rebuild,
        "Over by hand",
    ]);
    for ((name, ..), [clean, rebuild]) in contenders.iter().zip(&times) {
        let figures = [*clean, clean / times[1][0], *rebuild, rebuild / times[0][1]];
        let figures = figures.iter().map(|figure| format!("{figure:.2}"));
        print_row(&std::iter::once(name.to_string()).chain(figures).collect::<Vec<_>>());
    }
    Ok(())
}

/// The seconds for a clean build of the first function's tests, and for a rebuild of all of them
/// after an edit to one body.
fn time(name: &str, dependency: &str, tests: &[String]) -> Result<[f64; 2]> {
    let root = scratch().join("crates").join(name.replace(' ', "-"));
    fs::create_dir_all(root.join("src"))?;
    let manifest =
        "[workspace]\n[package]\nname = \"subject\"\nedition = \"2024\"\n[dev-dependencies]";
    fs::write(root.join("Cargo.toml"), format!("{manifest}\n{dependency}\n"))?;
    let build = |tests: &str| {
        fs::write(
            root.join("src/lib.rs"),
            format!("#![cfg(test)]\n#![allow(non_snake_case)]\n{tests}"),
        )?;
        cargo(&root, &["test", "--lib", "--no-run"])
    };
    let seconds =
        |runs: Result<Vec<Usage>>| runs.map(|runs| process::median(runs).cpu.as_secs_f64());
    // The first build also downloads.
    build(&tests[0])?;
    let clean =
        seconds((0..3).map(|_| cargo(&root, &["clean"]).and_then(|_| build(&tests[0]))).collect())?;
    let all = tests.concat();
    build(&all)?;
    let edited = |edit| all.replacen("< 1000", &format!("< 100{edit}"), 1);
    Ok([clean, seconds((1..=9).map(|edit| build(&edited(edit))).collect())?])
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
