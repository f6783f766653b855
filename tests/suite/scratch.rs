//! A crate of a user's own, which depends on this one and is built by the real cargo.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

pub struct Scratch(PathBuf);

/// What a command printed, on both streams.
pub struct Run {
    pub is_success: bool,
    pub text: String,
}

impl Scratch {
    pub fn new(name: &str, source: &str) -> Self {
        Self::with(name, "2024", "[dev-dependencies]\npairwise", source)
    }

    /// `dependency` is the manifest up to the `=` of the dependency on this crate.
    pub fn with(name: &str, edition: &str, dependency: &str, source: &str) -> Self {
        let scratch = Self(Path::new(env!("CARGO_TARGET_TMPDIR")).join("scratch").join(name));
        _ = fs::remove_dir_all(&scratch.0);
        let root = env!("CARGO_MANIFEST_DIR");
        let manifest = format!(
            "[workspace]\n[package]\nname = '{name}'\nedition = '{edition}'\n[lib]\ndoctest = false\n\
             [profile.dev]\ndebug = false\n{dependency} = {{ package = 'pairwise', path = '{root}' }}\n"
        );
        scratch.write("Cargo.toml", manifest);
        scratch.write("Cargo.lock", fs::read(Path::new(root).join("Cargo.lock")).unwrap());
        scratch.write("src/lib.rs", source);
        scratch
    }

    pub fn write(&self, path: &str, contents: impl AsRef<[u8]>) {
        let path = self.0.join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, contents).unwrap();
    }

    pub fn path(&self, path: &str) -> PathBuf {
        self.0.join(path)
    }

    pub fn read(&self, path: &str) -> String {
        fs::read_to_string(self.0.join(path)).unwrap()
    }

    /// Runs a line such as `PAIRWISE_SEED=1 cargo test`. All crates share one target directory.
    pub fn run(&self, line: &str) -> Run {
        let (variables, arguments) = line.split_once("cargo ").unwrap();
        let mut cargo = Command::new(env!("CARGO"));
        for (name, _) in
            std::env::vars().filter(|(name, _)| name.starts_with("PAIRWISE_") || name == "NEXTEST")
        {
            _ = cargo.env_remove(name);
        }
        let output = cargo
            .args(arguments.split(' '))
            .envs(variables.split_whitespace().map(|pair| pair.split_once('=').unwrap()))
            .envs([
                ("CARGO_NET_OFFLINE", "true"),
                ("CARGO_TERM_COLOR", "never"),
                ("RUST_BACKTRACE", "0"),
            ])
            .env("CARGO_TARGET_DIR", self.0.with_file_name("target"))
            .current_dir(&self.0)
            .output()
            .unwrap();
        let text = String::from_utf8([output.stderr, output.stdout].concat()).unwrap();
        Run { is_success: output.status.success(), text }
    }

    /// The names of the crate's tests, which must build without a warning.
    #[track_caller]
    pub fn list(&self, variables: &str) -> Vec<String> {
        let text = self.run(&format!("{variables} cargo test -- --list")).passes();
        assert!(!text.contains("warning"), "{text}");
        text.lines().filter_map(|line| line.strip_suffix(": test")).map(str::to_owned).collect()
    }
}

impl Run {
    #[track_caller]
    pub fn passes(self) -> String {
        assert!(self.is_success, "{}", self.text);
        self.text
    }

    #[track_caller]
    pub fn fails_with(&self, expected: &str) {
        assert!(
            !self.is_success && self.text.contains(expected),
            "no {expected:?} in:\n{}",
            self.text
        );
    }
}
