//! The cargo commands that try one set of a package's features.
//!
//! Where cargo builds dev-dependencies, and always under resolver 1, they switch on features that
//! the package's users will not have. Each set is then also built without them.

use std::cell::OnceCell;
use std::collections::BTreeSet;
use std::path::Path;
use std::process::Command;

use cargo_metadata::{DependencyKind, Package};

use super::invocation::Invocation;
use super::mirror::Mirror;
use super::output_of;
use super::workspace::Workspace;
use crate::cargo::words::{TARGET_FLAGS, has_any, partition, values};
use crate::cargo::{cargo, relative};

/// The user's flags that bear on which dependencies cargo takes, and whether each has a value.
const RESOLVING: [(&str, bool); 6] = [
    ("--config", true),
    ("--frozen", false),
    ("--locked", false),
    ("--offline", false),
    ("--target", true),
    ("-Z", true),
];
/// The others that a build without dev-dependencies takes over.
const COMPILING: [(&str, bool); 4] =
    [("--ignore-rust-version", false), ("--release", false), ("--target-dir", true), ("-r", false)];

const NO_TESTS: &str = "NEXTEST_NO_TESTS";

/// What the commands of all packages share.
pub struct Cargo<'a> {
    pub invocation: &'a Invocation,
    pub workspace: &'a Workspace,
    no_dev_deps: bool,
    mirror: OnceCell<Result<Mirror, String>>,
}

pub struct Commands<'a> {
    pub cargo: &'a Cargo<'a>,
    pub package: &'a Package,
    /// Features of dependencies, as `name/feature`, that every build asks for.
    pub extras: Vec<String>,
}

impl<'a> Cargo<'a> {
    pub fn new(invocation: &'a Invocation, workspace: &'a Workspace, no_dev_deps: bool) -> Self {
        Self { invocation, workspace, no_dev_deps, mirror: OnceCell::new() }
    }

    fn mirror(&self) -> Result<&Mirror, String> {
        let write = || Mirror::write(&self.workspace.metadata, &self.invocation.flags);
        self.mirror.get_or_init(write).as_ref().map_err(String::clone)
    }
}

