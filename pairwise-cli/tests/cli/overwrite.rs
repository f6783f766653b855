//! `-o` onto a file that is there already.

use std::fs;

use pretty_assertions::assert_eq;
use rust_xlsxwriter::Note;

use crate::workbook_rows::sheet;
use crate::{CHECKOUT, Folder};

const NAMES: [&str; 6] = ["r.tsv", "r.csv", "r.txt", "r.md", "r.json", "r.xlsx"];

impl Folder {
    /// Makes a new file with the same bytes, as git and most editors do.
    fn clone_in_place(&self, name: &str) {
        let bytes = self.bytes(name);
        fs::remove_file(self.0.path().join(name)).unwrap();
        self.write(name, bytes);
    }

    #[track_caller]
    fn assert_kept(&self, line: &str, name: &str, message: &str) {
        let before = self.bytes(name);
        self.assert_fails(line, 2, message);
        self.assert_fails(line, 2, "name another file, or delete this one");
        assert!(self.bytes(name) == before);
    }

    fn listing(&self) -> Vec<String> {
        let entries = fs::read_dir(self.0.path()).unwrap();
        let mut names =
            Vec::from_iter(entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()));
        names.sort_unstable();
        names
    }
}

#[test]
fn what_the_command_wrote_is_replaced_after_any_change_to_the_model() {
    let models = [
        CHECKOUT.to_owned(),
        CHECKOUT.replace("Language: en, de", "Language: fr, it, ~xx\nSize: 1, 2"),
        CHECKOUT.replace("OS", "System"),
        "Payment: Card, Cash\nLanguage: en, de\n$Result: pass, fail".to_owned(),
        "Colour: red, green\nWidth: 1, 2".to_owned(),
    ];
    let rows = NAMES.map(|name| ("generate", name));
    for (command, name) in rows.into_iter().chain([("convert", "m.pict"), ("convert", "m.xlsx")]) {
        let folder = Folder::with_model("");
        for model in &models {
            folder.write("model", model);
            folder.output(&format!("{command} model -o {name}"));
            folder.clone_in_place(name);
        }
    }
}

#[test]
fn a_table_that_a_tester_has_added_to_is_not_replaced() {
    let folder = Folder::with_model(CHECKOUT);
    let rows = folder.output("generate model -f csv");
    let with_column = |heading: &str, cell: fn(usize) -> String| {
        let cells = [heading.to_owned()].into_iter().chain((0..).map(cell));
        String::from_iter(rows.lines().zip(cells).map(|(line, cell)| format!("{line},{cell}\n")))
    };
    for text in [
        with_column("Monday", |row| if row % 3 == 0 { "fail" } else { "pass" }.to_owned()),
        with_column("結果", |row| if row % 2 == 0 { "○" } else { "×" }.to_owned()),
        with_column("Seen", |row| if row == 4 { "slow" } else { "" }.to_owned()),
        with_column("Tuesday", |row| if row % 2 == 0 { "Y" } else { "N" }.to_owned()),
        with_column("Ticket", |row| format!("QA-{row}")),
        with_column("Build", |_| "4.2".to_owned()),
        with_column("", |_| "pass".to_owned()).replace(',', ";"),
        format!("Release 4\n{rows}"),
        format!("{rows}# ask about Safari\n"),
        format!("{rows}Safari,,Card,\n"),
    ] {
        folder.write("r.csv", text);
        folder.assert_kept("generate model -o r.csv", "r.csv", "`--include r.csv`");
        folder.assert_kept("run model -o r.csv -- true", "r.csv", "would lose");
    }
    let markdown = folder.output("generate model -f md");
    folder.write("r.md", markdown + "\nAll passed on Monday.\n");
    folder.assert_kept("generate model -o r.md", "r.md", "would lose");
    let json = folder.output("generate model -f json");
    folder.write("r.json", json.replacen('}', ", \"passed\": true}", 1));
    folder.assert_kept("generate model -o r.json", "r.json", "its column `passed`");
    folder.write("m.pict", format!("# agreed with support\n{CHECKOUT}"));
    folder.assert_kept("convert model -o m.pict", "m.pict", "would lose");
}

#[test]
fn a_workbook_that_a_tester_has_added_to_is_not_replaced() {
    let folder = Folder::with_model("A: x, y\nB: p, q");
    let rows = "A¦B\nx¦p\nx¦q\ny¦p\ny¦q";
    let mut noted = sheet("Rows", rows);
    noted.insert_note(1, 0, &Note::new("slow")).unwrap();
    for (sheets, loss) in [
        (vec![sheet("Rows", "A¦B¦Result\nx¦p¦pass\nx¦q")], "its column `Result`"),
        (vec![sheet("Rows", rows), sheet("Bugs", "none yet")], "its sheet `Bugs`"),
        (vec![sheet("Rows", &rows.replace("y¦q", "*y¦*q"))], "done to it in a spreadsheet"),
        (vec![noted], "done to it in a spreadsheet"),
    ] {
        folder.write_workbook("r.xlsx", sheets);
        for command in
            ["generate model -o r.xlsx", "convert model -o r.xlsx", "run model -o r.xlsx -- true"]
        {
            folder.assert_kept(command, "r.xlsx", loss);
        }
    }
}

