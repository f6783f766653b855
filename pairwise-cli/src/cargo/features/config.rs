//! Settings from cargo's configuration, for which cargo has no stable way to ask.

use std::path::{Path, PathBuf};
use std::{env, fs};

use toml::{Table, Value};

use crate::cargo::words::values;

struct Setting {
    value: Value,
    /// What a path in it is relative to.
    folder: PathBuf,
}

/// The path that `resolver.lockfile-path` gives a command with these flags.
pub fn lock_file(flags: &[String]) -> Option<PathBuf> {
    let Setting { value, folder } = get("resolver", "lockfile-path", flags)?;
    Some(folder.join(value.as_str()?))
}

/// A setting that is a list, or one text of words.
pub fn words(table: &str, key: &str, flags: &[String]) -> Vec<String> {
    match get(table, key, flags).map(|setting| setting.value) {
        Some(Value::String(text)) => text.split_whitespace().map(str::to_owned).collect(),
        value => value.and_then(|value| value.try_into().ok()).unwrap_or_default(),
    }
}

/// Looks in cargo's order of precedence.
fn get(table: &str, key: &str, flags: &[String]) -> Option<Setting> {
    let in_text = |text: &str, folder: &Path| {
        let value = text.parse::<Table>().ok()?.get(table)?.get(key)?.clone();
        Some(Setting { value, folder: folder.to_owned() })
    };
    // A path in a file is relative to the folder that holds the file's own folder.
    let in_file = |file: &Path| {
        let text = fs::read_to_string(file).ok()?;
        in_text(&text, std::path::absolute(file).ok()?.parent()?.parent()?)
    };
    let from_flag = |text: &str| in_text(text, Path::new("")).or_else(|| in_file(Path::new(text)));
    let from_variable = || {
        let name = format!("CARGO_{table}_{key}").to_uppercase().replace('-', "_");
        Some(Setting { value: env::var(name).ok()?.into(), folder: PathBuf::new() })
    };
    let from_files = || {
        let home = env::var_os("CARGO_HOME").map(PathBuf::from);
        let home = home.or_else(|| Some(env::home_dir()?.join(".cargo")));
        let current = env::current_dir().ok()?;
        let folders = current.ancestors().map(|folder| folder.join(".cargo")).chain(home);
        let mut files =
            folders.flat_map(|folder| ["config", "config.toml"].map(|name| folder.join(name)));
        files.find_map(|file| in_file(&file))
    };
    let from_flags = values(flags, "--config").into_iter().rev().find_map(from_flag);
    from_flags.or_else(from_variable).or_else(from_files)
}
