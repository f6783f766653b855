use pretty_assertions::assert_eq;

use crate::{CHECKOUT, Folder, row_count, sorted_lines};

#[test]
fn flags_take_either_prefix_and_case() {
    let folder = Folder::with_model(CHECKOUT);
    assert_eq!(row_count(&folder.output("pict model")), 11);
    assert_eq!(row_count(&folder.output("pict model -O:1")), 3);
    assert_eq!(row_count(&folder.output("pict model /o:max")), 42);
    let folder = Folder::with_model("A: x/y;!z\na: =1+1");
    assert_eq!(
        sorted_lines(&folder.output("pict model '/d:;' /a:/ /n:! /c")),
        ["!z\t=1+1", "A\ta", "x\t=1+1"]
    );
}

#[test]
fn a_random_seed_is_shown_and_replays() {
    let folder = Folder::with_model(CHECKOUT);
    let run = folder.run("pict model /r");
    let seed = run.stderr.trim().strip_prefix("Used seed: ").unwrap();
    assert_eq!(folder.output(&format!("pict model /r:{seed}")), run.stdout);
}

#[test]
fn statistics_and_json() {
    let statistics = Folder::with_model(CHECKOUT).output("pict model /s");
    assert!(statistics.starts_with("Combinations:   43\nGenerated tests:11\nGeneration time:0:"));
    let json = Folder::with_model("A: \"x\"").output("pict model /f:json");
    assert_eq!(
        serde_json::from_str::<serde_json::Value>(&json).unwrap(),
        serde_json::json!([[{"key": "A", "value": "\"x\""}]])
    );
}

#[test]
fn seed_rows_that_do_not_fit_are_only_warned_of() {
    let folder = Folder::with_model(CHECKOUT);
    folder.write("seed", "Browser\tOS\tGone\nSafari\tLinux\tx\nFirefox\tLinux\tx\n");
    let run = folder.run("pict model /e:seed");
    assert_eq!((run.code, run.stderr.matches("warning:").count()), (0, 2));
    assert!(run.stdout.lines().nth(1).unwrap().starts_with("Firefox\tLinux\t"));
}

#[test]
fn exit_codes() {
    let folder = Folder::with_model(CHECKOUT);
    folder.assert_fails("pict model /o:0", 3, "`/o:0` is not a flag");
    folder.assert_fails("pict model /c -C", 3, "given twice");
    folder.assert_fails("pict model --o:1", 3, "unexpected argument");
    folder.assert_fails("pict nothing", 4, "cannot read `nothing`");
    folder.assert_fails("pict model /o:5", 4, "above the number of parameters");
    folder.assert_fails("pict model /e:nothing", 6, "cannot read `nothing`");
    let folder = Folder::with_model("A: x\n[A] <> \"y\";");
    folder.assert_fails("pict model", 5, "`A` has no value `y`");
    assert_eq!(folder.output("pict model --allow-unknown-values"), "A\nx\n");
}

#[test]
fn only_here_is_a_pattern_that_matches_nothing_a_warning() {
    let folder = Folder::with_model("A: x\n[A] NOT LIKE \"y*\";");
    let run = folder.run("pict model");
    assert_eq!((run.code, &*run.stdout), (0, "A\nx\n"));
    assert!(run.stderr.contains("matches no value of `A`"), "{}", run.stderr);
    folder.assert_fails("generate model", 2, "`y*` matches no value of `A`");
}

#[test]
fn only_here_is_a_likely_slip_read_as_pict_reads_it() {
    let folder = Folder::with_model("V: 3.1, 3.10, 3.11\n[V] <> 3.1;");
    let run = folder.run("pict model");
    assert_eq!((run.code, &*run.stdout), (0, "V\n3.11\n"));
    assert!(run.stderr.contains("warning: `V` has both `3.1` and `3.10`"), "{}", run.stderr);
    folder.assert_fails("generate model", 2, "as in `= \"3.1\"`");
}

#[test]
fn a_hint_names_a_flag_that_the_command_has() {
    let folder = Folder::with_model("A: x，y");
    folder.assert_fails("pict model", 4, "`/d:，`");
    folder.assert_fails("generate model", 2, "`--separator ，`");
    assert_eq!(folder.output("pict model /d:，"), "A\nx\ny\n");
}

#[test]
fn a_seed_file_of_another_model_and_an_order_of_all_seven() {
    let folder = Folder::with_model(String::from_iter((0..7).map(|p| format!("P{p}: 0, 1\n"))));
    folder.write("seed", "Gone\tToo\n1\t2\n");
    let run = folder.run("pict model /e:seed /o:7");
    assert_eq!((run.code, row_count(&run.stdout)), (0, 128));
    assert!(run.stderr.contains("warning: the rows need a header"), "{}", run.stderr);
}
