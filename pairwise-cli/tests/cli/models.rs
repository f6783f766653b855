//! Models in workbooks and in ACTS's XML, and `pairwise convert`.

use pretty_assertions::assert_eq;

use crate::workbook_rows::sheet;
use crate::{CHECKOUT, Folder, sorted_lines};

const PARAMETERS: &str = "Checkout\n\nParameter¦Values¦¦¦Notes\nBrowser¦Chrome, Firefox, Safari¦¦¦big three\n\
                          OS¦Windows¦macOS¦Linux\n# later: Android\nPayment¦Card¦Wallet¦Invoice\nLanguage¦en，de";
const RULES: &str = "Parameter¦Apple only¦Spare¦Notes\nos¦macOS\nBrowser¦*Safari¦¦why";

/// The valid rows of a model, in no order.
pub fn meaning(folder: &Folder, name: &str) -> Vec<String> {
    let rows = folder.output(&format!("generate {name} -t all"));
    sorted_lines(&rows).into_iter().map(str::to_owned).collect()
}

#[test]
fn a_workbook_means_what_its_text_does_on_one_sheet_or_two() {
    let folder = Folder::with_model(CHECKOUT);
    folder.write_workbook(
        "two.xlsx",
        [sheet("A", PARAMETERS), sheet("B", RULES), sheet("C", "Notes")],
    );
    let negated =
        RULES.replace("macOS", "#Windows, linux").replace("*Safari", "*not Chrome, Firefox");
    let japanese = format!("{PARAMETERS}\n\n制約表\n{negated}").replace("Parameter", "パラメータ");
    folder.write_workbook("one.xlsx", [sheet("A", &japanese.replace("Values", "値の並び"))]);
    let worded = RULES.replace("*Safari", "If Safari").replace("macOS", "*then macOS");
    folder.write_workbook("words.xlsx", [sheet("A", PARAMETERS), sheet("B", &worded)]);
    assert_eq!(meaning(&folder, "words.xlsx"), meaning(&folder, "model"));
    assert_eq!(meaning(&folder, "two.xlsx"), meaning(&folder, "model"));
    assert_eq!(meaning(&folder, "one.xlsx"), meaning(&folder, "model"));
    assert!(folder.output("convert two.xlsx").contains(CHECKOUT.lines().last().unwrap()));

    folder.write("rows", "Browser,OS,Payment,Language\nSafari,Linux,Card,en");
    let found = folder.run("check two.xlsx rows").stdout;
    assert!(found.contains("two.xlsx:B!B1: if Browser is Safari, then os is macOS"), "{found}");
}

#[test]
fn an_error_in_a_workbook_names_the_sheet_and_the_cell() {
    let folder = Folder::with_model("");
    for (old, new, message, cell) in [
        ("*Safari", "*Safary", "did you mean `Safari`?", "Rules!B3"),
        ("os¦", "Arch¦", "there is no parameter `Arch`", "Rules!A2"),
        ("*Safari", "Safari", "shade the cells", "Rules!B1"),
        ("os¦macOS", "os¦*macOS", "take the shading off", "Rules!B1"),
        ("Parameter¦Apple", "Factor¦Apple", "no rule on this sheet", "Rules!A1"),
        ("Payment¦", "OS¦", "declared twice", "Model!A7"),
        ("Payment¦", "¦", "these values have no parameter", "Model!B7"),
        ("en，de", "", "`Language` has no values", "Model!A8"),
        ("¦why", "¦why\nMore rules\n[OS] = 1", "`OS` holds text", "Rules!A5"),
    ] {
        let sheets = [("Model", PARAMETERS), ("Rules", RULES)];
        folder.write_workbook(
            "m.xlsx",
            sheets.map(|(name, text)| sheet(name, &text.replace(old, new))),
        );
        folder.assert_fails("generate m.xlsx", 2, message);
        folder.assert_fails("generate m.xlsx", 2, &format!("at m.xlsx:{cell}"));
    }
}

