//! Rows and results in workbooks.

use std::fs::{self, File};
use std::io::Read;

use calamine::{Reader, Xlsx};
use pretty_assertions::assert_eq;
use rust_xlsxwriter::{ExcelDateTime, Format, Note, Workbook, Worksheet};

use crate::{CHECKOUT, Folder};

const MODEL: &str = "OS: Linux, Win10 | Win11\nBits: 32, 64";
const REWRITE: &str = "generate model --include rows.xlsx -o rows.xlsx";

/// A sheet whose cells are between `¦` in the lines of a text. One that starts with `*` is shaded.
pub fn sheet(name: &str, text: &str) -> Worksheet {
    let mut sheet = Worksheet::new();
    sheet.set_name(name).unwrap();
    let shaded = Format::new().set_background_color(0x00dd_eeff);
    for (row, line) in (0..).zip(text.lines()) {
        for (column, cell) in (0..).zip(line.split('¦')) {
            match (cell.strip_prefix('*'), cell.parse::<f64>()) {
                (Some(rest), _) => sheet.write_with_format(row, column, rest, &shaded),
                (None, Ok(number)) => sheet.write(row, column, number),
                (None, _) => sheet.write(row, column, cell),
            }
            .unwrap();
        }
    }
    sheet
}

impl Folder {
    pub fn write_workbook(&self, name: &str, sheets: impl IntoIterator<Item = Worksheet>) {
        let mut workbook = Workbook::new();
        sheets.into_iter().for_each(|sheet| workbook.push_worksheet(sheet));
        self.write(name, workbook.save_to_buffer().unwrap());
    }

    pub fn read_sheet(&self, name: &str, sheet: &str) -> String {
        let mut workbook: Xlsx<_> = calamine::open_workbook(self.0.path().join(name)).unwrap();
        let cells = workbook.worksheet_range(sheet).unwrap();
        let line = |row: &[_]| Vec::from_iter(row.iter().map(ToString::to_string)).join("¦");
        String::from_iter(cells.rows().map(|row| line(row).trim_end_matches('¦').to_owned() + "\n"))
    }

    pub fn bytes(&self, name: &str) -> Vec<u8> {
        fs::read(self.0.path().join(name)).unwrap()
    }

    /// The name and the contents of each part of a workbook.
    fn parts(&self, name: &str) -> Vec<(String, String)> {
        let file = File::open(self.0.path().join(name)).unwrap();
        let mut archive = zip::ZipArchive::new(file).unwrap();
        let indices = 0..archive.len();
        let part = |index| {
            let (mut part, mut text) = (archive.by_index(index).unwrap(), String::new());
            part.read_to_string(&mut text).unwrap();
            (String::from_utf8_lossy(part.name_raw()).into_owned(), text)
        };
        indices.map(part).collect()
    }
}

#[test]
fn our_own_workbook_reads_back_and_is_left_alone() {
    let awkward = "@quoted\nA: \"=1+1\", \"a,b\", \"x\\u{a}\\\"y\\\"\", \" p\", \"_x0041_\\u{1}\", ~\"# c\"\n\
                   B: 3.1, 3.10, 007";
    for model in [CHECKOUT, awkward] {
        let folder = Folder::with_model(model);
        folder.output("generate model -o rows.xlsx");
        let before = folder.bytes("rows.xlsx");
        assert!(folder.output("check model rows.xlsx").contains("valid and complete"));
        assert_eq!(
            folder.output("generate model --include rows.xlsx"),
            folder.output("generate model")
        );
        folder.output(REWRITE);
        assert!(folder.bytes("rows.xlsx") == before);
    }
    let folder = Folder::with_model(awkward);
    folder.write_workbook("rows.xlsx", [sheet("Rows", "A¦B")]);
    folder.output(REWRITE);
    assert!(folder.output("check model rows.xlsx").starts_with("18 rows: valid and complete"));
}

#[test]
fn results_below_a_title_on_one_of_several_sheets() {
    let folder = Folder::with_model(MODEL);
    let rows = "Release 4, OS tests\n\n¦No.¦Bits¦OS¦Result\n¦1¦32¦Linux¦pass\n¦2¦64¦Linux¦pass\n\
                ¦3¦32¦Win11¦fail¦¦see log\n¦4¦64¦Win10¦fail";
    let sheets = || [sheet("Cover", "OS¦tests"), sheet("Monday", rows)];
    folder.write_workbook("rows.xlsx", sheets());
    assert!(folder.run("locate --model model rows.xlsx").stdout.contains("OS = Win10    in both"));

    let typo = sheet("Tuesday", &rows.replace("Win11", "Win12"));
    folder.write_workbook("rows.xlsx", sheets().into_iter().chain([typo]));
    folder.assert_fails("check model rows.xlsx", 2, "both `Monday` and `Tuesday`");
    folder.output("check model rows.xlsx --sheet monday");
    folder.assert_fails("check model rows.xlsx --sheet Tuesday", 2, "at rows.xlsx:Tuesday!D6");
    folder.assert_fails("check model rows.xlsx --sheet Mondy", 2, "did you mean `Monday`?");
    folder.assert_fails("check model model --sheet Monday", 2, "is not one");
    folder.assert_fails("generate model --sheet Monday", 2, "no rows are read");
}

