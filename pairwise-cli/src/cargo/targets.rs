//! The test binaries of a build, and how to run only those that use libtest.
//!
//! One with `harness = false` is the user's own program. It may ignore a filter or `--list`, and
//! really run. Cargo's messages do not say which those are, so this reads the manifests.

use std::collections::BTreeSet;
use std::path::Path;

use cargo_metadata::{Artifact, Message, TargetKind};

use super::words::{FEATURE_FLAGS, PACKAGE_FLAGS, TARGET_FLAGS, partition, split_at_dashes};

/// The flags that make `cargo test` only build, and print what [`Targets::read`] takes.
pub const LISTING_FLAGS: [&str; 2] = ["--no-run", "--message-format=json-render-diagnostics"];

pub struct Targets {
    binaries: Vec<TestBinary>,
    /// The flags that would choose a target with `harness = false` in any of their packages.
    flags_to_avoid: BTreeSet<String>,
}

struct TestBinary {
    artifact: Artifact,
    /// What chooses it within its package, such as `--test=api`.
    flag: String,
    uses_libtest: bool,
}

impl Targets {
    pub fn read(messages: &[u8]) -> Result<Self, String> {
        let (mut binaries, mut flags_to_avoid) = (Vec::new(), BTreeSet::new());
        for message in Message::parse_stream(messages).flatten() {
            if let Message::CompilerArtifact(artifact) = message
                && artifact.profile.test
            {
                let without_libtest = without_libtest(artifact.manifest_path.as_ref())?;
                let flag = target_flag(table(&artifact), &artifact.target.name);
                let uses_libtest = !without_libtest.contains(&flag);
                binaries.push(TestBinary { artifact, flag, uses_libtest });
                flags_to_avoid.extend(without_libtest);
            }
        }
        Ok(Self { binaries, flags_to_avoid })
    }

    /// The root source file of a binary.
    pub fn root(&self, executable: &Path) -> Option<&Path> {
        let mut artifacts = self.binaries.iter().map(|binary| &binary.artifact);
        let artifact = artifacts.find(|artifact| {
            let built = artifact.executable.as_ref().map(|path| path.as_std_path());
            built.is_some_and(|built| built.file_name() == executable.file_name())
        });
        Some(artifact?.target.src_path.as_ref())
    }

    /// The arguments for as few runs of `cargo test` as do what `words` say, without the binaries
    /// that have no libtest.
    pub fn with_libtest(&self, words: &[String]) -> Vec<Vec<String>> {
        if self.binaries.iter().all(|binary| binary.uses_libtest) {
            return vec![words.to_vec()];
        }
        let (flags, for_tests) = split_at_dashes(words);
        let flags = partition(flags, &TARGET_FLAGS).1;
        let (mut together, mut runs) = (BTreeSet::new(), BTreeSet::new());
        for TestBinary { artifact, flag, .. } in self.binaries.iter().filter(|b| b.uses_libtest) {
            if !self.flags_to_avoid.contains(flag) {
                together.insert(flag.clone());
                continue;
            }
            // The flag holds for every package that is chosen, so this one must be alone.
            let mut alone = partition(&flags, &[&PACKAGE_FLAGS[..], &FEATURE_FLAGS].concat()).1;
            alone.extend([
                format!("--package={}", artifact.package_id),
                "--no-default-features".to_owned(),
                format!("--features={}", artifact.features.join(",")),
                flag.clone(),
            ]);
            runs.insert(alone);
        }
        if !together.is_empty() {
            runs.insert(flags.into_iter().chain(together).collect());
        }
        runs.into_iter().map(|flags| [&flags, for_tests].concat()).collect()
    }
}

/// The table of a manifest that would list a target.
fn table(artifact: &Artifact) -> &'static str {
    match artifact.target.kind.first() {
        Some(TargetKind::Bench) => "bench",
        Some(TargetKind::Bin) => "bin",
        Some(TargetKind::Example) => "example",
        Some(TargetKind::Test) => "test",
        _ => "lib",
    }
}

fn target_flag(table: &str, name: &str) -> String {
    if table == "lib" { "--lib".to_owned() } else { format!("--{table}={name}") }
}

/// The flag of each target in a manifest that has `harness = false`.
fn without_libtest(path: &Path) -> Result<Vec<String>, String> {
    let unreadable = |error: String| format!("cannot read `{}`: {error}", path.display());
    let text = std::fs::read_to_string(path).map_err(|error| unreadable(error.to_string()))?;
    let manifest: toml::Table = toml::from_str(&text).map_err(|e| unreadable(e.to_string()))?;
    let mut flags = Vec::new();
    for table in ["bench", "bin", "example", "lib", "test"] {
        let Some(targets) = manifest.get(table) else { continue };
        for target in targets.as_array().map_or(std::slice::from_ref(targets), Vec::as_slice) {
            if target.get("harness").and_then(toml::Value::as_bool) == Some(false) {
                let name = target.get("name").and_then(toml::Value::as_str);
                flags.push(target_flag(table, name.unwrap_or_default()));
            }
        }
    }
    Ok(flags)
}
