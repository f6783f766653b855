//! `cargo pairwise`, with real cargo on scratch crates.

mod budget;
mod conditional;
mod features;
mod flags;
mod hack_flags;
mod light;
mod one_test;
mod planted_gates;
mod real_sets;
#[cfg(target_os = "linux")]
mod signals;
mod test;

use std::fs;
use std::process::{Command, Output};

use tempfile::TempDir;

struct Scratch(TempDir);

struct Run {
    code: i32,
    stdout: String,
    stderr: String,
}

impl Scratch {
    fn with(files: &[(&str, &str)]) -> Self {
        let scratch = Self(TempDir::new().unwrap());
        files.iter().for_each(|(name, text)| scratch.write(name, text));
        scratch
    }

    fn write(&self, name: &str, text: &str) {
        let path = self.0.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.0.path().join(name)).unwrap()
    }

    fn command(&self, program: &str, line: &str) -> Command {
        let mut command = Command::new(program);
        command.args(shell_words::split(line).unwrap()).current_dir(self.0.path());
        command.envs([
            ("NO_COLOR", "1"),
            ("CARGO_TERM_COLOR", "never"),
            ("CARGO_NET_OFFLINE", "true"),
        ]);
        command.env("CARGO_TARGET_DIR", self.0.path().join("target"));
        command
    }

    fn pairwise(&self, line: &str) -> Command {
        self.command(env!("CARGO_BIN_EXE_cargo-pairwise"), &format!("pairwise {line}"))
    }

    fn run(&self, line: &str) -> Run {
        Run::of(&mut self.pairwise(line))
    }
}

impl From<Output> for Run {
    fn from(output: Output) -> Self {
        let text = |bytes| String::from_utf8(bytes).unwrap();
        let code = output.status.code().unwrap();
        Self { code, stdout: text(output.stdout), stderr: text(output.stderr) }
    }
}

impl Run {
    fn of(command: &mut Command) -> Self {
        command.output().unwrap().into()
    }

    #[track_caller]
    fn assert(&self, code: i32, parts: &[&str]) {
        let all = format!("{}{}", self.stderr, self.stdout);
        assert_eq!(self.code, code, "{all}");
        parts.iter().for_each(|part| assert!(all.contains(part), "no `{part}` in:\n{all}"));
    }
}

/// The start of a manifest.
fn package(name: &str, edition: u32) -> String {
    format!("[package]\nname = \"{name}\"\nversion = \"0.1.0\"\nedition = \"{edition}\"\n")
}

/// What `features --list` gives, as each set's package and features.
fn list(scratch: &Scratch, flags: &str) -> Vec<(String, String)> {
    let run = scratch.run(&format!("features --list --format json {flags}"));
    run.assert(0, &[]);
    let sets: Vec<serde_json::Value> = serde_json::from_str(&run.stdout).unwrap();
    let text = |set: &serde_json::Value, key| set[key].as_str().unwrap().to_owned();
    sets.iter().map(|set| (text(set, "package"), text(set, "features"))).collect()
}
