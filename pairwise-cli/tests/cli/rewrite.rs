//! `generate --include X -o X`.

use std::fs::{self, File};
use std::process::Stdio;

use pretty_assertions::assert_eq;

use crate::{Folder, Run};

const MODEL: &str = "OS: Linux, Win10 | Win11\nBits: 32, 64";
const REWRITE: &str = "generate model --include rows -o rows";

#[test]
fn titles_comments_notes_and_aliases_stay() {
    let folder = Folder::with_model(MODEL);
    let rows =
        "Release 4\n\nbits\tOS\t\tOwner\n64\tWin11\tslow\tQA\n# old machines\n32\twin11\n32\t\tx\n";
    folder.write("rows", rows);
    let run = folder.run(REWRITE);
    let changes = "updated `rows`:\n  changed line 7: OS = Linux\n  added OS = Linux, Bits = 64\n";
    assert!(run.code == 0 && run.stderr.starts_with(changes), "{}", run.stderr);
    assert_eq!(folder.read("rows"), rows.replace("\t\tx\n", "\tLinux\tx\n64\tLinux\t\t\n"));
}

#[test]
fn aliases_stay_in_another_file_too() {
    let folder = Folder::with_model(MODEL);
    folder.write("rows", "OS,Bits\nWin11,64\nWin11,32\n");
    let rows = folder.output("generate model --include rows");
    assert!(rows.starts_with("OS\tBits\nWin11\t64\nWin11\t32\n"), "{rows}");
}

#[test]
fn what_check_accepts_is_left_as_it_is() {
    let folder = Folder::with_model(format!("{MODEL}\n$Boots: yes, no"));
    let rows =
        "Bits; OS\r\n64; Win10\r\n64;Win10\r\n32;Win10\r\n\r\n32.0;linux\r\n64;Linux\r\n*;Linux";
    folder.write("rows", rows);
    folder.output("check model rows");
    assert!(folder.run(REWRITE).stderr.contains("`rows` is up to date"));
    assert_eq!(folder.read("rows"), rows);
}

#[test]
fn an_expected_result_is_replaced_only_with_leave() {
    let folder = Folder::with_model("A: 1, 2\n$R: no, ok\nIF [A] = 1 THEN [$R] = \"ok\";");
    folder.write("rows", "A,$R\n1,no\n2,no\n");
    folder.assert_fails(REWRITE, 2, "would lose");
    folder.output(&format!("{REWRITE} --drop-misfits"));
    assert_eq!(folder.read("rows"), "A,$R\n1,ok\n2,no\n");
}

#[test]
fn the_encoding_stays() {
    let folder = Folder::with_model("\u{feff}色: 赤, 青");
    let utf16 = |text: &str| text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<u8>>();
    let bytes = || fs::read(folder.0.path().join("rows")).unwrap();
    folder.write("rows", utf16("\u{feff}色\r\n赤\r\n"));
    folder.output(REWRITE);
    assert_eq!(bytes(), utf16("\u{feff}色\r\n赤\r\n青\r\n"));

    let (old, new) =
        ["色\n赤\n", "色\n赤\n青\n"].map(|text| encoding_rs::SHIFT_JIS.encode(text).0).into();
    let line = format!("{REWRITE} --rows-encoding shift_jis");
    folder.write("rows", old);
    folder.output(&line);
    folder.write("model", "色: 赤, 青, 🟢");
    folder.assert_fails(&line, 2, "cannot be written in Shift_JIS");
    assert_eq!(bytes(), *new);
}

#[test]
fn a_file_that_cannot_keep_its_contents_is_not_written() {
    let folder = Folder::with_model("A: x, a\"\nB: 1");
    let rows = "A\tB\tNote\nx\t1\t\"never closed\n";
    folder.write("rows", rows);
    folder.assert_fails(&format!("{REWRITE} -f json"), 2, "name another file");
    folder.assert_fails(REWRITE, 2, "would not read back");
    assert_eq!(folder.read("rows"), rows);
}

#[test]
fn standard_input_may_be_the_same_file() {
    let folder = Folder::with_model("A: x, y");
    folder.write("rows", "# mine\nA\nx\n");
    let rows = File::open(folder.0.path().join("rows")).unwrap();
    assert_eq!(Run::of(folder.command("generate model --include - -o rows").stdin(rows)).code, 0);
    assert_eq!(folder.read("rows"), "# mine\nA\nx\ny\n");
}

#[test]
fn a_closed_pipe_costs_neither_the_report_nor_the_exit_code() {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let folder = Folder::with_model(MODEL);
    folder.write("rows", "OS\nBeOS\n");
    let mut command = folder.command("generate model --include rows --report r.html");
    assert_eq!(Run::of(command.stdout(Stdio::from(writer))).code, 1);
    assert!(folder.read("r.html").contains("Win10"));
}

#[test]
fn a_suite_with_open_results_is_complete_as_it_is_written() {
    for model in [
        "A: 1, 2, 3\nB: 1, 2, 3\n$R: 1, 2, ~0\nC: 1, 2",
        "A: 1, 2\nB: 1, 2, 3\n$R: 1, 2, 3\n$S: 1, 2, 3\nIF [$R] = 1 THEN [A] = 2 AND [B] = 1;",
    ] {
        let folder = Folder::with_model(model);
        for seed in 0..4 {
            folder.output(&format!("generate model --seed {seed} -o rows.tsv"));
            folder.output("check model rows.tsv");
            let before = folder.read("rows.tsv");
            folder.output("generate model --include rows.tsv -o rows.tsv");
            assert_eq!(folder.read("rows.tsv"), before);
        }
    }
}

#[test]
fn a_verdict_does_not_stay_beside_values_that_were_never_run() {
    let folder = Folder::with_model("A: x, y\nB: 1, 2\n$R: ok\n");
    let rows =
        "ID,A,B,Result,Expected\nT1,x,1,pass,ok\nT2,x,3,Y,ok\nT3,y,,todo,ok\nT4,y,1,fail,ok\n";
    folder.write("rows", rows);
    let run = folder.run(&format!("{REWRITE} --drop-misfits"));
    assert!(
        run.stderr.contains("verdicts of 1 changed row to the column `History`"),
        "{}",
        run.stderr
    );
    let revised = "ID,A,B,Result,Expected,$R,History\nT1,x,1,pass,ok,ok\n\
                   T2,x,2,,ok,ok,Result was Y before B changed from 3 to 2\n\
                   T3,y,2,todo,ok,ok\nT4,y,1,fail,ok,ok\n";
    assert_eq!(folder.read("rows"), revised);

    folder.write("rows", revised.replace("T2,x,2,,", "T2,x,2,pass,"));
    folder.write("model", "A: x, y\nB: 1, 2\n$R: ok\nC: on");
    folder.output(REWRITE);
    let line = "\nT2,x,2,,ok,ok,\"Result was Y before B changed from 3 to 2; Result was pass before C was set to on\",on\n";
    assert!(folder.read("rows").contains(line), "{}", folder.read("rows"));
    folder.output("check model rows");
    folder.assert_fails("locate --model model rows", 2, "no column says `pass` or `fail`");
}

#[test]
fn a_verdict_needs_no_heading() {
    let folder = Folder::with_model("A: x, y\nB: 1");
    folder.write("rows", "A,,B\nx,pass,1\ny,fail,\n");
    folder.output(REWRITE);
    let revised = "A,,B,History\nx,pass,1\ny,,1,the verdict was fail before B was set to 1\n";
    assert_eq!(folder.read("rows"), revised);
}
