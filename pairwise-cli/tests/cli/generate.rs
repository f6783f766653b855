use pretty_assertions::assert_eq;

use crate::{CHECKOUT, Folder, row_count, sorted_lines};

#[test]
fn rows_go_to_stdout_and_a_summary_to_stderr() {
    let run = Folder::with_model(CHECKOUT).run("generate model");
    assert_eq!(run.stderr, "11 rows cover all 43 pairs (full product: 54; minimal)\n");
    assert!(run.stdout.starts_with("Browser\tOS\tPayment\tLanguage\n"));
    assert_eq!((run.code, row_count(&run.stdout)), (0, 11));
}

#[test]
fn strengths_and_seeds() {
    let folder = Folder::with_model(CHECKOUT);
    assert_eq!(row_count(&folder.output("generate model --strength 1")), 3);
    assert_eq!(row_count(&folder.output("generate model -t all")), 42);
    let seeded = folder.output("generate model --seed 7");
    assert_eq!(seeded, folder.output("generate model --seed 7"));
    assert_ne!(seeded, folder.output("generate model"));
}

#[test]
fn a_time_limit_ends_once_the_suite_is_minimal() {
    let rows = Folder::with_model(CHECKOUT).output("generate model --time-limit 100000");
    assert_eq!(row_count(&rows), 11);
}

#[test]
fn base_choice_starts_from_the_marked_values() {
    let folder = Folder::with_model("A: x, y\nB: 1, 2\n@base [B] = 2;");
    let rows = folder.output("generate model --strategy base-choice");
    assert!(rows.starts_with("A\tB\nx\t2\n"), "{rows}");
    assert_eq!(sorted_lines(&rows), ["A\tB", "x\t1", "x\t2", "y\t2"]);
}

#[test]
fn an_option_that_would_do_nothing_is_an_error() {
    let folder = Folder::with_model(CHECKOUT);
    folder.assert_fails(
        "generate model --strategy base-choice -t 3",
        2,
        "`--strength` does nothing",
    );
    folder.assert_fails("generate model --time-limit 0", 2, "above 0");
}

#[test]
fn errors_are_annotated_snippets() {
    let folder = Folder::with_model("Browser: Chrome, Safari\n[Browser] <> \"Safary\";\n");
    let expected = "\
error: `Browser` has no value `Safary`; did you mean `Safari`?
 --> model:2:14
  |
2 | [Browser] <> \"Safary\";
  |              ^^^^^^^^
  |
  = help: `--allow-unknown-values` reads it as matching nothing
";
    assert_eq!(folder.run("generate model").stderr, expected);
    assert_eq!(row_count(&folder.output("generate model --allow-unknown-values")), 2);
}

#[test]
fn rules_that_nothing_satisfies_are_shown() {
    let folder = Folder::with_model("A: 1, 2\n[A] = 1;\n[A] = 2;");
    folder.assert_fails("generate model", 2, "3 | [A] = 2;");
}

#[test]
fn what_is_seldom_meant_is_a_warning() {
    let run = Folder::with_model("A: 1, 2\nB: x, y,\nC: z # note\n[A] = 1 OR [A] > 3;")
        .run("generate model");
    assert_eq!((run.code, run.stderr.matches("warning:").count()), (0, 4), "{}", run.stderr);
}

#[test]
fn included_rows_come_first_and_a_whole_suite_reproduces_itself() {
    let folder = Folder::with_model(CHECKOUT);
    folder.write("rows.csv", "payment;browser\nInvoice;Safari\n");
    let rows = folder.output("generate model --include rows.csv");
    assert!(rows.lines().nth(1).unwrap().starts_with("Safari\tmacOS\tInvoice\t"), "{rows}");
    folder.write("rows.tsv", &rows);
    assert_eq!(folder.output("generate model --include rows.tsv --seed 5"), rows);
}

#[test]
fn rows_that_do_not_fit_are_reported_by_line_and_fail_unless_dropped() {
    let folder = Folder::with_model(CHECKOUT);
    for row in ["Safari,Linux", "Opera,Linux"] {
        let rows = format!("Browser,OS\nChrome,Linux\n{row}\n");
        folder.write("rows.csv", &rows);
        let run = folder.run("generate model --include rows.csv");
        assert_eq!((run.code, row_count(&run.stdout)), (1, 11));
        assert!(run.stderr.contains("rows.csv:3:1"), "{}", run.stderr);
        folder.assert_fails("generate model --include rows.csv -o rows.csv", 2, "would lose");
        assert_eq!(folder.read("rows.csv"), rows);
        folder.output("generate model --include rows.csv -o rows.csv --drop-misfits");
        assert_eq!(row_count(&folder.read("rows.csv")), 11);
    }
}