#[test]
fn cells_that_excel_has_turned_into_something_else() {
    let folder =
        Folder::with_model("N: 007\nOn: true\nP: 5%\nDay: 2024-02-29\nAt: 9:30\nV: 3.1, 3.10");
    let write = |version_format: &str| {
        let mut rows = sheet("Rows", "N¦On¦P¦Day¦At¦V\n7");
        let format = |code: &str| Format::new().set_num_format(code);
        rows.write(1, 1, true).unwrap();
        rows.write_with_format(1, 2, 0.05, &format("0%")).unwrap();
        let [day, time] =
            ["2024-02-29", "09:30"].map(|text| ExcelDateTime::parse_from_str(text).unwrap());
        rows.write_with_format(1, 3, day, &format("d-mmm-yy")).unwrap();
        rows.write_with_format(1, 4, time, &format("h:mm")).unwrap();
        rows.write_with_format(1, 5, 3.1, &format(version_format)).unwrap();
        folder.write_workbook("rows.xlsx", [rows]);
    };
    write("0.00");
    let rows = folder.output("generate model --include rows.xlsx");
    assert_eq!(rows.lines().nth(1), Some("007\ttrue\t5%\t2024-02-29\t9:30\t3.10"));
    write("General");
    folder.assert_fails("check model rows.xlsx", 2, "could be several values of `V`");
}

#[test]
fn a_cell_that_is_merged_downwards_holds_for_each_row() {
    let folder = Folder::with_model(MODEL);
    let mut rows = sheet("Rows", "\nOS¦Bits\n¦32\n¦64\nWin10¦32\nWin10¦64");
    rows.merge_range(0, 0, 0, 1, "OS", &Format::new()).unwrap();
    rows.merge_range(2, 0, 3, 0, "Linux", &Format::new()).unwrap();
    folder.write_workbook("rows.xlsx", [rows]);
    assert!(folder.output("check model rows.xlsx").starts_with("4 rows: valid and complete"));

    let before = folder.bytes("rows.xlsx");
    folder.write("model", format!("{MODEL}\n[OS] <> \"Linux\" OR [Bits] = 64;"));
    folder.assert_fails(&format!("{REWRITE} --drop-misfits"), 2, "a merged cell");
    assert!(folder.bytes("rows.xlsx") == before);
}

#[test]
fn a_rewrite_changes_a_few_cells_and_no_other_part() {
    let folder = Folder::with_model(format!("{MODEL}\nGPU: no\n[OS] <> \"Linux\" OR [Bits] = 64;"));
    let mut rows = sheet("Rows", "Title\nOS¦Bits¦Result\nWin11¦32¦*fail\nLinux¦32\n¦64¦pass");
    rows.insert_note(2, 2, &Note::new("since Monday")).unwrap();
    let mut totals = sheet("Totals", "Failed");
    totals.write_formula(0, 1, "COUNTIF(Rows!C:C,\"fail\")").unwrap();
    folder.write_workbook("rows.xlsx", [totals, rows]);
    let before = folder.parts("rows.xlsx");
    folder.assert_fails(REWRITE, 2, "at rows.xlsx:Rows!A4");
    assert_eq!(folder.parts("rows.xlsx"), before);

    let run = folder.run(&format!("{REWRITE} --drop-misfits"));
    assert!(run.stderr.contains("dropped line 4: OS = Linux, Bits = 32"), "{}", run.stderr);
    let text = folder.read_sheet("rows.xlsx", "Rows");
    let start = "Title\nOS¦Bits¦Result¦GPU¦History\nWin11¦32¦¦no¦Result was fail before GPU was set to no\n\n";
    assert!(text.starts_with(start), "{text}");
    assert!(
        text.lines().nth(4).unwrap().contains("¦64¦¦no¦Result was pass before OS was set to"),
        "{text}"
    );
    assert!(folder.output("check model rows.xlsx").starts_with("3 rows: valid and complete"));
    let changed = before.iter().zip(folder.parts("rows.xlsx")).filter(|(old, new)| *old != new);
    assert_eq!(Vec::from_iter(changed.map(|(old, _)| &*old.0)), ["xl/worksheets/sheet2.xml"]);
}

#[test]
fn a_merged_verdict_is_not_left_beside_a_changed_row() {
    let folder = Folder::with_model(MODEL);
    let mut rows = sheet("Rows", "OS¦Bits¦Result\nLinux¦32\nLinux");
    rows.merge_range(1, 2, 2, 2, "pass", &Format::new()).unwrap();
    folder.write_workbook("rows.xlsx", [rows]);
    folder.assert_fails(REWRITE, 2, "a merged cell");
}

#[test]
fn a_formula_is_never_overwritten() {
    let folder = Folder::with_model(MODEL);
    let mut rows = sheet("Rows", "OS¦Bits\nLinux");
    rows.write_formula(1, 1, rust_xlsxwriter::Formula::new("8*2").set_result("16")).unwrap();
    folder.write_workbook("rows.xlsx", [rows]);
    folder.assert_fails(&format!("{REWRITE} --drop-misfits"), 2, "the formula in B2 would be lost");
}

#[test]
fn other_binary_files_are_named_for_what_they_are() {
    let folder = Folder::with_model(MODEL);
    folder.write("old", b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1");
    folder.assert_fails("check model old", 2, "save it as `.xlsx`");
    folder.write("cut", b"PK\x03\x04 and no more");
    folder.assert_fails("check model cut", 2, "cannot read `cut`");
}

#[test]
fn a_workbook_with_macros_is_updated_but_never_made() {
    let folder = Folder::with_model(MODEL);
    folder.write_workbook("rows.xlsm", [sheet("Rows", "OS¦Bits\nLinux¦32")]);
    folder.output("generate model --include rows.xlsm -o rows.xlsm");
    folder.output("check model rows.xlsm");
    folder.assert_fails("generate model -o rows.xlsm", 2, "cannot write a `.xlsm` file");
}
