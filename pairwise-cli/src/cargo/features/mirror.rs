//! A workspace without its dev-dependencies: new manifests, among links to all its other files.
//!
//! It keeps the profiles, lints, patches and resolver, so a build in it differs in nothing else.

use std::path::{Path, PathBuf};
use std::{fs, io};

use cargo_metadata::{DependencyKind, Metadata, Package};
use toml::{Table, Value};

use super::config;
use super::workspace::read_manifest;
use crate::cargo::relative;

pub struct Mirror {
    /// The repository, as a build script may read any of it, or else the folder that holds every member.
    original: PathBuf,
    folder: PathBuf,
    /// They keep a build from the user's lock file, if the configuration names it.
    pub lock_flags: Vec<String>,
}

impl Mirror {
    pub fn write(metadata: &Metadata, flags: &[String]) -> Result<Self, String> {
        let (root, members) =
            (metadata.workspace_root.as_std_path(), metadata.workspace_packages());
        let homes = members.iter().filter_map(|it| it.manifest_path.as_std_path().parent());
        let homes = Vec::from_iter(homes.chain([root]));
        let holds_all = |folder: &&Path| homes.iter().all(|home| home.starts_with(folder));
        let mut holders = root.ancestors().filter(holds_all);
        let repository = holders.clone().find(|folder| folder.join(".git").exists());
        let target = metadata.target_directory.as_std_path();
        let mut mirror = Self {
            original: repository.or(holders.next()).unwrap_or(root).to_owned(),
            // Workspaces can share a target folder.
            folder: target.join("pairwise").join(root.file_name().unwrap_or("root".as_ref())),
            lock_flags: Vec::new(),
        };
        let cannot = |error| format!("cannot write in `{}`: {error}", mirror.folder.display());
        if mirror.folder.exists() {
            fs::remove_dir_all(&mirror.folder).map_err(cannot)?;
        }
        mirror.link(&mirror.original, &homes, target).map_err(cannot)?;
        for home in &homes {
            let path = home.join("Cargo.toml");
            let mut manifest = read_manifest(&path)?;
            if let Some(package) = members.iter().find(|it| it.manifest_path == path) {
                drop_requests_to_dev_dependencies(&mut manifest, package);
            }
            rewrite_dependencies(&mut manifest, home, &homes);
            if *home == root {
                // Or cargo would look for a workspace further up.
                manifest.entry("workspace").or_insert(Table::new().into());
            }
            fs::write(mirror.path_of(&path), manifest.to_string()).map_err(cannot)?;
        }
        let (moved, usual) = (config::lock_file(flags), root.join("Cargo.lock"));
        if let Ok(lock) = fs::read(moved.as_ref().unwrap_or(&usual)) {
            fs::write(mirror.path_of(&usual), lock).map_err(cannot)?;
        }
        if moved.is_some() {
            let path = Value::from(relative(&mirror.path_of(&usual)).display().to_string());
            mirror
                .lock_flags
                .extend(["--config".to_owned(), format!("resolver.lockfile-path={path}")]);
        }
        Ok(mirror)
    }

    pub fn path_of(&self, path: &Path) -> PathBuf {
        self.folder.join(path.strip_prefix(&self.original).unwrap_or(path))
    }

    /// `homes` are the folders with a manifest to rewrite. No link may stand where a file is written.
    fn link(&self, folder: &Path, homes: &[&Path], target: &Path) -> io::Result<()> {
        fs::create_dir_all(self.path_of(folder))?;
        for entry in fs::read_dir(folder)? {
            let path = entry?.path();
            let is_written = homes.contains(&folder)
                && (path.ends_with("Cargo.toml") || path.ends_with("Cargo.lock"));
            if homes.iter().any(|home| home.starts_with(&path)) {
                self.link(&path, homes, target)?;
            } else if !is_written && path != target && !path.ends_with(".git") {
                symlink(&path, &self.path_of(&path))?;
            }
        }
        Ok(())
    }
}

fn symlink(original: &Path, link: &Path) -> io::Result<()> {
    cfg_select! {
        windows => {
            use std::os::windows::fs::{symlink_dir, symlink_file};
            if original.is_dir() { symlink_dir(original, link) } else { symlink_file(original, link) }
        }
        _ => { std::os::unix::fs::symlink(original, link) }
    }
}

/// Drops the dev-dependencies, and points each path that leaves the workspace at the original.
fn rewrite_dependencies(table: &mut Table, home: &Path, homes: &[&Path]) {
    table.retain(|key, _| !["dev-dependencies", "dev_dependencies"].contains(&key));
    let is_member = |path: &Path| {
        homes.iter().any(|member| same_file::is_same_file(path, member).unwrap_or(false))
    };
    let redirect = |dependencies: &mut Table| {
        for (_, dependency) in dependencies {
            if let Some(Value::String(path)) = dependency.get_mut("path")
                && !is_member(&home.join(&path))
            {
                *path = home.join(&path).display().to_string();
            }
        }
    };
    for (key, inner) in tables(table) {
        match key.as_str() {
            "dependencies" | "build-dependencies" | "build_dependencies" | "replace" => {
                redirect(inner);
            }
            "patch" => tables(inner).for_each(|(_, source)| redirect(source)),
            "target" => tables(inner).for_each(|(_, it)| rewrite_dependencies(it, home, homes)),
            "workspace" => rewrite_dependencies(inner, home, homes),
            _ => {}
        }
    }
}

fn tables(table: &mut Table) -> impl Iterator<Item = (&String, &mut Table)> {
    table.iter_mut().filter_map(|(key, value)| Some((key, value.as_table_mut()?)))
}

/// Cargo refuses a feature that lists `name/feature` when there is no dependency `name`.
fn drop_requests_to_dev_dependencies(manifest: &mut Table, package: &Package) {
    let remains = |name: &str| {
        let mut real =
            package.dependencies.iter().filter(|it| it.kind != DependencyKind::Development);
        real.any(|it| it.rename.as_ref().unwrap_or(&it.name) == name.trim_end_matches('?'))
    };
    let features = manifest.get_mut("features").and_then(Value::as_table_mut);
    for entries in features.into_iter().flatten().filter_map(|(_, list)| list.as_array_mut()) {
        entries.retain(|entry| {
            entry.as_str().and_then(|it| it.split_once('/')).is_none_or(|(name, _)| remains(name))
        });
    }
}
