//! What a real build shows of `in` and `where`: failing rows, faulty models and stale plans.

use pretty_assertions::assert_eq;

use crate::scratch::Scratch;

const FAILING: &str = r#"#![cfg(test)]
    use pairwise::pairwise;

    #[derive(Clone, Copy, Debug, PartialEq)]
    enum Os { Linux, Mac, Windows }

    #[pairwise(os in [Os::Linux, Os::Mac, Os::Windows], payment = ["card", "invoice"], n in 0..3)]
    fn checkout(os: Os, payment: &str, n: u8, _gift: bool) {
        assert!((os, payment) != (Os::Mac, "invoice"), "no invoices for {n}");
    }

    #[pairwise(n in 0..2, should_panic(when = n == 0, expected = "zero"))]
    fn endings(n: u8, flag: bool) -> Result<(), &'static str> {
        assert!(n == 1 || flag, "other");
        if flag { Ok(()) } else { Err("returned") }
    }

    #[pairwise(n in 0..3, m in 0..3)]
    fn poisons(n: u8, m: u8, side: bool) {
        static LOCKS: [std::sync::Mutex<()>; 2] = [const { std::sync::Mutex::new(()) }; 2];
        let _held = LOCKS[usize::from(side)].lock().unwrap();
        assert!(n != 1 || m != 1);
    }

    #[pairwise(n in 0..0)] fn empty(_n: u8) {}
    #[pairwise(n in 0u32..)] fn endless(_n: u32) {}
    #[pairwise(n in 0..3, where n > 5)] fn no_row(_n: u8) {}
    #[pairwise(n in 0..3, where n != 1)] fn unused(_n: u8) {}
    #[pairwise(n in 0..3, where 6 / n > 0)] fn divides(_n: u8) {}
    #[pairwise(n in 0..3, include(n = 7))] fn included(_n: u8) {}
    #[pairwise(n in 0..3, ignore(when = n < 9))] fn all_ignored(_n: u8) {}
    #[pairwise(n in 0..3, invalid(when = n > 9))] fn idle(_n: u8) {}
    #[pairwise(a in 0..101, b in 0..100, c in 0..100, where a + b > c)] fn huge(_a: u8, _b: u8, _c: u8) {}
"#;

#[test]
fn every_failing_row_is_listed_with_its_cause_and_can_be_rerun() {
    let scratch = Scratch::new("run_time", FAILING);
    let run = scratch.run("cargo test");
    for expected in [
        "\n  os = Mac\n  payment = \"invoice\"\n  n = ",
        "  it panicked: no invoices for ",
        "  cause: os = Mac, payment = invoice    (explains ",
        "n_0__flag_false__panics\n  n = 0\n  flag = false\n  its panic lacks \"zero\": other",
        "n_0__flag_true__panics\n  n = 0\n  flag = true\n  it did not panic, and should have",
        "n_1__flag_false\n  n = 1\n  flag = false\n  it returned the error",
        "endings: 3 of 4 rows failed",
        ", as rows affect each other",
        "`n` has no values, so there would be no tests",
        "`n` has more than 10000 values",
        "no row satisfies this constraint\n  n > 5",
        "`n = 1` is in no row, because of this constraint\n  n != 1",
        "`6 / n > 0` panics when n = 0: attempt to divide by zero",
        "in `include(..)`, `n` has no value `7`",
        "every row is ignored",
        "holds in no valid row, so it does nothing\n  n > 9",
        "(101 of `a`, 100 of `b`, 100 of `c`), and the limit is 1000000",
        "0 passed; 12 failed",
    ] {
        run.fails_with(expected);
    }
    // The extra rows print nothing.
    let report = run.text.lines().find_map(|line| line.strip_prefix("checkout: ")).unwrap();
    let failed: usize = report.split(' ').next().unwrap().parse().unwrap();
    assert_eq!(run.text.matches("\nno invoices for ").count(), failed);
    let mut commands = run.text.lines().filter_map(|line| line.strip_prefix("  to rerun it:  "));
    let rerun = scratch.run(commands.find(|command| command.contains("checkout")).unwrap());
    rerun.fails_with("no invoices");
    assert_eq!(rerun.text.matches("running os_").count(), 1);
    scratch.run("PAIRWISE_ROW=checkout::os_bsd cargo test checkout").fails_with("no value of `os`");
}

fn planned(variants: &str, rule: &str) -> String {
    format!(
        "#![cfg(test)]
        #[derive(Clone, Copy, Debug, PartialEq)] enum Codec {{ {variants} }}
        use Codec::*;

        #[rstest::fixture] fn name(#[default(\"\")] codec: impl std::fmt::Debug) -> String {{
            format!(\"{{codec:?}}\")
        }}

        #[pairwise::pairwise(
            codec in [{variants}],
            text in [\"a,b\".to_owned(), \"=1\".to_owned()],
            level = 0..3,
            where {rule},
            ignore(when = codec == Lz4 && level == 1 && is_on, reason = \"slow\"),
            plan = \"plan.tsv\",
        )]
        #[rstest::rstest]
        fn f(codec: Codec, #[with(codec)] name: String, text: &str, level: u8, #[values(false, true)] is_on: bool) {{
            assert!(name == format!(\"{{codec:?}}\") && text.len() > 1 && level + u8::from(is_on) < 4);
        }}"
    )
}

