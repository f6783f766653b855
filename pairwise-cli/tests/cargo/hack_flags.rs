//! The flags that `cargo pairwise features` takes over from cargo-hack, and the rules of a workspace.

use pretty_assertions::assert_eq;

use crate::features::{library, sets};
use crate::{Scratch, list, package};

fn every_set(scratch: &Scratch, flags: &str) -> String {
    let mut all = sets(scratch, &format!("--strength all {flags}"));
    all.sort();
    all.join(" | ")
}

#[test]
fn each_flag_has_its_meaning() {
    let scratch = library("[features]\na1 = []\na2 = []\nfull = [\"a1\", \"a2\"]\nz = []", "");
    for (flags, expected) in [
        ("--skip 'a*,z'", " | full"),
        ("--exclude-features 'full z' --skip a1", " | a2"),
        ("--include-features a1,z", "a1 | a1,z | z"),
        ("-F z --skip full,a2", "a1,z | z"),
        ("--group-features a1,z --skip a2", " | a1,z | full | full,z"),
        ("--mutually-exclusive-features a1,a2 --skip z", " | a1 | a2 | full"),
        ("--at-least-one-of a1,z --skip full,a2", "a1 | a1,z | z"),
    ] {
        assert_eq!(every_set(&scratch, flags), expected, "{flags}");
    }
    assert_eq!(
        sets(&scratch, "--each-feature --keep-going"),
        ["", "full,z", "a1", "a2", "full", "z"]
    );
    assert_eq!(sets(&scratch, "--each-feature --skip a2"), ["", "a1", "full", "z"]);
}

#[test]
fn a_flag_that_cannot_work_says_what_to_write() {
    let scratch = library("[features]\nfast = []", "");
    for (line, message) in [
        ("--depth 2 -- check", "there is no `--depth` here; leave it out"),
        ("-- check --feature-powerset", "the sets stand in"),
        ("-- check --each-feature", "write `--each-feature` before the `--`"),
        ("--locked -- check", "write `--locked` after the subcommand"),
        ("--skip fsat -- check", "did you mean `fast`?"),
        ("--skip 'x*' -- check", "`x*`, which is no feature"),
        ("--no-dev-deps -- test", "cannot build tests"),
    ] {
        scratch.run(&format!("features {line}")).assert(2, &[message]);
    }
}

fn workspace(rules: &str) -> Scratch {
    Scratch::with(&[
        ("Cargo.toml", &format!("[workspace]\nmembers = [\"one\", \"two\"]\n{rules}")),
        ("one/Cargo.toml", &(package("one", 2021) + "[features]\na = []\nb = []\nc = []")),
        ("one/src/lib.rs", ""),
        ("two/Cargo.toml", &(package("two", 2021) + "publish = false\n[features]\nz = []")),
        ("two/src/lib.rs", ""),
    ])
}

#[test]
fn members_may_be_private_or_lack_a_feature() {
    let scratch = workspace("");
    assert!(list(&scratch, "--all --ignore-private").iter().all(|set| set.0 == "one"));
    scratch.run("features --all -F a --list").assert(2, &["`two` has no `a`"]);
    assert_eq!(every_set(&scratch, "-F a --skip b,c --ignore-unknown-features"), " | a | z");
}

#[test]
fn a_workspace_has_rules_for_its_members_and_their_platforms() {
    for (rules, expected) in [
        ("]\ngroup = [[\"a\", \"b\"]]\nnever = [\"c\"]", " |  | a,b | z"),
        ("]\nonly = [\"a\"]", " |  | a"),
        ("]\nat-least-one = [[\"a\", \"b\"]]\nnever = [\"c\"]", " | a | a,b | b | z"),
        (".target.'cfg(all())']\nnever = [\"?\"]", " | "),
    ] {
        let scratch = workspace(&format!("[workspace.metadata.pairwise{rules}"));
        assert_eq!(every_set(&scratch, ""), expected, "{rules}");
    }
    let scratch = workspace("[workspace.metadata.pairwise.target.'cfg(windows)']\nnever = [\"z\"]");
    assert_eq!(sets(&scratch, "-p two -- check --target x86_64-pc-windows-msvc"), [""]);
    assert_eq!(sets(&scratch, "-p two -- check --target x86_64-apple-darwin"), ["", "z"]);
    let scratch = workspace("[workspace.metadata.pairwise.target.'cfg(any())']\nnever = [\"y\"]");
    scratch.run("features --list").assert(2, &["`never` names `y`, which is no feature"]);
}

#[test]
fn the_default_set_is_not_built_again_under_another_name() {
    let features = "[features]\ndefault = [\"std\"]\nstd = []";
    assert_eq!(sets(&library(features, ""), ""), ["", "default"]);
    let source = "#[cfg(feature = \"default\")] fn f() {}";
    assert_eq!(sets(&library(features, source), ""), ["", "default", "std"]);
}
