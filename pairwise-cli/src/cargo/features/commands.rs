//! The cargo commands that try one set of a package's features.
//!
//! Where cargo builds dev-dependencies, and always under resolver 1, they switch on features that
//! the package's users will not have. Each set is then also built without them.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use cargo_metadata::{DependencyKind, Edition, Metadata, Package, TargetKind};
use toml::{Table, Value};

use super::lock_file;
use crate::cargo::words::{self, flag, split_at_dashes};
use crate::cargo::{cargo, relative};
use crate::message::{Failure, Message};

/// The flags that choose packages or features, which each set does for itself.
const RESERVED: [&str; 11] = [
    "--all",
    "--all-features",
    "--exclude",
    "--features",
    "--manifest-path",
    "--no-default-features",
    "--package",
    "--workspace",
    "-F",
    "-m",
    "-p",
];
/// The subcommands that build no dev-dependency, unless they have one of [`DEVELOPMENT_FLAGS`].
const PLAIN: [&str; 7] = ["b", "build", "c", "check", "clippy", "d", "doc"];
const DEVELOPMENT_FLAGS: [&str; 8] = [
    "--all-targets",
    "--bench",
    "--benches",
    "--example",
    "--examples",
    "--profile",
    "--test",
    "--tests",
];
/// The flags that a build without dev-dependencies takes over from the user's command, and whether each has a value.
const SHARED: [(&str, bool); 4] =
    [("--config", true), ("--ignore-rust-version", false), ("--target", true), ("-Z", true)];

const NO_TESTS: &str = "NEXTEST_NO_TESTS";

/// Refuses a command that would undo the sets.
pub fn check(words: &[String]) -> Result<(), Message> {
    if words.first().is_some_and(|word| word == "cargo" || word.starts_with('+')) {
        let help = "write `cargo pairwise features -- check`, or `cargo +nightly pairwise ...`";
        return Err(Message::new("the command must begin with a subcommand of cargo").help(help));
    }
    match split_at_dashes(words).0.iter().find(|word| RESERVED.contains(&flag(word))) {
        Some(word) => Err(Message::new(format!("`{word}` would override the sets of features"))
            .help(
                "choose packages before the `--`, and features in `[package.metadata.pairwise]`",
            )),
        None => Ok(()),
    }
}

pub struct Commands<'a> {
    words: &'a [String],
    package: &'a Package,
    /// The flags that make cargo take this package alone.
    selection: Vec<String>,
    bare_builds: Vec<BareBuild>,
}

/// A way to build a package without its dev-dependencies.
enum BareBuild {
    /// `cargo check`, which is enough under resolver 2.
    InPlace,
    /// Through this manifest, which depends on the library under resolver 2.
    AsDependency(PathBuf),
    /// `cargo install` to this folder. Nothing can depend on a binary.
    Installed(PathBuf),
}

impl<'a> Commands<'a> {
    pub fn new(
        words: &'a [String],
        package: &'a Package,
        metadata: &Metadata,
    ) -> Result<Self, Failure> {
        let root = read_manifest(metadata.workspace_root.join("Cargo.toml").as_std_path())?;
        let for_cargo = split_at_dashes(words).0;
        let is_plain = for_cargo.first().is_some_and(|word| PLAIN.contains(&word.as_str()))
            && !words::has_any(for_cargo, &DEVELOPMENT_FLAGS);
        let has_any = package
            .dependencies
            .iter()
            .any(|dependency| dependency.kind == DependencyKind::Development);
        let has_kind = |wanted: &dyn Fn(&TargetKind) -> bool| {
            package.targets.iter().flat_map(|t| &t.kind).any(wanted)
        };
        let is_library = has_kind(&|kind| {
            use TargetKind::{CDyLib, DyLib, Lib, ProcMacro, RLib, StaticLib};
            matches!(kind, Lib | RLib | DyLib | CDyLib | StaticLib | ProcMacro)
        });
        let mut bare_builds = Vec::new();
        if has_any && has_first_resolver(&root, metadata) {
            let folder =
                metadata.target_directory.as_std_path().join("pairwise").join(&*package.name);
            if is_library {
                write_dependent(&folder, package, &root, metadata, words)
                    .map_err(|error| format!("cannot write in `{}`: {error}", folder.display()))?;
                bare_builds.push(BareBuild::AsDependency(folder.join("Cargo.toml")));
            }
            if has_kind(&|kind| *kind == TargetKind::Bin) {
                bare_builds.push(BareBuild::Installed(folder));
            }
        } else if has_any && !is_plain {
            bare_builds.push(BareBuild::InPlace);
        }
        Ok(Self { words, package, selection: selection(package, metadata), bare_builds })
    }

    /// The commands that must all succeed, in order. The user's is first, and settles the lock file.
    pub fn for_set(&self, features: &[&str]) -> Vec<Command> {
        let (for_cargo, passed_on) = split_at_dashes(self.words);
        let mut command = cargo();
        command.args(for_cargo).args(&self.selection).args(feature_flags(features)).args(passed_on);
        // A set may well leave no test, and nextest would count that as a failure.
        command.envs(std::env::var_os(NO_TESTS).is_none().then_some((NO_TESTS, "warn")));
        let bare = self.bare_builds.iter().map(|build| self.bare(build, features));
        [command].into_iter().chain(bare).collect()
    }

