//! A scratch crate whose tests are built and timed.

use std::path::Path;
use std::process::Command;
use std::time::{Duration, Instant};
use std::{env, fs};

use anyhow::{Context, Result};
use tempfile::TempDir;

use super::units::{self, Unit};
use crate::process;

const LOG_FILE: &str = "units.log";

#[derive(Clone, Copy, PartialEq)]
pub enum Profile {
    Dev,
    Release,
}

pub struct Subject {
    /// It is outside the workspace, so that no cargo configuration there applies to it.
    root: TempDir,
    profile: Profile,
    /// The source of each model's tests.
    tests: Vec<String>,
}

/// What a clean build took.
pub struct CleanBuild {
    pub cpu_seconds: f64,
    pub wall_seconds: f64,
    pub units: Vec<Unit>,
}

impl Subject {
    pub fn new(dependency: &str, profile: Profile, tests: Vec<String>) -> Result<Self> {
        let subject = Self { root: TempDir::new()?, profile, tests };
        let manifest =
            "[workspace]\n[package]\nname = \"subject\"\nedition = \"2024\"\n[dev-dependencies]";
        fs::write(subject.root().join("Cargo.toml"), format!("{manifest}\n{dependency}\n"))?;
        fs::create_dir(subject.root().join("src"))?;
        subject.write_source("")?;
        cpu_seconds(&mut subject.cargo(&["fetch"]))?;
        Ok(subject)
    }

    /// Builds the first model's tests, and all that they need.
    pub fn clean_build(&self) -> Result<CleanBuild> {
        cpu_seconds(&mut self.cargo(&["clean"]))?;
        self.write_source(&self.tests[0])?;
        fs::write(self.root().join(LOG_FILE), "")?;
        let started = Instant::now();
        let cpu_seconds = self.build()?;
        let wall_seconds = started.elapsed().as_secs_f64();
        Ok(CleanBuild {
            cpu_seconds,
            wall_seconds,
            units: units::read(&self.root().join(LOG_FILE))?,
        })
    }

    /// The CPU seconds to build every model's tests, with an edit of this number in one body.
    pub fn rebuild(&self, edit: usize) -> Result<f64> {
        self.write_source(&self.tests.concat().replacen("< 1000", &format!("< 1{edit:03}"), 1))?;
        self.build()
    }

    fn build(&self) -> Result<f64> {
        let mut cargo = self.cargo(&["test", "--lib", "--no-run"]);
        if self.profile == Profile::Release {
            cargo.arg("--release");
        }
        cargo.env("RUSTC_WRAPPER", env::current_exe()?).env(units::LOG, self.root().join(LOG_FILE));
        cpu_seconds(&mut cargo)
    }

    fn write_source(&self, tests: &str) -> Result<()> {
        let source = format!("#![cfg(test)]\n#![allow(non_snake_case)]\n{tests}");
        Ok(fs::write(self.root().join("src/lib.rs"), source)?)
    }

    fn cargo(&self, arguments: &[&str]) -> Command {
        let mut cargo = Command::new(env!("CARGO"));
        cargo.args(arguments).arg("--quiet").current_dir(self.root());
        cargo.env("CARGO_TARGET_DIR", self.root().join("target"));
        cargo
    }

    fn root(&self) -> &Path {
        self.root.path()
    }
}

fn cpu_seconds(command: &mut Command) -> Result<f64> {
    let usage = process::measure(command, Duration::MAX)?.context("a build has no timeout")?;
    Ok(usage.cpu.as_secs_f64())
}
