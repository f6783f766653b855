//! `cargo pairwise test`, `show`, `export` and `update`, on crates that use the attribute.

use std::path::Path;
use std::process::Command;

use pretty_assertions::assert_eq;

use crate::{Run, Scratch, package};

const CHECKOUT: &str = r#"
    #![cfg(test)]
    #[pairwise::pairwise(T = [u8, u16, u64], os = ["mac", "linux"], threads = [1, 2, 16], (x, y) = [(1, 2), (3, 4)],
        constraint = os == "mac" => threads != 2)]
    fn checkout<T>(os: &str, threads: u8, x: u8, y: u8) {
        assert!(os != "mac" || threads != 2, "a row broke the constraint");
        assert!(!(size_of::<T>() == 2 && os == "linux" && x + y > 0));
    }
    #[test]
    fn plain() {}
"#;
const CAUSE: &str = "cause: T = u16, os = linux    (explains ";

/// A crate that depends on this workspace's `pairwise`.
pub struct User(pub Scratch);

impl User {
    pub fn new(name: &str, source: &str) -> Self {
        let root = Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap();
        let tail =
            format!("[profile.dev]\ndebug = false\n[dev-dependencies]\npairwise.path = {root:?}");
        let lock = std::fs::read_to_string(root.join("Cargo.lock")).unwrap();
        let manifest = package(name, 2024) + &tail;
        Self(Scratch::with(&[
            ("Cargo.toml", &manifest),
            ("Cargo.lock", &lock),
            ("src/lib.rs", source),
        ]))
    }

    /// All these crates share a target folder, so that the macro is built once.
    pub fn command(&self, line: &str) -> Command {
        let target = Path::new(env!("CARGO_TARGET_TMPDIR")).join("scratch/target");
        let mut command = self.0.pairwise(line);
        for (name, _) in std::env::vars()
            .filter(|(name, _)| name.starts_with("PAIRWISE_") || name.starts_with("NEXTEST"))
        {
            command.env_remove(name);
        }
        command.env("CARGO_TARGET_DIR", target).env("RUST_BACKTRACE", "0");
        command
    }

    pub fn run(&self, line: &str) -> Run {
        Run::of(&mut self.command(line))
    }
}

#[test]
fn it_names_a_cause_among_types_and_gives_a_line_that_compiles() {
    let user = User::new("cause", CHECKOUT);
    let run = user.run("test --lib");
    let line = r#"include(T = u16, os = "linux")"#;
    run.assert(
        101,
        &["test plain ... ok", "\ncheckout: ", CAUSE, &format!("to keep testing it:  {line}\n")],
    );
    assert_eq!(run.stdout.matches("cause:").count(), 1);
    assert!(run.stderr.matches("building").count() <= 2 && !run.stdout.contains("_describe"));
    assert_eq!(user.0.read("src/lib.rs"), CHECKOUT);

    // `--quiet` does not name the rows that pass.
    user.0.write("src/lib.rs", &CHECKOUT.replace("constraint =", &format!("{line}, constraint =")));
    user.run("test --quiet --lib checkout").assert(101, &[CAUSE]);
}

#[test]
#[ignore = "needs cargo-nextest"]
fn it_names_a_cause_under_nextest() {
    let user = User::new("cause_nextest", CHECKOUT);
    user.run("test --profile default --nextest").assert(100, &[CAUSE]);
}

#[test]
fn it_finds_the_cause_of_a_crash_and_of_functions_with_any_values() {
    let source = r#"
        #![cfg(test)]
        #[pairwise::pairwise(n in 0..4, m = [true, false], k = [1, 2])]
        fn dynamic(n: u8, m: bool, k: u8) { assert!(!(n == 2 && m && k > 0)); }
        #[pairwise::pairwise(n in 0..4, m = [true, false], k = [1, 2], plan = "plan.tsv")]
        fn planned(n: u8, m: bool, k: u8) { assert!(n < 3 || m || k == 0); }
    "#;
    let crash = "
        #[pairwise::pairwise(a = [1, 2, 3], b = [1, 2, 3], c = [1, 2, 3])]
        fn aborts(a: u8, b: u8, c: u8) { if a > 0 && b == 2 && c == 3 { std::process::abort() } }
    ";
    let user = User::new("kinds", source);
    user.0.write("tests/crash.rs", crash);
    user.run("update planned").assert(0, &["wrote "]);
    let plan = user.0.read("plan.tsv");
    user.run("test").assert(
        101,
        &[
            "\naborts: ",
            " rows failed\n  cause: b = 2, c = 3 ",
            "\ndynamic: ",
            "cause: n = 2, m = true ",
            "\nplanned: ",
            "cause: n = 3, m = false ",
        ],
    );
    assert_eq!(user.0.read("plan.tsv"), plan);
    user.run("test --only n=1 --only n=0").assert(0, &["dynamic: 4 rows passed", "5 passed"]);
}

