//! `--rows` with `--round`, and the order of rows.

use std::collections::BTreeSet;

use crate::{CHECKOUT, Folder, row_count};

#[test]
fn a_cycle_of_rounds_passes_the_check() {
    let folder = Folder::with_model(CHECKOUT);
    folder.write("kept.tsv", "Browser\tPayment\nSafari\tInvoice\n");
    let mut all = String::from("Browser\tOS\tPayment\tLanguage\n");
    for round in 1_000_001..=1_000_004 {
        let run =
            folder.run(&format!("generate model --include kept.tsv --rows 4 --round {round}"));
        let summary = "is partial: it takes 4 rounds, 1000001 to 1000004, to cover all 43 pairs";
        assert_eq!(run.stderr, format!("4 rows; round {round} {summary}\n"));
        assert_eq!((run.code, row_count(&run.stdout)), (0, 4));
        let rows = run.stdout.split_once('\n').unwrap().1;
        assert!(rows.starts_with("Safari\tmacOS\tInvoice"), "{rows}");
        all += rows;
    }
    folder.write("all.tsv", all);
    folder.output("check model all.tsv");
}

#[test]
fn each_round_replaces_the_file_of_the_last() {
    let folder = Folder::with_model(CHECKOUT);
    for name in ["jobs.json", "jobs.csv"] {
        let written = [1, 2, 1].map(|round| {
            folder.output(&format!("generate model --rows 3 --round {round} -o {name}"));
            folder.read(name)
        });
        assert!(written[0] != written[1] && written[0] == written[2]);
    }
}

#[test]
fn a_budget_that_cannot_be_kept_is_refused() {
    let folder = Folder::with_model(CHECKOUT);
    let help = "add `--round K`, with each run's number, to cover it in 2 runs";
    folder.assert_fails("generate model --rows 6", 2, help);
    assert!(!folder.run("generate model --rows 60").stderr.contains("--round"));
    folder.assert_fails("generate model --rows 60 --round 1", 2, "only 42 rows");
    folder.assert_fails("generate model --round 1", 2, "--rows");
    folder.assert_fails("generate model --rows 6 --round ''", 2, "--round");
    folder.assert_fails("generate model --rows 6 --round 1 --time-limit 1", 2, "cannot be used");
    folder.write("kept.tsv", "Browser\nSafari\n");
    let kept = "generate model --include kept.tsv --round 1";
    folder.assert_fails(&format!("{kept} --rows 1"), 2, "raise it to at least 2");
    folder.assert_fails(&format!("{kept} --rows 6 -o kept.tsv"), 2, "another file");
    assert_eq!(folder.read("kept.tsv"), "Browser\nSafari\n");

    folder.write("model", "A: x|y, z\nB: 1, 2\n");
    folder.write("kept.tsv", "A\tB\nx\t1\ny\t1\n");
    folder.assert_fails(&format!("{kept} --rows 2"), 2, "several aliases");
}

#[test]
fn the_first_rows_hold_the_most() {
    let folder = Folder::with_model("A: a1, a2, a3\nB: b1, b2, b3\n");
    for command in ["generate", "pict"] {
        let rows = folder.output(&format!("{command} model"));
        let values = rows.lines().skip(1).take(3).flat_map(|line| line.split('\t'));
        assert_eq!(BTreeSet::from_iter(values).len(), 6, "{rows}");
    }
}

#[cfg(unix)]
#[test]
fn run_takes_the_rows_that_generate_gives() {
    let folder = Folder::with_model(CHECKOUT);
    for flags in ["", "--rows 12", "--rows 4 --round 8"] {
        folder.write("log", "");
        let command = "sh -c 'echo $0 $1 $2 $3 >> log' {Browser} {OS} {Payment} {Language}";
        let run = folder.run(&format!("run model {flags} -- {command}"));
        let generated = folder.run(&format!("generate model {flags}"));
        assert_eq!((run.code, run.stderr), (0, generated.stderr));
        let rows = generated.stdout.split_once('\n').unwrap().1;
        assert_eq!(folder.read("log"), rows.replace('\t', " "));
    }
    folder.assert_fails(
        "run model --rows 4 -- echo {Browser} {OS} {Payment} {Language}",
        2,
        "--round",
    );
}
