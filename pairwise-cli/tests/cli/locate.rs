//! `pairwise locate` on output that real runs give only by chance, and on files of rows.

use std::fs::File;

use pretty_assertions::assert_eq;

use crate::{CHECKOUT, Folder, Run};

/// Runs it with this on standard input.
pub fn locate(output: &(impl AsRef<[u8]> + ?Sized)) -> Run {
    let folder = Folder::with_model("");
    folder.write("output", output);
    Run::of(folder.command("locate").stdin(File::open(folder.0.path().join("output")).unwrap()))
}

const RUNNING: &str = "     Running tests/a.rs (target/debug/deps/a-0123456789abcdef)\n";

const RUN: &str = "
running 4 tests
test f::a_1__b_1 ... ok
test f::a_1__b_2 ... ok
test f::a_2__b_1 ... FAILED
test f::a_2__b_2 ... FAILED

failures:

---- f::a_2__b_1 stdout ----
pairwise row f::a_2__b_1
  a = 2
  b = 1

failures:
    f::a_2__b_1
    f::a_2__b_2

test result: FAILED. 2 passed; 2 failed; 0 ignored; 0 measured; 0 filtered out; finished in 0.00s
";

const FOUND: &str = "f: 2 of 4 rows failed\n  a = 2    in both failing rows, in no passing row\n";

#[test]
fn logs_are_read_as_people_save_them() {
    let stamped = RUN.replace('\n', "\n2026-03-01T10:00:00.1234567Z ");
    let utf16 = format!("\u{feff}{RUN}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let binary = [b"\xff\0\x1b]unended\n", RUN.as_bytes()].concat();
    for bytes in [RUN.into(), stamped.into_bytes(), utf16, binary] {
        let run = locate(&bytes);
        assert_eq!((run.code, &*run.stdout), (1, FOUND));
    }
}

#[test]
fn verdicts_lost_among_other_threads_output_come_from_the_summary() {
    let mixed = RUN
        .replace("test f::a_1__b_1 ... ok\n", "noisetest f::a_1__b_1 ... more noise\nok\n")
        .replace("b_1 ... FAILED\n", "b_1 ... ok\nFAILED\n");
    assert_eq!(locate(&mixed).stdout, FOUND);

    // One of the two was ignored, and nothing says which.
    let unsure = mixed.replace("b_2 ... ok", "b_2 ... noise").replace("2 passed", "1 passed");
    assert!(locate(&unsure).stdout.contains("no combination stands out"));
    let sure = unsure.replace("b_2 ... noise", "b_2 ... noise\nignored, slow");
    assert!(locate(&sure).stdout.starts_with("f: 2 of 3 rows failed\n  a = 2 "));
}

#[test]
fn a_run_inside_a_tests_output_is_not_read() {
    let inner = RUN.replace("a_2", "a_3").replace("f::", "g::");
    assert_eq!(
        locate(&RUN.replace("  b = 1\n", &format!("  b = 1\n{RUNNING}{inner}"))).stdout,
        FOUND
    );
}

#[test]
fn runs_are_joined_only_when_they_are_of_one_binary() {
    let later = RUN.replace("b_1", "b_3").replace("b = 1", "b = 3");
    let joined = locate(&format!("{RUNNING}{RUN}{RUNNING}{later}")).stdout;
    assert!(joined.starts_with("f: 3 of 6 rows failed\n  a = 2 "), "{joined}");

    let other_package = RUNNING.replace("0123", "4567");
    let apart = locate(&format!("{RUNNING}{RUN}{other_package}{later}")).stdout;
    assert!(apart.contains("f (a-4567456789abcdef): 2 of 4"), "{apart}");

    let unnamed = locate(&format!("{RUN}{later}")).stdout;
    assert!(unnamed.contains("f (run 2): 2 of 4") && unnamed.contains("add `2>&1`"), "{unnamed}");

    let changed = locate(&format!("{RUNNING}{RUN}{RUNNING}{}", RUN.replace("__b", "__c"))).stdout;
    assert!(changed.contains("do not all have the same parameters"), "{changed}");
}

