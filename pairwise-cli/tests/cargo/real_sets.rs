//! `cargo pairwise features` calls a set tested only if cargo built it, and raises no false alarm.

use pretty_assertions::assert_eq;

use crate::features::{library, sets};
use crate::{Run, Scratch, package};

#[test]
fn a_feature_that_a_dev_dependency_holds_on_is_in_every_set() {
    let tail = "[features]\nfast = []\nlog = []\n[dev-dependencies]\nshop = { path = \".\", features = [\"fast\"] }";
    let scratch = library(tail, "");
    let run = scratch.run("features -- test --lib");
    run.assert(0, &["ok     shop [fast]\n", "ok     shop [fast,log]\n", "shop: 2 sets passed\n"]);
    assert_eq!(run.stderr.matches("a dev-dependency holds `fast` on").count(), 1);
    assert_eq!(sets(&scratch, "-- check").len(), 4);
}

#[test]
fn a_set_that_cargo_changes_is_not_counted() {
    let tail = "[features]\na = [\"helper/b\"]\nb = []\n[dev-dependencies]\nhelper = { path = \"helper\" }";
    let scratch = library(tail, "");
    let helper = "[features]\nb = [\"shop/b\"]\n[dependencies]\nshop = { path = \"..\" }";
    scratch.write("helper/Cargo.toml", &(package("helper", 2021) + helper));
    scratch.write("helper/src/lib.rs", "");
    // With a format of the user's, cargo is asked apart from the build.
    for flag in ["", "--message-format short"] {
        let parts =
            ["shop [a]    (cargo built [a,b] instead)", "3 sets passed, and cargo did not build 1"];
        scratch.run(&format!("features -- check --tests {flag}")).assert(0, &parts);
    }
}

#[test]
fn a_program_gets_its_arguments_and_cargo_the_set() {
    let source = r#"fn main() { assert!(std::env::args().skip(1).eq(["in.txt", "-p"]) && !cfg!(feature = "a")) }"#;
    let scratch = Scratch::with(&[
        ("Cargo.toml", &(package("shop", 2021) + "[features]\na = []")),
        ("src/main.rs", source),
        (".cargo/config.toml", "alias.go = \"r in.txt\""),
    ]);
    for command in ["run -j 1 in.txt -p", "go -p"] {
        scratch
            .run(&format!("features -- {command}"))
            .assert(101, &["ok     shop []", "cause: a = on"]);
    }
}

#[test]
fn a_dependency_for_another_platform_switches_nothing_on() {
    let tail = "[features]\na = [\"helper/x\"]\n[target.'cfg(any())'.dependencies]\nhelper = { path = \"helper\", optional = true }";
    let scratch = library(tail, r#"#[cfg(all(feature = "a", feature = "helper"))] fn f() { g() }"#);
    scratch.write("helper/Cargo.toml", &(package("helper", 2021) + "[features]\nx = []"));
    scratch.write("helper/src/lib.rs", "");
    scratch
        .run("features -- check")
        .assert(101, &["ok     shop [a]\n", "cause: a = on, helper = on"]);
}

#[test]
fn a_filter_must_match_a_test_in_some_set() {
    let scratch = library("[features]\na = []", "#[cfg(feature = \"a\")] #[test] fn pays() {}");
    scratch.run("features -- test --lib pay").assert(0, &["2 sets passed"]);
    scratch.run("features -- test --lib -- pya").assert(2, &["no test matches `pya` in any set"]);
}

#[test]
fn the_rule_for_a_set_that_cannot_build_makes_the_run_pass() {
    let all = |terms: &str| {
        format!("#[cfg(all({terms}))] compile_error!(\"no\");")
            .replace('<', "feature = \"")
            .replace('>', "\"")
    };
    let (forbidden, elsewhere) = ("a `compile_error!` forbids it", "it needs another platform");
    for (source, reason, rule) in [
        (
            r#"#![cfg_attr(feature = "a", feature(portable_simd))]"#.into(),
            "needs a nightly",
            r#"never = ["a"]"#,
        ),
        (r#"#[cfg(feature = "a")] pub use std::os::hermit;"#.into(), elsewhere, r#"never = ["a"]"#),
        (all("<a>, not(target_os = \"none\")"), elsewhere, r#"never = ["a"]"#),
        (all("<a>, <b>"), forbidden, r#"mutually-exclusive = [["a", "b"]]"#),
        (all("not(<a>), not(<b>)"), forbidden, r#"at-least-one = [["a", "b"]]"#),
        (all("<a>, not(<b>)"), forbidden, r#"requires = { "a" = ["b"] }"#),
        (all("<a>, <b>, not(<c>)"), forbidden, r#"exclude = [["a", "b", "!c"]]"#),
    ] {
        let scratch = library("[features]\na = []\nb = []\nc = []\n", &source);
        let run = scratch.run("features -- check");
        run.assert(101, &[reason, &format!("to leave it out:  {rule}    (in ")]);
        let table = run.stdout.split_once("(in ").unwrap().1.split_once(")\n").unwrap().0;
        assert_eq!(table.contains(".target."), reason == elsewhere);
        scratch.write("Cargo.toml", &format!("{}{table}\n{rule}", scratch.read("Cargo.toml")));
        scratch.run("features -- check").assert(0, &[]);
    }
}

#[test]
fn the_build_without_dev_dependencies_differs_in_nothing_else() {
    let tail = r#"
        [features]
        a = ["tool/x"]
        [dependencies]
        helper = { path = "../helper" }
        [dev-dependencies]
        tool = { path = "../tool" }
        [profile.release]
        panic = "abort"
    "#;
    let source = r#"//! Documented.
        #[cfg(not(panic = "abort"))] compile_error!("the profile is lost");
        const _: &str = include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/../schema"));
        extern "C" { fn absent(); }
        fn main() { unsafe { absent() } }"#;
    let scratch = Scratch::with(&[
        ("shop/Cargo.toml", &(package("shop", 2018) + tail)),
        ("shop/src/main.rs", source),
        (".git/HEAD", ""),
        ("schema", ""),
        ("helper/Cargo.toml", &package("helper", 2018)),
        ("helper/src/lib.rs", "//! Documented."),
        ("tool/Cargo.toml", &(package("tool", 2018) + "[features]\nx = []")),
        ("tool/src/lib.rs", ""),
    ]);
    for flag in ["", "--no-dev-deps"] {
        let mut command =
            scratch.pairwise(&format!("features -m shop/Cargo.toml {flag} -- check -r"));
        Run::of(command.env("RUSTFLAGS", "-D missing-docs")).assert(0, &["2 sets passed"]);
    }
}

#[test]
fn doctests_pass_over_a_member_with_no_library() {
    let scratch = library("[workspace]\nmembers = [\"app\"]", "");
    scratch.write("app/Cargo.toml", &package("app", 2021));
    scratch.write("app/src/main.rs", "fn main() {}");
    assert_eq!(scratch.run("features --workspace -- test --doc").stdout, "shop: 1 set passed\n");
    scratch.run("features -p app -- test --doc").assert(2, &["no package has the target"]);
}

#[test]
fn each_warning_is_shown_once() {
    let source = "fn idle() {}\n#[cfg(feature = \"b\")] fn spare() {}";
    let run = library("[features]\na = []\nb = []", source).run("features -- check");
    run.assert(0, &["1 | fn idle() {}", "`spare` is never used"]);
    assert_eq!(run.stderr.matches("warning").count(), 2, "{}", run.stderr);
}
