//! `pairwise run`, with the shell as the program under test.

use std::process::{Command, Output};

use pretty_assertions::assert_eq;

use crate::{CHECKOUT, Folder};

impl Folder {
    /// The exit code, and standard error followed by standard output.
    fn outcome(&self, line: &str) -> (i32, String) {
        outcome(self.command(line).output().unwrap())
    }

    fn has(&self, name: &str) -> bool {
        self.0.path().join(name).exists()
    }
}

fn outcome(output: Output) -> (i32, String) {
    let text = String::from_utf8([output.stderr, output.stdout].concat()).unwrap();
    (output.status.code().unwrap(), text)
}

#[track_caller]
fn assert_has(text: &str, part: &str) {
    assert!(text.contains(part), "no `{part}` in:\n{text}");
}

#[test]
fn it_names_the_cause_and_keeps_the_exit_code() {
    let folder = Folder::with_model(CHECKOUT);
    for (jobs, out) in [(1, "out.csv"), (4, "out.xlsx")] {
        let script = r#"test "$0-$ROW_PAYMENT" != Linux-Invoice || (echo no invoice; exit 7)"#;
        let (code, text) =
            folder.outcome(&format!("run model -j {jobs} -o {out} -- sh -c '{script}' {{os}}"));
        assert_eq!(code, 7);
        assert_has(&text, "(exit status: 7)\nno invoice\n");
        assert_has(&text, " rows failed\n  cause: OS = Linux, Payment = Invoice    (explains ");
        assert!(!folder.read("out.csv").contains("Safari,Linux"));
        assert_has(
            &folder.outcome(&format!("locate --model model {out}")).1,
            "OS = Linux, Payment = Invoice",
        );

        let include = text.split_once("to keep testing it:  ").unwrap().1.lines().next().unwrap();
        assert_eq!(include, r#"@include [OS] = "Linux", [Payment] = "Invoice";"#);
        let line = text.split_once("to reproduce:  ").unwrap().1;
        assert_eq!(Command::new("sh").args(["-c", line]).output().unwrap().status.code(), Some(7));
    }
}

#[test]
fn a_value_stays_one_argument_and_plain_text() {
    let folder = Folder::with_model("Odd text: $(touch made) *; it's {Odd text}, a  b\n");
    let script = r#"printf "%s|%s\n" "$0" "$ROW_ODD_TEXT" >> seen"#;
    let (code, text) =
        folder.outcome(&format!("run model -- sh -c '{script}' '{{{{{{Odd text}}}}}}'"));
    assert_eq!(code, 0);
    assert_has(&text, "model: 2 rows passed");
    let odd = "$(touch made) *; it's {Odd text}";
    assert_eq!(folder.read("seen"), format!("{{{odd}}}|{odd}\n{{a  b}}|a  b\n"));
    assert!(!folder.has("made"));
}

#[test]
fn an_alias_can_be_the_cause() {
    let folder = Folder::with_model("OS: Win10 | Win11, Linux\nBits: 32, 64\nFs: a, b, c\n");
    assert_has(&folder.outcome("run model -- test {OS} != Win11").1, "cause: OS = Win11    (");
}

#[test]
fn an_invalid_row_is_marked_and_clears_nothing() {
    let folder = Folder::with_model("Size: 1, 2, ~-1\nBits: 32, 64\nFs: a, b, c\n");
    let script = r#"test "$PAIRWISE_INVALID$0" = 1-1 || test $1 != 64b"#;
    let text = folder.outcome(&format!("run model -- sh -c '{script}' {{Size}} {{Bits}}{{Fs}}")).1;
    assert_has(&text, "cause: Bits = 64, Fs = b    (");
    assert_eq!(text.matches("cause:").count(), 1);
}

#[test]
fn a_row_that_passes_the_second_time_is_flaky() {
    let folder = Folder::with_model(CHECKOUT);
    let (code, text) = folder.outcome("run model -- sh -c 'test -e ran || ! touch ran'");
    assert_eq!(code, 1);
    assert_has(&text, "\n  flaky: Browser = ");
    assert!(!text.contains("cause"));
}

#[test]
fn a_row_that_runs_out_of_time_fails() {
    let folder = Folder::with_model("Fs: c, d\n");
    let (code, text) = folder.outcome("run model --timeout 0.1 --max-extra-runs 0 -- sleep 60");
    assert_eq!(code, 124);
    assert_has(&text, "failed: Fs = c (timed out)");
}

#[test]
fn the_report_outlives_a_file_that_cannot_be_written() {
    let folder = Folder::with_model("Fs: c, d\n");
    let (code, text) = folder.outcome("run model -o out.tsv -- mkdir -p out.tsv");
    assert_eq!(code, 2);
    assert_has(&text, "cannot write `out.tsv`");
    assert_has(&text, "model: 2 rows passed");
}

#[test]
fn mistakes_are_errors() {
    let folder = Folder::with_model(CHECKOUT);
    for (line, message) in [
        (
            "-- echo {Browsr}",
            "`{Browsr}` in the command names no parameter; did you mean `Browser`?",
        ),
        ("-- echo {OS", "`{OS` has a lone `{`"),
        ("-o out.tsv -- ./missing", "cannot run `./missing`"),
        ("-o out.json -- true", "`-o` takes the name of a TSV, CSV or Excel file"),
        ("-o out.xls -- true", "end the name in `.tsv`, `.csv` or `.xlsx`"),
        ("-o model -- true", "it is also an input"),
    ] {
        let (code, text) = folder.outcome(&format!("run model {line}"));
        assert_eq!(code, 2);
        assert_has(&text, message);
    }
    assert!(!folder.has("out.tsv"));
    let text = Folder::with_model("a b: 1, 2\na-b: 2\n").outcome("run model -- true").1;
    assert_has(&text, "`a b` and `a-b` would both be `ROW_A_B`");
}
