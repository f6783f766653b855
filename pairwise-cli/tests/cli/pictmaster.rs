//! Workbooks in PictMaster's layout.

use pretty_assertions::assert_eq;
use rust_xlsxwriter::{Format, Worksheet};

use crate::Folder;
use crate::models::meaning;

const PARAMETERS: &str = "OS¦Win10, Win11, Linux\nSize¦1, 5,\n10\nFrom¦a, b\nTo¦a, b, c";
const PICT: &str = "OS: Win10, Win11, Linux\nSize: 1, 5, 10\nFrom: a, b\nTo: a, b, c\n";

/// The tables have a line for each row, with `¦` between cells. A cell that starts with `*` is
/// yellow, and one that starts with `%` is green.
#[derive(Default)]
struct Form<'t> {
    submodels: &'t str,
    constraints: &'t str,
    results: &'t str,
    /// The rows of the settings that differ from the usual, and their text.
    settings: &'t [(u32, &'t str)],
}

impl Form<'_> {
    fn sheet(&self, name: &str) -> Worksheet {
        let mut sheet = Worksheet::new();
        sheet.set_name(name).unwrap();
        let numbered = |first: &str, word: &str| {
            String::from_iter(
                [first.to_owned()].into_iter().chain((1..=6).map(|n| format!("¦{word}{n}"))),
            )
        };
        let tables = [
            (1, "PictMaster\n大項目No.¦大項目名".to_owned()),
            (8, format!("パラメータ¦値の並び¦¦¦¦¦Copyright\n{}", PARAMETERS.replace(",\n", ",\r"))),
            (60, format!("サブモデル\n{}", self.submodels)),
            (64, format!("制約表\n{}\n{}", numbered("パラメータ", "制約"), self.constraints)),
            (117, format!("結果表\n{}\n{}", numbered("結果内容", "パラメータ"), self.results)),
        ];
        for (first, text) in tables {
            for (row, line) in (first - 1..).zip(text.lines()) {
                for (index, cell) in (0u16..).zip(line.split('¦')) {
                    let (fill, text) = match cell.split_at_checked(1) {
                        Some(("*", rest)) => (0x00ff_ff00, rest),
                        Some(("%", rest)) => (0x0000_ff00, rest),
                        _ => (0x00ff_ffff, cell),
                    };
                    let format = Format::new().set_background_color(fill);
                    let (left, text) = ((4 * index).max(1), text.replace('\r', "\n"));
                    sheet.merge_range(row, left, row, 4 * index + 3, &text, &format).unwrap();
                }
            }
        }
        let usual = [(13, "e"), (16, "2"), (19, "TRUE"), (22, "TRUE"), (23, "TRUE"), (34, "FALSE")];
        for &(row, text) in usual.iter().chain(self.settings) {
            match text.to_lowercase().parse::<bool>() {
                Ok(truth) => sheet.write(row - 1, 209, truth),
                Err(_) => sheet.write(row - 1, 209, text),
            }
            .unwrap();
        }
        sheet
    }

    /// A folder with this form in `m.xlsx`, and the same parameters and these rules in `model`.
    fn beside(&self, rules: &str) -> Folder {
        let folder = Folder::with_model(format!("{PICT}{rules}"));
        folder.write_workbook("m.xlsx", [self.sheet("Sheet1")]);
        folder
    }
}