impl Commands<'_> {
    /// Whether dev-dependencies can add features to the user's command as it is typed.
    fn meets_dev_dependencies(&self) -> bool {
        let Cargo { invocation, workspace, .. } = self.cargo;
        self.package.dependencies.iter().any(|it| it.kind == DependencyKind::Development)
            && (workspace.has_first_resolver() || !invocation.is_plain())
    }

    fn is_mirrored(&self) -> bool {
        self.cargo.no_dev_deps && self.meets_dev_dependencies()
    }

    /// The user's command. With `report`, cargo also prints a line of JSON for all that it builds.
    pub fn main(&self, features: &[&str], report: bool) -> Result<Command, String> {
        let Invocation { subcommand, flags, passed_on } = self.cargo.invocation;
        let report = report && self.cargo.invocation.can_report();
        let mut command = self.command(subcommand, features, flags, self.is_mirrored())?;
        command.args(report.then_some("--message-format=json-render-diagnostics")).args(passed_on);
        // A set may well leave no test, and nextest would count that as a failure.
        command.envs(std::env::var_os(NO_TESTS).is_none().then_some((NO_TESTS, "warn")));
        Ok(command)
    }

    /// A check without dev-dependencies, if they could hide a fault from the user's command.
    pub fn bare(&self, features: &[&str]) -> Result<Option<Command>, String> {
        let Cargo { invocation, workspace, no_dev_deps, .. } = *self.cargo;
        let is_alone =
            self.package.dependencies.iter().all(|it| it.kind == DependencyKind::Development);
        if no_dev_deps || is_alone || !self.meets_dev_dependencies() {
            return Ok(None);
        }
        let take = |flags: &[(&str, bool)]| partition(&invocation.flags, flags).0;
        let mut flags = [take(&RESOLVING), take(&COMPILING)].concat();
        // Nextest has these for its own runs, and other names for cargo's.
        let (profile, jobs) = match invocation.name() {
            "nextest" => ("--cargo-profile", &["--build-jobs"][..]),
            _ => ("--profile", &["--jobs", "-j"][..]),
        };
        let jobs = jobs.iter().flat_map(|flag| values(&invocation.flags, flag));
        flags.extend(jobs.map(|count| format!("--jobs={count}")));
        // To `check`, the profile `test` means the tests.
        let profiles =
            values(&invocation.flags, profile).into_iter().filter(|&name| name != "test");
        flags.extend(profiles.map(|name| format!("--profile={name}")));
        let product = take(&[("--lib", false), ("--bin", true), ("--bins", false)]);
        if product == take(&TARGET_FLAGS) {
            flags.extend(product);
        }
        // What follows clippy's `--` can allow a warning that the source denies.
        let (name, lints) = match invocation.name() {
            "clippy" => ("clippy", &invocation.passed_on[..]),
            _ => ("check", &[][..]),
        };
        let is_mirrored = workspace.has_first_resolver();
        let mut command = self.command(&[name.to_owned()], features, &flags, is_mirrored)?;
        command.args(lints);
        Ok(Some(command))
    }

    /// The features that dev-dependencies switch on in every build of the user's command.
    pub fn held(&self) -> Result<BTreeSet<String>, String> {
        let Cargo { invocation, no_dev_deps, .. } = self.cargo;
        if *no_dev_deps || invocation.name().is_empty() || !self.meets_dev_dependencies() {
            return Ok(BTreeSet::new());
        }
        Self { extras: Vec::new(), ..*self }.resolved(&[])
    }

    /// The features that cargo gives the package when it is asked for these.
    pub fn resolved(&self, features: &[&str]) -> Result<BTreeSet<String>, String> {
        let flags = partition(&self.cargo.invocation.flags, &RESOLVING).0;
        let mut command = self.command(&["tree".into()], features, &flags, self.is_mirrored())?;
        command.args(["--depth", "0", "--format", "{f}"]);
        command.args(self.cargo.invocation.is_plain().then_some("--edges=no-dev"));
        let output = output_of(&mut command)?;
        let names = output.lines().next().unwrap_or_default().split_terminator(',');
        Ok(names.map(str::to_owned).collect())
    }

    fn command(
        &self,
        subcommand: &[String],
        features: &[&str],
        flags: &[String],
        is_mirrored: bool,
    ) -> Result<Command, String> {
        let (mut command, workspace) = (cargo(), self.cargo.workspace);
        let mirror = is_mirrored.then(|| self.cargo.mirror()).transpose()?;
        let manifest = self.package.manifest_path.as_std_path();
        let manifest = mirror.map_or(manifest.to_owned(), |mirror| mirror.path_of(manifest));
        command.args(subcommand);
        // Under resolver 1, `--features` applies to the package of the manifest and not to that of `-p`.
        if relative(&manifest) != Path::new("Cargo.toml") {
            command.arg("--manifest-path").arg(relative(&manifest));
        }
        // At the root of a workspace, the manifest alone means its default members.
        if workspace.metadata.workspace_members.len() > 1
            && self.package.manifest_path.parent() == Some(&workspace.metadata.workspace_root)
        {
            command.arg("-p").arg(workspace.spec(self.package));
        }
        command.args(feature_flags(&self.with_extras(features)));
        let Some(mirror) = mirror else {
            command.args(flags);
            return Ok(command);
        };
        // Its lock file must lose the dev-dependencies.
        command.args(partition(flags, &[("--frozen", false), ("--locked", false)]).1);
        let is_frozen = has_any(flags, &["--frozen"]) && !has_any(flags, &["--offline"]);
        command.args(is_frozen.then_some("--offline")).args(&mirror.lock_flags);
        if subcommand != ["tree"] && !has_any(flags, &["--target-dir"]) {
            let folder = workspace.metadata.target_directory.as_std_path();
            command.arg("--target-dir").arg(relative(folder));
        }
        Ok(command)
    }

    pub fn with_extras<'s>(&'s self, features: &[&'s str]) -> Vec<&'s str> {
        features.iter().copied().chain(self.extras.iter().map(String::as_str)).collect()
    }
}

pub fn feature_flags(features: &[&str]) -> Vec<String> {
    let mut flags = vec!["--no-default-features".to_owned()];
    if !features.is_empty() {
        flags.extend(["--features".to_owned(), features.join(",")]);
    }
    flags
}