#[test]
fn a_plan_gives_each_row_a_test_and_goes_stale_with_the_code() {
    let dependencies =
        "[dev-dependencies]\nrstest = { version = '0.29', default-features = false }\npairwise";
    let rule = "codec != Lz4 || level < 2";
    let scratch = Scratch::with("run_time_plan", "2024", dependencies, &planned("Lz4, Zstd", rule));
    let update = "PAIRWISE_UPDATE=1 cargo test -p run_time_plan f::_update_plan";
    scratch.run("cargo test").fails_with(&format!("create it with `{update}`"));
    assert!(!scratch.run(update).passes().contains("warning"));
    let (first, tests) = (scratch.read("plan.tsv"), scratch.list(""));
    assert!(
        tests.iter().any(|name| name.starts_with("f::codec_zstd__text_a_b__level_")),
        "{tests:?}"
    );
    assert!(scratch.run("cargo test").passes().contains("ignored, slow"));

    scratch.write("src/lib.rs", planned("Lz4, Zstd, Xz", rule));
    let run = scratch.run("cargo test");
    run.fails_with(&format!("update the plan with `{update}`"));
    run.fails_with("no row holds `codec = Xz");
    _ = scratch.run(update).passes();
    assert!(scratch.read("plan.tsv").starts_with(&first));

    scratch.write("src/lib.rs", planned("Lz4, Zstd, Xz", "codec == Zstd || level < 2"));
    scratch.run("cargo test codec_xz").fails_with("this row breaks `codec == Zstd || level < 2`");
    scratch
        .run("PAIRWISE_STRENGTH=3 cargo test _strength")
        .fails_with("`name` needs a test for each");
}

#[test]
fn a_passing_test_says_how_many_rows_ran_and_the_harness_counts_those_that_did_not() {
    let source = r#"#![cfg(test)]
        #[pairwise::pairwise(n in 0..3, ignore(when = n == 2 && is_on, reason = "slow"))]
        fn some(n: u8, is_on: bool) { assert!(n < 2 || !is_on); }
    "#;
    let scratch = Scratch::new("counted", source);
    let text = scratch.run("cargo test some").passes();
    for part in
        ["some: 5 rows passed (1 ignored)", "ignored, slow", "1 passed; 0 failed; 1 ignored"]
    {
        assert!(text.contains(part) && !text.contains("warning"), "{text}");
    }
    for flag in ["--ignored", "--include-ignored"] {
        let run = scratch.run(&format!("cargo test some::rows -- {flag}"));
        run.fails_with("failed: some::n_2__is_on_true\n");
    }
    let text = scratch.run("PAIRWISE_ROW=some::n_0__is_on_true cargo test some").passes();
    assert!(text.contains("PAIRWISE_ROW is set, so only some::n_0__is_on_true ran"), "{text}");
}

#[test]
#[cfg_attr(not(all(target_os = "linux", target_env = "gnu")), ignore = "needs the `exit` of glibc")]
fn a_row_that_exits_fails_the_test() {
    let source = "#![cfg(test)]
        #[pairwise::pairwise(n in 0..3)]
        fn exits(n: u8) {
            assert_eq!(n, 1);
            std::process::exit(0);
        }
    ";
    let scratch = Scratch::new("exiting", source);
    for threads in [1, 2] {
        let run = scratch.run(&format!("cargo test -- --test-threads {threads}"));
        run.fails_with("failed: exits::n_0\nrow exits::n_1 called `exit`");
    }
}

#[test]
fn a_plan_refuses_values_that_print_alike() {
    let source = |form: &str| {
        format!(
            r#"#![cfg(test)]
            #[derive(Clone, PartialEq, Eq, Hash)] struct Key(u8);
            impl std::fmt::Debug for Key {{
                fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {{ write!(f, {form}) }}
            }}
            #[pairwise::pairwise(key in std::collections::HashSet::from([Key(0), Key(1)]), plan = "p.tsv")]
            fn f(_key: Key) {{}}"#
        )
    };
    let scratch = Scratch::new("alike", &source(r#""Key{}", self.0"#));
    let update = "PAIRWISE_UPDATE=1 cargo test f::_update_plan";
    _ = scratch.run(update).passes();
    scratch.write("src/lib.rs", source(r#""Key0""#));
    for line in [update, "cargo test f::key_key0"] {
        scratch.run(line).fails_with("two values of `key` print as `Key0`");
    }
}
