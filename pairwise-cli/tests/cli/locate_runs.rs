//! `pairwise locate` on what cargo and nextest print for the tests in `shop/`.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::{LazyLock, Mutex};
use std::{env, fs};

use pretty_assertions::assert_eq;

use crate::locate::locate;

/// A package of those tests. Runs take turns, as a variable makes cargo rebuild it.
static PACKAGE: LazyLock<Mutex<PathBuf>> = LazyLock::new(|| {
    let own = Path::new(env!("CARGO_MANIFEST_DIR"));
    let root = own.parent().unwrap();
    let package = Path::new(env!("CARGO_TARGET_TMPDIR")).join("shop");
    fs::create_dir_all(package.join("tests")).unwrap();
    for name in ["shop.rs", "other.rs"] {
        fs::copy(own.join("tests/cli/shop").join(name), package.join("tests").join(name)).unwrap();
    }
    let manifest = format!(
        "[package]\nname = \"shop\"\nedition = \"2024\"\n[workspace]\n\
         [dev-dependencies]\npairwise.path = {root:?}\n"
    );
    fs::write(package.join("Cargo.toml"), manifest).unwrap();
    fs::copy(root.join("Cargo.lock"), package.join("Cargo.lock")).unwrap();
    Mutex::new(package)
});

/// What `VARIABLE=value cargo arguments 2>&1` prints.
fn cargo(variables: &[(&str, &str)], arguments: &str) -> String {
    let package = PACKAGE.lock().unwrap();
    let mut command = Command::new(env!("CARGO"));
    let inherited = ["PAIRWISE_", "NEXTEST", "RUST_TEST_", "CARGO_TARGET_DIR", "CARGO_TERM_"];
    for (name, _) in env::vars().filter(|(name, _)| inherited.iter().any(|p| name.starts_with(p))) {
        command.env_remove(name);
    }
    let (reader, writer) = std::io::pipe().unwrap();
    command.args(arguments.split(' ')).current_dir(&*package).envs(variables.iter().copied());
    command.envs([("RUST_BACKTRACE", "0"), ("CARGO_NET_OFFLINE", "true")]);
    let mut child = command.stdout(writer.try_clone().unwrap()).stderr(writer).spawn().unwrap();
    drop(command);
    let output = std::io::read_to_string(reader).unwrap();
    child.wait().unwrap();
    assert!(!output.contains("could not compile"), "{output}");
    output
}

/// The paragraphs that do not depend on which rows the generator chose.
#[track_caller]
fn assert_finds_the_faults(output: &str, binaries: [&str; 2]) {
    let run = locate(output);
    assert_eq!(run.code, 1, "{}", run.stderr);
    let twin = |binary, size| {
        format!("twin ({binary}): 2 of 6 rows failed\n  size = {size}    in both failing rows")
    };
    let expected = [
        "checkout: 3 of 11 rows failed\n  browser = Safari    in all 3 failing rows, in no passing row\n\n",
        "rows failed\n  cause 1 of 2:\n    browser = Firefox    in ",
        "  cause 2 of 2:\n    os = Linux, payment = \"card\"    in ",
        "rows failed\n  plan = paid    in ",
        "rows failed to panic as expected\n",
        "  age = -1, seats = 0 ",
        "long_names: 4 of 8 rows failed\n",
        &twin(binaries[0], 1),
        &twin(binaries[1], 3),
        "note: 1 other test failed\n",
    ];
    for text in expected {
        assert!(run.stdout.contains(text), "no {text:?} in:\n{}\nfrom:\n{output}", run.stdout);
    }
}

#[test]
fn cargo_test_in_each_of_its_forms() {
    let binaries = ["tests/shop.rs", "tests/other.rs"];
    for flags in [
        "--color always -- --color always",
        "-- --test-threads 1",
        "-- --nocapture --test-threads 1",
        "-- --show-output",
    ] {
        let output = cargo(&[("TERM", "xterm")], &format!("test --no-fail-fast {flags}"));
        assert_finds_the_faults(&output, binaries);
        assert_finds_the_faults(&output.replace('\n', "\r\n"), binaries);
    }
}

#[test]
fn nextest_with_retries() {
    if cargo(&[], "nextest --version").contains("no such command") {
        return eprintln!("skipped: cargo-nextest is not installed");
    }
    let binaries = ["shop::shop", "shop::other"];
    for flags in ["--color always", "--no-capture", "--failure-output final"] {
        let output = cargo(&[], &format!("nextest run --no-fail-fast --retries 1 {flags}"));
        assert_finds_the_faults(&output, binaries);
        let flaky = "retried: 2 of 4 rows failed, and passed another time\n  a = 1    in both";
        assert!(locate(&output).stdout.contains(flaky), "{}", locate(&output).stdout);
    }
    let found = |flags| locate(&cargo(&[], &format!("nextest run {flags}")));
    assert_eq!(found("retried --retries 1").code, 0);
    assert!(found("twin -j 1").stdout.contains("note: a run stopped early"));
    assert!(
        found("long_names --no-fail-fast --success-output final").stdout.contains("last = true ")
    );
    assert!(
        found("checkout --no-fail-fast --failure-output never")
            .stdout
            .contains("browser = safari ")
    );
    assert!(
        found("checkout --no-fail-fast --status-level fail").stdout.contains("does not name every")
    );
}

#[test]
fn shortened_names_are_read_whole_only_through_the_values_that_rows_print() {
    let found = |flags| locate(&cargo(&[], &format!("test --test shop long_names{flags}"))).stdout;
    assert!(
        found("").contains("last = true    in all 4 failing rows, and perhaps in a passing row")
    );
    let expected = "long_names: 4 of 8 rows failed\n  last = true    in all 4 failing rows, in no passing row\n";
    assert_eq!(found(" -- --show-output"), expected);
}

#[test]
fn the_advice_narrows_the_suspects() {
    let run = |variables: &[_]| cargo(variables, "test --test shop one_pair");
    let first = locate(&run(&[])).stdout;
    for text in ["cannot tell these", "browser = Chrome, os = Linux", "PAIRWISE_STRENGTH=3"] {
        assert!(first.contains(text), "{first}");
    }
    let seeds = ["1", "2", "3", "4"].map(|seed| run(&[("PAIRWISE_SEED", seed)])).concat();
    for output in [seeds, run(&[("PAIRWISE_STRENGTH", "3")])] {
        let found = locate(&output).stdout;
        assert!(found.contains("rows failed\n  browser = Chrome, os = Linux    in "), "{found}");
    }
}

#[test]
fn a_quiet_run_and_a_passing_run_say_what_they_are() {
    let quiet = locate(&cargo(&[], "test --quiet --test shop checkout"));
    assert!(quiet.stdout.contains("no combination stands out"), "{}", quiet.stdout);
    assert!(quiet.stdout.contains("run without `--quiet`"), "{}", quiet.stdout);
    let passing = locate(&cargo(&[], "test --test shop retried"));
    assert_eq!((passing.code, &*passing.stdout), (0, "4 rows of 1 function passed\n"));
}
