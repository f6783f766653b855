//! `cargo pairwise features`.

use pretty_assertions::assert_eq;

use crate::{Run, Scratch, list, package};

pub fn library(tail: &str, source: &str) -> Scratch {
    Scratch::with(&[("Cargo.toml", &(package("shop", 2021) + tail)), ("src/lib.rs", source)])
}

pub fn sets(scratch: &Scratch, flags: &str) -> Vec<String> {
    list(scratch, flags).into_iter().map(|set| set.1).collect()
}

/// Runs the command that a report gives.
fn reproduce(scratch: &Scratch, run: &Run) -> Run {
    let line = run.stdout.split_once("to reproduce:  cargo ").unwrap().1.lines().next().unwrap();
    Run::of(&mut scratch.command(env!("CARGO"), line))
}

#[test]
fn a_missing_gate_is_named_with_a_command_that_shows_it() {
    let source = r#"
        #[cfg(any(feature = "net", feature = "process"))] pub fn poll() {}
        #[cfg(feature = "rt")] pub mod rt { #[cfg(feature = "fs")] pub fn read() { crate::poll() } }
    "#;
    let scratch = library("[features]\nfs = []\nnet = []\nprocess = []\nrt = []\n", source);
    let run = scratch.run("features -- check");
    run.assert(
        101,
        &[
            "cannot find function `poll`",
            "cause: fs = on, net = off, process = off, rt = on    (explains ",
            r#"to keep testing it:  include = [["fs", "rt"]]"#,
            "to reproduce:  cargo check --no-default-features --features fs,rt\n",
        ],
    );
    reproduce(&scratch, &run).assert(101, &["cannot find function `poll`"]);
}

#[test]
fn two_faults_are_each_named_with_their_own_error() {
    let source = r#"
        #[cfg(any(feature = "old", feature = "new"))] fn codec() {}
        #[cfg(feature = "new")] fn frames() {}
        #[cfg(any(feature = "read", feature = "write"))] pub fn open() { codec() }
        #[cfg(all(feature = "old", feature = "write"))] pub fn flush() { frames() }
    "#;
    let features = "[features]\nlog = []\nnew = []\nold = []\nread = []\nwrite = []\n";
    let run = library(features, source).run("features -- check");
    let lines = Vec::from_iter(run.stdout.lines());
    for (cause, missing) in [
        ("new = off, old = off, any(read, write) = on", "`codec`"),
        ("new = off, old = on, write = on", "`frames`"),
    ] {
        let is_it = |[first, second]: &[&str; 2]| {
            first.starts_with(&format!("  cause: {cause}    (")) && second.contains(missing)
        };
        assert!(lines.array_windows().any(is_it), "{}", run.stdout);
    }
    assert_eq!(run.stdout.matches("cause").count(), 2, "{}", run.stdout);
}

#[test]
fn a_dev_dependency_hides_no_fault() {
    let tail = r#"
        [features]
        fast = []
        [dependencies]
        helper = { path = "helper" }
        [dev-dependencies]
        helper = { path = "helper", features = ["extra"] }
    "#;
    // The first edition means resolver 1, under which even `check` has dev-dependencies' features.
    for (edition, command, root, kind) in [
        (2018, "check", "lib", ""),
        (2018, "check", "lib", "[lib]\ncrate-type = [\"cdylib\"]"),
        (2018, "check", "lib", "[lib]\ncrate-type = [\"staticlib\"]"),
        (2018, "check", "main", ""),
        (2021, "test --lib", "lib", ""),
    ] {
        let manifest = package("shop", edition) + tail + kind;
        let scratch = Scratch::with(&[
            ("Cargo.toml", &manifest),
            (
                &format!("src/{root}.rs"),
                "#[cfg(feature = \"fast\")] pub use helper::extra; fn main() {}",
            ),
            ("helper/Cargo.toml", &(package("helper", 2021) + "[features]\nextra = []")),
            ("helper/src/lib.rs", "#[cfg(feature = \"extra\")] pub fn extra() {}"),
        ]);
        Run::of(&mut scratch.command(env!("CARGO"), &format!("{command} --all-features")))
            .assert(0, &[]);
        let lock = scratch.read("Cargo.lock");
        let run = scratch.run(&format!("features -- {command} --locked -j 1"));
        run.assert(101, &["cause: fast = on    (", "--jobs=1"]);
        reproduce(&scratch, &run).assert(101, &["no `extra` in the root"]);
        assert_eq!((scratch.read("Cargo.toml"), scratch.read("Cargo.lock")), (manifest, lock));
    }
}