#[test]
fn a_shortened_name_clears_what_it_shows_and_casts_doubt_on_the_rest() {
    let found =
        |name: &str| locate(&RUN.replace("a_1__b_2", &format!("{name}___0123456789abcdef"))).stdout;
    assert!(found("a_1__b").starts_with(FOUND));
    assert!(!found("a_2__b").contains("a = 2    in"), "{}", found("a_2__b"));
    let unsure = found("a_2");
    assert!(
        unsure.contains("a = 2    in both failing rows, and perhaps in a passing row"),
        "{unsure}"
    );
    assert!(unsure.contains("a shortened name hides some values"), "{unsure}");

    // A failing row prints what its name lacks.
    let printed = locate(&RUN.replace("a_2__b_1", "a_2__b___0123456789abcdef")).stdout;
    assert!(printed.starts_with(FOUND), "{printed}");
    let silent = locate(&RUN.replace("a_2__b_2", "a_2__b___0123456789abcdef")).stdout;
    assert!(silent.contains("1 row has a shortened name, and is left out"), "{silent}");
}

#[test]
fn a_row_that_stops_early_clears_nothing() {
    for mark in ["__returns", "__invalid", "__panics"] {
        let row = format!("test f::a_2__b_1{mark} ... ok\ntest f::a_1__b_1 ");
        let run = RUN.replace("test f::a_1__b_1 ", &row).replace("2 passed", "3 passed");
        assert_eq!(locate(&run).stdout, FOUND.replace("of 4", "of 5"), "{mark}");
    }
}

#[test]
fn every_death_under_nextest_is_a_failure() {
    let run = |status: &str| {
        let line = |status: &str, name| format!("{status:>12} [   0.004s] (1/4) shop f::{name}\n");
        let passes = line("PASS", "a_1__b_1") + &line("PASS", "a_1__b_2");
        let deaths = line(status, "a_2__b_1") + &line("FAIL", "a_2__b_2");
        locate(&(passes + &deaths + "     Summary [   0.1s] 4 tests run: 2 passed, 2 failed\n"))
    };
    for status in
        ["SIGKILL", "SIGTERM", "SIGHUP", "ABORT SIG 7", "TRY 2 SIG 7", "TRY 2 KILL", "XFAIL"]
    {
        assert_eq!(run(status).stdout, FOUND, "{status}");
    }
    assert!(run("UNHEARD").stdout.contains("does not name every failing test"));
}

#[test]
fn shuffled_runs_and_rows_with_cases_below_them() {
    assert_eq!(locate(&RUN.replace("4 tests", "4 tests (shuffle seed: 17)")).stdout, FOUND);

    let test = |(row, case): (&str, &str)| {
        let word = if row == "a_2" && case == "2_big" { "FAILED" } else { "ok" };
        format!("test m::f::{row}::case_{case} ... {word}\n")
    };
    let tests = [("a_1", "1"), ("a_1", "2_big"), ("a_2", "1"), ("a_2", "2_big")].map(test).concat();
    let run = format!(
        "running 4 tests\n{tests}failures:\npairwise row f::a_2\n  a = 2\nfailures:\n    \
         m::f::a_2::case_2_big\ntest result: FAILED. 3 passed; 1 failed;"
    );
    let found = locate(&run).stdout;
    assert!(found.starts_with("m::f: 1 of 4 rows failed\n  a = 2, case = 2_big  "), "{found}");
}

#[test]
fn junit_reports_of_nextest_and_of_libtest() {
    let report = |attributes: &str| {
        let case =
            |row: &str, inside: &str| format!("<testcase {attributes}{row}\">{inside}</testcase>");
        let printed =
            "<failure/><system-err>pairwise row f::a_2__b_1\n  a = &#50;\n  b = 1</system-err>";
        let cases = [
            ("a_1__b_1", ""),
            ("a_1__b_2", ""),
            ("a_2__b_1", printed),
            ("a_2__b_2", "<error/>"),
            ("a_2__b_3", "<skipped/>"),
        ];
        let cases = cases.map(|(row, inside)| case(row, inside)).concat();
        format!(
            "<?xml version=\"1.0\"?>\n<testsuites><testsuite name=\"shop\">{cases}</testsuite></testsuites>\n"
        )
    };
    for attributes in ["classname=\"shop\" name=\"f::", "classname=\"f\" name=\""] {
        let run = locate(&report(attributes));
        assert_eq!((run.code, &*run.stdout), (1, FOUND));
    }
    let of_libtest =
        report("classname=\"f\" name=\"").replace("\"shop\"", "\"test\" package=\"test\"");
    assert!(locate(&of_libtest.repeat(2)).stdout.contains("f (run 2): 2 of 4"));
    let cut = locate("<?xml version=\"1.0\"?><testsuites>");
    assert!(cut.code == 2 && cut.stderr.contains("not JUnit XML"), "{}", cut.stderr);
}

