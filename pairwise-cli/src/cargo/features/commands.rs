//! The cargo commands that try one set of a package's features.
//!
//! Where cargo builds dev-dependencies, and always under resolver 1, they switch on features that
//! the package's users will not have. The library is then first checked without them.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use cargo_metadata::{DependencyKind, Edition, Metadata, Package, TargetKind};
use toml::{Table, Value};

use crate::cargo::cargo;
use crate::cargo::words::{self, flag, split_at_dashes};
use crate::message::{Failure, Message};

/// The flags that choose packages or features, which each set does for itself.
const RESERVED: [&str; 10] = [
    "--all",
    "--all-features",
    "--exclude",
    "--features",
    "--manifest-path",
    "--no-default-features",
    "--package",
    "--workspace",
    "-F",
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
/// The flags that a first check takes over from the user's command, and whether each has a value.
const SHARED: [(&str, bool); 6] = [
    ("--config", true),
    ("--target", true),
    ("--target-dir", true),
    ("--frozen", false),
    ("--locked", false),
    ("--offline", false),
];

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
    first_check: Option<FirstCheck>,
}

enum FirstCheck {
    InPlace,
    /// Through this manifest, which depends on the package under resolver 2.
    AsDependency(PathBuf),
}

impl<'a> Commands<'a> {
    pub fn new(
        words: &'a [String],
        package: &'a Package,
        metadata: &Metadata,
    ) -> Result<Self, Failure> {
        let root = read_manifest(metadata.workspace_root.join("Cargo.toml").as_std_path())?;
        let own = split_at_dashes(words).0;
        let is_plain = own.first().is_some_and(|word| PLAIN.contains(&word.as_str()))
            && !words::has_any(own, &DEVELOPMENT_FLAGS);
        let has_any =
            package.dependencies.iter().any(|own| own.kind == DependencyKind::Development);
        let has_kind = |wanted: &dyn Fn(&TargetKind) -> bool| {
            package.targets.iter().flat_map(|t| &t.kind).any(wanted)
        };
        let is_library = has_kind(&|kind| {
            matches!(
                kind,
                TargetKind::Lib | TargetKind::RLib | TargetKind::DyLib | TargetKind::ProcMacro
            )
        });
        let first_check = if has_any && is_library && has_first_resolver(&root, metadata) {
            let path = write_dependent(package, &root, metadata);
            Some(FirstCheck::AsDependency(path.map_err(|error| {
                format!("cannot write in `{}`: {error}", metadata.target_directory)
            })?))
        } else {
            (has_any && !is_plain).then_some(FirstCheck::InPlace)
        };
        Ok(Self { words, package, selection: selection(package, metadata), first_check })
    }

    /// The commands that must all succeed, in order.
    pub fn for_set(&self, features: &[&str]) -> Vec<Command> {
        let (own, passed_on) = split_at_dashes(self.words);
        let mut command = cargo();
        command.args(own).args(&self.selection).args(feature_flags(features)).args(passed_on);
        let Some(first_check) = &self.first_check else { return vec![command] };
        let mut check = cargo();
        check.arg("check");
        let mut shared = words::partition(own, &SHARED).0;
        match first_check {
            FirstCheck::InPlace => check.args(&self.selection).args(feature_flags(features)),
            FirstCheck::AsDependency(manifest) => {
                // Its copy of the lock file has to gain an entry.
                shared.retain(|word| word != "--locked");
                shared
                    .iter_mut()
                    .filter(|word| **word == "--frozen")
                    .for_each(|word| *word = "--offline".to_owned());
                let names = features.iter().map(|name| format!("{}/{name}", self.package.name));
                check.arg("--manifest-path").arg(relative(manifest));
                check.args(feature_flags(&names.collect::<Vec<_>>()))
            }
        };
        check.args(shared);
        vec![check, command]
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

fn relative(path: &Path) -> &Path {
    path.strip_prefix(std::env::current_dir().unwrap_or_default()).unwrap_or(path)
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

/// Writes, in the target folder, a package that uses this one with its lock file and patches.
fn write_dependent(
    package: &Package,
    root: &Table,
    metadata: &Metadata,
) -> std::io::Result<PathBuf> {
    let folder =
        metadata.target_directory.join("pairwise").join(&*package.name).into_std_path_buf();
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
    fs::create_dir_all(&folder)?;
    fs::write(folder.join("lib.rs"), "#![no_std]\n")?;
    fs::write(folder.join("Cargo.toml"), manifest.to_string())?;
    if let Ok(lock) = fs::read(metadata.workspace_root.join("Cargo.lock")) {
        fs::write(folder.join("Cargo.lock"), lock)?;
    }
    Ok(folder.join("Cargo.toml"))
}