#[test]
fn the_table_of_constraints_means_what_pictmaster_makes_of_it() {
    for (constraints, rules) in [
        ("OS¦¦*\nSize\nFrom\nTo", ""),
        (
            "OS¦*#Win10, Linux\nSize¦1, 10\nTo¦#a",
            r#"IF [OS] = "Win11" THEN [Size] <> 5 AND [To] <> "a";"#,
        ),
        ("OS¦*Win*\nSize¦>1, <=5", r#"IF [OS] <> "Linux" THEN [Size] = 5;"#),
        ("OS¦#Win1?\nSize¦*>=5", r#"IF [Size] > 1 THEN [OS] = "Linux";"#),
        ("OS¦*Linux\nTo¦=From, c", r#"IF [OS] = "Linux" THEN [To] = [From] OR [To] = "c";"#),
        ("Size¦1\nTo¦*!From, &!OS", "IF [To] <> [From] THEN [Size] = 1;"),
        ("From¦!To", "[From] <> [To];"),
        ("OS¦¦+=To\nFrom¦=To", "[From] = [To];"),
        // Neighbours with the same shaded cells are alternatives, unless their colours differ.
        (
            "OS¦*Linux¦*Linux\nSize¦1\nFrom¦¦a\nTo¦¦b",
            r#"IF [OS] = "Linux" THEN [Size] = 1 OR [From] = "a" AND [To] = "b";"#,
        ),
        (
            "OS¦*Linux¦%Linux\nSize¦1\nFrom¦¦a",
            r#"IF [OS] = "Linux" THEN [Size] = 1 AND [From] = "a";"#,
        ),
        (
            "OS¦*Linux¦¦*Linux\nSize¦1\nFrom¦¦¦a",
            r#"IF [OS] = "Linux" THEN [Size] = 1 AND [From] = "a";"#,
        ),
    ] {
        let folder = Form { constraints, ..Form::default() }.beside(rules);
        assert_eq!(meaning(&folder, "m.xlsx"), meaning(&folder, "model"), "{constraints}");
    }
}

#[test]
fn sub_models_follow_the_engine() {
    for (submodels, settings, statement) in [
        ("OS, Size, From, 2", &[][..], "{ OS, Size, From } @ 2"),
        ("OS,Size,1; From,To,2", &[], "{ OS, Size } @ 1\n{ From, To } @ 2"),
        ("OS, Size, From, 3", &[(34, "TRUE")], "@group { [OS], [Size], [From] } @ 3;"),
        ("OS, Size, 3", &[(34, "TRUE")], "{ OS, Size } @ 2"),
        ("OS, Size, To", &[(35, "TRUE")], "@group { [OS], [Size], [To] } @ all;"),
    ] {
        let folder = Form { submodels, settings, ..Form::default() }.beside(statement);
        assert_eq!(folder.output("convert m.xlsx"), folder.output("convert model"));
    }
}

#[test]
fn the_table_of_results_is_a_result_that_forbids_no_row() {
    let results = "refused¦Linux¦#1\nrefused¦¦10¦b\nslow¦Win10¦5\n&, logged¦¦¦¦c\nfine";
    for (results, otherwise) in [(results, "fine"), (results.trim_suffix("\nfine"), "?")] {
        let folder = Form { results, ..Form::default() }.beside("");
        let rows = folder.output("generate m.xlsx -t all");
        assert_eq!(rows.lines().next(), Some("OS\tSize\tFrom\tTo\t$Result"));
        assert_eq!(rows.lines().count(), 1 + 54);
        for row in rows.lines().skip(1) {
            let [os, size, from, to, result] = *Vec::from_iter(row.split('\t')) else { panic!() };
            let base = match (os, size, from) {
                ("Linux", "5" | "10", _) | (_, "10", "b") => "refused",
                ("Win10", "5", _) => "slow",
                _ if to == "c" => "",
                _ => otherwise,
            };
            assert_eq!(result, format!("{base}{}", if to == "c" { ", logged" } else { "" }));
        }
        folder.output("generate m.xlsx -o rows.xlsx");
        folder.output("check m.xlsx rows.xlsx");
        folder.output("convert m.xlsx -o back.pict");
        assert_eq!(meaning(&folder, "back.pict"), meaning(&folder, "m.xlsx"));
    }
}

#[test]
fn the_settings_switch_tables_off() {
    let settings = &[(16, "3"), (19, "FALSE"), (22, "FALSE"), (23, "FALSE")];
    let form = Form { submodels: "OS, To, 1", constraints: "From¦!To", results: "fine", settings };
    let folder = form.beside("");
    let run = folder.run("convert m.xlsx");
    assert_eq!(run.stdout, PICT);
    assert_eq!(run.stderr.matches("switch this table off").count(), 3, "{}", run.stderr);
    assert!(run.stderr.contains("strength is 3; here `-t` sets it"), "{}", run.stderr);
}

#[test]
fn a_rule_needs_no_heading_and_moved_settings_are_not_read() {
    let folder = Folder::with_model(format!("{PICT}[From] <> [To];"));
    let settings = &[(23, "FALSE")];
    let mut sheet = Form { constraints: "From¦¦!To", settings, ..Form::default() }.sheet("A");
    sheet.write(64, 8, " ").unwrap().write(63, 1, " ").unwrap().write(62, 1, "制約表").unwrap();
    folder.write_workbook("m.xlsx", [sheet]);
    assert_eq!(meaning(&folder, "m.xlsx"), meaning(&folder, "model"));
}

#[test]
fn an_error_names_its_cell() {
    for (submodels, constraints, results, message, cell) in [
        ("OS, Sise, 2", "", "", "did you mean `Size`?", "B61"),
        ("", "OS¦*Linux\nTo¦¦d", "", "has no \"then\"", "E65"),
        ("", "OS¦Linux", "", "has no \"if\"", "E65"),
        ("", "OS¦*Linux\nTo¦d", "", "`To` has no value `d`", "E67"),
        ("", "OS¦*Linux\nTo¦=Form", "", "there is no parameter `Form`", "E67"),
        ("", "To¦+=From", "", "`+` joins", "E65"),
        ("", "", "slow¦¦7", "`Size` has no value `7`", "I119"),
        ("", "", "slow¦Linux\nfast¦¦1", "both these results", "B120"),
        ("", "From¦!To", "same¦¦¦a¦a", "allow no row", "B119"),
    ] {
        let folder = Form { submodels, constraints, results, settings: &[] }.beside("");
        folder.assert_fails("generate m.xlsx", 2, message);
        folder.assert_fails("generate m.xlsx", 2, &format!("m.xlsx:Sheet1!{cell}"));
    }
}

#[test]
fn each_sheet_is_a_model_of_its_own() {
    let folder = Folder::with_model("");
    let ruled = Form { constraints: "From¦!To", ..Form::default() };
    folder.write_workbook("m.xlsx", [ruled.sheet("1-1"), Form::default().sheet("1-2")]);
    folder.assert_fails("convert m.xlsx", 2, "`--sheet '1-1'`");
    assert_eq!(folder.output("convert m.xlsx --sheet 1-2"), PICT);
}