#[test]
fn functions_of_one_name_in_two_binaries_stay_apart() {
    let user = User::new("twins", CHECKOUT);
    let other = CHECKOUT.replace("== 2 &&", "== 8 &&").replace("#![cfg(test)]", "fn main() {}");
    user.0.write("src/main.rs", &other.replace("#[pairwise", "#[cfg(test)] #[pairwise"));
    let run = user.run("test -qp twins");
    for (root, cause) in [("lib", CAUSE), ("main", "cause: T = u64, os = linux ")] {
        let report = run.stdout.split_once(&format!("\ncheckout (src/{root}.rs): ")).unwrap().1;
        assert!(report.lines().nth(1).unwrap().contains(cause), "{report}");
    }
    let clash = "it holds twins::checkout (twins, src/lib.rs), and this is twins::checkout (twins, src/main.rs)";
    user.run("export -o models").assert(101, &[clash]);
    assert!(user.0.read("models/twins.checkout.pict").contains("(twins, src/lib.rs)"));
    // The function that wrote the file may write it again.
    user.run("export --lib -o models").assert(0, &["wrote "]);
}

#[test]
fn only_runs_the_rows_that_hold_a_value() {
    let user = User::new("only", &CHECKOUT.replace("x + y > 0", "x > y"));
    let passed = |run: &Run| -> Vec<String> {
        run.assert(0, &[]);
        run.stdout.lines().filter(|line| line.ends_with("... ok")).map(str::to_owned).collect()
    };
    let all = passed(&user.run("test --lib"));
    for (flags, parts) in [
        ("--only threads=1", &["threads_1__"][..]),
        ("t_u8 --only os=linux", &["t_u8", "os_linux"]),
    ] {
        let mut expected: Vec<_> = all
            .iter()
            .filter(|line| parts.iter().all(|part| line.contains(part)))
            .cloned()
            .collect();
        let mut found = passed(&user.run(&format!("test --lib {flags}")));
        expected.sort();
        found.sort();
        assert_eq!(found, expected);
    }
    user.run("test --lib --only thread=1")
        .assert(2, &["no function has a parameter `thread`; did you mean `threads`?"]);
    user.run("test --lib --only os=linx")
        .assert(2, &["`os` has no value `linx`; did you mean `linux`?"]);
    user.run("test --lib --only os=mac --only threads=2").assert(2, &["no row "]);
}

#[test]
fn each_panic_has_a_cause_and_only_reports_on_its_rows() {
    let source = r#"#![cfg(test)]
        #[pairwise::pairwise(width = 0..6, depth = 0..4, _unread = 0..3)]
        fn resize(width: u8, depth: u8, _unread: u8) {
            assert!(width != 3 || depth == 0, "narrow");
            assert!(width < 4 || depth == 0, "wide at {depth}");
        }
    "#;
    let user = User::new("panics", source);
    let narrow = "cause: width = 3, depth != 0    (explains 3 rows; all 3 combinations failed)\n  \
                  fails with:  src/lib.rs:4:13: narrow\n";
    let wide = ["cause: width in [4, 5], depth != 0 ", "fails with:  src/lib.rs:5:13: wide at "];
    user.run("test --lib").assert(101, &[narrow, wide[0], wide[1]]);
    let run = user.run("test --lib --only width=3");
    run.assert(101, &["\nresize: 3 of 4 rows failed\n", narrow]);
    assert_eq!(run.stdout.matches("cause: ").count(), 1, "{}", run.stdout);
}

#[test]
fn rows_are_shown_and_exported_without_being_run() {
    let user = User::new("tasks", CHECKOUT);
    let run = user.run("show");
    assert!(
        run.code == 0 && run.stdout.starts_with("checkout: ") && !run.stdout.contains("test "),
        "{}",
        run.stdout
    );
    user.run("show chekout").assert(2, &["no `#[pairwise]` function is called `chekout`; did"]);
    user.run("show out").assert(2, &["no `#[pairwise]` function is called `out`"]);
    user.run("export checkout -o models").assert(0, &[]);
    assert!(user.0.read("models/tasks.checkout.pict").contains("threads: 1, 2, 16"));
    user.run("update").assert(2, &["there is no function with a plan"]);
}

