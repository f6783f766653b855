//! The workspace, and which of its packages to build.

use std::fs;
use std::path::{Path, PathBuf};

use cargo_metadata::{Edition, Metadata, MetadataCommand, Package};
use clap::Args;
use pairwise_core::internal::did_you_mean;
use toml::Table;

use super::output_of;
use crate::cargo::words::matches;

#[derive(Args)]
#[group(skip)]
pub struct Arguments {
    /// A package to build; repeat it for more [default: as cargo chooses]
    #[arg(short, long, value_name = "NAME", conflicts_with = "workspace")]
    package: Vec<String>,
    /// Build every package of the workspace
    #[arg(long, visible_alias = "all")]
    workspace: bool,
    /// Leave a package out
    #[arg(long, value_name = "NAME")]
    exclude: Vec<String>,
    /// Leave out the packages that have `publish = false`
    #[arg(long)]
    ignore_private: bool,
    /// The path of Cargo.toml
    #[arg(short, long, value_name = "PATH")]
    manifest_path: Option<PathBuf>,
}

pub struct Workspace {
    pub metadata: Metadata,
    /// The root manifest.
    root: Table,
}

impl Workspace {
    pub fn read(arguments: &Arguments) -> Result<Self, String> {
        let mut command = MetadataCommand::new();
        arguments.manifest_path.iter().for_each(|path| _ = command.manifest_path(path));
        let json = output_of(&mut command.no_deps().cargo_command())?;
        let mut metadata = MetadataCommand::parse(json).map_err(|error| error.to_string())?;
        metadata.packages.iter_mut().for_each(add_implicit_features);
        let root = read_manifest(metadata.workspace_root.join("Cargo.toml").as_std_path())?;
        Ok(Self { metadata, root })
    }

    /// The root manifest names the resolver, or else its package's edition implies it.
    pub fn has_first_resolver(&self) -> bool {
        let named = |table: &&str| self.root.get(*table)?.get("resolver");
        match ["workspace", "package"].iter().find_map(named) {
            Some(resolver) => resolver.as_str() == Some("1"),
            None => self.metadata.root_package().is_none_or(|it| it.edition < Edition::E2021),
        }
    }

    pub fn packages(&self, arguments: &Arguments) -> Result<Vec<&Package>, String> {
        let mut members = self.metadata.workspace_packages();
        for name in arguments.package.iter().chain(&arguments.exclude) {
            if !members.iter().any(|package| is_called(package, name)) {
                let hint = did_you_mean(name, members.iter().map(|package| package.name.as_str()));
                return Err(format!("the workspace has no package `{name}`{hint}"));
            }
        }
        let is_among = |package, specs: &[String]| specs.iter().any(|it| is_called(package, it));
        members.retain(|&package| {
            let is_chosen = match &arguments.package[..] {
                [] => arguments.workspace || self.is_default(package, arguments),
                specs => is_among(package, specs),
            };
            let is_private = package.publish.as_ref().is_some_and(Vec::is_empty);
            let is_ignored = arguments.ignore_private && is_private;
            is_chosen && !is_ignored && !is_among(package, &arguments.exclude)
        });
        members.sort_by_key(|package| &package.name);
        Ok(members)
    }

    /// Whether cargo builds a package when none is named. It tells that only since 1.71.
    fn is_default(&self, package: &Package, arguments: &Arguments) -> bool {
        let Metadata { workspace_default_members, workspace_root, .. } = &self.metadata;
        if workspace_default_members.is_available() {
            return workspace_default_members.contains(&package.id);
        }
        let folder = std::env::current_dir().unwrap_or_default();
        let nearest = folder.ancestors().map(|it| it.join("Cargo.toml")).find(|it| it.exists());
        let current = arguments.manifest_path.clone().or(nearest).unwrap_or_default();
        let is_current = |path| same_file::is_same_file(&current, path).unwrap_or(false);
        let is_at_root = is_current(workspace_root.join("Cargo.toml"));
        let listed = self.root.get("workspace").and_then(|it| it.get("default-members"));
        match listed.and_then(|list| list.as_array()) {
            Some(folders) if is_at_root => folders.iter().filter_map(|it| it.as_str()).any(|it| {
                let glob = workspace_root.join(it).join("Cargo.toml");
                let glob = PathBuf::from_iter(glob.as_std_path().components());
                matches(&glob.to_string_lossy(), package.manifest_path.as_str())
            }),
            _ if is_at_root && self.metadata.root_package().is_none() => true,
            _ => is_current(package.manifest_path.clone()),
        }
    }

    /// A package's name for `-p`. An old cargo knows only the colon.
    pub fn spec(&self, package: &Package) -> String {
        let mark = if self.metadata.workspace_default_members.is_available() { '@' } else { ':' };
        format!("{}{mark}{}", package.name, package.version)
    }
}

/// Before 1.60, cargo does not list the feature that an optional dependency makes.
fn add_implicit_features(package: &mut Package) {
    for dependency in package.dependencies.iter().filter(|it| it.optional) {
        let name = dependency.rename.as_ref().unwrap_or(&dependency.name);
        let entry = format!("dep:{name}");
        if !package.features.values().any(|entries| entries.contains(&entry)) {
            package.features.entry(name.clone()).or_insert(vec![entry]);
        }
    }
}

/// As for cargo, a name may be a glob, or have `@` and the start of a version.
fn is_called(package: &Package, spec: &str) -> bool {
    let (name, version) = spec.split_once('@').unzip();
    let is_version = |start| format!("{}.", package.version).starts_with(&format!("{start}."));
    matches(name.unwrap_or(spec), &package.name) && version.is_none_or(is_version)
}

pub fn read_manifest(path: &Path) -> Result<Table, String> {
    let cannot =
        |error: &dyn std::fmt::Display| format!("cannot read `{}`: {error}", path.display());
    fs::read_to_string(path)
        .map_err(|error| cannot(&error))?
        .parse()
        .map_err(|error| cannot(&error))
}
