use std::fs::{self, File};
use std::process::Stdio;

use pretty_assertions::assert_eq;

use crate::{CHECKOUT, Folder, Run, row_count};

#[test]
fn encodings() {
    let text = "色: 赤, 青\r\n";
    let utf16: Vec<u8> =
        format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(Folder::with_model(utf16).output("generate model"), "色\n赤\n青\n");
    let folder = Folder::with_model(encoding_rs::SHIFT_JIS.encode(text).0);
    folder.assert_fails("generate model", 2, "line 1 of `model` is not UTF-8 text");
    folder.output("generate model --encoding shift_jis -o rows.tsv");
    let again = "generate model --encoding shift_jis --include rows.tsv --rows-encoding utf-8";
    assert_eq!(folder.output(again), "色\n赤\n青\n");
}

#[test]
fn a_dash_is_standard_input() {
    let folder = Folder::with_model(CHECKOUT);
    let model = File::open(folder.0.path().join("model")).unwrap();
    assert_eq!(row_count(&Run::of(folder.command("generate -").stdin(model)).stdout), 11);
}

#[test]
fn a_huge_file_is_refused() {
    let folder = Folder::with_model("");
    let path = folder.0.path().join("model");
    File::create(&path).unwrap().set_len(1 << 30).unwrap();
    folder.assert_fails("generate model", 2, "over the limit of 64 MiB");
    let run = Run::of(folder.command("generate -").stdin(File::open(path).unwrap()));
    assert!(run.stderr.contains("over the limit of 64 MiB"), "{}", run.stderr);
}

#[test]
fn the_extension_chooses_the_format() {
    let folder = Folder::with_model("A: x\nB: y, z");
    assert_eq!(folder.output("generate model -o rows.CSV"), "");
    assert_eq!(folder.read("rows.CSV"), "A,B\nx,y\nx,z\n");
    folder.output("generate model -o rows.xlsx");
    assert!(fs::read(folder.0.path().join("rows.xlsx")).unwrap().starts_with(b"PK"));
    folder.assert_fails("generate model -o rows.xls", 2, "cannot write a `.xls` file");
    folder.output("generate model -o rows.txt");
    assert_eq!(folder.read("rows.txt"), "A\tB\nx\ty\nx\tz\n");
}

#[test]
fn a_csv_file_has_a_byte_order_mark_once_excel_needs_one() {
    let folder = Folder::with_model("A: x, y");
    folder.output("generate model -o rows.csv");
    folder.write("model", "A: x, y, é");
    assert_eq!(folder.output("generate model -f csv"), "\u{feff}A\nx\ny\né\n");
    folder.output("generate model --include rows.csv -o rows.csv");
    assert_eq!(folder.read("rows.csv"), "\u{feff}A\nx\ny\né\n");
}

#[test]
fn a_failure_leaves_files_as_they_were() {
    let folder = Folder::with_model("A: 1\n[A] = 2;");
    folder.write("rows", "old");
    folder.assert_fails("generate model -o rows", 2, "error");
    folder.assert_fails("generate model -o ./model", 2, "it is also an input");
    folder.assert_fails("generate model -o nowhere/rows", 2, "cannot write `nowhere/rows`");
    assert_eq!(folder.read("rows"), "old");
    assert_eq!(fs::read_dir(folder.0.path()).unwrap().count(), 2);
}

#[cfg(unix)]
#[test]
fn a_replaced_file_keeps_its_links_and_permissions() {
    use std::os::unix::fs::{PermissionsExt, symlink};

    let folder = Folder::with_model("A: x, y");
    let path = folder.0.path().join("rows");
    folder.write("rows", "old");
    fs::set_permissions(&path, fs::Permissions::from_mode(0o640)).unwrap();
    symlink("rows", folder.0.path().join("link")).unwrap();
    folder.output("generate model -o link");
    assert_eq!(folder.read("rows"), "A\nx\ny\n");
    assert_eq!(fs::metadata(path).unwrap().permissions().mode() & 0o777, 0o640);
}

#[test]
fn a_closed_pipe_is_a_quiet_end() {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let folder = Folder::with_model(CHECKOUT);
    let run = Run::of(folder.command("generate model").stdout(Stdio::from(writer)));
    assert_eq!(run.code, 0);
    assert!(!run.stderr.contains("error"), "{}", run.stderr);
}

#[test]
fn an_error_far_down_has_its_line_whatever_ends_the_lines() {
    for ending in ["\n", "\r\n", "\r"] {
        let folder = Folder::with_model(format!("A: xy{}[A] = 1;", ending.repeat(999)));
        folder.assert_fails("generate model", 2, "model:1000:7");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn ten_gigabytes_of_rows_are_written_as_they_go() {
    let numbers = Vec::from_iter((0..100).map(|number| number.to_string())).join(", ");
    let folder =
        Folder::with_model(format!("A: {numbers}\nB: {numbers}\nC: {}", "x".repeat(1 << 20)));
    for command in
        ["generate model --report r.html", "generate model -f json", "pict model /f:json"]
    {
        let line = format!("ulimit -v 1000000; \"$0\" {command} | head -c 3000000 | wc -c");
        let mut shell = std::process::Command::new("bash");
        shell.args(["-o", "pipefail", "-c", &line, env!("CARGO_BIN_EXE_pairwise")]);
        let run = Run::of(shell.current_dir(folder.0.path()));
        assert_eq!((run.code, run.stdout.trim()), (0, "3000000"), "{command}: {}", run.stderr);
    }
}