#[cfg(unix)]
#[test]
fn only_another_run_replaces_the_verdicts_of_a_run() {
    for name in ["r.tsv", "r.xlsx"] {
        let folder = Folder::with_model("A: x, y\nB: p, q");
        folder.output(&format!("generate model -o {name}"));
        for _ in 0..2 {
            folder.output(&format!("run model -o {name} -- true"));
            folder.assert_kept(&format!("generate model -o {name}"), name, "would lose");
            folder.clone_in_place(name);
            folder.assert_kept(&format!("generate model -o {name}"), name, "column `Verdict`");
        }
    }
}

#[cfg(unix)]
#[test]
fn a_seal_settles_what_the_contents_leave_in_doubt() {
    let folder = Folder::with_model("A: x, y\nResult: pass, fail\nBuild: 7");
    folder.output("generate model -o r.tsv");
    folder.write("model", "A: x, y\n$R: good, bad");
    folder.output("generate model -o r.tsv");
    folder.write("r.tsv", folder.read("r.tsv").replace('?', "good"));
    folder.assert_kept("generate model -o r.tsv", "r.tsv", "what has changed in it");
}

#[cfg(unix)]
#[test]
fn an_edit_that_is_saved_meanwhile_stays_and_the_output_goes_elsewhere() {
    let folder = Folder::with_model("A: x, y");
    let run = folder.run("run model -o r.tsv -- sh -c 'echo mine > r.tsv'");
    assert!(run.code == 2 && run.stderr.contains("the output is in `r.new.tsv`"), "{}", run.stderr);
    assert_eq!(folder.read("r.new.tsv"), "A\tVerdict\nx\tpass\ny\tpass\n");

    // The warning of the last comma shows that the command has looked at the file.
    let wide = String::from_iter((0..12).map(|p| format!("P{p}: 1, 2, 3, 4, 5, 6\n")));
    folder.write("model", wide + "A: x, y,");
    folder.write("r.tsv", "A\nx\n");
    let mut command =
        folder.command("generate model --include r.tsv -o r.tsv --time-limit 2 --effort fast");
    let mut child = command.stderr(std::process::Stdio::piped()).spawn().unwrap();
    std::io::Read::read_exact(child.stderr.as_mut().unwrap(), &mut [0]).unwrap();
    folder.write("saved", "A\tNote\nx\tmine\n");
    fs::rename(folder.0.path().join("saved"), folder.0.path().join("r.tsv")).unwrap();
    assert_eq!(child.wait_with_output().unwrap().status.code(), Some(2));
    assert_eq!(folder.read("r.tsv"), "A\tNote\nx\tmine\n");
    folder.output("check model r.new2.tsv");
}

#[test]
fn a_read_only_file_is_not_replaced() {
    let folder = Folder::with_model(CHECKOUT);
    folder.output("generate model -o r.tsv");
    let path = folder.0.path().join("r.tsv");
    let mut permissions = fs::metadata(&path).unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(path, permissions).unwrap();
    for line in [
        "generate model -o r.tsv",
        "generate model --include r.tsv -o r.tsv",
        "run model -o r.tsv -- true",
    ] {
        folder.assert_fails(line, 2, "it is read-only");
    }
    assert_eq!(folder.listing(), ["model", "r.tsv"]);
}

#[cfg(unix)]
#[test]
fn a_signal_during_a_write_leaves_the_old_file_and_no_other() {
    use std::os::unix::process::ExitStatusExt;
    use std::time::{Duration, Instant};

    use nix::sys::signal::{Signal, kill};
    use nix::unistd::Pid;

    let numbers = Vec::from_iter((0..100).map(|number| number.to_string())).join(", ");
    let folder =
        Folder::with_model(format!("A: {numbers}\nB: {numbers}\nC: {}", "x".repeat(1 << 17)));
    folder.write("r.tsv", "A\n1\n");
    for signal in [Signal::SIGINT, Signal::SIGTERM] {
        let mut child = folder.command("generate model -o r.tsv").spawn().unwrap();
        let deadline = Instant::now() + Duration::from_secs(60);
        while folder.listing().len() == 2 && Instant::now() < deadline {
            std::thread::sleep(Duration::from_millis(5));
        }
        kill(Pid::from_raw(child.id() as i32), signal).unwrap();
        assert_eq!(child.wait().unwrap().signal(), Some(signal as i32));
        assert_eq!(folder.listing(), ["model", "r.tsv"]);
        assert_eq!(folder.read("r.tsv"), "A\n1\n");
    }
}