#[test]
fn each_package_of_a_workspace_has_its_own_sets() {
    let scratch = Scratch::with(&[
        (
            "Cargo.toml",
            &(package("app", 2021)
                + "[workspace]\nmembers = [\"parts\"]\ndefault-members = [\".\", \"parts\"]"),
        ),
        ("src/main.rs", "fn main() {}"),
        ("parts/Cargo.toml", &(package("parts", 2021) + "[features]\nodd = []")),
        ("parts/src/lib.rs", "#[cfg(feature = \"odd\")] compile_error!(\"odd\");"),
    ]);
    let line = "to reproduce:  cargo check --manifest-path parts/Cargo.toml --no-default-features";
    scratch.run("features -- check").assert(
        101,
        &[
            "app: 1 set passed\nparts: 1 of 2 sets failed",
            r#"to leave it out:  never = ["odd"]"#,
            line,
        ],
    );
    assert_eq!(list(&scratch, "--workspace --exclude parts"), [("app".into(), String::new())]);
    let plain = "-p parts --no-default-features\n-p parts --no-default-features --features odd\n";
    assert_eq!(scratch.run("features -p parts --list").stdout, plain);
    for spec in ["parts@0.1", "parts@0.1.0", "'p*s'", "'part?'"] {
        assert_eq!(scratch.run(&format!("features -p {spec} --list")).stdout, plain);
    }
    scratch.run("features -p parts@0.2 --list").assert(2, &["no package `parts@0.2`"]);
    scratch.run("features -p part --list").assert(2, &["no package `part`; did you mean `parts`?"]);
}

#[test]
#[ignore = "needs cargo-nextest"]
fn a_set_without_tests_passes_under_nextest() {
    let scratch = library("[features]\na = []", "#[cfg(feature = \"a\")] #[test] fn a() {}");
    let mut command = scratch.pairwise("features -- nextest run --profile default");
    Run::of(&mut command).assert(0, &["2 sets passed"]);
}

const FIVE: &str = "[features]\ndefault = [\"a\"]\na = []\nb = []\nc = [\"b\"]\nd = []\ne = []\n";

#[test]
fn the_list_builds_nothing_and_partitions_share_it_out() {
    let scratch = library(FIVE, "");
    let mut all = sets(&scratch, "");
    assert_eq!(all[..3], ["", "default", "c,d,default,e"]);
    assert!(["b", "c", "d", "e"].iter().all(|&alone| all.iter().any(|set| set == alone)));
    assert!(sets(&scratch, "--strength 4").len() > all.len());
    let mut shares: Vec<String> =
        (1..=3).flat_map(|m| sets(&scratch, &format!("--partition {m}/3"))).collect();
    shares.sort();
    all.sort();
    assert_eq!(shares, all);
    assert_eq!(scratch.0.path().read_dir().unwrap().count(), 2);
}

#[test]
fn the_features_of_dependencies_are_read_as_cargo_reads_them() {
    let tail = r#"
        [features]
        strong = ["renamed/x"]
        weak = ["hidden?/x"]
        switch = ["dep:hidden"]
        also = ["hidden/x"]
        [dependencies]
        renamed = { package = "one", version = "1", optional = true }
        hidden = { version = "1", optional = true }
    "#;
    let all = sets(&library(tail, ""), "--strength all");
    // `strong` implies `renamed`, and the other three are free.
    assert_eq!(all.len(), 3 * 2 * 2 * 2);
    assert!(all.iter().all(|set| !set.contains("hidden") && !set.contains("renamed,strong")));
}

