//! Where the lock file is. Cargo's configuration can move it, and cargo has no stable way to ask.

use std::path::{Path, PathBuf};
use std::{env, fs};

use toml::{Table, Value};

use crate::cargo::words::{partition, split_at_dashes};

/// The flag that keeps a package's lock file in its folder, whatever the configuration says. Of
/// several such flags the last counts.
pub fn flag_for(folder: &Path) -> [String; 2] {
    let path = Value::from(folder.join("Cargo.lock").display().to_string());
    ["--config".to_owned(), format!("resolver.lockfile-path={path}")]
}

/// The path that `resolver.lockfile-path` gives a cargo command, in cargo's order of precedence.
pub fn configured(command: &[String]) -> Option<PathBuf> {
    let flags = partition(split_at_dashes(command).0, &[("--config", true)]).0;
    let from_flags = flags.iter().rev().find_map(|word| {
        let setting = word.trim_prefix("--config=");
        in_text(setting).or_else(|| in_file(Path::new(setting)))
    });
    let from_files = || {
        let home = env::var_os("CARGO_HOME").map(PathBuf::from);
        let home = home.or_else(|| Some(env::home_dir()?.join(".cargo")));
        let current = env::current_dir().ok()?;
        let folders = current.ancestors().map(|folder| folder.join(".cargo")).chain(home);
        let mut files =
            folders.flat_map(|folder| ["config", "config.toml"].map(|name| folder.join(name)));
        files.find_map(|file| in_file(&file))
    };
    from_flags
        .or_else(|| env::var_os("CARGO_RESOLVER_LOCKFILE_PATH").map(PathBuf::from))
        .or_else(from_files)
}

/// A path in a file is relative to the folder that holds the file's own folder.
fn in_file(file: &Path) -> Option<PathBuf> {
    let path = in_text(&fs::read_to_string(file).ok()?)?;
    Some(std::path::absolute(file).ok()?.parent()?.parent()?.join(path))
}

fn in_text(text: &str) -> Option<PathBuf> {
    let table: Table = text.parse().ok()?;
    Some(table.get("resolver")?.get("lockfile-path")?.as_str()?.into())
}