    fn bare(&self, build: &BareBuild, features: &[&str]) -> Command {
        let for_cargo = split_at_dashes(self.words).0;
        let mut command = cargo();
        match build {
            BareBuild::InPlace => {
                command.arg("check").args(&self.selection).args(feature_flags(features));
                command.args(words::partition(for_cargo, &[("--target-dir", true)]).0);
            }
            BareBuild::AsDependency(manifest) => {
                let names = features.iter().map(|name| format!("{}/{name}", self.package.name));
                command.args(["check", "--manifest-path"]).arg(relative(manifest));
                command.args(feature_flags(&names.collect::<Vec<_>>()));
            }
            BareBuild::Installed(root) => {
                let folder = self.package.manifest_path.with_file_name("");
                command.args(["install", "--debug", "--locked", "--no-track", "--force", "--path"]);
                command.arg(Path::new(".").join(relative(folder.as_std_path())));
                command.arg("--root").arg(relative(root)).args(feature_flags(features));
            }
        }
        command.args(words::partition(for_cargo, &SHARED).0);
        if let BareBuild::AsDependency(manifest) = build {
            command.args(lock_file::flag_for(&relative(manifest).with_file_name("")));
        }
        command.args(words::has_any(for_cargo, &["--frozen", "--offline"]).then_some("--offline"));
        command
    }
}

pub fn feature_flags(features: &[impl AsRef<str>]) -> Vec<String> {
    let names: Vec<&str> = features.iter().map(AsRef::as_ref).collect();
    let mut flags = vec!["--no-default-features".to_owned()];
    if !names.is_empty() {
        flags.extend(["--features".to_owned(), names.join(",")]);
    }
    flags
}

/// Under resolver 1, `--features` applies to the package of the manifest and not to that of `-p`.
/// At the root of a workspace, the manifest alone means its default members.
fn selection(package: &Package, metadata: &Metadata) -> Vec<String> {
    let manifest = relative(package.manifest_path.as_std_path());
    let mut flags = Vec::new();
    if manifest != Path::new("Cargo.toml") {
        flags.extend(["--manifest-path".to_owned(), manifest.display().to_string()]);
    }
    if metadata.workspace_members.len() > 1
        && package.manifest_path.parent() == Some(&metadata.workspace_root)
    {
        flags.extend(["-p".to_owned(), format!("{}@{}", package.name, package.version)]);
    }
    flags
}

fn read_manifest(path: &Path) -> Result<Table, String> {
    let cannot =
        |error: &dyn std::fmt::Display| format!("cannot read `{}`: {error}", path.display());
    fs::read_to_string(path)
        .map_err(|error| cannot(&error))?
        .parse()
        .map_err(|error| cannot(&error))
}

/// The root manifest names the resolver, or else its package's edition implies it.
fn has_first_resolver(root: &Table, metadata: &Metadata) -> bool {
    match ["workspace", "package"].iter().find_map(|table| root.get(*table)?.get("resolver")) {
        Some(resolver) => resolver.as_str() == Some("1"),
        None => metadata.root_package().is_none_or(|package| package.edition < Edition::E2021),
    }
}

/// Writes a package that uses this one, with its lock file and patches.
fn write_dependent(
    folder: &Path,
    package: &Package,
    root: &Table,
    metadata: &Metadata,
    command: &[String],
) -> std::io::Result<()> {
    let (name, path) =
        (package.name.to_string(), package.manifest_path.with_file_name("").into_string());
    let mut manifest = toml::toml! {
        [package]
        name = "pairwise-dependent"
        edition = "2021"
        [lib]
        path = "lib.rs"
        [workspace]
    };
    let dependency = Value::from(toml::toml! { path = path
    default-features = false });
    manifest.insert("dependencies".into(), Table::from_iter([(name, dependency)]).into());
    if let Some(mut patches) = root.get("patch").and_then(Value::as_table).cloned() {
        let sources = patches.iter_mut().filter_map(|(_, source)| source.as_table_mut());
        for (_, patch) in sources.flat_map(Table::iter_mut) {
            if let Some(Value::String(path)) = patch.get_mut("path") {
                *path = metadata.workspace_root.join(&path).into_string();
            }
        }
        manifest.insert("patch".into(), patches.into());
    }
    fs::create_dir_all(folder)?;
    fs::write(folder.join("lib.rs"), "#![no_std]\n")?;
    fs::write(folder.join("Cargo.toml"), manifest.to_string())?;
    let usual = metadata.workspace_root.join("Cargo.lock");
    if let Ok(lock) = fs::read(lock_file::configured(command).unwrap_or(usual.into())) {
        fs::write(folder.join("Cargo.lock"), lock)?;
    }
    Ok(())
}