#[test]
fn every_set_obeys_the_rules() {
    let rules = r#"
        [package.metadata.pairwise]
        mutually-exclusive = [["a", "b"]]
        at-least-one = [["a", "b"]]
        requires = { d = ["c"] }
        never = ["e"]
    "#;
    let mut all = sets(&library(&[FIVE, rules].concat(), ""), "--strength all");
    all.sort();
    assert_eq!(all, ["a", "b", "c", "c,d"]);
}

#[test]
fn an_included_set_is_built() {
    let rule = "[package.metadata.pairwise]\ninclude = [[\"e\", \"b\", \"a\"]]";
    let is_there = |tail: &str| sets(&library(tail, ""), "-t 1").contains(&"a,b,e".to_owned());
    assert!(is_there(&[FIVE, rule].concat()) && !is_there(FIVE));
}

#[test]
fn a_faulty_rule_is_an_error() {
    let scratch = library("", "");
    for (rules, message) in [
        (
            "pairwise]\nmutualy-exclusive = []",
            "no rule `mutualy-exclusive`; did you mean `mutually-",
        ),
        (
            "pairwise]\nnever = [\"defualt\"]",
            "`defualt`, which is no feature; did you mean `default`?",
        ),
        (
            "pairwise]\nmutually-exclusive = [\"a\", \"b\"]",
            "write `mutually-exclusive = [[\"a\", \"b\"]",
        ),
        ("pairwise]\nnever = [\"a\"]", "the default features of `shop` break its rules"),
        (
            "pairwise]\nnever = [\"b\"]\ninclude = [[\"c\"]]",
            r#"includes ["c"], which breaks `never"#,
        ),
        (
            "pairwize]\nnever = [\"e\"]",
            "`[package.metadata.pairwize]` of `shop`; did you mean `pairwise`?",
        ),
    ] {
        scratch.write(
            "Cargo.toml",
            &format!("{}{FIVE}[package.metadata.{rules}", package("shop", 2021)),
        );
        scratch.run("features --list").assert(2, &[message]);
    }
    let tail = "[features]\na = []\nb = [\"a\"]\n[package.metadata.pairwise]\nalways = [\"b\"]\nnever = [\"a\"]";
    let message = "no set of the features of `shop` obeys `always = [\"b\"]` and `never = [\"a\"]`";
    library(tail, "").run("features --list").assert(2, &[message]);
    scratch.run("features -- check --all-features").assert(2, &["`--all-features` would override"]);
    scratch.run("features -- check -qFa").assert(2, &["`-Fa` would override"]);
}

#[test]
fn a_gate_of_many_features_takes_few_more_builds() {
    let any = |range: std::ops::Range<u8>| {
        let features = Vec::from_iter(range.map(|number| format!("feature = \"f{number}\"")));
        format!("#[cfg(any({}))]", features.join(", "))
    };
    let source = format!("{} fn poll() {{}} {} pub fn read() {{ poll() }}", any(3..10), any(0..2));
    let features = String::from_iter((0..10).map(|number| format!("f{number} = []\n")));
    let run = library(&format!("[features]\n{features}"), &source)
        .run("features --max-extra-runs 25 -- check");
    let off = Vec::from_iter((3..10).map(|number| format!("f{number} = off"))).join(", ");
    run.assert(101, &[&format!("cause: any(f0, f1) = on, {off}    (")]);
}

#[test]
fn a_crate_may_have_over_a_thousand_features() {
    let features =
        String::from_iter((1..1_200).map(|number| format!("f{number} = [\"f{}\"]\n", number / 2)));
    let source = r#"#[cfg(all(feature = "f700", feature = "f900"))] fn both() {}"#;
    let all = sets(&library(&format!("[features]\nf0 = []\n{features}"), source), "-t 1");
    assert!(all.contains(&"f1199".to_owned()) && all.contains(&"f700,f900".to_owned()));
}

#[test]
fn one_of_the_features_that_imply_each_other_is_asked_for() {
    let scratch = library("[features]\na = [\"b\"]\nb = [\"a\"]\nc = [\"a\"]\n", "");
    assert_eq!(sets(&scratch, ""), ["", "c", "b"]);
}