#[test]
fn verdicts_in_the_users_own_words() {
    let folder = Folder::with_model("A: 1, 2\nB: 1, 2");
    for (pass, fail) in [("合格", "不合格"), ("○", "×"), ("Пройден", "Провален"), ("FALSE", "true")]
    {
        folder.write("rows", format!("A,B,結果\n1,1,{pass}\n1,2,{pass}\n2,1,{fail}\n2,2,{fail}\n"));
        folder.assert_fails("locate --model model rows", 2, "`--pass Y --fail N");
        let flags = format!("--pass {} --fail {fail}", pass.to_lowercase());
        assert!(
            folder.run(&format!("locate --model model rows {flags}")).stdout.contains("A = 2  ")
        );
    }
    folder.assert_fails("locate --model model rows --pass y --fail Y", 2, "two meanings");
    folder.write("rows", "A,B,R\n1,1,pass\n1,2,fial\n");
    folder.assert_fails("locate --model model rows", 2, "rows:3:5");
}

#[test]
fn a_crash_is_a_failure_even_if_every_verdict_is_a_pass() {
    let run = locate(&RUN[..RUN.find("test f::a_2").unwrap()]);
    assert_eq!(run.code, 1);
    assert!(run.stdout.contains("a run stopped early"), "{}", run.stdout);
}

#[test]
fn it_says_when_there_is_nothing_to_read() {
    for (input, message) in [
        ("", "the input has no test results"),
        ("A,B,result\n1,2,fail\n", "add `--model MODEL`"),
        ("error: could not compile `shop` (test \"shop\")\n", "the tests did not compile"),
    ] {
        let run = locate(input);
        assert_eq!(run.code, 2);
        assert!(run.stderr.contains(message), "{}", run.stderr);
    }
    let run = locate(&RUN.replace("__b", "_b").replace("pairwise row", "hello"));
    let expected = "found no rows of a `#[pairwise]` function\nnote: 2 other tests failed\n";
    assert_eq!((run.code, &*run.stdout), (1, expected));
}

#[test]
fn rows_with_a_pass_fail_column() {
    let folder = Folder::with_model(CHECKOUT);
    let rows = folder.output("generate model");
    let with_verdicts = |fault: &str| {
        let line = |(index, row): (usize, &str)| match index {
            0 => format!("{row}\tOutcome\tID\n"),
            _ => {
                format!("{row}\t{}\tT{index}\n", if row.contains(fault) { "FAIL" } else { "Pass" })
            }
        };
        String::from_iter(rows.lines().enumerate().map(line))
    };
    folder.write("rows", with_verdicts("Safari"));
    let run = folder.run("locate --model model rows");
    let expected =
        "3 of 11 rows failed\n  Browser = Safari    in all 3 failing rows, in no passing row\n";
    assert_eq!((run.code, &*run.stdout), (1, expected));

    folder.write("passing", with_verdicts("Opera"));
    assert_eq!(folder.output("locate --model model passing"), "0 of 11 rows failed\n");
    assert!(folder.output("locate --model model rows passing").contains("3 rows both passed and"));

    let two =
        "Browser,OS,Payment,Language,result\nChrome,Linux,Card,en,ok\nChrome,macOS,Card,de,fail";
    folder.write("pair", two);
    assert!(folder.run("locate --model model pair").stdout.contains("generate MODEL -t 3"));

    folder.write("bare", &rows);
    folder.assert_fails("locate --model model bare", 2, "no column says `pass` or `fail`");
    folder.assert_fails("locate --model model rows --column ID", 2, "`T1` is not a verdict");
    folder.assert_fails("locate rows --column Outcome", 2, "--model");
    folder.assert_fails("locate rows --case-sensitive", 2, "--model");
}

#[test]
fn notes_expectations_and_totals_are_no_verdicts() {
    let folder = Folder::with_model("a: 0, 1\nb: 0, 1");
    let rows =
        "a,b,Expected,Result,Note\n0,0,pass,P,ok\n0,1,pass,F\n1,0,pass,P\n1,1,pass,P\n\n,,,3 of 4";
    folder.write("rows", rows);
    folder.assert_fails("locate --model model rows", 2, "`P` is not a verdict");
    folder.write("rows", rows.replace(",P", ",✔\u{fe0f}").replace(",F", ",ＮＧ"));
    assert!(folder.run("locate --model model rows").stdout.starts_with("1 of 4 rows failed"));
    assert!(folder.output("check model rows").starts_with("4 rows: valid and complete"));
}