#[test]
fn a_test_with_a_harness_of_its_own_runs_only_as_a_test() {
    let user =
        User::new("harnessed", &CHECKOUT.replace("constraint =", "plan = \"p.tsv\", constraint ="));
    let program =
        r#"fn main() { std::fs::write(concat!(env!("CARGO_MANIFEST_DIR"), "/ran"), "").unwrap() }"#;
    let manifest = user.0.read("Cargo.toml");
    let tail = "\n[[test]]\nname = 'program'\nharness = false\n[workspace]\nmembers = ['member']";
    user.0.write("Cargo.toml", &format!("{manifest}{tail}"));
    user.0.write("tests/program.rs", program);
    // In another package, a test of the same name is an ordinary one.
    user.0.write("member/Cargo.toml", &manifest.replace("harnessed", "harnessed_member"));
    user.0.write("member/tests/program.rs", "#[pairwise::pairwise] fn ordinary(_a: bool) {}");
    user.run("update").assert(0, &["wrote "]);
    user.run("show --workspace").assert(0, &["checkout: ", "ordinary: "]);
    user.run("export --all-targets -o models").assert(0, &["wrote "]);
    user.run("show --test program").assert(2, &["there is no `#[pairwise]` function"]);
    user.run("test --only os=mac").assert(0, &["os_mac"]);
    let ran = user.0.0.path().join("ran");
    assert!(!ran.exists());
    user.run("test").assert(101, &[CAUSE]);
    assert!(ran.exists());
}

#[test]
fn the_line_that_keeps_a_cause_can_be_pasted_whatever_the_values() {
    let source = r#"
        #![cfg(test)]
        use std::{num::NonZeroU8, time::Duration};
        #[derive(Clone, Debug, PartialEq)] enum Os { Mac, Linux }
        #[pairwise::pairwise(os = [Os::Mac, Os::Linux], (x, y) = [(1, 2), big = (3, 4)], k = [1, 2], /*listed*/)]
        fn listed(os: Os, x: u8, y: u8, k: u8) { assert!(os == Os::Mac || x + y + k < 7); }
        #[pairwise::pairwise(s = ["a b", "c"], (x, y) = [(1, 2), (3, 4)], k = [1, 2], where k > 0, /*ruled*/)]
        fn ruled(s: &str, x: u8, y: u8, k: u8) { assert!(s == "c" || x + y + k < 7); }
        #[pairwise::pairwise(s in ["1", "a, \"b\""].map(String::from), wait in [1, 10].map(Duration::from_secs), /*texts*/)]
        fn texts(s: String, wait: Duration, _other: bool) { assert!((s == "1") == (wait.as_secs() == 1)); }
        #[pairwise::pairwise(n in [NonZeroU8::MIN, NonZeroU8::MAX], (os, k) in [(Os::Mac, -1), (Os::Linux, 2)], /*linked*/)]
        fn linked(n: NonZeroU8, os: Os, k: i8, _other: bool) { assert!(n.get() == 1 || os != Os::Mac || k > 0); }
    "#;
    let user = User::new("pasted", source);
    let run = user.run("test --lib");
    run.assert(101, &["include(os = Linux, x = big, y = big)", r#"(s = "a b", x = 3, y = 4)"#]);
    let mut pasted = source.to_owned();
    for report in run.stdout.split_once("test result:").unwrap().1.split("\n\n").skip(1) {
        let name = format!("/*{}*/", report.trim().split(':').next().unwrap());
        let lines = report.lines().filter_map(|line| Some(line.split_once("testing it:")?.1));
        pasted = pasted.replace(&name, &Vec::from_iter(lines).join(","));
    }
    assert_eq!(pasted.matches("include(").count(), 5, "{pasted}");
    user.0.write("src/lib.rs", &pasted);
    let again = user.run("test --lib");
    let causes = |run: &Run| run.stdout.matches("to keep testing it").count();
    assert_eq!(causes(&again), causes(&run), "{}{}", again.stderr, again.stdout);
}

#[test]
#[cfg(unix)]
fn a_server_that_a_test_leaves_running_does_not_hold_the_command() {
    let source = r#"#[test] fn starts() {
        let script = "while test -e Cargo.toml; do sleep 0.1; done";
        std::process::Command::new("sh").args(["-c", script]).spawn().unwrap();
    }"#;
    let scratch =
        Scratch::with(&[("Cargo.toml", &package("server", 2021)), ("src/lib.rs", source)]);
    scratch.run("test --lib").assert(0, &["1 passed"]);
}

#[test]
fn the_first_steps_and_the_readme_show_the_real_output() {
    let read = |path| std::fs::read_to_string(path).unwrap().replace('\r', "");
    let (page, readme) = (read("../docs/first-steps.md"), read("../README.md"));
    let between = |start, end| page.split_once(start).unwrap().1.split_once(end).unwrap().0;
    let user = User::new("steps", between("no_run\n", "```"));
    user.run("show checkout").assert(0, &[between("show checkout\n", "  ...")]);
    let report = between("test\n...\n", "```");
    user.run("test").assert(101, &[report]);
    // The README's test has another body.
    assert!(report.lines().all(|line| readme.contains(line) || line.contains("fails with:")));
    for entry in std::fs::read_dir("../docs").unwrap() {
        let link = format!("(docs/{})", entry.unwrap().file_name().display());
        assert!(readme.contains(&link), "the README lacks {link}");
    }
}