#[test]
fn convert_puts_what_it_can_in_the_table_and_the_rest_in_text() {
    let more = "IF [OS] <> \"Linux\" THEN [Language] = \"en\" ELSE [Payment] IN {\"Card\", \"Wallet\"};\n\
                [OS] <> [Browser];\n@include [OS] = \"Linux\";";
    let folder = Folder::with_model(format!("{CHECKOUT}{more}"));
    folder.output("convert model -o m.xlsx");
    let rules = folder.read_sheet("m.xlsx", "Constraints");
    let table = "Browser¦if Safari\nOS¦then macOS¦if not Linux¦if Linux\nPayment¦¦¦then not Invoice\n\
                 Language¦¦then en\n";
    assert!(rules.ends_with(table), "{rules}");
    let rest = folder.read_sheet("m.xlsx", "More rules");
    assert!(rest.ends_with("[OS] <> [Browser];\n@include [OS] = \"Linux\";\n"), "{rest}");
    folder.assert_fails("convert model -o m.xml", 2, "`.pict` or `.xlsx`");
    folder.assert_fails("convert m.xlsx -o m.xlsx", 2, "also an input");
}

#[test]
fn random_models_keep_their_meaning_through_a_workbook() {
    const NAMES: [&str; 6] = ["Parameter", "More rules", "a:b", "Size, MB", "# x", "values"];
    const VALUES: [&str; 14] = [
        "1",
        "1.0",
        "a",
        "A",
        "not a",
        "if a",
        "a, A",
        "=1",
        "x (2)",
        "\\\"q\\\"",
        "",
        "p|q",
        "~",
        "Values",
    ];
    let mut random = fastrand::Rng::with_seed(5);
    for _ in 0..25 {
        let names = random.choose_multiple(NAMES, 3);
        let values = [(); 3].map(|()| random.choose_multiple(VALUES, 3));
        let mut text = String::from("@case-sensitive\n@quoted\n");
        for (name, list) in names.iter().zip(&values) {
            text += &format!("\"{name}\": \"{}\"\n", list.join("\", \""));
        }
        for _ in 0..2 {
            let [a, b, c] = [0, 1, 2].map(|p| {
                let comparison = if random.bool() { "=" } else { "<>" };
                format!("[{}] {comparison} \"{}\"", names[p], values[p][random.usize(..3)])
            });
            text += &match random.u8(..4) {
                0 => format!("IF {a} THEN {b} AND {c};\n"),
                1 => format!("IF {a} OR {b} THEN {c};\n"),
                2 => format!("IF {c} THEN {a} ELSE {b};\n"),
                _ => format!("NOT ({a} AND {b} AND {c});\n"),
            };
        }
        let folder = Folder::with_model(&text);
        folder.output("convert model -o m.xlsx");
        folder.output("convert m.xlsx -o back.pict");
        let run = folder.run("generate model");
        if run.code == 0 {
            assert_eq!(meaning(&folder, "m.xlsx"), meaning(&folder, "model"), "{text}");
            assert_eq!(meaning(&folder, "back.pict"), meaning(&folder, "model"), "{text}");
        }
    }
}

const SYSTEM: &str = r#"<?xml version="1.0" encoding="UTF-8"?>
<System name="shop">
  <Parameters>
    <Parameter id="0" name="Pay" type="1">
      <values><value>card, "gold"</value><value>a &amp; b; c</value></values>
      <basechoices><basechoice>a &amp; b; c</basechoice></basechoices>
      <invalidValues />
    </Parameter>
    <Parameter id="1" name="N" type="0">
      <values><value>2</value><value>10</value></values>
      <basechoices><basechoice /></basechoices>
      <invalidValues><invalidValue>-1</invalidValue></invalidValues>
    </Parameter>
    <Parameter id="3" name="Gift" type="2"><values><value>true</value><value>false</value></values></Parameter>
  </Parameters>
  <OutputParameters />
  <Relations>
    <Relation Strength="2" Default="true"><Parameter name="Pay" /><Parameter name="N" /></Relation>
    <Relation Strength="3" Default="false"><Parameter name="Pay" /><Parameter name="N" /><Parameter name="Gift" /></Relation>
  </Relations>
  <Constraints>
    <Constraint text="Pay = &quot;a &amp; b; c&quot; &amp;&amp; Gift =&gt; N &lt; 5" />
  </Constraints>
  <Testset doi="2">
    <Testcase TCNo="0"><Value>1</Value><Value>a &amp; b; c</Value><Value>10</Value><Value>true</Value></Testcase>
  </Testset>
  <Header><Value /><Value>PAY</Value><Value>N</Value><Value>GIFT</Value></Header>
