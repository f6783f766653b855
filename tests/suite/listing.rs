//! The tests in this binary, as `--list` gives them.

use std::collections::BTreeSet;
use std::process::Command;
use std::sync::LazyLock;

fn list(flags: &[&str]) -> Vec<String> {
    let this = std::env::current_exe().unwrap();
    let output = Command::new(this).arg("--list").args(flags).output().unwrap();
    let text = String::from_utf8(output.stdout).unwrap();
    text.lines().filter_map(|line| line.strip_suffix(": test")).map(str::to_owned).collect()
}

fn within(all: &[String], module: &str) -> Vec<String> {
    let prefix = format!("{}::", module.trim_start_matches("suite::"));
    all.iter().filter_map(|name| name.strip_prefix(&prefix)).map(str::to_owned).collect()
}

/// The names of the tests in a module, sorted.
pub fn names(module: &str) -> Vec<String> {
    static ALL: LazyLock<Vec<String>> = LazyLock::new(|| list(&[]));
    within(&ALL, module)
}

pub fn ignored(module: &str) -> Vec<String> {
    static IGNORED: LazyLock<Vec<String>> = LazyLock::new(|| list(&["--ignored"]));
    within(&IGNORED, module)
}

/// Every pair of segments that is in one of the names.
pub fn pairs<'n>(names: impl IntoIterator<Item = &'n String>) -> BTreeSet<(&'n str, &'n str)> {
    let mut pairs = BTreeSet::new();
    for name in names {
        let is_mark = |segment: &&str| matches!(*segment, "invalid" | "panics" | "returns");
        let segments: Vec<&str> = name.split("__").filter(|segment| !is_mark(segment)).collect();
        for (index, first) in segments.iter().enumerate() {
            pairs.extend(segments[index + 1..].iter().map(|second| (*first, *second)));
        }
    }
    pairs
}

/// The distinct values that the names have for their first `count` parameters.
pub fn prefixes(names: &[String], count: usize) -> BTreeSet<Vec<&str>> {
    names.iter().map(|name| name.split("__").take(count).collect()).collect()
}

pub fn count_with(names: &[String], segment: &str) -> usize {
    names.iter().filter(|name| name.split("__").any(|own| own == segment)).count()
}
