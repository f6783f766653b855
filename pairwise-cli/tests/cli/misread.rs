//! Files that could be taken for something else.

use pretty_assertions::assert_eq;
use rust_xlsxwriter::Formula;

use crate::models::meaning;
use crate::workbook_rows::sheet;
use crate::{Folder, row_count};

const MODEL: &str =
    "Browser: Chrome, Safari\nOS: Linux, macOS\nIF [Browser] = \"Safari\" THEN [OS] = \"macOS\";";
const LAYOUT: &str = "Browser    Chrome   Firefox  Safari";

#[test]
fn a_table_with_no_heading_could_run_either_way() {
    let columns = "Browser,OS,At\nChrome,Linux,9:30\nSafari,macOS,10:00\n";
    let folder = Folder::with_model(columns.replace(':', ""));
    for (name, separator) in [("m.csv", ","), ("m.CSV", ";"), ("m.tsv", "\t")] {
        folder.write(name, columns.replace(',', separator));
        folder.assert_fails(&format!("generate {name}"), 2, LAYOUT);
    }
    folder.write_workbook("m.xlsx", [sheet("A", &columns.replace(',', "¦"))]);
    folder.assert_fails("generate m.xlsx", 2, LAYOUT);
    folder.write("m.csv", folder.read("model"));
    assert!(folder.output("pict m.csv").starts_with("Browser\tChrome\tSafari\n"));
    assert!(folder.output("generate model").starts_with("Browser\tChrome\tSafari\n"));
}

#[test]
fn a_table_is_read_where_only_one_meaning_fits() {
    let folder = Folder::with_model(MODEL);
    let rule = MODEL.lines().last().unwrap();
    for text in [
        MODEL.to_owned(),
        format!("Browser,Chrome,Safari\nOS,Linux,macOS\n{rule}"),
        format!("Parameter,Values\nBrowser,Chrome,Safari\nOS,Linux,macOS\n{rule}"),
        format!(
            "sep=;\r\nShop: release 4;;\r\nParameter;Values;Notes\r\nBrowser;Chrome, Safari;big\r\nOS;\"Linux, macOS\";\r\n{rule}"
        ),
        "Value 1\tValue 2\tParameter\nChrome\tSafari\tBrowser\nLinux\tmacOS\tOS\n\n\
         Rule 1\tRule 2\tRule 3\tParameter\nif Safari\t\t\tBrowser\nthen macOS\t\t\tOS"
            .to_owned(),
    ] {
        folder.write("m.csv", &text);
        assert_eq!(meaning(&folder, "m.csv"), meaning(&folder, "model"), "{text}");
    }
    let parameters =
        sheet("A", "No.¦Values¦Parameter¦Notes\n1¦Chrome, Safari¦Browser¦big\n2¦Linux, macOS¦OS");
    folder.write_workbook(
        "m.xlsx",
        [parameters, sheet("B", "Rule 1¦Parameter\n*Safari¦Browser\nmacOS¦OS")],
    );
    assert_eq!(meaning(&folder, "m.xlsx"), meaning(&folder, "model"));
    folder.write("m.csv", format!("Parameter,Values\nBrowser,Chrome\nOS,Linux\n\n{rule}"));
    folder.assert_fails("generate m.csv", 2, "at m.csv:5");
}

#[test]
fn a_model_in_which_nothing_varies_is_a_mistake() {
    let folder = Folder::with_model("Browser: Chrome Safari\nOS: Linux macOS");
    assert_eq!(row_count(&folder.output("generate model --separator space")), 4);
    for text in ["Browser: Chrome Safari\nOS: Linux macOS", "OS: Linux/macOS", "OS: Linux | macOS"]
    {
        folder.write("model", text);
        folder.assert_fails("generate model", 2, "`--separator space`");
        folder.output("pict model /o:1");
    }
}

#[test]
fn another_format_gets_one_error_that_lists_ours() {
    for text in [
        "namespace Shop\n\nfeatures\n\tShop {abstract}\n\t\toptional\n\t\t\tCard\n\nconstraints\n\tCard => Shop\n",
        "<?xml version=\"1.0\"?>\n<featureModel><struct/></featureModel>",
        "<featureModel>\n<struct/>\n</featureModel>",
        "Model Shop\nParameters:\ngift : Boolean\nos : {linux mac}\nConstraints:\n# gift => os = mac #",
        "Parameters:\ngift : Boolean\nos : {linux, mac};\nn : [1 .. 5]",
        "os : {linux, mac}\npay : {card, cash}",
        "2\n3\n2 2 3\n",
        "os: [linux, mac]\npay: [card, cash]",
        "os:\n  - linux\n  - mac\n",
        "{\"os\": [\"linux\", \"mac\"]}",
        "{\n  \"os\": [\n    \"linux\",\n    \"mac\"\n  ]\n}",
        "os = [\"linux\", \"mac\"]",
        "[matrix]\nos = [\"linux\", \"mac\"]",
    ] {
        let run = Folder::with_model(text).run("generate model");
        assert_eq!(
            (run.code, run.stderr.matches("error").count()),
            (2, 1),
            "{text}\n{}",
            run.stderr
        );
        assert!(run.stderr.contains("ACTS text or XML, DIMACS"), "{text}\n{}", run.stderr);
    }
    Folder::with_model("Body: {}, [], [1]\nMark: [, ]\nParameters: none, many")
        .output("generate model");
    Folder::with_model("Shop\nA: 1, 2\nB: 1, 2").assert_fails(
        "generate model",
        2,
        "a title starts with `#`",
    );
}

#[test]
fn a_formula_with_no_saved_result_is_an_error_where_it_is_needed() {
    let folder = Folder::with_model("A: 0, 1\nB: x, y");
    let write = |text: &str, (row, column), result: &str| {
        let (mut cells, formula) = (sheet("S", text), Formula::new("Other!A1"));
        cells.set_formula_result_default(result).write_formula(row, column, formula).unwrap();
        folder.write_workbook("f.xlsx", [cells]);
    };
    let rows = "A¦B¦Result\n0¦x¦pass\n0¦y¦pass\n1¦x¦pass\n1¦y¦pass\nTotal";
    // Some scripts save no result, and some save 0.
    for result in ["", "0"] {
        write(rows, (3, 2), result);
        folder.assert_fails("locate --model model f.xlsx", 2, "f.xlsx:S!C4");
        folder.output("check model f.xlsx");
        write(rows, (3, 0), result);
        folder.assert_fails("generate model --include f.xlsx", 2, "saved without its result");
        write(rows, (5, 2), result);
        folder.output("locate --model model f.xlsx");
        write("Parameter¦Values\nA¦1¦2", (1, 3), result);
        folder.assert_fails("generate f.xlsx", 2, "f.xlsx:S!D2");
    }
}

#[test]
fn a_skipped_test_whose_tear_down_fails_has_failed() {
    let case = |row: &str, inside: &str| format!("<testcase name=\"f::{row}\">{inside}</testcase>");
    let cases = case("a_1__b_1", "")
        + &case("a_1__b_2", "<skipped/><error/>")
        + &case("a_2__b_1", "<skipped/>");
    let run = Folder::with_model(format!("<testsuite>{cases}</testsuite>")).run("locate model");
    assert!(run.code == 1 && run.stdout.contains("1 of 2 rows failed"), "{}", run.stdout);
}