#[test]
fn a_misspelt_column_fails_and_a_column_of_notes_does_not() {
    let folder = Folder::with_model(CHECKOUT);
    for (heading, code) in [("Browsr", 1), ("Notes", 0)] {
        folder.write("rows.csv", format!("{heading},OS\nChrome,Linux\n"));
        assert_eq!(folder.run("generate model --include rows.csv").code, code);
    }
}

#[test]
fn values_stay_text_in_each_format() {
    let folder = Folder::with_model("A: =1+1\nB: a|b\nC: 3.10, x\nD: \"<i>\"\n[C] <> \"x\";");
    let output = |format| folder.output(&format!("generate model --alias-separator / -f {format}"));
    assert_eq!(output("plain"), "A\tB\tC\tD\n=1+1\ta|b\t3.10\t\"<i>\"\n");
    assert_eq!(output("tsv"), "A\tB\tC\tD\n'=1+1\ta|b\t3.10\t\"\"\"<i>\"\"\"\n");
    assert_eq!(output("csv"), "A,B,C,D\n'=1+1,a|b,3.10,\"\"\"<i>\"\"\"\n");
    assert_eq!(
        output("markdown"),
        "| A | B | C | D |\n| --- | --- | --- | --- |\n| =1+1 | a\\|b | 3.10 | \"\\<i\\>\" |\n"
    );
    assert_eq!(
        serde_json::from_str::<serde_json::Value>(&output("json")).unwrap(),
        serde_json::json!([{"A": "=1+1", "B": "a|b", "C": "3.10", "D": "\"<i>\""}])
    );
}

#[test]
fn completions_name_the_options() {
    assert!(Folder::with_model("").output("completions bash").contains("--time-limit"));
}

#[cfg(unix)]
#[test]
fn the_manuals_workflow_step_fails_on_a_bad_model() {
    let manual = std::fs::read_to_string("../docs/large-suites.md").unwrap();
    let step = manual.split_once("run: |\n").unwrap().1.split_once("  test:").unwrap().0;
    let folder = Folder::with_model("");
    folder.write("platforms.pict", "os: linux\n[os] = \"mac\";");
    // GitHub runs a step with `bash -e`.
    let script = format!("pairwise() {{ '{}' \"$@\"; }}\n{step}", env!("CARGO_BIN_EXE_pairwise"));
    let mut bash = std::process::Command::new("bash");
    bash.args(["-e", "-c", &script]).env("GITHUB_OUTPUT", "output").current_dir(folder.0.path());
    assert_eq!(crate::Run::of(&mut bash).code, 2);
    assert!(!folder.0.path().join("output").exists());
}

#[test]
fn spare_rows_go_to_the_next_strength() {
    let folder = Folder::with_model(CHECKOUT);
    let run = folder.run("generate model --rows 15 -o rows.tsv");
    assert!(run.stderr.starts_with("15 rows cover all 43 pairs and "), "{}", run.stderr);
    assert!(folder.output("check model rows.tsv").starts_with("15 rows: valid and complete"));
    folder.assert_fails("generate model --rows 10", 2, "the smallest complete suite found has 11");
    folder.assert_fails("generate model --rows 20 --strategy orthogonal", 2, "does nothing");
}

#[test]
fn dimacs_is_generated_checked_and_kept() {
    let folder =
        Folder::with_model("c 1 Shop\nc 2 Card\nc p show 2 3 0\np cnf 3 2\n1 0\n-1 2 3 0\n");
    let rows = folder.output("generate model");
    assert_eq!(sorted_lines(&rows), ["1\t0\t1", "1\t1\t0", "1\t1\t1", "Shop\tCard\t3"]);
    folder.write("rows.tsv", "Shop\tCard\t3\n1\t1\t1\n");
    assert_eq!(folder.run("check model rows.tsv").code, 1);
    folder.output("generate model --include rows.tsv -o rows.tsv --report rows.html");
    assert_eq!(sorted_lines(&folder.read("rows.tsv")), sorted_lines(&rows));
    assert!(folder.output("check model rows.tsv").starts_with("3 rows: valid and complete"));
    folder.write("model", "p cnf 2 1\n1 3 0\n");
    folder.assert_fails("generate model", 2, "model:2:3");
}