</System>"#;

#[test]
fn acts_xml_gives_a_model_and_its_saved_rows() {
    let folder = Folder::with_model(SYSTEM);
    let expected = r#"@quoted

Pay: "card, \"gold\"", "a & b; c"
N: 2, 10, ~-1
Gift: true, false

IF [Pay] = "a & b; c" AND [Gift] = "true" THEN [N] IN {2, -1};
@base [Pay] = "a & b; c";
@group { [Pay], [N], [Gift] } @ 3;
"#;
    assert_eq!(folder.output("convert model"), expected);
    let found = folder.run("check model model").stdout;
    assert!(
        found.contains("line 25: ") && found.contains("model:22: Pay = \"a & b; c\" && "),
        "{found}"
    );
}

#[test]
fn an_error_in_xml_names_its_line() {
    for (old, new, message, place) in [
        ("N &lt; 5", "M &lt; 5", "there is no parameter `M`", "model:22"),
        (">10</value>", ">ten</value>", "`ten` is not a number", "model:10"),
        ("type=\"2\"", "type=\"9\"", "ACTS's types are", "model:14"),
        ("</Relations>", "", "not well-formed XML", "model:28"),
        ("System", "project", "not in a format that pairwise reads", "model:2"),
    ] {
        let folder = Folder::with_model(SYSTEM.replace(old, new));
        folder.assert_fails("generate model", 2, message);
        folder.assert_fails("generate model", 2, place);
    }
    let deep = Folder::with_model(format!("<System>{}", "<a>".repeat(100_000)));
    deep.assert_fails("generate model", 2, "over the limit of 100 levels");
}

#[test]
fn a_table_of_parameters_may_have_other_headings() {
    let folder = Folder::with_model("Factor: a, b\nN: 1, 2");
    for text in [
        "Factor¦Level 1¦Level 2\nFactor¦a¦b\nN¦1¦2",
        "No¦Parameter name¦Type¦Possible values\n1¦Factor¦text¦a, b\n2¦N¦number¦1¦2",
    ] {
        folder.write_workbook("m.xlsx", [sheet("A", text)]);
        assert_eq!(meaning(&folder, "m.xlsx"), meaning(&folder, "model"));
    }
}

#[test]
fn a_note_is_never_taken_for_a_value_where_the_sheet_tells_them_apart() {
    let folder = Folder::with_model("A: a, b, c\nN: 1, 2");
    for text in [
        "Parameter¦Value 1¦Value 2¦Notes¦Value 3\nA¦a¦b¦why¦c\nN¦1¦¦¦2",
        "Parameter¦Values¦Value description\nA¦a, b, c¦letters\nN¦1, 2",
    ] {
        folder.write_workbook("m.xlsx", [sheet("A", text)]);
        assert_eq!(meaning(&folder, "m.xlsx"), meaning(&folder, "model"));
    }
    for (text, cell) in [
        ("Parameter¦Value 1¦Value 2\nA¦a¦b¦checked", "A!D2"),
        ("Parameter¦Values\nA¦a¦b¦c¦checked\nN¦1¦2¦¦checked", "A!E3"),
    ] {
        folder.write_workbook("m.xlsx", [sheet("A", text)]);
        folder.assert_fails("generate m.xlsx", 2, "`checked` may be a value or a note");
        folder.assert_fails("generate m.xlsx", 2, cell);
    }
    folder.output("convert model -o new.xlsx");
    assert!(folder.read_sheet("new.xlsx", "Parameters").contains("Value 4"));
}

#[test]
fn rules_that_lack_their_corner_are_not_passed_over() {
    let folder = Folder::with_model("");
    let rules = sheet("B", "¦Rule 1\nBrowser¦if Safari\nOS¦then macOS");
    folder.write_workbook("m.xlsx", [sheet("A", PARAMETERS), rules]);
    folder.assert_fails("generate m.xlsx", 2, "at m.xlsx:B!B1");
}

#[test]
fn a_parameter_without_a_name_survives_a_workbook() {
    let folder = Folder::with_model(": a, b");
    folder.output("convert model -o m.xlsx");
    assert_eq!(meaning(&folder, "m.xlsx"), meaning(&folder, "model"));
}
